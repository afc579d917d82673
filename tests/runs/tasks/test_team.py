import pytest

from tests.agents import (
    FINISH,
    answer,
    assign,
    calls_of,
    everything_told,
    job,
    parts,
    questions,
    resumed,
    script_agents,
    speaker,
    team,
)
from tests.provider import Reply


def assignments(site, run):
    found = [part for part in parts(site, run, "Team").values() if part["kind"] == "assignment"]
    return [(part["title"], part["status"]) for part in found]


def test_members_see_only_what_they_depend_on_and_the_leader_sees_it_all(site, provider):
    plan = assign(job("roof", "bob", "walls"), job("walls", "ann"), job("paint", "cat"))
    long_report = "Escalate leaks to the roofer. " + "brick" * 5000
    script_agents(provider, lead=[plan, FINISH, "A shed."], ann=[long_report])
    document = team(["ann", "bob", "cat"])
    document["agents"][1]["tools"] = ["list_files"]
    run = site.finish(document)
    assert (run["output"], run["tasks"][0]["reason"]) == ("A shed.", "")
    [ann], [bob], [cat] = (calls_of(provider, name) for name in ("ann", "bob", "cat"))
    assert ["tools" in call.body for call in (ann, bob, cat)] == [True, False, False]
    assert [long_report in call.prompt for call in (bob, cat)] == [True, False]
    assert "cat says" not in bob.prompt
    assert all(
        text in everything_told(provider.calls[-1]) for text in (long_report, "bob says 1", "cat says 1")
    )


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (assign(job("a", "Ann")), "'Ann' is not one of ['ann', 'bob']"),
        (assign(job("a", "ann", "b"), job("b", "bob", "a")), "form a cycle"),
        (assign(job("a", "ann", "a")), "form a cycle"),
        (assign(job("a", "ann", "ghost")), '"ghost", which is not an assignment'),
        (FINISH | {"assignments": []}, "'finish' is not one of"),
    ],
)
def test_a_leaders_mistake_goes_back_to_it(site, provider, mistake, complaint):
    script_agents(provider, lead=[mistake, assign(job("a", "ann")), FINISH, "A shed."])
    assert site.finish(team())["output"] == "A shed."
    assert complaint in provider.calls[1].prompt


def test_escalations_and_failures_reach_the_leader_who_asks_the_person(site, provider):
    first = assign(job("walls", "ann"), job("roof", "bob", "walls"), job("paint", "bob"))
    ask = {"reason": "Only they know.", "action": "ask_person", "question": "Wood or brick?"}
    again = assign(job("walls", "ann", "walls", instructions="Use brick."))
    script_agents(
        provider,
        lead=[first, ask, again, FINISH, "Walls."],
        ann=["**Escalate:** of what?", "Built."],
        bob=[Reply(status=400)],
    )
    run = site.finish(team())
    review = provider.calls[-1].prompt
    assert all(f"{each}\n" in review for each in ("ann: escalated", "roof, by bob: blocked", "bob: failed"))
    [question] = questions(site, run)
    assert (run["status"], question["text"]) == ("waiting", "Wood or brick?")
    answer(site, question, text="Brick")

    [task] = site.wait_for_run(run["id"], "completed")["tasks"]
    assert calls_of(provider, "lead")[2].prompt.startswith("The person answered: Brick")
    assert "of what?" in calls_of(provider, "ann")[1].prompt
    assert task["reason"] == 'The leader finished without: "roof" (blocked), "paint" (failed).'
    assert len(provider.calls) == 8


def test_a_repeat_is_refused_unless_what_it_builds_on_was_redone(site, provider):
    build, test = job("build", "ann"), job("test", "bob", "build")
    reworded = job("again", "ann", instructions=" do  BUILD ")
    rounds = [
        assign(build, test),
        assign(reworded, test, job("ship", "bob", "again")),
        assign(test, job("build", "ann", instructions="Mend it.")),
    ]
    script_agents(provider, lead=[*rounds, FINISH, "A shed."])
    run = site.finish(team())
    assert [title for title, status in assignments(site, run) if status == "skipped"] == ["again", "test"]
    assert 'ann was already given exactly this, as "build"' in calls_of(provider, "lead")[2].prompt
    assert ["ann says 1" in call.prompt for call in calls_of(provider, "bob")] == [True, True, False]


@pytest.mark.parametrize(
    ("rules", "rounds", "worked", "cause"),
    [
        (
            {"max_iterations": 9},
            [assign(job("a", name)) for name in "vwxyz"],
            4,
            "handed on more than 3 times",
        ),
        ({"max_iterations": 2}, [assign(job(name, "v")) for name in "abc"], 2, "used all 2 of its rounds"),
        ({"max_iterations": 2}, [assign(job("a", "v"))] * 3, 1, "used all 2 of its rounds"),
        (
            {"max_dynamic_tasks": 2},
            [assign(job("a", "v")), assign(job("b", "v"), job("c", "w"))],
            1,
            "limit of 2",
        ),
        ({}, [assign(job("a", "v")), {"reason": "No wood.", "action": "give_up"}], 1, "gave up: No wood."),
    ],
)
def test_a_stopped_team_has_failed_and_a_resume_gives_the_leader_one_more_say(
    site, provider, rules, rounds, worked, cause
):
    script_agents(provider, lead=[*rounds, FINISH, "Half a shed."])
    run = site.finish(team("vwxyz", **rules))
    assert (run["status"], run["output"]) == ("failed", None)
    assert cause in run["reason"]
    assert resumed(site, run)["output"] == "Half a shed."
    assert sum(speaker(call) != "lead" for call in provider.calls) == worked


@pytest.mark.parametrize("slots", [1, 3])
def test_more_members_than_slots_neither_deadlock_nor_pass_the_limit(site, provider, slots):
    members = [f"m{n}" for n in range(8)]
    jobs = [job(name, name, *members[n + 4 :][:1]) for n, name in enumerate(members)]
    lines = dict.fromkeys(members, (Reply("one two", pace=0.05),))
    script_agents(provider, lead=[assign(*jobs), FINISH, "A shed."], **lines)
    assert site.finish(team(members, slots))["output"] == "A shed."
    assert provider.most_at_once == slots
