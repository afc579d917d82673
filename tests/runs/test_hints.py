import asyncio
from types import SimpleNamespace

from runs.events import tell_worker
from runs.worker.consumer import listening


async def test_a_hint_that_breaks_the_consumer_is_logged_and_later_hints_arrive(caplog, transactional_db):
    nudged = asyncio.Event()
    worker = SimpleNamespace(channel="hints", nudge=nudged.set, close=lambda _: asyncio.sleep(0))
    async with listening(worker), asyncio.timeout(20):
        await tell_worker("hints", {"type": "from.a.newer.version"})
        while not nudged.is_set():
            await tell_worker("hints", {"type": "look.for.work"})
            await asyncio.sleep(0.1)
    assert "No handler for message type" in caplog.text
