"""Carries out the scheduler's instructions on a virtual clock, with jobs in place of real tasks."""

import heapq
import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple

from runs.engine.plan import Abort, Completion, Grant, Start
from runs.engine.policies import POLICIES
from runs.engine.scheduler import Scheduler
from runs.engine.status import RunStatus, TaskStatus
from runs.engine.workload import Job, Workload

ITEMS_A_SLOT = 32  # A longer map is played as this many larger items, which take the slots for as long.


class Trial(NamedTuple):
    seconds: float
    slot_seconds: float
    tokens: float
    cost_usd: float | None
    completed: bool


@dataclass(slots=True)
class Fate:
    """How one task goes in one trial. It is drawn beforehand, so that every policy meets the same luck."""

    job: Job
    pace: float
    fails: bool
    outcome: str
    seed: float


class Call(NamedTuple):
    fate: Fate
    size: float


class Subgraph(NamedTuple):
    fate: Fate
    size: float
    seed: float


# A number is seconds of work without a slot, and a list is scripts that go side by side.
Script = Iterator["Call | Subgraph | float | list[Script]"]


class Lane(NamedTuple):
    script: Script
    account: str  # The outermost task, whose rank its calls have.
    then: Callable[[], None]


@dataclass(eq=False)
class Graph:
    workload: Workload
    scheduler: Scheduler
    fates: dict[str, Fate]
    size: float = 1
    caller: tuple[Lane, Fate] | None = None


def draw_fates(workload: Workload, seed: float) -> dict[str, Fate]:
    chance, fates = Random(seed), {}
    for task_id, job in workload.jobs.items():
        pace = chance.lognormvariate(-(job.variation**2) / 2, job.variation) if job.variation else 1
        outcome = chance.choices(list(job.outcomes), list(job.outcomes.values()))[0] if job.outcomes else ""
        fates[task_id] = Fate(job, pace, chance.random() >= job.success, outcome, chance.random())
    return fates


def effort(workload: Workload, slots: int, known: dict[int, int] | None = None) -> int:
    """About how many events a trial has."""
    known = {} if known is None else known
    if id(workload) not in known:
        known[id(workload)] = sum(
            max(1, min(job.items, ITEMS_A_SLOT * slots))
            * job.passes
            * (2 + effort(job.inner, slots, known) if job.inner else max(1, sum(job.stages)))
            for job in workload.jobs.values()
        )
    return known[id(workload)]


class Simulation:
    """One trial. `statuses` and `outcomes` say where a run that has begun stands."""

    def __init__(
        self,
        workload: Workload,
        order: Sequence[str],
        slots: int,
        seed: int,
        statuses: Mapping[str, TaskStatus] | None = None,
        outcomes: Mapping[str, str] | None = None,
    ) -> None:
        self._slots = slots
        self._scheduler = Scheduler({name: workload.nodes[name] for name in order}, slots, statuses, outcomes)
        self._outermost = Graph(workload, self._scheduler, draw_fates(workload, seed))
        self._now = self._slot_seconds = self._tokens = self._usd = 0.0
        self._priced, self._aborted = True, False
        self._timers: list[tuple[float, int, Lane, float | None]] = []
        self._numbers = itertools.count()
        self._lanes: deque[Lane] = deque()
        self._changed_subgraphs: dict[Graph, None] = {}
        self._unused_slots: set[str] = set()
        self._slot_waiters: defaultdict[str, deque[tuple[Lane, Call]]] = defaultdict(deque)

    def run(self) -> Trial:
        self._settle()
        while self._timers and not self._aborted:
            self._now = self._timers[0][0]
            while self._timers and self._timers[0][0] == self._now:
                _, _, lane, slot_seconds = heapq.heappop(self._timers)
                if slot_seconds is not None:
                    self._slot_seconds += slot_seconds
                    self._scheduler.release_slot(lane.account)
                self._lanes.append(lane)
            self._settle()
        completed = self._scheduler.outcome() is RunStatus.COMPLETED
        return Trial(
            self._now, self._slot_seconds, self._tokens, self._usd if self._priced else None, completed
        )

    def _settle(self) -> None:
        """Do all that takes no time. Slots are given out last, once everyone who wants one has asked."""
        while not self._aborted:
            while self._lanes:
                self._advance(self._lanes.popleft())
            if self._changed_subgraphs:
                self._obey(self._changed_subgraphs.popitem()[0])
                continue
            self._obey(self._outermost)
            if not self._lanes:
                return

    def _obey(self, graph: Graph) -> None:
        for instruction in graph.scheduler.decide():
            task_id = instruction.task_id
            if isinstance(instruction, Start):
                if instruction.has_slot and not graph.caller:
                    self._unused_slots.add(task_id)
                account = graph.caller[0].account if graph.caller else task_id
                script = self._task(graph, graph.fates[task_id])
                self._lanes.append(Lane(script, account, partial(self._end, graph, task_id)))
            elif isinstance(instruction, Grant):
                self._call(*self._slot_waiters[task_id].popleft())
            elif isinstance(instruction, Abort) and not graph.caller:
                self._aborted = True
        if graph.caller and (outcome := graph.scheduler.outcome()) is not RunStatus.RUNNING:
            lane, fate = graph.caller
            fate.fails |= outcome is not RunStatus.COMPLETED
            self._lanes.append(lane)

    def _end(self, graph: Graph, task_id: str) -> None:
        if (fate := graph.fates[task_id]).fails:
            graph.scheduler.fail(task_id)
        else:
            graph.scheduler.complete(task_id, Completion(fate.outcome))
        if graph.caller:
            self._changed_subgraphs[graph] = None

    def _advance(self, lane: Lane) -> None:
        step = next(lane.script, None)
        if step is None:
            lane.then()
        elif isinstance(step, Call) and lane.account in self._unused_slots:
            self._unused_slots.remove(lane.account)
            self._call(lane, step)
        elif isinstance(step, Call):
            self._slot_waiters[lane.account].append((lane, step))
            self._scheduler.want_slot(lane.account)
        elif isinstance(step, Subgraph):
            self._enter(lane, step)
        elif isinstance(step, list):
            self._fork(lane, step)
        else:
            heapq.heappush(self._timers, (self._now + step, next(self._numbers), lane, None))

    def _call(self, lane: Lane, call: Call) -> None:
        job = call.fate.job
        seconds = job.call_seconds * call.fate.pace * call.size
        self._tokens += job.call_tokens * call.size
        self._usd += (job.call_usd or 0) * call.size
        self._priced &= job.call_usd is not None
        heapq.heappush(self._timers, (self._now + seconds, next(self._numbers), lane, seconds))

    def _enter(self, lane: Lane, step: Subgraph) -> None:
        inner = step.fate.job.inner
        assert inner
        order = POLICIES[inner.policy](inner, inner.slots)
        scheduler = Scheduler({name: inner.nodes[name] for name in order}, inner.slots)
        graph = Graph(inner, scheduler, draw_fates(inner, step.seed), step.size, (lane, step.fate))
        self._changed_subgraphs[graph] = None

    def _fork(self, lane: Lane, scripts: list[Script]) -> None:
        ended = itertools.count(1)

        def join() -> None:
            if next(ended) == len(scripts):
                self._lanes.append(lane)

        self._lanes.extend(Lane(script, lane.account, join) for script in scripts)

    def _task(self, graph: Graph, fate: Fate) -> Script:
        job = fate.job
        size, played = (
            graph.size * (job.failure_share if fate.fails else 1),
            min(job.items, ITEMS_A_SLOT * self._slots),
        )
        if played == 1:
            yield from items(iter([0]), fate, size)
        elif played:
            # As many lanes as a real map has.
            lanes = 2 * (graph.workload.slots if graph.caller else self._slots)
            queue = iter(range(played))
            yield [items(queue, fate, size * job.items / played) for _ in range(min(played, lanes))]


def items(queue: Iterator[int], fate: Fate, size: float) -> Script:
    job, call = fate.job, Call(fate, size)
    for index in queue:
        for number in range(job.passes):
            if job.inner and fate.fails:
                return
            if job.inner:
                yield Subgraph(fate, size, fate.seed + index * job.passes + number)
            for width in job.stages:
                yield call if width == 1 else [iter([call]) for _ in range(width)]
            if job.tool_seconds:
                yield job.tool_seconds * fate.pace * size
