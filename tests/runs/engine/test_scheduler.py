import graphlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runs.engine.plan import Grant, Move, Refuse, Start
from runs.engine.scheduler import Scheduler
from runs.engine.status import RunStatus, TaskStatus


@st.composite
def graphs(draw):
    ids = [f"t{n}" for n in range(draw(st.integers(1, 14)))]
    parents = {
        task: draw(st.lists(st.sampled_from(ids[:n]), max_size=3)) if n else [] for n, task in enumerate(ids)
    }
    return {task: parents[task] for task in draw(st.permutations(ids))}


def oracle(parents, failing):
    statuses = {}
    for task in graphlib.TopologicalSorter(parents).static_order():
        if any(statuses[parent] != "completed" for parent in parents[task]):
            statuses[task] = "blocked"
        else:
            statuses[task] = "failed" if task in failing else "completed"
    return statuses


class World:
    """Plays the worker. Each task makes some calls, and all that it has finished survives a pause or a crash."""

    def __init__(self, parents, slots, calls, failing):
        self.parents, self.slots, self.calls_left, self.failing = parents, slots, dict(calls), failing
        self.recorded, self.chains, self.ended = {}, {}, []
        self.restart()

    def restart(self):
        self.scheduler = Scheduler(self.parents, self.slots, self.recorded)
        self.in_flight, self.asking = [], set()

    def obey(self):
        while instructions := self.scheduler.decide():
            for instruction in instructions:
                self.carry_out(instruction)
        assert len(self.in_flight) <= self.slots
        if not self.scheduler.paused and len(self.in_flight) < self.slots:
            assert not self.asking
            assert not self.ready(), "a slot is free while a task is ready"

    def ready(self):
        status = self.scheduler.statuses
        return [
            task
            for task, parents in self.parents.items()
            if status[task] == "pending" and all(status[parent] == "completed" for parent in parents)
        ]

    def carry_out(self, instruction):
        task = instruction.task_id
        match instruction:
            case Move(status=status, blocked_by=chain):
                self.recorded[task], self.chains[task] = status, chain
            case Start() | Grant():
                assert not self.scheduler.paused
                assert all(self.recorded[parent] == "completed" for parent in self.parents[task])
                self.asking.discard(task)
                self.in_flight.append(task)
            case Refuse():
                self.asking.remove(task)
                self.scheduler.suspend(task)

    def finish_call(self, task):
        self.in_flight.remove(task)
        self.scheduler.release_slot(task)
        self.calls_left[task] -= 1
        if self.calls_left[task]:
            self.asking.add(task)
            self.scheduler.want_slot(task)
        else:
            self.ended.append(task)
            (self.scheduler.fail if task in self.failing else self.scheduler.complete)(task)


@settings(max_examples=400)
@given(graphs(), st.integers(1, 5), st.randoms(use_true_random=False))
def test_any_timing_with_pauses_and_crashes_agrees_with_the_oracle(parents, slots, random):
    failing = {task for task in parents if random.randrange(6) == 5}
    world = World(parents, slots, {task: random.randint(1, 3) for task in parents}, failing)
    interruptions = 8
    while True:
        world.obey()
        outcome = world.scheduler.outcome()
        if outcome in (RunStatus.COMPLETED, RunStatus.FAILED):
            break
        if outcome is RunStatus.PAUSED:
            assert not world.in_flight
            assert "running" not in world.recorded.values()
            world.restart()
        elif interruptions and (choice := random.randrange(8)) > 5:
            interruptions -= 1
            if choice == 6:
                world.scheduler.paused = not world.scheduler.paused
            else:
                world.restart()
        else:
            world.finish_call(random.choice(world.in_flight))

    expected = oracle(parents, failing)
    assert world.recorded == expected
    assert sorted(world.ended) == sorted(task for task in parents if expected[task] != "blocked")
    assert outcome == ("failed" if "failed" in expected.values() else "completed")
    for task, chain in world.chains.items():
        assert bool(chain) == (expected[task] == "blocked")
        if chain:
            assert expected[chain[0]] == "failed"
            assert all(link in parents[after] for link, after in zip(chain, [*chain[1:], task], strict=True))


def starts(scheduler):
    return [instruction.task_id for instruction in scheduler.decide() if isinstance(instruction, Start)]


def test_a_task_does_not_wait_for_the_rest_of_its_parents_layer():
    scheduler = Scheduler({"slow": [], "quick": [], "next": ["quick"]}, slots=4)
    assert starts(scheduler) == ["slow", "quick"]
    scheduler.complete("quick")
    assert starts(scheduler) == ["next"]


def test_a_long_blocked_chain_keeps_its_first_and_last_ten():
    scheduler = Scheduler({str(n): [str(n - 1)] * bool(n) for n in range(10_000)}, slots=1)
    scheduler.decide()
    scheduler.fail("0")
    chains = {move.task_id: [int(link) for link in move.blocked_by] for move in scheduler.decide()}
    assert chains["20"] == list(range(20))
    assert chains["21"] == [*range(10), *range(11, 21)]
    assert chains["9999"] == [*range(10), *range(9989, 9999)]


def test_a_waiting_task_frees_its_slot_and_starts_again_when_woken():
    scheduler = Scheduler({"ask": [], "other": []}, slots=1)
    assert starts(scheduler) == ["ask"]
    scheduler.wait("ask")
    assert starts(scheduler) == ["other"]
    scheduler.complete("other")
    scheduler.decide()
    assert scheduler.outcome() is RunStatus.WAITING
    scheduler.wake("ask")
    assert starts(scheduler) == ["ask"]


def test_an_answer_that_comes_before_the_task_has_stopped_is_not_lost():
    scheduler = Scheduler({"ask": []}, slots=1)
    scheduler.decide()
    scheduler.wake("ask")
    scheduler.wait("ask")
    assert starts(scheduler) == ["ask"]


def test_a_task_that_is_not_running_cannot_finish():
    scheduler = Scheduler({"a": []}, slots=1, statuses={"a": TaskStatus.COMPLETED})
    with pytest.raises(ValueError, match="'a' is completed, not running"):
        scheduler.complete("a")
