"""The worker's place on the channel layer. Messages are only hints: the database says what there is to do."""

import asyncio
import gc
import importlib
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any
from uuid import UUID

import channels.worker
from channels.consumer import AsyncConsumer
from django.conf import settings

from runs.events import WORK_CHANNEL, layer
from runs.worker import leases
from runs.worker.chores import doing_chores
from runs.worker.worker import Worker, new_channel


class WorkerConsumer(AsyncConsumer):
    def __init__(self, worker: Worker) -> None:
        self.worker = worker

    async def look_for_work(self, _: dict[str, Any]) -> None:
        self.worker.nudge()

    async def watch_task(self, message: dict[str, Any]) -> None:
        self.worker.live_text.watch(
            UUID(message["run_id"]), message["task_id"], from_start=message["from_start"]
        )


def stop_on_signals() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


@asynccontextmanager
async def listening(worker: Worker, *names: str) -> AsyncIterator[None]:
    """On leaving, the worker drains and hands its runs back."""
    consumer = WorkerConsumer.as_asgi(worker=worker)
    listener = channels.worker.Worker(consumer, [*names, worker.channel], layer())
    listener.application_checker_interval = 1
    # `handle` alone would never log or replace a consumer that has raised, and every later hint would be lost.
    listens = asyncio.create_task(listener.arun())
    try:
        yield
    finally:
        await worker.close(settings.SWARM_DRAIN_SECONDS)
        listens.cancel()


async def work_until(stop: asyncio.Event, on_ready: Callable[[], None] = lambda: None) -> None:
    async with listening(Worker(new_channel(), background=True), WORK_CHANNEL):
        # Now, so that the first run does not stall every page while the SDK loads.
        await asyncio.to_thread(importlib.import_module, "runs.llm.client")
        gc.freeze()  # What is loaded by now stays, and a collection that skips it does not stall the pages.
        on_ready()
        async with doing_chores():
            await stop.wait()


async def work_apart(run_id: UUID, lease_token: int, stop: asyncio.Event) -> None:
    """Advance the one run that the worker which started this process has claimed."""
    importlib.import_module("runs.llm.client")  # While that worker still renews the lease.
    worker = Worker(new_channel(), background=False)
    async with listening(worker):
        if run := await worker.writer.call(partial(leases.adopt, run_id, lease_token, worker.channel)):
            worker.hold(run).add_done_callback(lambda _: stop.set())
            await stop.wait()
