import json
import threading

from tests.graphs import graph, task
from tests.installation import statuses, task_of, wait_until
from tests.provider import Reply


def branching(*others, **keys):
    condition = task("Go", type="CONDITION", speculate=True)
    yes, no = (task(name, "Go", when={"Go": name == "yes"}) for name in ("yes", "no"))
    return graph(condition, yes, no, task("later", "yes"), task("join", "yes", "no"), *others, **keys)


def decide_when_released(provider, choice, **replies):
    release = threading.Event()
    decision = Reply(json.dumps({"reason": "Just so", "choice": choice}), hold=release)
    provider.script = lambda call: ({"Go": decision} | replies).get(call.prompt.split()[0], "Done")
    return release


def test_a_right_guess_is_paid_for_once_and_only_safe_tasks_start_early(site, provider):
    release = decide_when_released(provider, "true")
    reads = task("reads", "Go", when={"Go": True}, prompt_template="reads\n{{ Go }}")
    writes = task("writes", "Go", when={"Go": True}, agent_id="clerk")
    agents = [{"id": "writer"}, {"id": "clerk", "tools": ["write_file"]}]
    run_id = site.start_run(branching(reads, writes, agents=agents), grants={"write_file": "allow"})
    wait_until(lambda: task_of(site.run(run_id), "later")["usage"]["input_tokens"])
    assert sorted(provider.prompts) == ["Go", "later", "yes"]
    assert statuses(site.run(run_id))["yes"] == "pending"
    release.set()
    run = site.wait_for_run(run_id, "completed")
    assert sorted(provider.prompts) == ["Go", "join", "later", "reads", "writes", "yes"]
    assert task_of(run, "yes")["reason"] == "It was started early, on a guess that Go would be true."


def test_a_wrong_guess_is_cut_off_and_shown_and_history_mends_the_next(site, provider):
    release = decide_when_released(provider, "false", later=Reply("Never finished", hold=threading.Event()))
    run_id = site.start_run(branching())
    wait_until(lambda: "later" in provider.prompts)
    release.set()
    run = site.wait_for_run(run_id, "completed")
    wasted = task_of(run, "yes")
    assert (wasted["status"], wasted["summary"], wasted["usage"]["output_tokens"]) == ("skipped", "", 8)
    assert wasted["reason"].endswith("That work was paid for, and is discarded.")
    assert provider.calls[-1].prompt == "join\n\n## no\n\nDone"
    wait_until(lambda: not provider.in_flight)

    provider.calls.clear()
    release = decide_when_released(provider, "false")
    run_id = site.api.post(f"graphs/{run['graph_id']}/runs/").json()["id"]
    wait_until(lambda: "no" in provider.prompts)
    release.set()
    site.wait_for_run(run_id, "completed")
    assert "yes" not in provider.prompts


def test_a_guess_takes_no_slot_that_is_needed(site, provider):
    decide_when_released(provider, "false").set()
    assert site.finish(branching(max_concurrency=1))["status"] == "completed"
    assert (provider.prompts, provider.most_at_once) == (["Go", "no", "join"], 1)


def test_a_guess_still_in_flight_when_its_turn_comes_is_not_made_again(site, provider):
    slow = threading.Event()
    release = decide_when_released(provider, "true", yes=Reply("Slow answer", hold=slow))
    run_id = site.start_run(branching())
    wait_until(lambda: "yes" in provider.prompts)
    release.set()
    wait_until(lambda: statuses(site.run(run_id))["Go"] == "completed")
    slow.set()
    assert task_of(site.wait_for_run(run_id, "completed"), "yes")["summary"] == "Slow answer"
    assert provider.prompts.count("yes") == 1


def test_a_guess_goes_past_no_person_and_asks_none(site, provider):
    document = branching({"id": "Ask", "type": "APPROVAL", "prompt_template": "Spend?"})
    document["tasks"][0]["depends_on"] = ["Ask"]
    site.wait_for_run(site.start_run(document), "waiting")
    assert provider.prompts == []

    release = decide_when_released(provider, "false")
    unsure = task("unsure", "Go", when={"Go": True}, agent_id="shy")
    run_id = site.start_run(
        branching(unsure, agents=[{"id": "writer"}, {"id": "shy", "min_confidence": 0.9}])
    )
    wait_until(lambda: "later" in provider.prompts)
    release.set()
    site.wait_for_run(run_id, "completed")
    assert "unsure" not in provider.prompts
