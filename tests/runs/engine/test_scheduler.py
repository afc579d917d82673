from collections import Counter
from random import Random

import pytest

from runs.engine.plan import Abort, Completion, Grant, Growth, Move, Node, Refuse, Start, Unhandled
from runs.engine.scheduler import Scheduler
from runs.engine.status import RunStatus, TaskStatus
from tests.random_graphs import Reference, every_fate, random_graph


class World:
    """Plays the worker. Each task makes some calls, and all that it has finished survives a pause or a crash."""

    def __init__(self, random):
        self.random, self.slots = random, random.randint(1, 4)
        self.graph = random_graph(random, random.randint(1, 14))
        self.fates = dict(every_fate(self.graph))
        self.calls_left = {task: random.randrange(4) for task in self.fates}
        self.needs_slot = {task: bool(calls) for task, calls in self.calls_left.items()}
        self.unanswered = {task for task in self.fates if random.random() < 0.1}
        self.recorded, self.chains, self.unhandled, self.ends = {}, {}, set(), Counter()

    def node(self, task):
        fate = self.fates[task]
        return Node(
            list(fate.parents), fate.when, fate.join, fate.on_failure, fate.fallback, self.needs_slot[task]
        )

    def restart(self):
        done = [task for task, status in self.recorded.items() if status == "completed"]
        nodes = {task: self.node(task) for task in [*self.graph, *self.recorded]}
        for planner in (task for task in done if self.fates[task].edit):
            for source, target in self.reference.connections[planner]:
                nodes[target].parents.append(source)
            for task in self.fates[planner].edit.dropped:
                nodes[task].dropped_by = planner
        outcomes = {task: self.fates[task].outcome for task in done}
        self.scheduler = Scheduler(nodes, self.slots, self.recorded, outcomes)
        self.calling, self.working, self.asking = [], [], Counter()

    def run(self):
        self.reference, interruptions = Reference(self.graph), 6
        self.restart()
        while (outcome := self.obey()) not in (RunStatus.COMPLETED, RunStatus.FAILED):
            waiting = [task for task, status in self.recorded.items() if status == "waiting"]
            if outcome is RunStatus.PAUSED:
                assert "running" not in self.recorded.values()
                self.restart()
            elif outcome is RunStatus.WAITING or (waiting and self.random.random() < 0.2):
                self.unanswered.remove(task := self.random.choice(waiting))
                self.scheduler.wake(task)
            elif interruptions and (choice := self.random.randrange(8)) > 5:
                interruptions -= 1
                if choice == 6:
                    self.scheduler.paused = not self.scheduler.paused
                else:
                    self.restart()
            else:
                self.advance(self.random.choice(self.calling + self.working))
        self.reference.check(self.scheduler.statuses, cut_off=("pending", "waiting", "running"))
        assert outcome == ("failed" if self.reference.failed else "completed")
        assert bool(self.unhandled) == self.reference.failed
        return outcome

    def obey(self):
        while instructions := self.scheduler.decide():
            for instruction in instructions:
                self.carry_out(instruction)
        assert len(self.calling) <= self.slots
        if self.asking.total():
            assert len(self.calling) == self.slots, "a slot is free while a task waits for one"
        return self.scheduler.outcome()

    def carry_out(self, instruction):
        task = instruction.task_id
        match instruction:
            case Move(status=status, blocked_by=chain):
                self.recorded[task], self.chains[task] = status, chain
            case Unhandled():
                self.unhandled.add(task)
            case Start(has_slot=has_slot):
                assert not self.scheduler.paused
                assert {self.recorded[parent] for parent in self.reference.parents[task]} <= SETTLED
                (self.calling if has_slot else self.working).append(task)
                self.ask_for_slots(task)
            case Grant():
                assert not self.scheduler.paused
                assert self.asking[task]
                self.asking[task] -= 1
                self.calling.append(task)
            case Refuse() if self.asking.pop(task, 0) and task not in self.calling:
                self.scheduler.suspend(task)
            case Abort():
                for running in dict.fromkeys([*self.calling, *self.working, *+self.asking]):
                    self.scheduler.suspend(running)
                self.calling, self.working, self.asking = [], [], Counter()

    def ask_for_slots(self, task):
        """One call at a time, or several side by side as in a team or a map."""
        while (busy := self.calling.count(task) + self.asking[task]) < self.calls_left[task]:
            if busy and self.random.random() < 0.5:
                break
            self.asking[task] += 1
            self.scheduler.want_slot(task)

    def advance(self, task):
        fate = self.fates[task]
        if task in self.calling:
            self.calling.remove(task)
            self.scheduler.release_slot(task)
            self.calls_left[task] = max(0, self.calls_left[task] - 1)
        else:
            self.working.remove(task)
        if self.calls_left[task]:
            self.ask_for_slots(task)
        elif task in self.unanswered:
            self.scheduler.wait(task)
        else:
            self.ends[task] += 1
            self.scheduler.fail(task) if fate.fails else self.scheduler.complete(task, self.completion(task))

    def completion(self, task):
        if not (edit := self.fates[task].edit):
            return Completion(self.fates[task].outcome)
        nodes = {added: self.node(added) for added in edit.added}
        return Completion(growth=Growth(nodes, self.reference.connections[task], edit.dropped))

    def mend_and_resume(self):
        for task, status in self.recorded.items():
            if task in self.unhandled or status not in ("completed", "failed"):
                self.recorded[task] = TaskStatus.PENDING
        for task in self.unhandled:
            self.fates[task].fails = False
            del self.ends[task]
        self.unhandled.clear()


SETTLED = {"completed", "failed", "skipped"}


@pytest.mark.parametrize("seeds", [range(start, start + 1000) for start in (0, 1000, 2000)], ids=str)
def test_any_timing_with_pauses_and_crashes_agrees_with_the_reference(seeds):
    met = Counter()
    for seed in seeds:
        print("seed", seed)
        world = World(Random(seed))
        outcome = world.run()
        met.update([f"run {outcome}", *world.recorded.values()])
        for task, chain in world.chains.items():
            assert bool(chain) == (world.recorded[task] == "blocked")
            assert not chain or chain[0] in world.unhandled
            for link, after in zip(chain, [*chain[1:], task], strict=False):
                assert link in world.reference.parents[after]
        # A fallback that cleaned up before a `fail_run` stays completed, which the reference cannot know.
        if outcome == "failed" and not world.reference.aborted:
            world.mend_and_resume()
            world.run()
        ended = [task for task, status in world.recorded.items() if status in ("completed", "failed")]
        assert world.ends == Counter(ended)
    assert all(met[each] > 200 for each in ("run completed", "run failed", "failed", "blocked", "skipped"))


def starts(scheduler):
    return [instruction.task_id for instruction in scheduler.decide() if isinstance(instruction, Start)]


def test_a_task_does_not_wait_for_the_rest_of_its_parents_layer():
    scheduler = Scheduler({"slow": Node(), "quick": Node(), "next": Node(["quick"])}, slots=4)
    assert starts(scheduler) == ["slow", "quick"]
    scheduler.complete("quick", Completion())
    assert starts(scheduler) == ["next"]


def test_a_long_blocked_chain_keeps_its_first_and_last_ten():
    scheduler = Scheduler({str(n): Node([str(n - 1)] * bool(n)) for n in range(10_000)}, slots=1)
    scheduler.decide()
    scheduler.fail("0")
    moves = [move for move in scheduler.decide() if isinstance(move, Move)]
    chains = {move.task_id: [int(link) for link in move.blocked_by] for move in moves}
    assert chains["20"] == list(range(20))
    assert chains["21"] == [*range(10), *range(11, 21)]
    assert chains["9999"] == [*range(10), *range(9989, 9999)]


def test_a_waiting_task_frees_its_slot_and_starts_again_when_woken():
    scheduler = Scheduler({"ask": Node(), "other": Node()}, slots=1)
    assert starts(scheduler) == ["ask"]
    scheduler.wait("ask")
    assert starts(scheduler) == ["other"]
    scheduler.complete("other", Completion())
    scheduler.decide()
    assert scheduler.outcome() is RunStatus.WAITING
    scheduler.wake("ask")
    assert starts(scheduler) == ["ask"]


def test_an_answer_that_comes_before_the_task_has_stopped_is_not_lost():
    scheduler = Scheduler({"ask": Node()}, slots=1)
    scheduler.decide()
    scheduler.wake("ask")
    scheduler.wait("ask")
    assert starts(scheduler) == ["ask"]


def test_a_task_that_is_not_running_cannot_finish():
    scheduler = Scheduler({"a": Node()}, slots=1, statuses={"a": TaskStatus.COMPLETED})
    with pytest.raises(ValueError, match="'a' is completed, not running"):
        scheduler.complete("a", Completion())
