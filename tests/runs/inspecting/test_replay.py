"""Runs are recorded on the shared site, and played back where there is no provider."""

import json

import pytest

from editor.graph.problems import UserError
from runs.recording.reading import read_recording
from tests.example_scripts import example, plausible, research
from tests.graphs import chain, graph, task
from tests.installation import Installation, statuses
from tests.provider import Reply
from tests.remembering import Saved, help_desk
from tests.tool_use import GRANTED, answer_question, download, script_tools, upload, use


@pytest.fixture(scope="module")
def offline(tmp_path_factory):
    site = Installation(tmp_path_factory.mktemp("offline"))
    yield site.serve()
    assert "Traceback" not in site.log
    site.close()


def recording_of(site, run):
    return site.api.get(f"runs/{run['id']}/export.json").json()


def replay(offline, recording, document=None):
    files = [offline.write(recording, "recording.json"), *([offline.write(document)] if document else [])]
    ended = offline.swarm("run", "--json", "--replay", *files)
    assert ended.stdout, ended.stderr
    return ended.returncode, json.loads(ended.stdout)


def results(run):
    return [(each["id"], each["status"], each["summary"], each["error"]) for each in run["tasks"]]


def test_tools_files_questions_and_failures_are_all_played_back(site, provider, offline):
    script_tools(
        provider,
        work=[use("read_file", path="inputs/brief.txt"), use("write_file", path="a.md", content="茶")],
    )
    with_tools = provider.script

    def script(call):
        if call.body["model"] == "broken" or call.prompt.startswith(("lost", "item 3")):
            return Reply(status=400)
        return (
            Reply(status=503, headers={"Retry-After": "0.01"}) if call.prompt == "flaky" else with_tools(call)
        )

    provider.script = script
    document = graph(
        task("work", agent_id="hands", prompt_template="work {{ brief }}", breakpoint=True),
        task("spare", agent_id="backed"),
        task("flaky", max_retries=1, on_failure="continue"),
        task("told", "flaky"),
        task("many", for_each="range(40) | list", prompt_template="item {{ item }}"),
        {
            "id": "read",
            "type": "TOOL",
            "tool": "read_file",
            "arguments": {"path": "a.md"},
            "depends_on": ["work"],
        },
        {"id": "gate", "type": "APPROVAL", "prompt_template": "Fine?", "depends_on": ["read"]},
        task("lost", "gate"),
        task("never", "lost"),
        variables=[{"name": "brief", "type": "file"}],
        agents=[
            {"id": "writer"},
            {"id": "hands", "tools": ["read_file", "write_file"]},
            {"id": "backed", "model": "broken", "fallback_models": ["scripted"]},
        ],
    )
    run = site.finish(document, grants=GRANTED, inputs={"brief": upload(site, "brief.txt", b"Tea, please")})
    site.steer(run["id"], "resume")
    answer_question(site, run["id"], "edit", "Edited", task_id="gate")
    run = site.wait_for_run(run["id"], "failed")
    assert list(statuses(run).values()) == [
        "completed",
        "completed",
        "failed",
        "completed",
        "failed",
        "completed",
        "completed",
        "failed",
        "blocked",
    ]
    calls = len(provider.calls)

    status, played = replay(offline, recording_of(site, run))
    assert played["verdict"]["differences"] == []
    assert (status, results(played)) == (0, results(run))
    assert download(offline, played["id"], "a.md").text == "茶"
    assert (played["replay"], played["cost_usd"]) == (True, 0)
    assert offline.steer(played["id"], "fork", task="work").json()["code"] == "replay"

    # The server's worker takes it up here, and has nothing but the recording either.
    assert offline.steer(played["id"], "resume", use_current_models=True).status_code == 200
    assert results(offline.wait_for_run(played["id"], "failed")) == results(run)
    assert len(provider.calls) == calls


@pytest.mark.parametrize(
    ("name", "script"), [("investment-committee", plausible), ("growing-research", research)]
)
def test_debates_and_planners_replay(site, provider, offline, name, script):
    provider.script = script
    run = site.finish(example(name))
    status, played = replay(offline, recording_of(site, run))
    assert (status, played["status"], played["output"]) == (0, "completed", run["output"])


def test_recalls_and_routes_come_from_the_recording_and_teach_nothing(site, provider, offline):
    saved = Saved(site, help_desk() | {"name": "desk", "memory": {"enabled": True}})
    saved.run("My wifi router is slow")
    run = saved.run("My wifi router is broken")
    assert "Notes from earlier runs" in provider.calls[-1].prompt
    status, played = replay(offline, recording_of(site, run))
    assert (status, played["tasks"][0]["agent_id"]) == (0, "network")
    of_graph = f"graphs/{played['graph_id']}"
    assert offline.api.get(f"{of_graph}/memories/").json()["memories"] == []
    assert offline.api.get(f"{of_graph}/estimate/").json()["runs"] == 0


def test_an_edit_fails_the_replay_and_shows_what_differs_though_a_provider_is_at_hand(site, provider):
    shaped = {"id": "shape", "type": "TEMPLATE", "template": "Was {{ a }}", "depends_on": ["a"]}
    recording = recording_of(
        site, site.finish(graph(task("a"), task("b", prompt_template="Be brief."), shaped))
    )
    edited = graph(
        task("a"),
        task("b", prompt_template="Be thorough.", on_failure="skip"),
        shaped | {"template": "Is {{ a }}"},
        {"id": "new", "type": "TOOL", "tool": "write_file", "arguments": {"path": "x", "content": "y"}},
    )
    status, played = replay(site, recording, edited)
    found = {each["task_id"]: each["message"] for each in played["verdict"]["differences"]}
    assert (status, len(provider.calls), list(found)) == (1, 2, ["b", "shape", "new", ""])
    assert [line[0] + line[-9:] for line in found["b"].splitlines()[1:]] == ["-Be brief.", "+thorough."]
    assert found["shape"].endswith("- Was Answer to a\n+ Is Answer to a")
    assert site.api.get(f"runs/{played['id']}/files/").json() == []


def test_a_map_that_runs_ahead_of_its_recorded_failure_still_matches(site, provider, offline):
    provider.script = lambda call: Reply(status=400) if call.prompt == "0" else "Fine"
    run = site.finish(graph(task("many", for_each="range(40) | list", prompt_template="{{ item }}")))
    recording = recording_of(site, run)
    [failure] = [step for step in recording["steps"] if step["status"] == "failed"]
    failure["finished_at"] = run["finished_at"]  # After the others, whose lanes are then free to go on.
    status, played = replay(offline, recording)
    assert (status, results(played)) == (0, results(run))


def test_a_rehearsal_replays_as_one(site, offline):
    check = {"id": "check", "type": "CHECK", "expression": "a == 'real'", "depends_on": ["a"]}
    recording = recording_of(site, site.finish(graph(task("a"), check), rehearsal=True))
    assert replay(offline, recording)[0] == 0


def test_a_faulty_recording_is_refused_with_its_cause(site, tmp_path):
    good, path = recording_of(site, site.finish(chain(1))), tmp_path / "run.json"
    step = good["steps"][0]
    faults = {
        "swarm export": chain(1),
        "reads 1": good | {"format_version": 2},
        "steps.0.result.text": good | {"steps": [step | {"result": {"text": 5}}]},
        "names message 9": good | {"steps": [step | {"message": 9}]},
        "must come after": good | {"messages": [{"previous": 0, "body": {}}] * 2},
        "outside the workspace": good | {"steps": [step | {"wrote": {"../x": {"form": "folder"}}}]},
        "is not in it": good | {"steps": [step | {"wrote": {"x": {"form": "file", "content": "c"}}}]},
        "base64": good | {"contents": {"c": {"base64": "!"}}},
        "Unicode": good | {"inputs": {"a": "\ud800"}},
    }
    texts = {cause: json.dumps(data) for cause, data in faults.items()}
    for cause, text in (texts | {"line 1": json.dumps(good)[:-9], "nested": "[" * 100_000}).items():
        path.write_text(text)
        with pytest.raises(UserError, match=cause):
            read_recording(path)
    path.write_text(json.dumps(good), encoding="utf-16")  # As PowerShell's > writes it.
    assert read_recording(path).run.output == "Answer to t0"


def test_a_reusing_run_with_a_correction_replays_whole(site, provider, offline):
    first = site.finish(chain(3))
    forked = site.steer(first["id"], "fork", task="t1", text="By hand").json()
    run = site.wait_for_run(forked["id"], "completed")
    status, played = replay(offline, recording_of(site, run))
    assert (status, [each["by_hand"] for each in played["tasks"]]) == (0, ["", "corrected", ""])


def test_a_team_inside_a_subgraph_and_a_task_alone_replay(site, provider, offline):
    given = [{"id": name, "member": "writer", "instructions": name} for name in ("good", "bad")]
    decisions = iter([{"action": "assign", "assignments": given}, {"action": "finish"}])

    def script(call):
        if "response_format" in call.body:
            return json.dumps({"reason": "Next.", **next(decisions)})
        return Reply(status=400) if call.prompt.endswith("bad") else "Done"

    provider.script = script
    team = {
        "id": "team",
        "type": "TEAM",
        "team": {"leader": "boss", "members": ["writer"], "context_template": "Go"},
    }
    inner = graph(team, name="inner", agents=[{"id": "boss"}, {"id": "writer"}])
    document = graph(
        {"id": "sub", "type": "SUBGRAPH", "graph": "inner"},
        task("after", "sub"),
        subgraphs=[{"document": inner}],
    )
    for body in ({}, {"alone": {"task": "after", "results": {"sub": "Typed"}}}):
        run = site.finish(document, **body)
        status, played = replay(offline, recording_of(site, run))
        assert (status, played["status"], results(played)) == (0, "completed", results(run))
