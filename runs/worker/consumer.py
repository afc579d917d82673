"""The worker's place on the channel layer. Messages are only hints: the database says what there is to do."""

import asyncio
import gc
import importlib
import logging
from contextlib import suppress
from typing import Any
from uuid import UUID

import channels.worker
from channels.consumer import AsyncConsumer
from channels.db import database_sync_to_async

from runs.events import WORK_CHANNEL, layer
from runs.tools.cleanup import sweep
from runs.worker.worker import Worker, new_channel

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 3600


class WorkerConsumer(AsyncConsumer):
    def __init__(self, worker: Worker) -> None:
        self.worker = worker

    async def look_for_work(self, _: dict[str, Any]) -> None:
        self.worker.nudge()

    async def watch_task(self, message: dict[str, Any]) -> None:
        self.worker.live_text.watch(
            UUID(message["run_id"]), message["task_id"], from_start=message["from_start"]
        )


async def tidy_files() -> None:
    try:
        await database_sync_to_async(sweep, thread_sensitive=False)()
    except Exception:
        logger.exception("Unused files could not be removed, and will be tried again")


async def work_until(stop: asyncio.Event, grace_seconds: float) -> None:
    worker = Worker(new_channel(), background=True)
    consumer = WorkerConsumer.as_asgi(worker=worker)
    listener = channels.worker.Worker(consumer, [WORK_CHANNEL, worker.channel], layer())
    listening = asyncio.create_task(listener.handle())
    # Now, so that the first run does not stall every page while the SDK loads.
    await asyncio.to_thread(importlib.import_module, "runs.llm.client")
    gc.freeze()  # What is loaded by now stays, and a collection that skips it does not stall the pages.
    while not stop.is_set():
        await tidy_files()
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), SWEEP_SECONDS)
    await worker.close(grace_seconds)
    listening.cancel()
