"""The line in which all of a worker's runs wait for one provider or tool server."""

import asyncio
import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from runs.limits.health import Health
from runs.limits.line import Line
from runs.limits.quota import NO_LIMITS, Limits, LocalQuota, Obstacle, Permit, Quota
from runs.models import Provider, ToolServer
from runs.models.tool_server import ServerKind

RELOAD_SECONDS = 2


class Throttle:
    def __init__(self, quota: Quota | None = None) -> None:
        self.limits, self.health, self.quota = NO_LIMITS, Health(), quota or LocalQuota()
        self.in_flight = 0
        self._line, self._changed = Line(), asyncio.Event()

    @property
    def is_open(self) -> bool:
        """Whether a call needs no permit, which is the usual case."""
        return self.limits is NO_LIMITS and self.health.is_good and not self._line.length

    @property
    def has_room_to_spare(self) -> bool:
        """Whether a call that may be wasted would still leave a place for one that is needed."""
        has_two = self.in_flight + 2 <= (self.limits.concurrency or math.inf)
        return has_two and self.health.is_good and not self._line.length

    async def take(self, permit: Permit, on_wait: Callable[[str], None]) -> None:
        """First come, first served. Each run sends one call to stand here, so runs take turns."""
        if self._line.length:
            on_wait("which other runs are waiting for too")
        async with self._line:
            while obstacle := await self._obstacle(permit):
                on_wait(obstacle.why)
                with suppress(TimeoutError):
                    async with asyncio.timeout(None if obstacle.seconds == math.inf else obstacle.seconds):
                        await self._changed.wait()
            self.in_flight += 1
            self.health.started()

    def leave(self) -> None:
        self.in_flight -= 1
        if not (self.in_flight or self._line.length):
            self.health.idle()
        self._changed.set()

    def set_limits(self, limits: Limits) -> None:
        if limits != self.limits:
            self.limits = NO_LIMITS if limits == NO_LIMITS else limits
            self._changed.set()

    async def _obstacle(self, permit: Permit) -> Obstacle | None:
        self._changed.clear()
        return self.health.obstacle(self.in_flight) or await self.quota.take(permit, self.limits)


def provider_key(name: str) -> str:
    return f'provider "{name}"'


def server_key(name: str) -> str:
    return f'tool server "{name}"' if name else "the search server"


def stored_limits() -> dict[str, Limits]:
    providers = {provider_key(each.name): each.limits for each in Provider.available()}
    servers = ToolServer.objects.values_list("name", "kind", "limits")
    named = {server_key("" if kind == ServerKind.SEARXNG else name): limits for name, kind, limits in servers}
    return {key: Limits(**limits) for key, limits in (providers | named).items()}


class Throttles:
    def __init__(self, quota_for: Callable[[str], Quota] = lambda _: LocalQuota()) -> None:
        self._quota_for = quota_for
        self._throttles: dict[str, Throttle] = {}
        self._loaded_at = -math.inf

    def __getitem__(self, key: str) -> Throttle:
        if key not in self._throttles:
            self._throttles[key] = Throttle(self._quota_for(key))
        return self._throttles[key]

    @property
    def is_stale(self) -> bool:
        return time.monotonic() - self._loaded_at > RELOAD_SECONDS

    def load(self, limits: Mapping[str, Limits]) -> None:
        self._loaded_at = time.monotonic()
        for key, each in limits.items():
            self[key].set_limits(each)
