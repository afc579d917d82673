"""The breakdown, the estimate and the dashboard."""

from datetime import timedelta

from django.utils import timezone

from runs.models import Run
from tests.graphs import graph, task
from tests.provider import Reply


def test_a_run_is_broken_down_by_task_agent_and_model(site, provider, priced):
    provider.script = lambda call: Reply("cut", finish_reason="length") if call.prompt == "b" else "fine"
    agents = [*priced, {"id": "other"}]
    run = site.finish(graph(task("a"), task("b"), task("c", agent_id="other"), agents=agents))
    shares = site.api.get(f"runs/{run['id']}/cost/").json()
    assert [[(s["name"], s["cost_usd"]) for s in shares[by]] for by in ("tasks", "agents", "models")] == [
        [("a", 0.02), ("b", 0.02), ("c", None)],
        [("writer", 0.04), ("other", None)],
        [("dear", 0.04), ("scripted", None)],
    ]
    assert (shares["failed_attempts"]["calls"], shares["failed_attempts"]["cost_usd"]) == (1, 0.02)


def test_the_estimate_and_the_dashboard_go_by_real_runs(api, outsider_api, queue):
    now = timezone.now()

    def record(status, seconds, **fields):
        run = queue()
        times = {"started_at": now, "finished_at": now + timedelta(seconds=seconds)}
        Run.objects.filter(id=run.id).update(status=status, **times, **{"rehearsal": False} | fields)
        run.tasks.filter(task_id="t0").update(status="completed", reused="source" in fields, **times)
        run.tasks.filter(task_id="t1").update(status=status, error="Too long." * (status == "failed"))
        return run

    first = record("completed", 10, cost_usd=1)
    record("completed", 20, cost_usd=3)
    record("completed", 60, cost_usd=None, unpriced_calls=1)
    record("completed", 1, cost_usd=0, source=first)
    failed = record("failed", 30, cost_usd=4)
    record("cancelled", 999)
    record("failed", 999, rehearsal=True)

    path = f"/api/graphs/{first.graph_id}/"
    estimate, dashboard = api.get(f"{path}estimate/").json(), api.get(f"{path}dashboard/").json()
    assert (estimate["runs"], estimate["edited"]) == (3, False)
    assert estimate["cost_usd"] == {"typical": 2, "least": 1, "most": 3}
    expected = {"runs": 5, "completed": 4, "median_seconds": 15, "mean_cost_usd": 2, "unpriced_calls": 1}
    assert dashboard["overall"].items() >= expected.items()
    assert [point["mean_cost_usd"] for point in dashboard["points"]] == [1, 3, None, 0, 4]
    assert dashboard["slowest"] == [{"id": "t0", "runs": 4, "median_seconds": 25}]
    assert dashboard["most_failing"] == [
        {"id": "t1", "runs": 5, "failures": 1, "last_error": "Too long.", "last_run_id": str(failed.id)}
    ]
    for address in (f"{path}estimate/", f"{path}dashboard/", f"/api/runs/{first.id}/cost/"):
        assert outsider_api.get(address).status_code == 404
