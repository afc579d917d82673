"""Batches through the real server and the real command."""

import csv
import io
import json
import signal
import threading
from collections import Counter
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from python_calamine import CalamineWorkbook

from runs.batches.feeding import feed_all
from runs.models import Batch
from tests.batches import quiz, start_batch, table_of, wait_for_batch
from tests.graphs import chain
from tests.installation import wait_until
from tests.provider import Reply


def counts(batch):
    return batch["variants"][0]["counts"]


def test_rows_are_scored_retried_and_exported_safely(site, provider, priced):
    provider.script = lambda call: Reply(status=400) if call.prompt == "flaky" else call.prompt
    path = start_batch(site, site.create_graph(quiz(agents=priced)), table_of("007", "=1+1", "rude", "flaky"))
    batch = wait_for_batch(site, path, "completed")
    assert counts(batch) == {"completed": 2, "failed": 2}
    assert batch["variants"][0]["checks"] == [{"id": "polite", "passed": 2, "failed": 1}]
    failed = site.api.get(f"{path}rows/?only=failed").json()["results"]
    assert [(row["line"], row["outcomes"][0]["rejected"]) for row in failed] == [(4, "rude"), (5, "")]
    assert path == f"batches/{site.run(failed[0]['outcomes'][0]['run_id'])['batch_id']}/"

    provider.script = lambda call: "mended"
    site.api.post(f"{path}retry/")
    batch = wait_for_batch(site, path, "completed")
    assert (counts(batch), batch["variants"][0]["cost_usd"]) == ({"completed": 3, "failed": 1}, 0.08)
    assert Counter(provider.prompts) == {"007": 1, "=1+1": 1, "rude": 1, "flaky": 2}

    rows = csv.DictReader(io.StringIO(site.api.get(f"{path}results.csv").content.decode("utf-8-sig")))
    assert [(row["word"], row["output"], row["check polite"]) for row in rows] == [
        *[("007", "007", "passed"), ("'=1+1", "'=1+1", "passed")],
        *[("rude", "", "failed"), ("flaky", "mended", "passed")],
    ]
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(site.api.get(f"{path}results.xlsx").content))
    assert [row[1] for row in workbook.get_sheet_by_index(0).to_python()[1:3]] == ["007", "=1+1"]


def test_a_long_table_takes_turns_and_can_be_paused_and_cancelled(site, provider):
    hold = threading.Event()
    provider.script = lambda call: "plain" if call.prompt == "t0" else Reply("an answer", hold=hold)
    graph_id = site.create_graph(quiz())
    path = start_batch(site, graph_id, table_of(*range(2000)), parallel=3)
    wait_until(lambda: len(provider.calls) == 3)
    assert site.finish(chain(1))["status"] == "completed"
    assert len(site.api.get("runs/", params={"graph": graph_id}).json()["results"]) == 3

    site.api.post(f"{path}cancel/")
    assert counts(wait_for_batch(site, path, "cancelled")) == {"cancelled": 3, "pending": 1997}
    site.api.post(f"{path}resume/")
    wait_until(lambda: len(provider.calls) == 7)
    site.api.post(f"{path}pause/")
    hold.set()
    assert counts(wait_for_batch(site, path, "paused"))["pending"] == 1997
    assert sorted(provider.prompts) == ["0", "0", "1", "1", "2", "2", "t0"]
    assert site.api.post(f"{path}pause/").status_code == 409


def test_versions_and_models_are_compared_over_the_same_rows(site, provider):
    provider.script = lambda call: (
        "rude" if (call.body["model"], call.prompt) == ("cheap", "new b") else "fine"
    )
    graph_id = site.create_graph(quiz("old {{ word }}", stop=True))
    site.api.post(f"graphs/{graph_id}/versions/", json={"name": "old"})
    site.api.put(f"graphs/{graph_id}/", json={"document": quiz("new {{ word }}"), "base_revision": 1})
    path = start_batch(site, graph_id, table_of("a", "b"), variants=[{"version": 1}, {"model": "cheap"}])
    variants = wait_for_batch(site, path, "completed")["variants"]
    assert [(each["label"], each["checks"][0]["passed"]) for each in variants] == [
        ("v1", 2),
        ("v2 · cheap", 1),
    ]
    assert sorted(provider.prompts) == ["new a", "new b", "old a", "old b"]
    [row] = site.api.get(f"{path}rows/?only=different").json()["results"]
    assert (row["cells"], [each["checks"]["polite"] for each in row["outcomes"]]) == (["b"], [True, False])


def test_a_batch_pauses_when_its_budget_is_spent_or_every_row_fails(site, provider, priced):
    graph_id = site.create_graph(quiz(agents=priced))
    path = start_batch(site, graph_id, table_of(*range(15)), usd_budget=0.05, parallel=1)
    assert "$0.06 of its budget of $0.05" in wait_for_batch(site, path, "paused")["reason"]
    assert site.api.post(f"{path}resume/").json()["code"] == "budget_spent"
    provider.key = "another"
    site.api.post(f"{path}resume/", json={"usd_budget": 1})
    batch = wait_for_batch(site, path, "paused")
    assert (batch["reason"][:14], counts(batch)) == (
        "10 rows failed",
        {"completed": 3, "failed": 10, "pending": 2},
    )
    provider.key = None
    site.api.post(f"{path}retry/")
    assert (counts(wait_for_batch(site, path, "completed")), len(provider.calls)) == ({"completed": 15}, 15)


def test_the_command_pauses_on_ctrl_c_and_resumes_without_paying_twice(installation, provider):
    hold = threading.Event()
    provider.script = lambda call: Reply(f"said {call.prompt}", hold=hold)
    (installation.folder / "words.csv").write_text(table_of("007", "rude", "c"))
    process = installation.spawn(
        "batch", "run", installation.write(quiz()), "words.csv", "--parallel", 1, "--json"
    )
    wait_until(lambda: provider.calls)
    process.send_signal(signal.SIGINT)
    assert any("Pausing" in line for line in process.stderr)
    hold.set()
    paused = json.loads(process.communicate()[0])
    assert (process.returncode, counts(paused)["pending"]) == (3, 2)

    resumed = installation.swarm("batch", "resume", paused["id"][:8])
    assert (resumed.returncode, provider.prompts) == (1, ["007", "rude", "c"])
    assert "check polite: 2 of 3 passed" in resumed.stderr
    assert [row["output"] for row in csv.DictReader(io.StringIO(resumed.stdout))] == [
        "said 007",
        "",
        "said c",
    ]


@pytest.fixture
def post_table(api):
    graph_id = api.post("/api/graphs/", {"document": quiz()}).json()["id"]

    def post_table(client=api, action="", **options):
        form = {
            "file": SimpleUploadedFile("a.csv", b"word\na"),
            "options": json.dumps({"rehearsal": True} | options),
        }
        return client.post(f"/api/graphs/{graph_id}/batches/{action}", form, format="multipart")

    return post_table


def test_bad_options_and_outsiders_are_refused(post_table, outsider_api):
    for options, cause in [
        ({"rehersal": True}, "rehersal"),
        ({"variants": [{}, {}]}, "are the same"),
        ({"variants": [{"version": 9}]}, "no version 9"),
        ({"inputs": {"wrod": 1}}, "no input"),
    ]:
        assert cause in post_table(**options).json()["detail"]
    path = f"/api/batches/{post_table().json()['id']}/"
    replies = [post_table(outsider_api, action) for action in ("", "preview/")]
    replies += [outsider_api.get(path + action) for action in ("", "rows/", "results.csv")]
    replies += [outsider_api.post(f"{path}{action}/") for action in ("pause", "cancel", "resume", "retry")]
    assert {reply.status_code for reply in replies} == {404}
    assert (outsider_api.get("/api/batches/").json()["count"], Batch.objects.count()) == (0, 1)


def test_a_server_feeds_no_batch_that_a_command_holds_or_that_was_left_for_days(post_table):
    post_table()
    for lease, status in [(timedelta(seconds=30), "running"), (timedelta(days=-2), "paused")]:
        Batch.objects.update(lease_until=timezone.now() + lease)
        assert (feed_all(), Batch.objects.get().status) == ([], status)


def test_the_admin_deletes_a_stopped_batch_and_keeps_its_runs(api, post_table):
    batch_id = post_table().json()["id"]
    [run_id] = feed_all()
    assert "a.csv" in api.get("/admin/runs/batch/").text
    for left in (1, 0):
        api.post(f"/admin/runs/batch/{batch_id}/delete/", {"post": "yes"}, "multipart")
        assert Batch.objects.count() == left
        api.post(f"/api/batches/{batch_id}/cancel/")
    assert api.get(f"/api/runs/{run_id}/").status_code == 200
