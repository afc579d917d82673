import re
import threading

import pytest

from tests.agents import calls_of, debate, everything_told, parts, resumed, ruling, script_agents, speaker
from tests.graphs import task
from tests.installation import statuses, task_of, wait_until
from tests.provider import Reply


@pytest.mark.parametrize(
    ("order", "heard"),
    [
        ("sequential", {"bull": ["", "bear1 owl1"], "owl": ["bull1 bear1", "bull2 bear2"]}),
        ("round_robin", {"bull": ["", "bear1 owl1 bear2 owl2"], "owl": ["bull1 bear1", "bear2"]}),
        ("parallel", {"bull": ["", "bear1 owl1"], "owl": ["", "bull1 bear1"]}),
    ],
)
def test_the_order_decides_who_has_heard_whom(site, provider, order, heard):
    script_agents(provider, judge=[ruling(False, owl="Why?"), ruling(True), "Buy."])
    run = site.finish(debate(participants=["bull", "bear", "owl"], order=order))
    assert (run["output"], run["tasks"][0]["reason"]) == ("Buy.", "Converged in round 2: So it seems.")
    for name, speeches in heard.items():
        news = [re.findall(r"(\w+) says (\d)", call.prompt) for call in calls_of(provider, name)]
        assert [" ".join(map("".join, each)) for each in news] == speeches
    assert [speaker(call) for call in provider.calls if "The judge asks you: Why?" in call.prompt] == ["owl"]
    assert all("Buy ACME?" in everything_told(call) for call in provider.calls)
    assert everything_told(provider.calls[-1]).count(" says ") == 6
    assert [part["kind"] for part in parts(site, run, "Debate").values()] == [
        *["speech"] * 3,
        "ruling",
    ] * 2 + ["verdict"]


def test_a_debate_that_never_converges_says_so_in_its_verdict(site, provider):
    script_agents(provider, judge=[ruling(False), {"converged": "maybe"}, ruling(False), "Unclear."])
    run = site.finish(debate(max_rounds=2))
    assert run["output"] == "The debate reached its limit of 2 rounds without converging.\n\nUnclear."


def test_a_failed_verdict_fails_the_task_and_a_resume_asks_only_for_that(site, provider):
    script_agents(provider, judge=[ruling(True), Reply("Bu", finish_reason="length"), "Buy."])
    run = site.finish(debate(task("next", "Debate")))
    assert statuses(run) == {"Debate": "failed", "next": "blocked"}
    assert task_of(resumed(site, run), "Debate")["summary"] == "Buy."
    assert list(map(speaker, provider.calls)) == ["bull", "bear", "judge", "judge", "judge", "writer"]


def test_a_debate_shows_its_round_and_pauses_between_turns(site, provider):
    release = threading.Event()
    bull = ["First", Reply("Second thoughts", hold=release)]
    script_agents(provider, bull=bull, judge=[ruling(False), ruling(True), "Buy."])
    run_id = site.start_run(debate())
    wait_until(
        lambda: len(provider.calls) == 4 and site.run(run_id)["tasks"][0]["progress"] == "round 2 of 3"
    )
    site.steer(run_id, "pause")
    threading.Timer(0.6, release.set).start()
    run = site.wait_for_run(run_id, "paused")
    assert len(provider.calls) == 4
    assert (resumed(site, run)["output"], len(provider.calls)) == ("Buy.", 7)
