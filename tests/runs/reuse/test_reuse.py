import copy
import json
import random
from pathlib import Path

import pytest
import yaml

from tests.graphs import chain, graph, task
from tests.installation import task_of
from tests.provider import Reply
from tests.reruns import deterministic, forecast, rerun, results, reused, verdicts
from tests.tool_use import GRANTED, answer_question, download, files_of, script_tools, tool_graph, upload, use

COMMITTEE = Path(__file__).parents[3] / "editor/examples/investment-committee.yaml"


def edited(document, task_id, **changes):
    document = copy.deepcopy(document)
    next(each for each in document["tasks"] if each["id"] == task_id).update(changes)
    return document


def test_editing_the_traders_prompt_calls_only_the_trader_and_what_follows(site, provider):
    provider.script = deterministic
    committee = yaml.safe_load(COMMITTEE.read_text())
    first = site.finish(committee)
    calls = len(provider.calls)

    moved = edited(committee, "Market", position={"x": 1, "y": 2}, max_retries=5)
    same = rerun(site, provider, first, moved)
    assert not provider.calls
    assert results(same) == results(first)
    assert reused(same) == set(results(first))
    assert same["usage"] == {"input_tokens": None, "output_tokens": None}
    assert site.api.get(f"runs/{same['id']}/saving/").json()["tokens"] == 20 * calls

    changed = edited(committee, "Trader", prompt_template="Sell everything. {{ Debate }}")
    ahead = forecast(site, same, changed)
    assert ahead["tasks"]["Trader"] == {"verdict": "stale", "reason": "Its prompt changed."}
    third = rerun(site, provider, same, changed)
    assert set(results(first)) - reused(third) == {"Trader", "Risk", "Decision"}
    assert {name for name, verdict in verdicts(ahead).items() if verdict == "reused"} == reused(third)
    assert provider.prompts[0].startswith("Sell everything.")
    assert len(provider.calls) == calls - ahead["saving"]["calls"]


def test_a_task_that_gives_the_same_result_lets_its_descendants_be_reused(site, provider):
    provider.script = lambda call: "The same"
    document = graph(
        task("a"), task("b", "a"), {"id": "c", "type": "TEMPLATE", "template": "{{ b }}", "depends_on": ["b"]}
    )
    first = site.finish(document)
    assert reused(rerun(site, provider, first, edited(document, "a", prompt_template="a, again"))) == {
        "b",
        "c",
    }
    assert provider.prompts == ["a, again"]
    assert reused(rerun(site, provider, first, edited(document, "c", template="{{ b ~ '' }}"))) == {"a", "b"}
    assert not reused(site.finish(document))


def test_renamed_tasks_and_moved_items_keep_their_answers_but_samples_stay_apart(site, provider):
    provider.script = lambda call: f"Answer {len(provider.calls)}"
    mapped = task("map", for_each="['x', 'y', 'y']", prompt_template="{{ item }}")
    first = site.finish(graph(task("old"), mapped))
    document = graph(task("new", prompt_template="old"), mapped | {"for_each": "['w', 'x', 'y', 'y', 'y']"})
    second = rerun(site, provider, first, document)
    assert sorted(provider.prompts) == ["w", "y"]
    assert reused(second) == {"new"}


def test_a_run_that_stopped_early_does_not_hide_older_work(site, provider):
    first = site.finish(chain(3))
    stopped = rerun(site, provider, first, chain(3), up_to="t0")
    assert set(verdicts(forecast(site, stopped, chain(3))).values()) == {"reused"}
    assert reused(rerun(site, provider, stopped, chain(3))) == {"t0", "t1", "t2"}
    assert not provider.calls


def test_an_approval_is_asked_for_again(site, provider):
    document = graph(task("a"), {"id": "ok", "type": "APPROVAL", "depends_on": ["a"]}, task("b", "ok"))
    first = site.finish(document)
    answer_question(site, first["id"], "approve", task_id="ok")
    site.wait_for_run(first["id"], "completed")
    assert verdicts(forecast(site, first, document)) == {"a": "reused", "ok": "asks", "b": "depends"}
    second = rerun(site, provider, first, document)
    assert second["status"] == "waiting"
    answer_question(site, second["id"], "approve", task_id="ok")
    assert reused(site.wait_for_run(second["id"], "completed")) == {"a", "b"}


def test_files_come_along_and_a_changed_file_is_read_again(site, provider):
    script_tools(
        provider,
        write=[
            use("write_file", path="notes.txt", content="one"),
            use("edit_file", path="notes.txt", old_text="one", new_text="two"),
        ],
        read=[use("read_file", path="inputs/data.txt"), use("read_file", path="notes.txt")],
    )
    document = tool_graph(task("write"), task("read", "write"), variables=[{"name": "data", "type": "file"}])

    def given(content):
        return {"grants": GRANTED, "inputs": {"data": upload(site, "data.txt", content)}}

    first = site.finish(document, **given(b"before"))
    same = rerun(site, provider, first, document, **given(b"before"))
    assert (reused(same), provider.calls) == ({"write", "read"}, [])
    assert len(files_of(site, same["id"])["notes.txt"]) == 2
    assert download(site, same["id"], "notes.txt").text == "two"

    other = given(b"after")
    assert verdicts(forecast(site, same, document, inputs=other["inputs"])) == {
        "write": "reused",
        "read": "depends",
    }
    assert reused(rerun(site, provider, same, document, **other)) == {"write"}
    assert "after" in json.dumps(provider.calls[0].body)


def test_parallel_tasks_find_the_files_that_they_found_before(site, provider):
    script_tools(
        provider,
        slow=[use("list_files")],
        busy=[use("write_file", path=f"{n}.txt", content="x") for n in range(3)],
    )
    scripted = provider.script

    def script(call):
        reply = scripted(call)
        if call.prompt == "slow" and isinstance(reply, Reply):
            reply.pace = 0.4
        return reply

    provider.script = script
    document = tool_graph(task("slow"), task("busy"))
    first = site.finish(document, grants=GRANTED)
    assert reused(rerun(site, provider, first, document, grants=GRANTED)) == {"slow", "busy"}
    assert not provider.calls


def test_a_rehearsal_never_feeds_a_real_run(site):
    rehearsal = site.finish(chain(1), rehearsal=True)
    reply = site.api.post(f"graphs/{rehearsal['graph_id']}/runs/", json={"reuse": rehearsal["id"]})
    assert (reply.status_code, reply.json()["code"]) == (400, "rehearsal")


def test_the_command_line_reuses_only_what_the_same_server_answered(installation, provider):
    file = installation.write(chain(2))
    first = json.loads(installation.swarm("run", file, "--json").stdout)
    again = installation.swarm("run", file, "--reuse", first["id"][:8], "--from", "t1", "--json")
    assert reused(json.loads(again.stdout)) == {"t0"}
    installation.environment["OPENAI_BASE_URL"] = provider.url.replace("127.0.0.1", "localhost")
    assert not reused(json.loads(installation.swarm("run", file, "--reuse", first["id"], "--json").stdout))
    assert provider.prompts == ["t0", "t1", "t1", "t0", "t1"]


def random_task(chance, name, earlier):
    parents = chance.sample(earlier, min(len(earlier), chance.randint(0, 2)))
    words = chance.choice(["one", "two", "{{ topic }}"]) + "".join(
        f" {{{{ {p} }}}}" for p in parents if chance.random() < 0.5
    )
    debate = {
        "participants": ["writer", "critic"],
        "judge": "judge",
        "max_rounds": 2,
        "context_template": words,
    }
    agent = {"agent_id": chance.choice(["writer", "critic"]), "prompt_template": words}
    own = chance.choice(
        [
            agent,
            agent,
            agent | {"for_each": str(chance.sample("abc", 2)), "prompt_template": words + " {{ item }}"},
            agent | {"repeat": {"until": "false", "max": 2}, "prompt_template": words + " {{ previous }}"},
            agent | {"votes": 3},
            {"type": "TEMPLATE", "template": words},
            {"type": "DELIBERATION", "deliberation": debate},
            {
                "type": "CHECK",
                "expression": "topic == 'tea'",
                "on_failure": chance.choice(["skip", "continue", "block"]),
            },
        ]
    )
    return {"id": name, "title": chance.choice(["", "Titled"]), "depends_on": parents, **own}


@pytest.mark.parametrize("seed", range(8))
def test_a_reusing_run_equals_a_fresh_one_and_the_forecast_never_promises_too_much(site, provider, seed):
    provider.script, chance = deterministic, random.Random(seed)
    names = [f"t{n}" for n in range(7)]
    agents = [{"id": name} for name in ("writer", "critic", "judge")]
    document = graph(
        *(random_task(chance, name, names[:n]) for n, name in enumerate(names)),
        agents=agents,
        variables=[{"name": "topic"}],
    )
    inputs = {"topic": "tea"}
    last = site.finish(document, inputs=inputs)
    for _ in range(4):
        match chance.randrange(4):
            case 0:
                inputs = {"topic": chance.choice(["tea", "rice"])}
            case 1:
                chance.choice(agents).update(
                    chance.choice([{"role": "Changed"}, {"model": "scripted-large"}, {"temperature": 1}])
                )
            case _:
                n = chance.randrange(len(names))
                document["tasks"][n] = random_task(chance, names[n], names[:n])
        promised = {
            name
            for name, verdict in verdicts(forecast(site, last, document, inputs=inputs)).items()
            if verdict == "reused"
        }
        last = rerun(site, provider, last, document, inputs=inputs)
        fresh = site.finish(document, inputs=inputs)
        assert (results(last), last["output"]) == (results(fresh), fresh["output"])
        assert promised <= reused(last)
        assert all(task_of(last, name)["usage"]["input_tokens"] is None for name in reused(last))
