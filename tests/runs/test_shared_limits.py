"""Two workers' quotas on one real Redis."""

import asyncio
import uuid

import pytest

from runs import redis_outage
from runs.limits import shared
from runs.limits.quota import Limits, Permit
from swarm_site.config.services import REDIS_OPTIONS
from swarm_site.redis_layer import HintLayer
from tests.services import free_port


@pytest.fixture
async def quotas(settings, redis, monkeypatch):
    monkeypatch.setattr(redis_outage, "_resting_until", 0)
    workers, key = [], uuid.uuid4().hex

    def quota(url=redis.url):
        settings.SWARM_REDIS_URL = url
        workers.append(shared.SharedQuotas(lambda: 2))
        return workers[-1](key)

    yield quota
    for worker in workers:
        await worker.redis.aclose()


async def test_a_freed_place_goes_to_the_worker_that_waited_and_a_dead_workers_lapses(quotas, monkeypatch):
    first, second, limits, permit = quotas(), quotas(), Limits(concurrency=1), Permit()
    assert await first.take(permit, limits) is None
    assert (await second.take(Permit(), limits)).why == "at its limit of 1 at once"
    await first.settle(permit)
    assert await first.take(Permit(), limits)
    monkeypatch.setattr(shared, "PERMIT_SECONDS", 0.2)
    assert await second.take(Permit(), limits) is None
    async with asyncio.timeout(10):
        while obstacle := await first.take(Permit(), limits):  # noqa: ASYNC110 - Redis must be asked
            await asyncio.sleep(obstacle.seconds)


async def test_requests_and_tokens_are_counted_together_and_a_guess_is_corrected(quotas):
    first, second, limits = quotas(), quotas(), Limits(requests_per_minute=3, tokens_per_minute=1_000_000)
    permit = Permit(900_000)
    assert await first.take(permit, limits) is None
    assert "1,000,000 tokens a minute" in (await second.take(Permit(200_000), limits)).why
    permit.tokens = 1000
    await first.settle(permit)
    assert await first.take(Permit(800_000), limits) is None
    assert await second.take(Permit(100_000), limits) is None
    assert "3 requests a minute" in (await second.take(Permit(1), limits)).why


async def test_without_redis_each_worker_keeps_to_its_part(quotas):
    quota, limits = quotas(f"redis://127.0.0.1:{free_port()}"), Limits(concurrency=4)
    verdicts = [await quota.take(Permit(), limits) for _ in range(3)]
    assert verdicts[:2] == [None, None]
    assert verdicts[2].why == "at its limit of 2 at once for this worker, while Redis is down"


async def test_a_task_that_is_cancelled_while_it_talks_to_redis_stops(redis):
    layer = HintLayer(hosts=[{"address": f"redis://127.0.0.1:{redis.port}", **REDIS_OPTIONS}])

    async def chatter():
        for _ in range(50):
            await layer.group_add("watchers", await layer.new_channel())

    for turns in range(1, 40):
        task = asyncio.create_task(chatter())
        for _ in range(turns):
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled()
    await layer.flush()
