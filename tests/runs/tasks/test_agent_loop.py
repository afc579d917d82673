import json
import uuid

import pytest

from tests.agents import cast, everything_told, parts, resumed, script_agents
from tests.graphs import graph, task
from tests.installation import task_of
from tests.provider import Reply

PRICE = {"type": "object", "properties": {"price": {"type": "number"}}, "required": ["price"]}
TOO_LONG = Reply(status=400, error={"message": "This model's maximum context length is 8192 tokens."})


def agent_graph(*tasks, **agent):
    # A model of its own, since the server remembers what each model refuses.
    return graph(*tasks or [task("work")], agents=cast("writer", **{"model": str(uuid.uuid4()), **agent}))


def calling(*functions, before=(), **keys):
    pieces = [{"tool_calls": [{"function": function, **keys}]} for function in functions]
    return Reply(deltas=[*before, *pieces], finish_reason="stop")


LIST_FILES = {"name": "list_files", "arguments": "{}"}


def test_a_turns_calls_and_what_the_provider_wants_back_are_sent_back_in_a_strict_form(site, provider):
    signature = {"google": {"thought_signature": "abc"}}
    missing, broken = (
        {"name": "read_file", "arguments": {"path": "no.txt"}},
        {"name": "grep", "arguments": '{"pa'},
    )
    thought = {"reasoning_content": "Hmm."}
    script_agents(
        provider,
        writer=[calling(LIST_FILES, missing, broken, before=[thought], extra_content=signature), "Done"],
    )
    assert site.finish(agent_graph(tools=["list_files", "read_file", "grep"]))["output"] == "Done"

    _, _, asked, *results = provider.calls[1].body["messages"]
    ids = [use["id"] for use in asked["tool_calls"]]
    assert ids == [result["tool_call_id"] for result in results]
    assert len({each for each in ids if each.isalnum() and len(each) == 9}) == 3
    assert [json.loads(use["function"]["arguments"]) for use in asked["tool_calls"]] == [
        {},
        {"path": "no.txt"},
        {},
    ]
    assert (asked["reasoning_content"], asked["tool_calls"][0]["extra_content"]) == ("Hmm.", signature)
    assert [result["content"].startswith("Error: ") for result in results] == [False, True, True]
    assert "not valid JSON" in results[2]["content"]
    assert not any("name" in message for message in provider.calls[1].body["messages"])


def test_the_turn_limit_fails_clearly_and_a_resume_redoes_only_the_last_turn(site, provider):
    script_agents(provider, writer=[calling(LIST_FILES)] * 3 + ["Done"])
    run = site.finish(agent_graph(tools=["list_files"], max_iterations=3))
    assert "still calling tools after 3 turns. Raise its max_iterations" in run["reason"]
    assert (resumed(site, run)["output"], len(provider.calls)) == ("Done", 4)


def test_a_structured_answer_is_repaired_and_its_fields_reach_later_tasks(site, provider):
    script_agents(provider, writer=["Ten, I think.", {"price": "ten"}, '```json\n{"price": 10}\n```', "Fine"])
    later = task("b", "a", prompt_template="Double is {{ a.price * 2 }}")
    assert site.finish(agent_graph(task("a", output_schema=PRICE), later))["status"] == "completed"
    first, second, third, last = provider.calls
    assert first.body["response_format"]["json_schema"]["schema"] == PRICE
    assert "not valid JSON" in second.prompt
    assert "at $.price, 'ten' is not of type 'number'" in third.prompt
    assert last.prompt == "Double is 20"


def test_repair_is_bounded_and_a_resume_tries_once_more(site, provider):
    script_agents(provider, writer=[{}, {}, '{"price": NaN}', {"price": 1}])
    run = site.finish(agent_graph(task("a", output_schema=PRICE)))
    assert "gave no usable answer in 3 tries" in run["reason"]
    assert (json.loads(resumed(site, run)["output"]), len(provider.calls)) == ({"price": 1}, 4)


def test_a_schema_never_keeps_an_agent_from_its_tools(site, provider):
    script_agents(provider, writer=[calling(LIST_FILES), "It costs 3.", {"price": 3}])
    site.finish(agent_graph(task("a", output_schema=PRICE), tools=["list_files"]))
    assert ["response_format" in call.body for call in provider.calls] == [False, False, True]


@pytest.mark.parametrize(
    ("schema", "reply", "formats"),
    [(PRICE, {"price": 1}, ["json_schema", "json_object"]), ({"type": "array"}, [1], ["json_schema", None])],
)
def test_a_refused_schema_is_asked_for_in_the_prompt(site, provider, schema, reply, formats):
    def form(call):
        return call.body.get("response_format", {}).get("type")

    refusal = Reply(status=400, error={"message": "response_format json_schema is unavailable"})
    script_agents(provider, writer=lambda call: refusal if form(call) == "json_schema" else reply)
    assert json.loads(site.finish(agent_graph(task("a", output_schema=schema)))["output"]) == reply
    assert list(map(form, provider.calls)) == formats
    assert json.dumps(schema) in provider.calls[-1].prompt


def test_an_overgrown_conversation_is_condensed_visibly_and_only_once(site, provider):
    turn = calling(LIST_FILES)
    script_agents(
        provider, writer=[turn, TOO_LONG, turn, Reply(status=400), "Done"], **{"": ["Saw no files."]}
    )
    run = resumed(site, site.finish(agent_graph(tools=["list_files"])))
    assert (run["output"], len(provider.calls)) == ("Done", 6)
    assert "You called list_files" in provider.calls[2].prompt
    assert (
        everything_told(provider.calls[-1]) == "work\n\n## Notes on what has happened so far\n\nSaw no files."
    )
    steps = {step["key"]: step for step in site.steps(run["id"], "work")}
    assert steps["turn-2/condense"]["status"] == "completed"
    assert "condensed" in steps["turn-2"]["result"]["notes"][0]


def test_a_summary_limit_condenses_in_pieces_and_keeps_the_whole(site, provider):
    whole = "\n".join(["fact" * 20] * 40)

    def condenser(call):
        return (
            TOO_LONG if len(call.prompt) > 2500 else "Short" if "20 tokens" in call.prompt else "half " * 30
        )

    script_agents(provider, writer=[whole], **{"": condenser})
    run = site.finish(agent_graph(task("a", summary_limit=20)))
    assert run["output"] == "Short"
    assert parts(site, run, "a")["condensed"]["details"]["whole"] == whole


def test_fallback_models_are_tried_in_turn_and_the_step_says_why(site, provider):
    provider.script = lambda call: "Saved" if call.body["model"] == "third" else Reply(status=404)
    run = site.finish(agent_graph(model="first", fallback_models=["second", "third"]))
    assert (run["output"], [call.body["model"] for call in provider.calls]) == (
        "Saved",
        ["first", "second", "third"],
    )
    assert "because second failed" in site.steps(run["id"], "work")[-1]["result"]["notes"][0]


def test_votes_take_the_majority_and_show_the_split(site, provider):
    script_agents(provider, writer=["Buy.", "Sell", "**buy**"])
    [voted] = site.finish(agent_graph(task("a", votes=3)))["tasks"]
    assert (voted["reason"], voted["agent_id"]) == ('Votes: 2 for "buy", 1 for "sell".', "writer")
    assert "buy" in voted["summary"].lower()


def test_a_tie_is_no_answer_and_a_resume_takes_one_vote_again(site, provider):
    script_agents(provider, writer=["Buy", "Sell", "Hold", "Buy"])
    run = site.finish(agent_graph(task("a", votes=3)) | {"max_concurrency": 1})
    assert "The votes are tied" in task_of(run, "a")["error"]
    assert (resumed(site, run)["output"], len(provider.calls)) == ("Buy", 4)
