"""Carries out the scheduler's instructions on asyncio."""

import asyncio
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial

from runs.engine.plan import Abort, Completion, Grant, Move, Record, Refuse, Start, Substitute, Unhandled
from runs.engine.scheduler import Scheduler
from runs.engine.status import RunStatus
from runs.engine.stops import AwaitingPerson, Suspended


class Driver:
    """Runs `execute` for each task that the scheduler starts, and passes each change of status to `record`.

    A task completes if `execute` returns. It fails on any exception but Suspended and AwaitingPerson.
    """

    def __init__(
        self,
        scheduler: Scheduler,
        execute: Callable[[str], Awaitable[Completion]],
        record: Callable[[Record], None],
    ) -> None:
        self._scheduler, self._execute, self._record = scheduler, execute, record
        self._loop = asyncio.get_running_loop()
        self._outcome: asyncio.Future[RunStatus] = self._loop.create_future()
        self._tasks: dict[str, asyncio.Task[Completion]] = {}
        self._ahead: dict[str, asyncio.Task[None]] = {}
        self.after_each_turn: list[Callable[[], None]] = []
        self._unused_slots: set[str] = set()
        self._slot_waiters: defaultdict[str, deque[asyncio.Future[None]]] = defaultdict(deque)
        self._waits: set[asyncio.Timeout] = set()
        self._advance_due = False

    async def run(self) -> RunStatus:
        """Return once no task can advance."""
        self._advance_soon()
        try:
            return await asyncio.shield(self._outcome)
        except asyncio.CancelledError:  # This is a subgraph's driver, and the run is being cut off.
            self.abort()
            await self._outcome
            raise

    @property
    def finished(self) -> bool:
        return self._outcome.done()

    def pause(self) -> None:
        """Start no new step. Steps in flight finish."""
        self._scheduler.paused = True
        self._advance_soon()

    def unpause(self) -> None:
        self._scheduler.paused = False
        self._advance_soon()

    def abort(self) -> None:
        """Pause, and cut off the steps in flight."""
        self.pause()
        for task in (*self._tasks.values(), *self._ahead.values()):
            if not task.cancelling():  # A second cancel would interrupt its closing of connections.
                task.cancel()

    def work_ahead(self, task_id: str, work: Callable[[], Awaitable[None]]) -> bool:
        """Run `work` for a task whose turn has not come, if a slot is spare."""
        if started := self._scheduler.start_ahead(task_id):
            self._unused_slots.add(task_id)
            self._ahead[task_id] = asyncio.ensure_future(work())
            self._ahead[task_id].add_done_callback(lambda _: self._stopped_ahead(task_id))
        return started

    def drop_work_ahead(self, task_id: str) -> None:
        if (task := self._ahead.get(task_id)) and not task.cancelling():
            task.cancel()

    def wake(self, task_id: str) -> None:
        self._scheduler.wake(task_id)
        self._advance_soon()

    def stop_if_pausing(self) -> None:
        if self._scheduler.paused:
            raise Suspended

    @asynccontextmanager
    async def slot(self, task_id: str) -> AsyncIterator[None]:
        """Hold one of the run's slots for model calls."""
        if task_id in self._unused_slots:
            self._unused_slots.remove(task_id)
        elif task_id not in self._ahead:
            await self._wait_for_slot(task_id)
        elif not self._scheduler.take_spare_slot(task_id):
            raise Suspended
        try:
            self.stop_if_pausing()
            yield
        finally:
            self._release(task_id)

    def return_unused_slot(self, task_id: str) -> None:
        """For a task whose first step turns out not to be a model call."""
        if task_id in self._unused_slots:
            self._unused_slots.remove(task_id)
            self._release(task_id)

    async def sleep(self, seconds: float) -> None:
        """Sleep, but never hold up a pause."""
        async with self.unless_paused():
            await asyncio.sleep(seconds)

    @asynccontextmanager
    async def unless_paused(self) -> AsyncIterator[None]:
        """A pause breaks off the waiting inside, with Suspended."""
        self.stop_if_pausing()
        try:
            async with asyncio.timeout(None) as wait:
                self._waits.add(wait)
                try:
                    yield
                finally:
                    self._waits.discard(wait)
        except TimeoutError:
            raise Suspended from None

    @contextmanager
    def holding_back(self, resource: str) -> Iterator[None]:
        """While a task waits for this, slots go to tasks that need something else."""
        self._scheduler.congested[resource] += 1
        try:
            yield
        finally:
            self._scheduler.congested[resource] -= 1
            self._advance_soon()

    async def _wait_for_slot(self, task_id: str) -> None:
        waiter = self._loop.create_future()
        self._slot_waiters[task_id].append(waiter)
        self._scheduler.want_slot(task_id)
        self._advance_soon()
        try:
            await waiter
        except asyncio.CancelledError:  # A subgraph's `fail_run` cuts off a branch while its task goes on.
            if not waiter.cancelled() and not waiter.exception():
                self._release(task_id)
            raise

    def _release(self, task_id: str) -> None:
        self._scheduler.release_slot(task_id)
        self._advance_soon()

    def _stopped(self, task_id: str, task: asyncio.Task[Completion]) -> None:
        del self._tasks[task_id]
        self._unused_slots.discard(task_id)
        self._slot_waiters.pop(task_id, None)
        match Suspended() if task.cancelled() else task.exception():
            case None:
                self._scheduler.complete(task_id, task.result())
            case Suspended():
                self._scheduler.suspend(task_id)
            case AwaitingPerson():
                self._scheduler.wait(task_id)
            case _:
                self._scheduler.fail(task_id)
        self._advance()

    def _stopped_ahead(self, task_id: str) -> None:
        del self._ahead[task_id]
        self._unused_slots.discard(task_id)
        self._scheduler.stop_ahead(task_id)
        self._advance()

    def _advance_soon(self) -> None:
        # Two turns of the loop later: a task that ends as it frees a slot is reported in the next turn,
        # and its children must be in the heap before that slot is given away.
        if not self._advance_due:
            self._advance_due = True
            self._loop.call_soon(self._loop.call_soon, self._advance)

    def _advance(self) -> None:
        self._advance_due = False
        if self.finished:
            return
        for instruction in self._scheduler.decide():
            task_id = instruction.task_id
            match instruction:
                case Move() | Substitute() | Unhandled():
                    self._record(instruction)
                case Abort():
                    self.abort()
                case Start(has_slot=has_slot):
                    if has_slot:
                        self._unused_slots.add(task_id)
                    self._tasks[task_id] = asyncio.ensure_future(self._execute(task_id))
                    self._tasks[task_id].add_done_callback(partial(self._stopped, task_id))
                case Grant():
                    if (waiter := self._slot_waiters[task_id].popleft()).cancelled():
                        self._release(task_id)
                    else:
                        waiter.set_result(None)
                case Refuse():
                    for waiter in self._slot_waiters.pop(task_id):
                        if not waiter.cancelled():
                            waiter.set_exception(Suspended())
        while self._scheduler.paused and self._waits:
            self._waits.pop().reschedule(0)
        for observer in self.after_each_turn:
            observer()
        if (outcome := self._scheduler.outcome()) is not RunStatus.RUNNING:
            self._outcome.set_result(outcome)
