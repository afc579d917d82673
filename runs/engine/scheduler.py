"""Decides what runs next. Each method is an event, and `decide` hands back the instructions.

It does no I/O and reads no clock, so a test or a simulation can drive it as the worker does.
"""

import heapq
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from runs.engine.status import LEGAL_MOVES, RunStatus, TaskStatus

CHAIN_END_LENGTH = 10


class Move(NamedTuple):
    """Record a task's new status."""

    task_id: str
    status: TaskStatus
    blocked_by: tuple[str, ...] = ()


class Start(NamedTuple):
    """Run this task. It holds one slot, for its first call."""

    task_id: str


class Grant(NamedTuple):
    """Give this task one more slot that it asked for."""

    task_id: str


class Refuse(NamedTuple):
    """Tell this task that none of the slots it asked for will come, because the run is pausing."""

    task_id: str


Instruction = Move | Start | Grant | Refuse


class Scheduler:
    """Starts each task as soon as its own parents have completed and a slot is free.

    A slot is the right to have one model call in flight. `parents` must be acyclic, and its order is the
    order in which slots are granted. `statuses` holds where the tasks stood when the run last stopped.
    """

    def __init__(
        self,
        parents: Mapping[str, Sequence[str]],
        slots: int,
        statuses: Mapping[str, TaskStatus] | None = None,
    ) -> None:
        self.statuses = dict.fromkeys(parents, TaskStatus.PENDING) | dict(statuses or {})
        self.paused = False
        self._free_slots = slots
        self._ranks = {task_id: rank for rank, task_id in enumerate(parents)}
        self._children: dict[str, list[str]] = {task_id: [] for task_id in parents}
        self._unfinished_parents: Counter[str] = Counter()
        self._heap: list[tuple[int, str]] = []
        self._held: dict[str, int] = {}  # Has exactly the running tasks.
        self._wanted: Counter[str] = Counter()
        self._woken: set[str] = set()
        self._instructions: list[Instruction] = []

        for task_id, its_parents in parents.items():
            for parent in dict.fromkeys(its_parents):
                self._children[parent].append(task_id)
                self._unfinished_parents[task_id] += self.statuses[parent] is not TaskStatus.COMPLETED
        for task_id in parents:
            status = self.statuses[task_id]
            if status in (TaskStatus.RUNNING, TaskStatus.WAITING):
                self._requeue(task_id)
            elif status is TaskStatus.PENDING and not self._unfinished_parents[task_id]:
                self._enqueue(task_id)

    def want_slot(self, task_id: str) -> None:
        self._wanted[task_id] += 1
        self._enqueue(task_id)

    def release_slot(self, task_id: str) -> None:
        self._held[task_id] -= 1
        self._free_slots += 1

    def complete(self, task_id: str) -> None:
        self._stop(task_id)
        self._move(task_id, TaskStatus.COMPLETED)
        for child in self._children[task_id]:
            self._unfinished_parents[child] -= 1
            if not self._unfinished_parents[child]:
                self._enqueue(child)

    def fail(self, task_id: str) -> None:
        self._stop(task_id)
        self._move(task_id, TaskStatus.FAILED)
        # Breadth first, so that each blocked task is explained by its shortest chain.
        frontier: deque[tuple[str, ...]] = deque([(task_id,)])
        while frontier:
            chain = frontier.popleft()
            for child in self._children[chain[-1]]:
                if self.statuses[child] is TaskStatus.PENDING:
                    self._move(child, TaskStatus.BLOCKED, chain)
                    middle = chain[CHAIN_END_LENGTH:][1 - CHAIN_END_LENGTH :]
                    frontier.append((*chain[:CHAIN_END_LENGTH], *middle, child))

    def suspend(self, task_id: str) -> None:
        """The task stopped between two steps, and will be started again."""
        self._stop(task_id)
        self._requeue(task_id)

    def wait(self, task_id: str) -> None:
        """The task cannot go on until a person answers."""
        if task_id in self._woken:  # The answer came while another of its branches was still at work.
            self.suspend(task_id)
        else:
            self._stop(task_id)
            self._move(task_id, TaskStatus.WAITING)

    def wake(self, task_id: str) -> None:
        """A person answered this task."""
        if self.statuses[task_id] is TaskStatus.WAITING:
            self._requeue(task_id)
        elif task_id in self._held:
            self._woken.add(task_id)

    def decide(self) -> list[Instruction]:
        """What follows from the events since the last call."""
        if self.paused:
            self._instructions += [Refuse(task_id) for task_id, count in self._wanted.items() if count]
            self._wanted.clear()
        while self._heap and self._free_slots and not self.paused:
            _, task_id = heapq.heappop(self._heap)
            if self.statuses[task_id] is TaskStatus.PENDING:
                self._held[task_id] = 0
                self._move(task_id, TaskStatus.RUNNING)
                self._instructions.append(Start(task_id))
            elif self._wanted[task_id]:
                self._wanted[task_id] -= 1
                self._instructions.append(Grant(task_id))
            else:
                continue  # The request was refused, or its task has stopped.
            self._held[task_id] += 1
            self._free_slots -= 1
        instructions, self._instructions = self._instructions, []
        return instructions

    def outcome(self) -> RunStatus:
        """Where the run stands after `decide`."""
        if self._held:
            return RunStatus.RUNNING
        if any(self.statuses[task_id] is TaskStatus.PENDING for _, task_id in self._heap):
            return RunStatus.PAUSED
        statuses = set(self.statuses.values())
        if TaskStatus.WAITING in statuses:
            return RunStatus.WAITING
        return RunStatus.FAILED if TaskStatus.FAILED in statuses else RunStatus.COMPLETED

    def _enqueue(self, task_id: str) -> None:
        heapq.heappush(self._heap, (self._ranks[task_id], task_id))

    def _requeue(self, task_id: str) -> None:
        self._move(task_id, TaskStatus.PENDING)
        self._enqueue(task_id)

    def _stop(self, task_id: str) -> None:
        if task_id not in self._held:
            raise ValueError(f"Task {task_id!r} is {self.statuses[task_id]}, not running.")
        self._free_slots += self._held.pop(task_id)
        self._wanted.pop(task_id, None)
        self._woken.discard(task_id)

    def _move(self, task_id: str, status: TaskStatus, blocked_by: tuple[str, ...] = ()) -> None:
        if status not in LEGAL_MOVES[self.statuses[task_id]]:
            raise ValueError(f"Task {task_id!r} cannot go from {self.statuses[task_id]} to {status}.")
        self.statuses[task_id] = status
        self._instructions.append(Move(task_id, status, blocked_by))
