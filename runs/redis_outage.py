"""Redis holds nothing that must last, so work goes on without it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from redis import RedisError

logger = logging.getLogger(__name__)

REST_SECONDS = 2  # A Redis that hangs would otherwise cost every message a whole timeout.
T = TypeVar("T")
_resting_until = 0.0


async def unless_redis_is_down(
    call: Callable[..., Awaitable[T]], *arguments: Any, always_try: bool = False
) -> T | None:
    global _resting_until
    if time.monotonic() < _resting_until and not always_try:
        return None
    task = asyncio.current_task()
    assert task
    cancellations = task.cancelling()
    try:
        result: T | None = await call(*arguments)
    except (RedisError, OSError) as error:
        if time.monotonic() > _resting_until + 10 * REST_SECONDS or not _resting_until:
            logger.error("Redis does not answer (%s). Work goes on without it, and without live text.", error)
        _resting_until = time.monotonic() + REST_SECONDS
        result = None
    # The Redis client can swallow a cancellation, and whoever was told to stop would then go on for ever.
    if task.cancelling() > cancellations:
        raise asyncio.CancelledError
    return result
