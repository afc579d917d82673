import json
import math
import threading
import zlib

import pytest

from tests.example_scripts import example
from tests.graphs import task
from tests.installation import task_of, wait_until
from tests.provider import Reply
from tests.remembering import LOCAL_MODEL, Saved, asking, help_desk, notebook, recalled, step_of
from tests.reruns import deterministic, forecast, verdicts

FACTS = {
    "Where is the car?": "The automobile is parked behind the warehouse.",
    "Lunch": "Soup is served at noon in the canteen.",
    "茅台": "贵州茅台第三季度营收增长百分之十五。",
}


@pytest.fixture
def taught(site, provider):
    provider.script = lambda call: FACTS.get(call.prompt.splitlines()[0], "Unknown.")
    saved = Saved(site, notebook())
    saved.lessons = {question: saved.run(question) for question in FACTS}
    yield saved
    site.api.delete("embedding-model/")


def choose_model(site, **choice):
    reply = site.api.put("embedding-model/", json=choice, timeout=110)
    assert reply.status_code == 200, reply.text
    return reply.json()


def wait_for_index(site):
    wait_until(lambda: not site.api.get("embedding-model/").json()["pending"], 60)


def test_a_later_run_recalls_what_is_relevant_and_a_person_can_change_it(site, provider, taught):
    run = taught.run("第三季度的营收如何？", rehearsal=True)
    assert [each["run_id"] for each in recalled(site, run)] == [taught.lessons["茅台"]["id"]]
    assert len(taught.memories()) == 3
    assert recalled(site, Saved(site, notebook()).run("Lunch")) == []

    [soup] = taught.memories(search="SERVING soups")
    assert site.api.patch(f"memories/{soup['id']}/", json={"text": " "}).status_code == 400
    site.api.patch(f"memories/{soup['id']}/", json={"text": "The canteen serves {{ 7 * 7 }} pies."})
    assert taught.memories(search="soup") == []
    taught.run("Is the canteen open?")
    assert "The canteen serves {{ 7 * 7 }} pies." in provider.calls[-1].prompt
    assert "automobile" not in provider.calls[-1].prompt

    site.api.delete(f"memories/{soup['id']}/")
    assert recalled(site, taught.run("pies")) == []
    site.api.delete(f"graphs/{taught.id}/memories/")
    assert taught.memories() == taught.memories(search="automobile") == []


def test_the_local_model_recalls_a_paraphrase_that_keywords_miss(site, taught):
    paraphrase = "Which spot did we leave our vehicle in?"
    assert recalled(site, taught.run(paraphrase, rehearsal=True)) == []
    choose_model(site, model=LOCAL_MODEL)
    wait_for_index(site)
    [found] = recalled(site, taught.run(paraphrase))
    assert (found["text"], found["keywords"]) == (FACTS["Where is the car?"], 0)
    assert (
        task_of(Saved(site, help_desk()).run("My internet keeps dropping"), "Ticket")["agent_id"] == "network"
    )


def test_a_providers_embeddings_are_indexed_paid_for_once_and_never_fail_a_task(site, provider, taught):
    refusal = site.api.put("embedding-model/", json={"provider": "environment", "model": "vectors"})
    assert (refusal.status_code, site.api.get("embedding-model/").json()["model"]) == (400, "")
    gate = threading.Event()

    def embed(text):
        assert "canteen" not in text or gate.wait(30)
        topic = 0 if "canteen" in text or "hungry" in text else 1 + zlib.crc32(text.encode()) % 499
        return [
            *(float(n == topic) for n in range(500)),
            2,
        ]  # Like some real models, it finds all texts alike.

    provider.embed = embed
    state = choose_model(site, provider="environment", model="vectors")
    assert state["pending"]
    assert state["indexed"] < state["total"] >= 3
    gate.set()
    wait_for_index(site)
    run = taught.run("hungry")
    assert [each["text"] for each in recalled(site, run)] == [FACTS["Lunch"]]
    assert step_of(site, run, "Note", "recall")["usage"]["input_tokens"] == 3

    provider.embedded.clear()
    taught.run("hungry", rehearsal=True)
    assert not provider.embedded
    provider.embed = None
    run = taught.run("soup")
    assert run["status"] == "completed"
    assert [each["text"] for each in recalled(site, run)] == [FACTS["Lunch"]]
    assert "Only keywords" in step_of(site, run, "Note", "recall")["result"]["note"]


def test_a_resume_recalls_the_same_and_brings_back_nothing_forgotten(site, provider):
    saved = Saved(site, notebook(task("Later", "Note", max_retries=0)))
    saved.run("tides")
    provider.script = lambda call: Reply(status=400) if call.prompt.startswith("Later") else "Tides turn."
    run = saved.run("tides")
    asked = provider.calls[-1].prompt
    assert "Answer to tides" in asked
    assert "Tides turn." in [memory["text"] for memory in saved.memories()]

    site.api.delete(f"graphs/{saved.id}/memories/")
    provider.script = lambda call: "At last."
    site.steer(run["id"], "resume")
    site.wait_for_run(run["id"], "completed")
    assert provider.calls[-1].prompt == asked
    assert [memory["text"] for memory in saved.memories()] == ["At last."]


def test_what_is_kept_and_how_much_is_recalled(site, provider):
    filler = "The weather was unremarkable that day. " * 200
    answers = {"Long": f"Harbour report. {filler}Cargo rose to 4,210 tonnes. {filler}So dredge it."}
    answers["Shaped"] = json.dumps({"notes": filler, "berths": {"free": 7}})
    provider.script = lambda call: answers.get(call.prompt.split()[0], "Harbour " + call.prompt.split()[0])
    document = asking(
        task("Long"),
        task("Shaped", output_schema={"type": "object"}),
        task("Each", for_each="['north', 'south']", prompt_template="{{ item }}"),
        task("Private", remember=False, recall=False),
        task("Wrong"),
        {"id": "Check", "type": "CHECK", "depends_on": ["Wrong", "Long"], "expression": "'right' in Wrong"},
        memory={"enabled": True, "token_budget": 120},
    )
    saved = Saved(site, document)
    assert saved.run("harbour")["status"] == "failed"
    kept = {(memory["title"], memory["about"]): memory["text"] for memory in saved.memories()}
    assert set(kept) == {
        ("Long", "harbour"),
        ("Shaped", "harbour"),
        ("Each", "north · harbour"),
        ("Each", "south · harbour"),
    }
    assert all(
        part in kept["Long", "harbour"] for part in ("Harbour report.", "4,210 tonnes", "So dredge it.")
    )
    assert "berths.free: 7" in kept["Shaped", "harbour"]
    assert max(map(len, kept.values())) < 2100

    provider.calls.clear()
    run = saved.run("harbour")
    prompts = {call.prompt.split()[0]: call.prompt for call in provider.calls}
    notes = prompts["Long"].removeprefix("Long\n\n")
    assert "4,210 tonnes" in notes
    assert (
        math.ceil(len(notes.encode()) / 3) == step_of(site, run, "Long", "recall")["result"]["tokens"] <= 120
    )
    assert prompts["Private"] == "Private"


def test_a_task_is_reused_only_if_it_recalls_the_same(site, provider):
    provider.script = lambda call: "The tide turns at noon."
    saved = Saved(site, notebook())
    saved.run("tide")
    second = saved.run("tide")  # Its memory absorbs the one that it recalled.
    assert [memory["times_seen"] for memory in saved.memories()] == [2]
    assert verdicts(forecast(site, second, notebook())) == {"Note": "depends"}
    third = saved.run("tide", reuse=second["id"])
    assert task_of(third, "Note")["reused"]

    saved.run("when is the tide")
    provider.script = deterministic
    assert not task_of(saved.run("tide", reuse=third["id"]), "Note")["reused"]


def test_the_help_desks_second_run_uses_what_the_first_learned(site, provider):
    provider.script = lambda call: (
        "R-200 router; visits on Mondays." if "next person" in call.prompt else "Hello."
    )
    runs = f"graphs/{site.create_graph(example('help-desk'))}/runs/"
    for inputs in ({}, {"message": "The wifi is down again. When can somebody come?"}):
        run = site.wait_until_stopped(site.api.post(runs, json={"inputs": inputs}).json()["id"])
        assert task_of(run, "Reply")["agent_id"] == "technician"
        assert ("visits on Mondays" in provider.calls[-2].prompt) == bool(inputs)


def test_the_command_line_remembers_and_indexes_with_no_server(installation, provider):
    file = installation.write(notebook())
    provider.script = lambda call: FACTS["Lunch"]
    installation.swarm("run", file, "--input", "question=Lunch")
    provider.embed = lambda text: (
        [1, 0, 0] if "canteen" in text or "hungry" in text else [0, 1, len(text) % 2]
    )
    assert (
        installation.swarm("embeddings", "vectors", "--provider", "environment").stdout
        == "environment:vectors\n"
    )
    installation.swarm("run", file, "--input", "question=hungry")
    assert FACTS["Lunch"] in provider.calls[-1].prompt
