import json

import pytest

from editor.gallery import examples
from editor.graph.task_types import SingleTask
from tests.example_scripts import example, plausible
from tests.installation import statuses
from tests.provider import Reply
from tests.tool_use import GRANTED, sh, use


def test_every_example_rehearses(site, provider):
    runs = {document.name: site.start_run(document.as_json(), rehearsal=True) for document in examples()}
    for name, run_id in runs.items():
        assert site.wait_for_run(run_id, "completed", 60)["output"], name
    assert provider.calls == []


@pytest.mark.parametrize(
    "name", [d.name for d in examples() if all(isinstance(t, SingleTask) for t in d.tasks)]
)
def test_the_plain_examples_run(site, provider, name):
    provider.script = plausible
    assert set(statuses(site.finish(example(name))).values()) == {"completed"}


def test_all_fourteen_of_the_committee_speak(site, provider):
    provider.script = plausible
    run = site.finish(example("investment-committee"))
    assert list(statuses(run).values()) == ["completed"] * 9
    assert len({call.system.splitlines()[0] for call in provider.calls}) == 14
    assert "This data is synthetic" in provider.calls[0].prompt


def test_the_coding_team_mends_the_sample_with_each_members_own_tools(site, provider):
    work = {
        "engineer": use(
            "edit_file",
            path="bills.py",
            old_text="dict.fromkeys(people, share)",
            new_text="{p: (total_cents + n) // len(people) for n, p in enumerate(people)}",
        ),
        "qa": sh("python3 -m unittest && python3 bills.py 100.00 A B C"),
        "reviewer": use("write_file", path="bills.py", content=""),
        "ui_operator": None,
    }
    assignments = [
        {"id": name, "member": name, "instructions": name, "depends_on": ["engineer"] * (name != "engineer")}
        for name in work
    ]
    decisions = iter([{"action": "assign", "assignments": assignments}, {"action": "finish"}])

    def script(call):
        if "response_format" in call.body:
            return json.dumps({"reason": "Next.", **next(decisions)})
        last = call.body["messages"][-1]
        if last["role"] == "tool" or not (wanted := work.get(call.prompt.split()[-1])):
            return last["content"] if last["role"] == "tool" else "Done."
        function = dict(zip(("name", "arguments"), wanted, strict=True))
        return Reply(
            deltas=[{"tool_calls": [{"index": 0, "function": function}]}], finish_reason="tool_calls"
        )

    provider.script = script
    run = site.finish(example("coding-team"), grants=GRANTED)
    assert run["status"] == "completed", run["reason"]
    assert "C: 33.34" in provider.calls[-2].prompt
    assert "tools" not in next(call for call in provider.calls if call.prompt.endswith("ui_operator")).body
    changes = site.api.get(f"runs/{run['id']}/files/diff/").text
    assert [line for line in changes.splitlines() if line.startswith("-  ")] == [
        "-    return dict.fromkeys(people, share)"
    ]
