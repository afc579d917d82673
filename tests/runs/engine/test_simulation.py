from random import Random
from statistics import fmean

import pytest

from runs.engine.plan import Node
from runs.engine.policies import POLICIES
from runs.engine.simulation import Simulation, effort
from runs.engine.workload import Job, Workload


def call(seconds, **keys):
    return Job((1,), seconds, **keys)


def workload(slots=2, priorities=None, **tasks):
    """Each task is a job, or a job and its node."""
    pairs = {name: each if isinstance(each, tuple) else (each, Node()) for name, each in tasks.items()}
    jobs = {name: job for name, (job, _) in pairs.items()}
    return Workload(
        {name: node for name, (_, node) in pairs.items()}, jobs, slots, priorities=priorities or {}
    )


def play(work, policy="critical_path", seed=0):
    return Simulation(work, POLICIES[policy](work, work.slots), work.slots, seed).run()


def test_the_critical_path_goes_first_unless_a_priority_says_otherwise():
    tasks = {"a": call(2), "b": call(2), "head": call(1), "tail": (call(4), Node(["head"]))}
    plain, urgent = workload(**tasks), workload(priorities={"b": 1, "head": -1}, **tasks)
    assert [play(plain, policy).seconds for policy in POLICIES] == [5, 7, 7]
    assert plain.longest_path(2) == (["head", "tail"], 5)
    orders = [" ".join(policy(urgent, 2)) for policy in POLICIES.values()]
    assert orders == ["b tail a head", "b a tail head", "a b head tail"]


def test_a_fallback_ranks_by_the_work_that_waits_for_its_task():
    work = workload(
        risky=(call(1, success=0.5), Node(fallback="spare")),
        other=call(5),
        spare=call(2),
        after=(call(4), Node(["risky"])),
    )
    assert work.seconds_to_end(2) == {"risky": 6, "other": 5, "spare": 6, "after": 4}


@pytest.mark.parametrize(("slots", "seconds"), [(1, 17), (2, 10), (100, 4)])
def test_a_debate_and_a_map_share_the_slots(slots, seconds):
    """On two slots the map is the longer job and takes both, so the debate ends alone."""
    trial = play(workload(slots, debate=Job((2, 1, 2, 1), 1, 10, 0.5), each=call(1, items=11)))
    assert (trial.seconds, trial.slot_seconds, trial.tokens, trial.cost_usd) == (seconds, 17, 60, 3)


def test_a_subgraph_keeps_its_own_limit_and_its_failure_is_its_tasks():
    def outer(slots, inner):
        return workload(slots, sub=(Job(inner=inner, items=2), Node(needs_slot=False)))

    inner = workload(1, a=call(1), b=call(1), c=(Job(tool_seconds=3), Node(["a", "b"], needs_slot=False)))
    assert [play(outer(slots, inner)).seconds for slots in (1, 8)] == [7, 5]
    assert not play(outer(8, workload(a=call(1, success=0)))).completed


def test_conditions_failures_and_fallbacks_follow_their_chances():
    work = workload(
        go=call(1, outcomes={"true": 0.25, "false": 0.75}),
        yes=(call(8, success=0.5, failure_share=0), Node(["go"], {"go": ["true"]}, fallback="spare")),
        spare=call(16, success=0.5),
    )
    trials = [play(work, seed=seed) for seed in range(1000)]
    assert fmean(trial.seconds for trial in trials) == pytest.approx(1 + (8 + 16) / 8, rel=0.1)
    assert fmean(trial.completed for trial in trials) == pytest.approx(1 - 1 / 16, abs=0.02)
    assert trials[:20] == [play(work, seed=seed) for seed in range(20)]


def test_fail_run_ends_the_trial_at_once():
    trial = play(workload(fatal=(call(1, success=0), Node(on_failure="fail_run")), long=call(9)))
    assert (trial.seconds, trial.completed) == (1, False)


def test_a_huge_map_costs_few_events_and_keeps_its_time():
    work = workload(4, each=call(2, items=200_000, call_usd=None))
    assert effort(work, 4) < 200
    assert play(work) == (100_000, 400_000, 0, None, True)


def test_no_slot_stands_idle_while_a_task_is_ready():
    """Graham's bound holds for any such schedule, whatever the order."""
    for seed in range(30):
        chance, tasks = Random(seed), {}
        for number in range(25):
            parents = chance.sample(list(tasks), min(number, chance.randint(0, 2)))
            tasks[f"t{number}"] = Job((1,) * chance.randint(1, 3), chance.randint(1, 9)), Node(parents)
        work = workload(chance.randint(1, 5), **tasks)
        longest, shared = work.longest_path(work.slots)[1], work.slot_seconds / work.slots
        for policy in POLICIES:
            assert (
                max(longest, shared)
                <= play(work, policy).seconds
                <= shared + longest * (1 - 1 / work.slots) + 1e-9
            )
