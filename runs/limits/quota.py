"""The limits that staff set on a provider or a tool server, and the count of what is used against them."""

import math
import time
from collections import OrderedDict
from dataclasses import dataclass
from typing import Annotated, Protocol

from pydantic import BaseModel, ConfigDict, Field

WINDOW_SECONDS = 60
Limit = Annotated[int | None, Field(ge=1, le=10**9)]


class Limits(BaseModel):
    """Null is no limit."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    concurrency: Limit = None
    requests_per_minute: Limit = None
    tokens_per_minute: Limit = None


NO_LIMITS = Limits()


@dataclass(eq=False)
class Permit:
    """The right to make one call. `tokens` is a guess until the call has ended."""

    tokens: int = 0


@dataclass
class Obstacle:
    why: str
    seconds: float = math.inf  # When to ask again, if no call ends before.


class Quota(Protocol):
    async def take(self, permit: Permit, limits: Limits) -> Obstacle | None: ...

    def sent(self, permit: Permit) -> None: ...

    async def settle(self, permit: Permit) -> None: ...


class LocalQuota:
    """Counts for one process."""

    def __init__(self) -> None:
        self._in_flight = self._tokens = 0
        self._window: OrderedDict[Permit, tuple[float, int]] = OrderedDict()

    async def take(self, permit: Permit, limits: Limits) -> Obstacle | None:
        now, wait = time.monotonic(), 0.0
        while self._window and (wait := next(iter(self._window.values()))[0] + WINDOW_SECONDS - now) <= 0:
            self._tokens -= self._window.popitem(last=False)[1][1]
        if self._in_flight >= (limits.concurrency or math.inf):
            return Obstacle(f"at its limit of {limits.concurrency:,} at once")
        if len(self._window) >= (limits.requests_per_minute or math.inf):
            return Obstacle(f"at its limit of {limits.requests_per_minute:,} requests a minute", wait)
        # A call that is larger than the limit goes alone, and the provider decides.
        if self._window and self._tokens + permit.tokens > (limits.tokens_per_minute or math.inf):
            return Obstacle(f"at its limit of {limits.tokens_per_minute:,} tokens a minute", wait)
        self._in_flight += 1
        self.sent(permit)
        return None

    def sent(self, permit: Permit) -> None:
        """The minute counts from now, though the permit may have waited for a slot."""
        self._tokens += permit.tokens - self._window.pop(permit, (0, 0))[1]
        self._window[permit] = time.monotonic(), permit.tokens

    async def settle(self, permit: Permit) -> None:
        self._in_flight -= 1
        if permit in self._window:
            when, guessed = self._window[permit]
            self._window[permit] = when, permit.tokens
            self._tokens += permit.tokens - guessed
