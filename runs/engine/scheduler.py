"""Decides what runs next. Each method is an event, and `decide` hands back the instructions.

It does no I/O and reads no clock, so a test or a simulation can drive it as the worker does.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from operator import itemgetter

from runs.engine.plan import Completion, Grant, Instruction, Node, Refuse, Start
from runs.engine.readiness import Readiness
from runs.engine.status import RunStatus, TaskStatus


class Scheduler:
    """Starts each task as soon as its own parents have settled and, if it needs one, a slot is free.

    A slot is the right to have one model call in flight. `nodes` must be acyclic, and its order is the order
    in which slots are granted. `statuses` and `outcomes` say where the tasks stood when the run last stopped.
    """

    def __init__(
        self,
        nodes: Mapping[str, Node],
        slots: int,
        statuses: Mapping[str, TaskStatus] | None = None,
        outcomes: Mapping[str, str] | None = None,
    ) -> None:
        self.paused = False
        self.allowed: set[str] | None = None  # If set, the run pauses once only other tasks could start.
        self.breakpoints: list[str] = []  # The ready tasks that have one.
        self._held_back: list[str] = []
        self._tasks = Readiness(nodes, statuses or {}, outcomes or {})
        self.statuses = self._tasks.statuses
        self._free_slots = slots
        self._ranks = {task_id: rank for rank, task_id in enumerate(nodes)}
        self._heaps: defaultdict[str, list[tuple[int, str]]] = defaultdict(
            list
        )  # Who wants a slot, by resource.
        self.congested: Counter[str] = Counter()  # How many tasks wait for each resource.
        self._held: dict[str, int] = {}  # Has exactly the tasks that are running or working ahead.
        self._wanted: Counter[str] = Counter()
        self._woken: set[str] = set()

    def rank(self, order: Iterable[str]) -> None:
        """Grant slots in this order from now on. It may name tasks that a growth is about to add."""
        self._ranks = {task_id: rank for rank, task_id in enumerate(order)}
        for heap in self._heaps.values():
            heap[:] = sorted((self._ranks[task_id], task_id) for _, task_id in heap)

    def want_slot(self, task_id: str) -> None:
        self._wanted[task_id] += 1
        self._enqueue(task_id, "")

    def release_slot(self, task_id: str) -> None:
        self._held[task_id] -= 1
        self._free_slots += 1

    def start_ahead(self, task_id: str) -> bool:
        """Let a task that is not ready work in spare slots. Until `stop_ahead`, it does not really start."""
        wanted = self.allowed is None or task_id in self.allowed
        if not wanted or task_id in self._held or not self._may_work_ahead(task_id):
            return False
        self._held[task_id] = 1
        self._free_slots -= 1
        return True

    def take_spare_slot(self, task_id: str) -> bool:
        taken = self._may_work_ahead(task_id)
        self._held[task_id] += taken
        self._free_slots -= taken
        return taken

    def stop_ahead(self, task_id: str) -> None:
        self._stop(task_id)

    def _may_work_ahead(self, task_id: str) -> bool:
        spare = self._free_slots > 0 and not (self._first_heap() or self.paused or self._tasks.aborted)
        return spare and self.statuses.get(task_id) is TaskStatus.PENDING and task_id not in self._tasks.ready

    def complete(self, task_id: str, completion: Completion) -> None:
        self._stop(task_id)
        self._tasks.end(task_id, TaskStatus.COMPLETED, *completion)

    def fail(self, task_id: str) -> None:
        self._stop(task_id)
        self._tasks.end(task_id, TaskStatus.FAILED)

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
            self._tasks.move(task_id, TaskStatus.WAITING)

    def wake(self, task_id: str) -> None:
        """A person answered this task."""
        if self.statuses[task_id] is TaskStatus.WAITING:
            self._requeue(task_id)
        elif task_id in self._held:
            self._woken.add(task_id)

    def decide(self) -> list[Instruction]:
        """What follows from the events since the last call."""
        instructions = self._tasks.instructions
        self._hold_back()
        if self.paused or self._tasks.aborted:
            instructions += [Refuse(task_id) for task_id, count in self._wanted.items() if count]
            self._wanted.clear()
        else:
            self._start_ready_tasks()
            self._grant_slots()
        self._tasks.instructions = []
        return instructions

    def outcome(self) -> RunStatus:
        """Where the run stands after `decide`."""
        if self._held:
            return RunStatus.RUNNING
        if self._tasks.aborted:
            return RunStatus.FAILED
        if self._tasks.ready or any(
            self.statuses[task_id] is TaskStatus.PENDING
            for heap in self._heaps.values()
            for _, task_id in heap
        ):
            return RunStatus.PAUSED
        if TaskStatus.WAITING in self.statuses.values():
            return RunStatus.WAITING
        if self._held_back:
            return RunStatus.PAUSED
        return RunStatus.FAILED if self._tasks.failed else RunStatus.COMPLETED

    def allow(self, allowed: set[str] | None) -> None:
        self.allowed = allowed
        self._tasks.ready += self._held_back
        self._held_back = []

    def _hold_back(self) -> None:
        ready, nodes, allowed = self._tasks.ready, self._tasks.nodes, self.allowed
        if allowed is not None:
            self._held_back += [task_id for task_id in ready if task_id not in allowed]
            ready[:] = [task_id for task_id in ready if task_id in allowed]
        self.breakpoints = [task_id for task_id in ready if nodes[task_id].breakpoint]
        self.paused |= bool(self.breakpoints)

    def _start_ready_tasks(self) -> None:
        ready, self._tasks.ready = self._tasks.ready, []
        for task_id in ready:
            if task_id in self._held:
                self._tasks.ready.append(task_id)
            elif self._tasks.nodes[task_id].needs_slot:
                self._enqueue(task_id, self._tasks.nodes[task_id].resource)
            else:
                self._start(task_id, slots=0)

    def _grant_slots(self) -> None:
        while self._free_slots and (heap := self._first_heap()):
            _, task_id = heapq.heappop(heap)
            if self.statuses[task_id] is TaskStatus.PENDING:
                self._start(task_id, slots=1)
            elif self._wanted[task_id]:  # Otherwise the request was refused, or its task has stopped.
                self._wanted[task_id] -= 1
                self._held[task_id] += 1
                self._free_slots -= 1
                self._tasks.instructions.append(Grant(task_id))

    def _start(self, task_id: str, slots: int) -> None:
        self._held[task_id] = slots
        self._free_slots -= slots
        self._tasks.move(task_id, TaskStatus.RUNNING)
        self._tasks.instructions.append(Start(task_id, has_slot=bool(slots)))

    def _first_heap(self) -> list[tuple[int, str]] | None:
        heaps = (heap for resource, heap in self._heaps.items() if heap and not self.congested[resource])
        return min(heaps, key=itemgetter(0), default=None)

    def _enqueue(self, task_id: str, resource: str) -> None:
        heapq.heappush(self._heaps[resource], (self._ranks.setdefault(task_id, len(self._ranks)), task_id))

    def _requeue(self, task_id: str) -> None:
        self._tasks.move(task_id, TaskStatus.PENDING)
        self._tasks.ready.append(task_id)

    def _stop(self, task_id: str) -> None:
        if task_id not in self._held:
            raise ValueError(f"Task {task_id!r} is {self.statuses[task_id]}, not running.")
        self._free_slots += self._held.pop(task_id)
        self._wanted.pop(task_id, None)
        self._woken.discard(task_id)
