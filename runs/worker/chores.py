"""What every background worker does from time to time. Work that must happen once is claimed in the database."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from inspect import iscoroutinefunction
from typing import Any, NamedTuple, TypeVar

from channels.db import database_sync_to_async
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)
T = TypeVar("T")


class Chore(NamedTuple):
    seconds: float
    function: str  # By name, so that commands which only run a graph do not import it.
    failure: str


CHORES = [
    Chore(5, "runs.serving.firing.fire_schedules", "Schedules could not be fired"),
    Chore(3600, "runs.tools.cleanup.sweep", "Unused files could not be removed"),
    Chore(1, "runs.alerts.checking.check_due_rules", "Alert rules could not be checked"),
    Chore(1, "runs.alerts.delivering.deliver_due", "Alerts could not be delivered"),
    Chore(15, "runs.monitoring.counting.fold_if_needed", "The metrics could not be added up"),
]


def off_the_loop(function: Callable[..., T], *arguments: Any) -> Awaitable[T]:
    """Database work on neither the journal's thread nor the one that all sockets share."""
    return database_sync_to_async(function, thread_sensitive=False)(*arguments)


async def repeat(chore: Chore) -> None:
    function, failing = import_string(chore.function), False
    while True:
        try:
            await (function() if iscoroutinefunction(function) else off_the_loop(function))
            failing = False
        except Exception:
            if not failing:  # Or an outage would fill the log.
                logger.exception("%s, and will be tried again", chore.failure)
            failing = True
        await asyncio.sleep(chore.seconds)


@asynccontextmanager
async def doing_chores() -> AsyncIterator[None]:
    tasks = [asyncio.create_task(repeat(chore)) for chore in CHORES]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
