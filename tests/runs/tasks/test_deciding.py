import json

import pytest

from tests.agents import answer, debate, questions, resumed, script_agents, team
from tests.graphs import graph, task
from tests.installation import Installation, statuses, task_of
from tests.provider import Reply


def typed(kind, task_id, *parents, **keys):
    return {"id": task_id, "type": kind, "depends_on": parents, **keys}


def test_one_side_of_a_branch_runs_and_each_skip_is_explained(site, provider):
    script_agents(
        provider,
        Writer=[{"reason": "Grey.", "choice": "hail"}, {"reason": "Grey.", "choice": "雨"}, "In", "Ok"],
    )
    run = site.finish(
        graph(
            task("Weather", type="CONDITION", choices=["sun", "雨"]),
            task("Beach", "Weather", when={"Weather": "sun"}),
            task("Museum", "Weather", when={"Weather": ["雨"]}),
            task("Both", "Beach", "Museum", join="all", output_schema={"properties": {"cost": {}}}),
            task("Either", "Beach", "Museum", "Both", prompt_template="[{{ Beach }}{{ Both.cost }}]"),
        )
    )
    assert {each["id"]: each["reason"] for each in run["tasks"] if each["status"] == "skipped"} == {
        "Beach": "Skipped because Weather was 雨.",
        "Both": "Skipped because Beach was skipped, and it needs all its parents.",
    }
    assert provider.calls[-1].prompt == "[]\n\n## Museum\n\nIn"


@pytest.mark.parametrize(("said", "outcome"), [("No.", "false"), ("YES", "true"), ("Certainly not", "")])
def test_text_is_true_only_if_it_says_so(site, provider, said, outcome):
    provider.script = lambda call: said
    decided = task_of(site.finish(graph(task("a"), typed("CONDITION", "Go", "a", expression="a"))), "Go")
    assert (decided["summary"], "not true or false" in str(decided["error"])) == (outcome, not outcome)


def test_failures_are_handled_as_each_task_says(site, provider):
    provider.script = lambda call: Reply(status=400) if call.prompt.startswith("bad") else call.prompt
    run = site.finish(
        graph(
            task("Source"),
            task("bad1", "Source", fallback="bad2"),
            task("bad2", fallback="Spare"),
            task("Spare", prompt_template="{{ Source }} despite {{ error[-16:] }}"),
            typed(
                "CHECK",
                "Short",
                "Source",
                expression="false",
                message="{{ Source }} is long",
                on_failure="continue",
            ),
            task("bad3", on_failure="skip", fallback="bad4"),
            task("bad4"),
            task(
                "Join",
                "bad1",
                "Short",
                "bad3",
                prompt_template="{{ bad1 }}|{{ Short }}|{{ bad3 }}",
                fallback="Idle",
            ),
            task("Idle"),
        )
    )
    assert (run["status"], run["output"]) == ("completed", "Source despite scripted failure|Source is long|")
    assert task_of(run, "bad1")["reason"] == "The result of bad2 stands in."
    assert task_of(run, "Idle")["reason"] == "Skipped because Join did not fail."


def test_an_approval_can_be_rejected_asked_again_and_edited(site, provider):
    run = site.finish(
        graph(task("Draft"), typed("APPROVAL", "Ok", "Draft", prompt_template="Send it?"), task("Send", "Ok"))
    )
    [question] = questions(site, run)
    assert (run["status"], question["text"], question["detail"]) == ("waiting", "Send it?", "Answer to Draft")
    for wrong in ({"option": "maybe"}, {"option": "edit"}, {"option": "approve", "text": "Other words"}):
        assert answer(site, question, **wrong).status_code == 400
    answer(site, question, option="reject", text="Too curt")
    run = site.wait_for_run(run["id"], "failed")
    assert (task_of(run, "Ok")["error"], questions(site, run)) == ("A person rejected this: Too curt", [])

    [again] = questions(site, resumed(site, run))
    assert answer(site, question, option="approve").status_code == 409
    answer(site, again, option="edit", text="Dear {{ Draft }}")
    site.wait_for_run(run["id"], "completed")
    assert [call.prompt for call in provider.calls] == ["Draft", "Send\n\n## Ok\n\nDear {{ Draft }}"]


def test_a_graph_with_no_model_needs_no_provider_and_is_approved_on_the_command_line(tmp_path):
    alone = Installation(tmp_path)
    document = graph(
        typed("TEMPLATE", "Numbers", template='{"n": {{ 6 * 7 }}}'),
        typed(
            "TOOL",
            "Write",
            "Numbers",
            tool="write_file",
            arguments={"path": "n.txt", "content": "{{ Numbers.n }}"},
        ),
        typed("TOOL", "Read", "Write", tool="read_file", arguments={"path": "n.txt"}),
        typed("APPROVAL", "Ok", "Read", prompt_template="Right?"),
    )
    waiting = alone.swarm("run", alone.write(document), "--allow", "write_file")
    assert waiting.returncode == 3, waiting.stderr
    [question] = json.loads(alone.swarm("inbox", "--json").stdout)
    assert f"swarm answer {question['step_id']} approve|edit|reject" in waiting.stderr
    done = alone.swarm("answer", question["step_id"], "approve")
    assert (done.returncode, done.stdout.split()[-1]) == (0, "42")


def test_every_type_rehearses_whatever_it_expects_of_the_answers(site, provider):
    [argue], [work] = debate()["tasks"], team(["bull", "bear"], leader="judge")["tasks"]
    inner = graph(task("Inner"), name="inner", variables=[{"name": "n", "type": "number", "required": True}])
    tasks = [
        task("Plain", votes=3, repeat={"until": "result | int > 0 or result"}, summary_limit=20),
        task("Listed", output_schema={"type": "array", "items": {"type": "string"}}),
        task("Each", "Listed", for_each="Listed"),
        task("Guessed", "Plain", for_each="Plain"),
        typed("TOOL", "Page", tool="write_file", arguments={"path": "a.txt", "content": "a"}),
        typed("TEMPLATE", "Shaped", "Plain", template="{{ Plain }}"),
        typed("TEMPLATE", "Fields", "Shaped", "Page", template="{{ Shaped.price }} {{ Page.title }}"),
        typed("CONDITION", "Go", "Plain", expression="Plain"),
        task("Pick", type="CONDITION", choices=["left", "right"]),
        typed("CHECK", "Check", "Plain", expression="'ACME' in Plain"),
        typed("APPROVAL", "Ok", "Plain"),
        typed("SUBGRAPH", "Sub", "Plain", graph="inner", inputs={"n": "{{ Plain }}"}),
        task("Plan", type="PLANNER"),
    ]
    # So many tasks that the rehearsal does not slow down to be watched.
    filler = [typed("TEMPLATE", f"t{n}", template="x") for n in range(200)]
    document = debate() | {"tasks": [argue, work, *tasks, *filler], "subgraphs": [{"document": inner}]}
    run = site.finish(document, rehearsal=True)
    assert (set(statuses(run).values()), provider.calls) == ({"completed"}, []), run["reason"]
    assert len(run["tasks"]) == len(document["tasks"]) + 2
    assert task_of(run, "Each")["summary"].count("**Rehearsal.**") == 2
