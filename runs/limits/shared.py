"""Limits that hold across workers, counted in Redis."""

import asyncio
import math
import time
import uuid
from collections.abc import Callable
from typing import Any

from django.conf import settings
from limits import RateLimitItemPerSecond
from limits.aio.storage import RedisStorage
from limits.aio.strategies import MovingWindowRateLimiter
from redis.asyncio import BlockingConnectionPool, Redis

from runs.limits import quota
from runs.limits.quota import NO_LIMITS, Limits, LocalQuota, Obstacle, Permit
from runs.redis_outage import REST_SECONDS, unless_redis_is_down

PERMIT_SECONDS = 8  # A dead worker's permits lapse after this long.
RENEW_SECONDS = 2
POLL_SECONDS = 0.05
MOST_UNITS = 5000  # The limiter keeps one entry for each.
CHANGE_SECONDS = 10

# `limits` counts rates, but not calls in flight. Workers stand in line, or the one that frees a place would
# always be the first to ask for it. KEYS: permits by when they lapse, and workers by when they came and by when
# they lapse. ARGV: the permit, the worker, the limit, the permit's seconds.
TAKE_PLACE = """
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now)
for _, gone in ipairs(redis.call('ZRANGEBYSCORE', KEYS[3], 0, now)) do redis.call('ZREM', KEYS[2], gone) end
redis.call('ZREMRANGEBYSCORE', KEYS[3], 0, now)
redis.call('ZADD', KEYS[2], 'NX', now, ARGV[2])
redis.call('ZADD', KEYS[3], now + 1, ARGV[2])
if redis.call('ZCARD', KEYS[1]) + redis.call('ZRANK', KEYS[2], ARGV[2]) >= tonumber(ARGV[3]) then return 0 end
redis.call('ZREM', KEYS[2], ARGV[2])
redis.call('ZADD', KEYS[1], now + ARGV[4], ARGV[1])
return 1
"""


class Rate:
    """An amount a minute. It is drawn in whole units, and the change goes to this worker's next calls."""

    def __init__(self, limiter: MovingWindowRateLimiter, key: str, noun: str) -> None:
        self._limiter, self._key, self._noun = limiter, key, noun
        self._change, self._changed_at = 0, -math.inf

    def give_back(self, amount: int) -> None:
        """Negative for a call that used more than was guessed."""
        self._change, self._changed_at = self._fresh_change() + amount, time.monotonic()

    async def draw(self, amount: int, limit: int | None) -> Obstacle | None:
        if not limit:
            return None
        unit = math.ceil(limit / MOST_UNITS)
        item, missing = (
            RateLimitItemPerSecond(limit // unit, quota.WINDOW_SECONDS),
            amount - self._fresh_change(),
        )
        if missing <= 0:
            self._change -= amount
            return None
        units = min(math.ceil(missing / unit), item.amount)  # A call larger than the limit goes alone.
        if await self._limiter.hit(item, self._key, self._noun, cost=units):
            self.give_back(max(units * unit, missing) - amount)
            return None
        frees_at = (await self._limiter.get_window_stats(item, self._key, self._noun)).reset_time
        seconds = min(max(frees_at - time.time(), POLL_SECONDS), REST_SECONDS)
        return Obstacle(f"at its limit of {limit:,} {self._noun} a minute", seconds)

    def _fresh_change(self) -> int:
        """What was drawn long ago may not be spent, since it is about to leave the window."""
        age = time.monotonic() - self._changed_at
        if age > (CHANGE_SECONDS if self._change > 0 else quota.WINDOW_SECONDS):
            self._change = 0
        return self._change


class SharedQuota:
    """While Redis is down, each worker keeps to an equal part of every limit."""

    def __init__(self, quotas: "SharedQuotas", key: str) -> None:
        self._quotas, self._key = quotas, f"{quotas.prefix}:{key}"
        self._requests, self._tokens = (Rate(quotas.limiter, key, noun) for noun in ("requests", "tokens"))
        self._local, self._name = LocalQuota(), uuid.uuid4().hex
        self._places: dict[Permit, str] = {}
        self._guesses: dict[Permit, int] = {}

    async def take(self, permit: Permit, limits: Limits) -> Obstacle | None:
        place = uuid.uuid4().hex
        verdict: Obstacle | bool | None = False  # True is leave to go, and None is no answer.
        if limits != NO_LIMITS:
            verdict = await unless_redis_is_down(self._ask, permit, limits, place)
        if isinstance(verdict, Obstacle):
            return verdict
        if obstacle := await self._local.take(
            permit, self._own_part(limits) if verdict is None else NO_LIMITS
        ):
            why = f"{obstacle.why} for this worker, while Redis is down"
            return Obstacle(why, min(obstacle.seconds, REST_SECONDS))
        if limits.concurrency:
            self._places[permit] = place
        if verdict and limits.tokens_per_minute:
            self._guesses[permit] = permit.tokens
        return None

    def sent(self, permit: Permit) -> None:
        self._local.sent(permit)

    async def settle(self, permit: Permit) -> None:
        await self._local.settle(permit)
        if permit in self._guesses:
            self._tokens.give_back(self._guesses.pop(permit) - permit.tokens)
        if place := self._places.pop(permit, None):
            await unless_redis_is_down(self._quotas.redis.zrem, self._key, place)

    async def renew(self) -> None:
        """This also tells a Redis that has restarted of the calls in flight."""
        if self._places:
            now, _ = await self._quotas.redis.time()
            if places := dict.fromkeys(self._places.values(), now + PERMIT_SECONDS):
                await self._quotas.redis.zadd(self._key, places)
                if ended := places.keys() - self._places.values():
                    await self._quotas.redis.zrem(self._key, *ended)

    async def _ask(self, permit: Permit, limits: Limits, place: str) -> Obstacle | bool:
        keys = [self._key, f"{self._key}:line", f"{self._key}:present"]
        if limits.concurrency and not await self._quotas.take_place(
            keys, [place, self._name, limits.concurrency, PERMIT_SECONDS]
        ):
            return Obstacle(f"at its limit of {limits.concurrency:,} at once", POLL_SECONDS)
        obstacle = await self._requests.draw(1, limits.requests_per_minute)
        if not obstacle and (obstacle := await self._tokens.draw(permit.tokens, limits.tokens_per_minute)):
            self._requests.give_back(1 if limits.requests_per_minute else 0)
        if obstacle and limits.concurrency:
            await self._quotas.redis.zrem(self._key, place)
        return obstacle or True

    def _own_part(self, limits: Limits) -> Limits:
        workers = self._quotas.count_workers()
        return Limits(**{name: limit and max(1, limit // workers) for name, limit in limits})


class SharedQuotas:
    """One worker's connection to the counts. Called with a provider's or a tool server's key, it gives its quota."""

    def __init__(self, count_workers: Callable[[], int]) -> None:
        url, self.count_workers = settings.SWARM_REDIS_URL, count_workers
        self.prefix = f"swarm-{settings.SWARM_KEY_FINGERPRINT}-limits"
        pool = BlockingConnectionPool.from_url(url, max_connections=8, **settings.SWARM_REDIS_OPTIONS)
        self.redis = Redis.from_pool(pool)
        self.take_place = self.redis.register_script(TAKE_PLACE)
        options: dict[str, Any] = {
            "implementation": "redispy",
            "key_prefix": self.prefix,
            "connection_pool": pool,
        }
        storage = RedisStorage(f"async+{url}", **options)
        self.limiter = MovingWindowRateLimiter(storage)
        self._quotas: list[SharedQuota] = []

    def __call__(self, key: str) -> SharedQuota:
        self._quotas.append(SharedQuota(self, key))
        return self._quotas[-1]

    async def keep_renewing(self) -> None:
        try:
            while True:
                await asyncio.sleep(RENEW_SECONDS)
                for each in self._quotas:
                    await unless_redis_is_down(each.renew)
        finally:
            await self.redis.aclose()
