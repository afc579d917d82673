import json

from tests.graphs import chain, graph, task
from tests.installation import statuses, task_of
from tests.reruns import rerun, results, reused
from tests.tool_use import GRANTED, script_tools, told, tool_graph, use

DIAMOND = graph(task("a"), task("b", "a"), task("c", "a"), task("d", "b", "c"))


def go_on(site, run, **body):
    reply = site.steer(run["id"], "resume", **body)
    assert reply.status_code == 200, reply.text
    return site.wait_until_stopped(run["id"])


def done(run):
    return "".join(name for name, status in statuses(run).items() if status == "completed")


def test_a_breakpoint_pauses_once_and_a_correction_reaches_the_descendants(site, provider):
    document = graph(task("a"), task("b", "a", breakpoint=True), task("c", "b"))
    run = site.finish(document)
    assert (run["status"], run["reason"], done(run)) == (
        "paused",
        'Paused at the breakpoint before "b".',
        "a",
    )
    for text in ("First try", "Corrected"):
        assert site.steer(run["id"], "correct", task="a", text=text).status_code == 200
    run = go_on(site, run)
    assert (run["status"], task_of(run, "a")["by_hand"]) == ("completed", "corrected")
    assert provider.calls[1].prompt.endswith("Corrected")
    assert site.api.get(f"runs/{run['id']}/task/?id=a").json()["original"] == "Answer to a"

    again = rerun(site, provider, run, graph(task("a"), task("b", "a"), task("c", "b")))
    assert (results(again), provider.calls) == (results(run), [])


def test_a_correction_is_refused_once_seen_or_if_it_does_not_fit(site):
    condition = {"id": "go", "type": "CONDITION", "expression": "true", "depends_on": ["a"]}
    branches = [task(name, "go", when={"go": name == "yes"}) for name in ("yes", "no")]
    run = site.finish(graph(task("a"), condition, *branches), up_to="go")
    assert '"go" has already seen' in site.steer(run["id"], "correct", task="a", text="x").json()["detail"]
    assert "one of true, false" in site.steer(run["id"], "correct", task="go", text="maybe").json()["detail"]
    site.steer(run["id"], "correct", task="go", text="False")
    assert statuses(go_on(site, run)) == {
        "a": "completed",
        "go": "completed",
        "yes": "skipped",
        "no": "completed",
    }


def test_stepping_by_task_by_layer_and_up_to_a_task(site):
    run = site.finish(DIAMOND, step="task")
    assert (done(run), run["reason"]) == ("a", "Paused after one step.")
    assert site.steer(run["id"], "resume", task="d").json()["code"] == "not_ready"
    assert done(go_on(site, run, task="c")) == "ac"
    assert done(go_on(site, run, step="task")) == "abc"
    assert go_on(site, run, step="task")["status"] == "completed"

    assert done(go_on(site, site.finish(DIAMOND, step="layer"), step="layer")) == "abc"
    run = site.finish(DIAMOND, up_to="c")
    assert (done(run), run["status"], run["reason"]) == ("ac", "paused", 'Ran up to "c".')
    assert done(go_on(site, run)) == "abcd"


def test_a_fork_goes_its_own_way_and_leaves_history_alone(site, provider):
    first = site.finish(DIAMOND)
    provider.calls.clear()
    fork = site.wait_until_stopped(site.steer(first["id"], "fork", task="b").json()["id"])
    assert (reused(fork), provider.prompts, fork["source_id"]) == ({"a", "c"}, ["b", "d"], first["id"])

    provider.calls.clear()
    fork = site.wait_until_stopped(site.steer(first["id"], "fork", task="b", text="Mine").json()["id"])
    assert (provider.prompts, task_of(fork, "b")["summary"]) == (["d"], "Mine")
    assert "Mine" in provider.calls[0].prompt
    assert site.run(first["id"]) == first


def test_a_task_runs_alone_on_typed_results_or_those_of_a_past_run(site, provider):
    first = site.finish(DIAMOND)
    start = f"graphs/{first['graph_id']}/runs/"
    assert "Give a result for" in site.api.post(start, json={"alone": {"task": "d"}}).json()["detail"]
    provider.calls.clear()
    run = site.finish(DIAMOND, alone={"task": "d", "run": first["id"], "results": {"c": "Typed"}})
    assert [call.prompt for call in provider.calls] == ["d\n\n## b\n\nAnswer to b\n\n## c\n\nTyped"]
    assert (run["status"], run["output"]) == ("completed", "Answer to d")
    run = site.finish(DIAMOND, alone={"task": "b", "results": {"a": "Typed"}})
    assert statuses(run) == {"a": "completed", "b": "completed", "c": "skipped", "d": "skipped"}


def test_a_task_alone_finds_its_ancestors_files(site, provider):
    script_tools(
        provider, a=[use("write_file", path="a.txt", content="From a")], work=[use("read_file", path="a.txt")]
    )
    document = tool_graph(task("a"), task("work", "a"))
    first = site.finish(document, grants=GRANTED)
    provider.calls.clear()
    site.finish(document, grants=GRANTED, alone={"task": "work", "run": first["id"]})
    assert "From a" in told(provider)[0]


def test_a_pin_never_reaches_a_run_started_with_a_token(site):
    graph_id = site.create_graph(chain(2))
    assert site.api.post(f"graphs/{graph_id}/pins/", json={"task": "t0", "text": "Pinned"}).json() == {
        "pins": {"t0": "Pinned"}
    }
    assert site.api.post(f"graphs/{graph_id}/runs/", json={"use_pins": True}).json()["code"] == "no_pins"
    run = site.wait_until_stopped(site.api.post(f"graphs/{graph_id}/runs/").json()["id"])
    assert task_of(run, "t0")["summary"] == "Answer to t0"


def test_steering_from_the_command_line(installation, provider):
    paused = installation.swarm("run", installation.write(chain(3)), "--up-to", "t0", "--json")
    run_id = json.loads(paused.stdout)["id"]
    assert paused.returncode == 3
    assert installation.swarm("correct", run_id, "t0", "Mine").returncode == 0
    assert installation.swarm("resume", run_id, "--step", "task").returncode == 3
    assert installation.swarm("fork", run_id, "t2").stdout == "Answer to t2\n"
    assert provider.prompts == ["t0", "t1", "t2"]
