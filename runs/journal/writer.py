"""The one thread that writes for a worker. Whatever has queued up is committed as one transaction."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Protocol, TypeVar

from django.db import connections, transaction

from runs.events import tell_watchers
from runs.journal.batch import Batch, LeaseLostError
from runs.journal.outages import Patience, take_own_connection
from runs.models import Event

# A change that nobody waits for rides along with the next commit, or goes alone after this long.
LINGER_SECONDS = 0.01
MOST_UNSENT_EVENTS = 1000
T = TypeVar("T")


class Source(Protocol):
    def take_batch(self) -> Batch: ...

    def written(self, error: Exception | None) -> None: ...


def write_together(batches: list[Batch]) -> list[list[Event] | Exception]:
    results: list[list[Event] | Exception] = []
    with transaction.atomic():
        for batch in batches:
            try:
                results.append(batch.write())
            except LeaseLostError as error:  # It has written nothing, so the others' work stands.
                results.append(error)
    return results


def write_all(batches: list[Batch], patiently: Patience) -> list[list[Event] | Exception]:
    try:
        # On a full disk it does not wait, so that the runs stop and can say why.
        return patiently(partial(write_together, batches), waits_for_room=False)
    except Exception as error:
        if len(batches) == 1:
            return [error]
    return [
        write_all([batch], patiently)[0] for batch in batches
    ]  # One run's fault must not stop the others.


class Writer:
    def __init__(self, patience_seconds: float = 0, on_full_disk: Callable[[], None] = lambda: None) -> None:
        """It waits that long for a database that is away."""
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "journal", take_own_connection)
        self.patience = Patience(patience_seconds, partial(self._loop.call_soon_threadsafe, on_full_disk))
        self._news: asyncio.Queue[Event] = asyncio.Queue(MOST_UNSENT_EVENTS)
        self._sources: dict[Source, None] = {}
        self._due = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._tasks = [asyncio.create_task(self._keep_writing()), asyncio.create_task(self._keep_telling())]

    def schedule(self, source: Source, *, urgent: bool = False) -> None:
        self._sources[source] = None
        if urgent:
            self._due.set()
        elif self._timer is None:
            self._timer = self._loop.call_later(LINGER_SECONDS, self._due.set)

    async def call(self, function: Callable[[], T]) -> T:
        """Run other database work on the writer's thread, away from the one that all sockets share."""
        return await self._loop.run_in_executor(self._thread, self.patience, function)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        await self.call(connections.close_all)
        self._thread.shutdown()

    async def _keep_writing(self) -> None:
        while await self._due.wait():
            self._due.clear()
            if self._timer:
                self._timer.cancel()
            sources, self._sources, self._timer = self._sources, {}, None
            batches = [source.take_batch() for source in sources]
            results = await self._loop.run_in_executor(self._thread, write_all, batches, self.patience)
            for source, result in zip(sources, results, strict=True):
                source.written(result if isinstance(result, Exception) else None)
            for result in results:
                for event in result if isinstance(result, list) else ():
                    with suppress(asyncio.QueueFull):  # Sockets also look in the database.
                        self._news.put_nowait(event)

    async def _keep_telling(self) -> None:
        """Apart from the writing, so that no commit waits for Redis."""
        while event := await self._news.get():
            await tell_watchers(
                event.run_id, {"type": "run.event", "number": event.number, "text": event.text}
            )
