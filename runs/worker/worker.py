"""Holds runs and advances them. The server and `swarm run` use the same worker."""

import asyncio
import logging
import math
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING
from uuid import UUID

from channels.db import database_sync_to_async
from django.conf import settings
from django.db import DatabaseError

from runs.batches.feeding import feed_all
from runs.disk import DATABASE_FULL, is_disk_full, keep_reserve
from runs.engine.status import RunStatus
from runs.events import WORK_CHANNEL, announce_change, tell_worker
from runs.finding.indexing import index_run
from runs.journal.batch import LeaseLostError
from runs.journal.writer import Writer
from runs.limits.throttle import Throttles, stored_limits
from runs.llm.endpoint import Endpoint, ProviderSetupError
from runs.llm.sharing import InFlight
from runs.memory.upkeep import keep_indexing
from runs.models import BatchRow, Run, TaskRun
from runs.monitoring.logs import current_run
from runs.worker import apart, leases
from runs.worker.execution import Ending, Execution, Stored
from runs.worker.intake import MOST_AT_A_LOOK, Intake
from runs.worker.live_text import LiveText, Streams

if TYPE_CHECKING:
    from runs.llm.client import Client

logger = logging.getLogger(__name__)

BUSY_POLL_SECONDS = 0.25  # Bounds how late a cancel from another process can be.
IDLE_POLL_SECONDS = 1
COMMAND_PATIENCE_SECONDS = 60
HANDOVER_SECONDS = 3


def new_channel() -> str:
    return f"worker-{uuid.uuid4().hex}"


class Worker:
    """A `background` worker claims any run that nobody holds. Otherwise it advances only those it is handed."""

    def __init__(
        self, channel: str, *, background: bool, on_move: Callable[[TaskRun], None] = lambda _: None
    ) -> None:
        self.channel, self._background, self._on_move = channel, background, on_move
        self.writer = Writer(math.inf if background else COMMAND_PATIENCE_SECONDS, self._pause_for_room)
        self._intake = Intake(channel)
        self._out_of_room: set[UUID] = set()
        self.live_text = LiveText(self._find_streams)
        self._held: dict[UUID, tuple[Run, asyncio.Task[None]]] = {}
        self._executions: dict[UUID, Execution] = {}
        self._clients: dict[Endpoint, Client] = {}
        self._throttles = Throttles()
        self._in_flight: InFlight = {}
        self._nudged = asyncio.Event()
        self._stopping = asyncio.Event()
        self._chores = [
            asyncio.create_task(self._patrol()),
            asyncio.create_task(self.live_text.keep_sending()),
            *([asyncio.create_task(keep_indexing(self.writer))] if background else []),
        ]
        if settings.SWARM_REDIS_URL:
            from runs.limits.shared import SharedQuotas

            quotas = SharedQuotas(lambda: self._intake.workers)
            self._throttles = Throttles(quotas)
            self._chores.append(asyncio.create_task(quotas.keep_renewing()))

    def nudge(self) -> None:
        self._nudged.set()

    def hold(self, run: Run) -> asyncio.Task[None]:
        """Advance a run that was claimed for this worker, until it stops."""
        task = asyncio.create_task(self._advance(run))
        self._held[run.id] = run, task
        return task

    def stop_runs(self, *, at_once: bool) -> None:
        for execution in self._executions.values():
            execution.stop(at_once=at_once)

    async def close(self, grace_seconds: float = 0) -> None:
        """Give calls in flight a while to finish, then hand all runs back to the queue."""
        self._stopping.set()
        self.stop_runs(at_once=False)
        # What cannot be handed over by then is left for its lease to lapse.
        asyncio.get_running_loop().call_later(
            grace_seconds + HANDOVER_SECONDS, self.writer.patience.exhausted.set
        )
        with suppress(DatabaseError):
            await self.writer.call(self._intake.leave)  # Also waits for a claim that is under way.
        while self._held:
            await asyncio.wait([task for _, task in self._held.values()], timeout=grace_seconds)
            self.stop_runs(at_once=True)
            grace_seconds = BUSY_POLL_SECONDS
        for chore in self._chores:
            chore.cancel()
        await asyncio.wait(self._chores)
        for client in self._clients.values():
            await client.close()
        await self.writer.close()

    async def _patrol(self) -> None:
        while True:
            self._nudged.clear()
            try:
                await self._look_around()
            except Exception:
                logger.exception("The worker could not read the database, and will try again")
            with suppress(TimeoutError):
                async with asyncio.timeout(BUSY_POLL_SECONDS if self._held else IDLE_POLL_SECONDS):
                    await self._nudged.wait()

    async def _look_around(self) -> None:
        if self._held:
            if self._throttles.is_stale:
                self._throttles.load(await self.writer.call(stored_limits))
            executions = dict(self._executions)
            held = {run_id: run for run_id, (run, _) in self._held.items()}
            orders = await self.writer.call(partial(leases.renew, held))
            for run_id, execution in executions.items():
                if run_id in orders:
                    execution.obey(orders[run_id])
                else:
                    execution.stop(at_once=True)
        if self._background and not self._stopping.is_set():
            await self._take_work()

    async def _take_work(self) -> None:
        def look(held: dict[UUID, Run]) -> tuple[list[UUID], list[Run]]:
            # After an outage every lease has lapsed, and their holders get the time to renew them.
            calm = time.monotonic() - self.writer.patience.last_trouble > leases.LEASE.total_seconds()
            return feed_all() if keep_reserve() else [], self._intake.take(held, take_over=calm)

        queued, claimed = await self.writer.call(
            partial(look, {run_id: run for run_id, (run, _) in self._held.items()})
        )
        for run in claimed:
            self.hold(run)
        if len(claimed) == MOST_AT_A_LOOK:
            self.nudge()
        if set(queued) - self._held.keys():
            await tell_worker(WORK_CHANNEL, {"type": "look.for.work"})

    def _pause_for_room(self) -> None:
        self._out_of_room.update(self._held)
        self.stop_runs(at_once=False)

    async def _advance(self, run: Run) -> None:
        current_run.set(run.id)
        try:
            await announce_change(run.id)
            if self._background and apart.places_for(run.crashes):
                await apart.advance_apart(run, self.writer, self._stopping)
                await announce_change(run.id)
                return
            ending = await self._execute(run)
            if run.id in self._out_of_room and ending.outcome == RunStatus.PAUSED:
                ending.reason = DATABASE_FULL
            await self.writer.call(partial(leases.release, run, **vars(ending)))
            await announce_change(run.id)
            if self._stopping.is_set():
                await tell_worker(WORK_CHANNEL, {"type": "look.for.work"})
            await self._learn_from(run)
            if ending.outcome in (RunStatus.COMPLETED, RunStatus.FAILED):
                # Not on the writer's thread, where a large run would hold up the others' commits.
                await database_sync_to_async(index_run, thread_sensitive=False)(run.id)
        except Exception:
            logger.exception(
                "Run %s could not be released. It will be taken up when its lease lapses", run.id
            )
        finally:
            self._executions.pop(run.id, None)
            self._out_of_room.discard(run.id)
            del self._held[run.id]
            self.nudge()

    async def _learn_from(self, run: Run) -> None:
        try:
            if execution := self._executions.get(run.id):
                await self.writer.call(execution.learn)
        except Exception:
            logger.exception("The timings of run %s could not be added to its graph's history", run.id)

    async def _execute(self, run: Run) -> Ending:
        try:
            if not keep_reserve():
                return Ending(RunStatus.PAUSED, DATABASE_FULL)
            paced = self._background and run.rehearsal
            paced = paced and not await self.writer.call(BatchRow.objects.filter(run=run).exists)
            stored = await self.writer.call(partial(Stored.load, run))
            self._throttles.load(await self.writer.call(stored_limits))
            clients = {name: self._client(endpoint) for name, endpoint in stored.endpoints.items()}
            execution = Execution(
                stored,
                self.writer,
                clients,
                self._throttles,
                self._in_flight,
                paced=paced,
                on_move=self._on_move,
            )
            self._executions[run.id] = execution
            execution.obey(leases.Orders(run.request, run.token_budget, run.usd_budget, run.answer_count))
            if self._stopping.is_set() or run.id in self._out_of_room:
                execution.stop(at_once=False)
            return await execution.run()
        except ProviderSetupError as error:
            return Ending(RunStatus.PAUSED, str(error))
        except LeaseLostError:
            return Ending(RunStatus.PAUSED)  # The release is fenced too, so this changes nothing.
        except Exception as error:
            if is_disk_full(error):
                return Ending(RunStatus.PAUSED, DATABASE_FULL)
            logger.exception("Run %s stopped on an unexpected error", run.id)
            return Ending(RunStatus.PAUSED, f"The run stopped on an error, and can be resumed: {error}")

    def _client(self, endpoint: Endpoint) -> "Client":
        from runs.llm.client import (
            Client,  # The SDK takes half a second to import, and rehearsals never need it.
        )

        if endpoint not in self._clients:
            self._clients[endpoint] = Client(endpoint)
        return self._clients[endpoint]

    def _find_streams(self, run_id: UUID, task_id: str) -> Streams:
        execution = self._executions.get(run_id)
        return execution.gateway.streams.get(task_id, {}) if execution else {}
