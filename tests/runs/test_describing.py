import itertools
import json
import threading

import pytest
import yaml

from editor.gallery import examples
from editor.graph.loading import parse_document
from editor.graph.problems import GraphError
from editor.graph.revisions import revise
from runs.tools.registry import installed
from tests.graphs import graph, task
from tests.installation import wait_until
from tests.provider import Reply

DESIGN = {
    "summary": "Two readers and an editor.",
    "title": "Plan review",
    "agents": [{"id": "writer", "role": "Writer"}],
    "tasks": [task("A"), task("B", "A"), task("C", "A"), task("D", "B", "C")],
}


def example(name):
    return next(document for document in examples() if document.name == name)


def revised(document, request="", **reply):
    return revise(document, reply, request, installed())


def describe(site, **body):
    reply = site.api.post("describe/", json={"request": "Review my plan", **body})
    assert reply.status_code == 200, reply.text
    return json.loads(reply.text.splitlines()[-1])


def in_turn(*replies):
    queue = iter(replies)
    return lambda _: json.dumps(reply) if isinstance(reply := next(queue), dict) else reply


@pytest.mark.parametrize("document", examples(), ids=lambda document: document.name)
def test_a_revision_changes_only_what_it_names(document):
    note = {"id": "n", "text": "Mine", "position": {"x": 300, "y": -200}, "width": 2000, "height": 900}
    before = parse_document(document.as_json() | {"notes": [note], "max_concurrency": 7})
    first, expected = before.tasks[0].id, before.as_json()
    changed = {
        "id": first,
        "title": "New",
        "max_retries": None,
        "position": {"x": 1, "y": 1},
        "template": None,
    }
    added = {"id": "Added", "type": "TEMPLATE", "depends_on": [first], "template": "x", "agent_id": ""}

    after = revised(before, name="other", tasks=[changed, added]).document.as_json()
    assert after["tasks"].pop()["position"]["y"] > 700
    assert before.as_json() == expected
    expected["tasks"][0]["title"] = "New"
    assert after == expected


def test_renaming_removing_clearing_and_changing_part_of_a_debate():
    tasks = [
        {"id": "Debate", "deliberation": {"max_rounds": 5}, "unset": ["title"]},
        {"id": "Risk", "type": "TEMPLATE", "template": "{{ Order }}"},
    ]
    after = revised(
        example("investment-committee"),
        rename=[{"kind": "task", "old": "Trader", "new": "Order"}],
        remove=[{"kind": "agent", "name": "bold"}],
        tasks=tasks,
    ).document
    debate, order, risk, decision = after.tasks[5:]
    assert (debate.title, debate.deliberation.max_rounds, debate.deliberation.judge) == (
        "",
        5,
        "research_manager",
    )
    assert (order.id, order.position.x, risk.depends_on, len(after.agents)) == ("Order", 960, ["Order"], 13)
    assert "{{ Order }}" in decision.prompt_template


def test_no_tool_and_no_unasked_model_is_given():
    agents = [
        {"id": "reviewer", "tools": ["shell", "made_up"], "model": "costly"},
        {"id": "qa", "tools": ["read_file"], "model": "small:8b"},
        {"id": "newcomer", "tools": ["read_file", "browser/*"]},
    ]
    result = revised(example("coding-team"), "Use small:8b.", agents=agents)
    found = {agent.id: (agent.tools, agent.model) for agent in result.document.agents}
    assert found["reviewer"] == (["read_file", "list_files", "grep"], "")
    assert (found["qa"], found["newcomer"]) == ((["read_file"], "small:8b"), ([], ""))
    assert result.notes[0] == 'Agent "reviewer" may need shell. Only you can give it tools, in its form.'


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ({"tasks": [{"id": "T", "type": "TOOL", "tool": "shell"}]}, "only a person"),
        ({"tasks": [{"id": "A", "depends_on": ["B"]}]}, "cycle"),
        ({"tasks": [{"id": "A", "titel": "x"}]}, "Did you mean .title"),
        ({"tasks": [{"id": "A", "repeat": {"unset": "max"}}]}, "list of keys"),
        ({"tasks": [{"id": []}]}, 'needs its "id"'),
        ({"tasks": [task("C"), task("C")]}, "twice"),
        ({"remove": [{"kind": "task", "name": "A"}]}, "not a task"),
        ({"remove": [{"kind": "task", "name": "a"}]}, 'Did you mean "A"'),
        ({"notes": []}, "unknown key"),
        ([], "mapping"),
    ],
)
def test_faults_are_named_but_not_the_drafts_own(reply, fault):
    draft = parse_document(graph(task("A"), task("B", "A", agent_id="")))
    assert revised(draft, title="Fine").document.title == "Fine"
    with pytest.raises(GraphError, match=fault):
        revise(draft, reply, "", installed())


def test_a_design_is_retried_adapted_repaired_laid_out_and_runs(site, provider):
    provider.script = in_turn(
        Reply(status=429, headers={"Retry-After": "0.01"}),
        Reply(status=400, error={"message": "json_schema is not supported"}),
        "Here you are!",
        DESIGN | {"tasks": [task("A", "B"), task("B", "A")]},
        DESIGN,
    )
    proposal = describe(site)["proposal"]
    assert "A → B → A" in provider.calls[-1].prompt
    assert (proposal["calls"], proposal["tokens"], proposal["document"]["name"]) == (3, 60, "plan-review")
    a, b, c, d = (each["position"] for each in proposal["document"]["tasks"])
    assert a["x"] < b["x"] == c["x"] < d["x"]
    assert b["y"] < a["y"] == d["y"] < c["y"]
    assert site.finish(proposal["document"], rehearsal=True)["status"] == "completed"


def test_repair_is_bounded_and_failures_say_why(site, provider):
    provider.script = in_turn(
        *itertools.repeat({"tasks": [task("A")]}, 3), Reply("{", finish_reason="length")
    )
    assert 'In the last try:\n- Task "A" uses the unknown agent "writer"' in describe(site)["error"]
    assert "token limit" in describe(site)["error"]
    huge = graph(task("A", prompt_template="x" * 200_000))
    for body in ({"request": " "}, {"request": "x" * 20_001}, {"request": "x", "document": huge}):
        assert site.api.post("describe/", json=body).status_code == 400
    assert len(provider.calls) == 4


def test_other_requests_go_on_and_hanging_up_stops_the_model(site, provider):
    provider.script = lambda _: Reply("a b c d", hold=threading.Event())
    with site.api.stream("POST", "describe/", json={"request": "Anything"}):
        wait_until(lambda: provider.in_flight)
        assert site.api.get("graphs/").status_code == 200
    wait_until(lambda: provider.calls[0].dropped)


def test_with_no_model_it_says_what_to_do(api, monkeypatch):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    reply = api.post("/api/describe/", {"request": "Anything"})
    assert (reply.status_code, reply.data["code"]) == (400, "no_provider")
    assert "Providers page" in reply.data["detail"]
    api.logout()
    assert api.post("/api/describe/", {"request": "Anything"}).status_code == 401


def test_swarm_plan_revises_a_file(installation, provider):
    provider.script = in_turn({"summary": "Added B.", "tasks": [task("B", "A")]})
    file = installation.write(
        graph(task("A"), notes=[{"id": "n", "text": "Private", "position": {"x": 0, "y": 0}}])
    )
    done = installation.swarm("plan", "Add B", "--revise", file, "--model", "other")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (0, "Added B.")
    assert [each["id"] for each in yaml.safe_load(done.stdout)["tasks"]] == ["A", "B"]
    assert "Private" in done.stdout
    assert "Private" not in provider.calls[0].prompt
    assert provider.calls[0].body["model"] == "other"
