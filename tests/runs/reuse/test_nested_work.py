"""Reuse inside the task types that make many calls, and across an interruption of the reusing run."""

import json
import threading
import uuid

from tests.agents import FINISH, assign, cast, debate, job, script_agents, speaker, team
from tests.graphs import chain, graph, task
from tests.installation import task_of, wait_until
from tests.provider import Reply
from tests.reruns import deterministic, forecast, rerun, results, reused, verdicts

TOO_LONG = Reply(status=400, error={"message": "This model's maximum context length is 8192 tokens."})


def assert_free_again(site, provider, first, document):
    """Twice, since the second time builds on copied steps alone."""
    assert first["status"] == "completed", first["reason"]
    for _ in range(2):
        again = rerun(site, provider, first, document)
        assert (provider.calls, results(again)) == ([], results(first))
        assert reused(again) == {
            name for name, (status, _) in results(first).items() if status == "completed"
        }
        first = again
    return first


def test_debates_inside_a_mapped_subgraph_pay_only_for_the_new_item_or_the_new_round(site, provider):
    def mapped(tickers, rounds):
        inner = debate(context_template="Buy {{ ticker }}?", max_rounds=rounds)
        inner |= {"name": "inner", "variables": [{"name": "ticker"}]}
        each = {"type": "SUBGRAPH", "graph": "inner", "for_each": tickers, "inputs": {"ticker": "{{ item }}"}}
        return graph({"id": "Each", **each}, subgraphs=[{"document": inner}])

    def script(call):
        is_ruling = "response_format" in call.body
        return (
            json.dumps(json.loads(deterministic(call)) | {"converged": False})
            if is_ruling
            else deterministic(call)
        )

    provider.script = script
    first = site.finish(mapped("['A', 'B']", 2))
    per_item = len(provider.calls) // 2
    last = assert_free_again(site, provider, first, mapped("['A', 'B']", 2))
    longer = rerun(site, provider, last, mapped("['C', 'A', 'B']", 2))
    assert len(provider.calls) == per_item
    assert all("Buy C?" in json.dumps(call.body) for call in provider.calls)
    assert results(longer) == results(site.finish(mapped("['C', 'A', 'B']", 2)))

    document = mapped("['A', 'B']", 2)
    document["subgraphs"][0]["document"]["agents"][3]["system_prompt"] = "Be strict."
    rerun(site, provider, last, document)
    assert [speaker(call) for call in provider.calls][:2] == ["judge", "judge"]
    assert len(provider.calls) < 2 * per_item


def test_a_team_is_reused_whichever_member_finished_first(site, provider):
    plan = assign(job("walls", "ann"), job("roof", "bob"), job("paint", "ann", "roof"))
    slow = Reply("Walls are up", pace=0.03)
    script_agents(provider, lead=[plan, FINISH, "A shed."], ann=lambda _: slow)
    document = team()
    last = assert_free_again(site, provider, site.finish(document), document)
    script_agents(provider, lead=[FINISH, "A better shed."], bob=["A slate roof."])
    document["agents"][2]["system_prompt"] = "Use slate."
    assert rerun(site, provider, last, document)["output"] == "A better shed."
    assert [speaker(call) for call in provider.calls] == ["bob", "ann", "lead", "lead"]


def test_a_planner_and_the_tasks_that_it_added_are_reused(site, provider):
    added = [{"id": "Dig", "agent_id": "writer", "prompt": "Dig", "depends_on": []}]
    script_agents(provider, planner=[{"reason": "More is needed.", "add": added}])
    tasks = task("Plan", type="PLANNER", agent_id="planner"), task("Report", "Plan")
    document = graph(*tasks, agents=cast("writer", "planner"))
    last = assert_free_again(site, provider, site.finish(document), document)
    assert forecast(site, last, document)["saving"]["calls"] == 3


def test_a_condensed_conversation_and_a_fallback_model_are_reused_without_their_failures(site, provider):
    look = Reply(deltas=[{"tool_calls": [{"function": {"name": "list_files", "arguments": "{}"}}]}])
    script_agents(
        provider,
        writer=[look, TOO_LONG, "Done"],
        spare=lambda call: "Saved" if call.body["model"] == "second" else Reply(status=404),
        **{"": ["Saw no files."]},
    )
    agents = cast("writer", tools=["list_files"], model=str(uuid.uuid4()))
    agents += cast("spare", model="first", fallback_models=["second"])
    document = graph(task("long"), task("saved", "long", agent_id="spare"), agents=agents)
    last = assert_free_again(site, provider, site.finish(document), document)
    agents[1]["fallback_models"] = ["third"]
    assert verdicts(forecast(site, last, document))["saved"] == "stale"
    assert rerun(site, provider, last, document)["status"] == "failed"


def test_a_reusing_run_that_is_paused_and_then_killed_pays_for_no_old_answer(installation, provider):
    def mapped(items):
        each = task("map", "t0", for_each=str(items), prompt_template="{{ item }}")
        return graph(task("t0"), each, task("last", "map", include_upstream=False), max_concurrency=1)

    site, holds = installation.serve(), {"new": threading.Event(), "newer": threading.Event()}
    provider.script = lambda call: Reply(
        f"Answer {len(provider.calls)}", hold=holds.get(provider.prompts[-1])
    )
    first = site.finish(mapped(["x", "x", "y"]))
    provider.script = lambda call: Reply("Fresh answer", hold=holds.get(provider.prompts[-1]))
    provider.calls.clear()
    run_id = site.start_run(mapped(["x", "new", "x", "newer", "y"]), reuse=first["id"])
    wait_until(lambda: provider.prompts == ["new"])
    site.steer(run_id, "pause")
    holds["new"].set()
    site.wait_for_run(run_id, "paused")
    site.steer(run_id, "resume")
    wait_until(lambda: provider.prompts == ["new", "newer"])
    site.kill()
    holds["newer"].set()
    run = site.serve().wait_for_run(run_id, "completed")
    assert (provider.prompts, reused(run)) == (["new", "newer", "newer"], {"t0", "last"})
    old = [text for text in task_of(run, "map")["summary"].split("\n\n") if text != "Fresh answer"]
    assert sorted(old) == sorted(task_of(first, "map")["summary"].split("\n\n"))


def test_a_draft_with_problems_has_a_forecast(site):
    first = site.finish(chain(3))
    draft = chain(3, variables=[{"name": "topic", "required": True}, {"name": "data", "type": "file"}])
    draft["tasks"][1] |= {"prompt_template": "{{ topic", "fallback": "nowhere"}
    draft["tasks"] += [task("lost", agent_id="nobody", fallback="lost"), {"id": "sub", "type": "SUBGRAPH"}]
    assert verdicts(forecast(site, first, draft)) == {
        "t0": "reused",
        "t1": "stale",
        "t2": "depends",
        "lost": "stale",
        "sub": "stale",
    }


def test_what_a_run_of_one_task_left_out_is_not_taken_for_an_empty_result(site):
    alone = site.finish(chain(3), alone={"task": "t0"})
    body = {"alone": {"task": "t2", "run": alone["id"]}}
    assert site.api.post(f"graphs/{alone['graph_id']}/runs/", json=body).json()["code"] == "missing_result"
