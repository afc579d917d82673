"""The run list and the admin."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from runs import controls
from runs.models import Run, Step
from tests.graphs import chain


def add_step(run, task_id="t0"):
    request = {"model": "m"}
    return Step.objects.create(
        run=run, task_id=task_id, key="turn-1", attempt=1, kind="model", status="completed", request=request
    )


def listed(api, **filters):
    return [row["id"] for row in api.get("/api/runs/", filters).json()["results"]]


def test_history_is_newest_first_and_filters(api, queue):
    old, between, new = queue(chain(1, name="trade")), timezone.now(), queue(chain(1, name="trip"))
    controls.cancel(old.id)
    old, new, trade = str(old.id), str(new.id), old.graph_id
    assert listed(api) == [new, old]
    assert listed(api, status="cancelled") == listed(api, graph=trade) == listed(api, search="TRADE") == [old]
    assert listed(api, created_after=between.isoformat()) == listed(api, search=new[:13]) == [new]
    assert listed(api, rehearsal="false") == []
    assert "status" in api.get("/api/runs/", {"status": "done"}).json()["detail"]


def test_a_run_is_hidden_from_outsiders_and_strangers(api, outsider_api, client, queue):
    run = queue()
    step = add_step(run)
    reads = ["", "document/", "task/?id=t0", f"steps/{step.id}/"]
    routes = [("get", f"runs/{run.id}/{path}") for path in reads]
    routes += [
        ("post", f"runs/{run.id}/{path}/")
        for path in ("pause", "resume", "cancel", f"steps/{step.id}/answer")
    ]
    for method, path in [*routes, ("post", f"graphs/{run.graph_id}/runs/")]:
        assert getattr(outsider_api, method)(f"/api/{path}").status_code == 404, path
        assert getattr(client, method)(f"/api/{path}").status_code == 401, path
        assert getattr(api, method)(f"/api/{path}").status_code not in (401, 403, 404), path
    assert listed(outsider_api) == []


@pytest.mark.parametrize("page", ["run/", "run/?q=sample", "run/{}/change/", "taskrun/", "step/"])
def test_the_admins_query_count_does_not_grow_with_the_rows(api, queue, page):
    def queries(size):
        for run in [queue(chain(size)) for _ in range(size)]:
            add_step(run)
        api.get(f"/admin/runs/{page.format(run.id)}")  # Fills Django's cache of content types.
        with CaptureQueriesContext(connection) as captured:
            assert api.get(f"/admin/runs/{page.format(run.id)}").status_code == 200
        return len(captured)

    assert queries(2) == queries(12)


def test_the_admin_finds_a_run_by_its_summaries_and_shows_them_as_text(api, queue):
    run, other = queue(), queue()
    run.tasks.filter(task_id="t0").update(status="completed", summary="<script>needle</script>")
    found = api.get("/admin/runs/run/", {"q": "needle"}).text
    assert (str(run.id) in found, str(other.id) in found) == (True, False)
    page = api.get(f"/admin/runs/run/{run.id}/change/").text
    for expected in ("&lt;script&gt;needle", "status-completed", f'href="/runs/{run.id}/"'):
        assert expected in page


def test_the_admin_changes_no_step_but_can_delete_a_whole_run(api, queue):
    run = queue()
    step = add_step(run)
    assert api.get(f"/admin/runs/step/{step.id}/change/").status_code == 200
    for action in ("change", "delete"):
        assert (
            api.post(f"/admin/runs/step/{step.id}/{action}/", {"post": "yes"}, "multipart").status_code == 403
        )
    api.post(f"/admin/runs/run/{run.id}/delete/", {"post": "yes"}, "multipart")
    assert (Run.objects.count(), Step.objects.count()) == (0, 0)
