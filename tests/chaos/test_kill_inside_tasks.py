"""One `kill -9`, with a run caught in the middle of each kind of task that has steps inside it."""

import json
import threading
from collections import Counter

from tests.agents import (
    FINISH,
    answer,
    assign,
    cast,
    debate,
    job,
    questions,
    ruling,
    script_agents,
    speaker,
    team,
)
from tests.graphs import graph, task
from tests.installation import wait_until
from tests.provider import Reply


def test_a_kill_repeats_only_the_calls_in_flight_and_loses_no_question(installation, provider):
    def stalls_on(words, text):
        return lambda call: Reply(text, hold=threading.Event() if words in call.prompt and alive else None)

    alive = True
    ask = assign() | {"action": "ask_person", "question": "Wood or brick?"}
    grow = {"reason": "More.", "add": [{"id": "Dig", "agent_id": "digger", "prompt": "Dig"}]}
    script_agents(
        provider,
        bear=stalls_on("round 3 of", "Sell it"),
        judge=[ruling(False)] * 3 + ["Hold."],
        lead=[assign(job("walls", "ann"), job("roof", "bob", "walls")), FINISH, "A shed."],
        bob=stalls_on("roof", "Roof on"),
        asker=[ask, assign(job("walls", "cat")), FINISH, "A brick shed."],
        planner=[grow],
        digger=stalls_on("Dig", "Found gold"),
        mapper=stalls_on("item 2", "Item done"),
    )
    documents = {
        "The debate reached its limit of 3 rounds without converging.\n\nHold.": debate(),
        "A shed.": team(),
        "Found gold": graph(
            task("Plan", type="PLANNER", agent_id="planner"), agents=cast("planner", "digger")
        ),
        "\n\n".join(["Item done"] * 4): graph(
            task("Each", agent_id="mapper", for_each="[0, 1, 2, 3]", prompt_template="item {{ item }}"),
            agents=cast("mapper"),
        ),
        "A brick shed.": team(["cat"], leader="asker") | {"agents": cast("asker", "cat")},
        "Go?": graph({"id": "Ok", "type": "APPROVAL", "prompt_template": "Go?"}),
    }
    site = installation.serve()
    runs = {output: site.start_run(document) for output, document in documents.items()}
    *_, mapped, asking, approving = runs.values()
    wait_until(lambda: Counter(map(speaker, provider.calls))["bear"] == 3)
    wait_until(lambda: sorted(map(speaker, provider.in_flight)) == ["bear", "bob", "digger", "mapper"])
    wait_until(lambda: site.run(mapped)["tasks"][0]["progress"] == "3 of 4")
    waiting = [site.wait_for_run(run_id, "waiting") for run_id in (asking, approving)]
    site.kill()
    alive = False

    site.serve()
    for run, reply in zip(waiting, [{"text": "Brick"}, {"option": "approve"}], strict=True):
        assert answer(site, *questions(site, run), **reply).status_code == 200
    for output, run_id in runs.items():
        assert site.wait_for_run(run_id, "completed")["output"] == output
    finished = [json.dumps(call.body) for call in provider.calls if call.finished]
    assert len(finished) == len(set(finished)) == 10 + 5 + 2 + 4 + 5
    assert len(provider.calls) == len(finished) + 4
    assert "Traceback" not in site.log
