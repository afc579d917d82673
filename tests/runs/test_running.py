"""Whole runs through the real server and its worker."""

import re
import threading
import time

from tests.graphs import chain, graph, task
from tests.installation import statuses, task_of, wait_until
from tests.provider import Reply


def test_a_run_passes_summaries_along_and_records_everything(site, provider):
    document = graph(
        task("Market", prompt_template="Study {{ ticker }}"),
        task("News", title="Latest news"),
        task("Plan", "Market", "News", input_from={"m": "Market"}, prompt_template="Plan\n{{ m }}"),
        variables=[{"name": "ticker", "required": True}],
        agents=[
            {"id": "writer", "system_prompt": "You cover {{ ticker }}.", "temperature": 0, "max_tokens": 50}
        ],
    )
    run = site.finish(document, inputs={"ticker": "{{ 7*7 }}"})

    assert (run["status"], run["output"]) == ("completed", "Answer to Plan")
    assert run["usage"] == {"input_tokens": 36, "output_tokens": 24}
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}\+00:00", run["started_at"])
    sent = provider.calls[-1]
    assert sent.prompt == "Plan\nAnswer to Study {{ 7*7 }}\n\n## Latest news\n\nAnswer to News"
    assert {key: value for key, value in sent.body.items() if key != "messages"} == {
        "model": "scripted",
        "temperature": 0,
        "max_tokens": 50,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    [step] = site.steps(run["id"], "Plan")
    assert site.api.get(f"runs/{run['id']}/steps/{step['id']}/").json()["messages"] == sent.body["messages"]
    assert (step["result"]["text"], step["usage"]["output_tokens"]) == ("Answer to Plan", 8)


def test_concurrency_is_used_and_never_exceeded(site, provider):
    release = threading.Event()
    provider.script = lambda call: Reply("one two", hold=release)
    run_id = site.start_run(graph(*(task(f"t{n}") for n in range(12)), max_concurrency=3))
    wait_until(lambda: list(statuses(site.run(run_id)).values()) == ["running"] * 3 + ["pending"] * 9)
    wait_until(lambda: len(provider.in_flight) == 3)
    release.set()
    site.wait_for_run(run_id, "completed")
    assert (provider.most_at_once, len(provider.calls)) == (3, 12)


def test_a_failure_blocks_its_descendants_and_a_resume_redoes_only_those(site, provider):
    provider.script = lambda call: Reply(status=400) if call.prompt == "Market" else "fine"
    run = site.finish(graph(task("Market"), task("Debate", "Market"), task("Trader", "Debate"), task("News")))

    assert statuses(run) == {
        "Market": "failed",
        "Debate": "blocked",
        "Trader": "blocked",
        "News": "completed",
    }
    assert (run["status"], run["output"]) == ("failed", None)
    assert task_of(run, "Trader")["blocked_by"] == ["Market", "Debate"]
    assert run["reason"].startswith('Task "Market" failed: Provider "environment" refused the request')
    assert sorted(provider.prompts) == ["Market", "News"]

    provider.reset()
    assert site.steer(run["id"], "resume").status_code == 200
    run = site.wait_for_run(run["id"], "completed")
    assert provider.prompts == ["Market", "Debate", "Trader"]
    assert (task_of(run, "Market")["error"], task_of(run, "Trader")["blocked_by"]) == (None, [])
    assert [step["status"] for step in site.steps(run["id"], "Market")] == ["failed", "completed"]


def test_pause_keeps_the_call_in_flight_and_starts_no_other(site, provider):
    release = threading.Event()
    provider.script = lambda call: Reply("one two", hold=release)
    run_id = site.start_run(chain(3))
    wait_until(lambda: provider.calls)
    assert site.steer(run_id, "pause").json()["request"] == "pause"
    time.sleep(0.3)  # The worker's poll, should the hint be lost.
    release.set()
    run = site.wait_for_run(run_id, "paused")
    assert statuses(run) == {"t0": "completed", "t1": "pending", "t2": "pending"}
    assert site.steer(run_id, "pause").status_code == 409

    site.steer(run_id, "resume")
    site.wait_for_run(run_id, "completed")
    assert provider.prompts == ["t0", "t1", "t2"]
    assert [site.steer(run_id, action).status_code for action in ("pause", "resume", "cancel")] == [409] * 3


def test_a_pause_can_be_taken_back_before_it_lands(site, provider):
    release = threading.Event()
    provider.script = lambda call: Reply("one two", hold=release)
    run_id = site.start_run(chain(2))
    wait_until(lambda: provider.calls)
    site.steer(run_id, "pause")
    assert site.steer(run_id, "resume").json()["request"] == ""
    release.set()
    assert site.wait_until_stopped(run_id)["status"] == "completed"


def test_pause_does_not_wait_out_a_backoff(site, provider):
    provider.script = lambda call: Reply(status=429, headers={"Retry-After": "600"})
    run_id = site.start_run(chain(1))
    wait_until(lambda: site.run(run_id)["tasks"][0]["progress"] == "retry 1 of 2 in 600 s")
    site.steer(run_id, "pause")
    assert statuses(site.wait_for_run(run_id, "paused")) == {"t0": "pending"}


def test_cancel_closes_connections_within_a_second_and_keeps_finished_work(site, provider):
    provider.script = lambda call: Reply(
        "one two", hold=None if call.prompt == "first" else threading.Event()
    )
    run_id = site.start_run(graph(task("first"), task("a", "first"), task("b", "first"), task("last", "a")))
    wait_until(lambda: len(provider.calls) == 3)
    site.steer(run_id, "cancel")
    wait_until(lambda: all(call.dropped for call in provider.calls[1:]), seconds=1)
    run = site.wait_for_run(run_id, "cancelled")
    assert list(statuses(run).values()) == ["completed", "cancelled", "cancelled", "cancelled"]
    assert site.steps(run_id, "a")[0]["status"] == "interrupted"

    provider.reset()
    site.steer(run_id, "resume")
    site.wait_for_run(run_id, "completed")
    assert sorted(provider.prompts) == ["a", "b", "last"]


def test_the_budget_pauses_a_run_until_it_is_raised(site, provider):
    run = site.finish(chain(4), token_budget=30)
    assert (run["status"], len(provider.calls)) == ("paused", 2)
    assert "40 tokens of its budget of 30" in run["reason"]
    assert site.steer(run["id"], "resume").json()["code"] == "budget_spent"
    site.steer(run["id"], "resume", token_budget=1000)
    site.wait_for_run(run["id"], "completed")
    assert len(provider.calls) == 4


def test_unreported_usage_is_unknown_and_still_counts_against_the_budget(site, provider):
    provider.script = lambda call: Reply("word " * 100, usage=False)
    run = site.finish(chain(3), token_budget=100)
    assert (run["status"], run["unmetered_calls"], run["usage"]["input_tokens"]) == ("paused", 1, None)


def test_editing_a_graph_does_not_disturb_its_run(site, provider):
    run = site.finish(chain(2), token_budget=1)
    edit = {"document": graph(task("other")), "base_revision": 1}
    assert site.api.put(f"graphs/{run['graph_id']}/", json=edit).status_code == 200
    site.steer(run["id"], "resume", token_budget=1000)
    assert site.wait_for_run(run["id"], "completed")["output"] == "Answer to t1"


def test_a_rehearsal_calls_no_provider_and_says_what_it_is(site, provider):
    run = site.finish(chain(1), rehearsal=True)
    assert (run["status"], run["rehearsal"], provider.calls) == ("completed", True, [])
    assert "Rehearsal" in run["output"]


def test_what_can_be_refused_is_refused_before_any_call(site, provider):
    variables = [{"name": "ticker", "required": True}]
    for document, body, cause in [
        (graph(task("a"), task("b", agent_id="nobody")), {}, '"b" uses the unknown agent "nobody"'),
        (graph(task("a"), task("b", "a", prompt_template="{{ 9**(9**9) }}")), {}, 'task "b"'),
        (graph(task("a"), variables=variables), {}, '"ticker" is required'),
        (graph(task("a")), {"rehearse": True}, '"rehearse"'),
    ]:
        reply = site.api.post(f"graphs/{site.create_graph(document)}/runs/", json=body)
        assert reply.status_code == 400
        assert cause in reply.json()["detail"]
    assert provider.calls == []


def test_a_template_that_fails_on_real_data_fails_its_task_and_keeps_the_rest(site, provider):
    provider.script = lambda call: "0"
    prompt = "{{ 1 / (a | int(1)) }}"
    run = site.finish(graph(task("a"), task("b", "a", prompt_template=prompt)))
    assert statuses(run) == {"a": "completed", "b": "failed"}
    assert 'task "b"' in task_of(run, "b")["error"]
