"""The one thread that writes for a worker. Whatever has queued up is committed as one transaction."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol, TypeVar

from django.db import connections, transaction

from runs.events import tell_watchers
from runs.journal.batch import Batch
from runs.models import Event

# A change that nobody waits for rides along with the next commit, or goes alone after this long.
LINGER_SECONDS = 0.02
T = TypeVar("T")


class Source(Protocol):
    def take_batch(self) -> Batch: ...

    def written(self, error: Exception | None) -> None: ...


def write_all(batches: list[Batch]) -> list[list[Event] | Exception]:
    results: list[list[Event] | Exception] = []
    try:
        with transaction.atomic():
            if len(batches) == 1:
                return [batches[0].write()]
            for batch in batches:
                try:
                    with transaction.atomic():  # One run's lost lease must not undo the others' work.
                        results.append(batch.write())
                except Exception as error:
                    results.append(error)
    except Exception as error:
        return [error] * len(batches)
    return results


class Writer:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "journal")
        self._sources: dict[Source, None] = {}
        self._due = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._task = asyncio.create_task(self._keep_writing())

    def schedule(self, source: Source, *, urgent: bool = False) -> None:
        self._sources[source] = None
        if urgent:
            self._due.set()
        elif self._timer is None:
            self._timer = self._loop.call_later(LINGER_SECONDS, self._due.set)

    async def call(self, function: Callable[[], T]) -> T:
        """Run other database work on the writer's thread, away from the one that all sockets share."""
        return await self._loop.run_in_executor(self._thread, function)

    async def close(self) -> None:
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task
        await self.call(connections.close_all)
        self._thread.shutdown()

    async def _keep_writing(self) -> None:
        while await self._due.wait():
            self._due.clear()
            if self._timer:
                self._timer.cancel()
            sources, self._sources, self._timer = self._sources, {}, None
            batches = [source.take_batch() for source in sources]
            results = await self._loop.run_in_executor(self._thread, write_all, batches)
            for source, result in zip(sources, results, strict=True):
                source.written(result if isinstance(result, Exception) else None)
            for result in results:
                for event in result if isinstance(result, list) else ():
                    message = {"type": "run.event", "number": event.number, "text": event.text}
                    await tell_watchers(event.run_id, message)
