import asyncio
import threading
from contextlib import asynccontextmanager

import aiohttp
import pytest

from tests.graphs import chain
from tests.installation import statuses, wait_until
from tests.provider import Reply


@asynccontextmanager
async def connect(site, run_id, after=0, *, origin=None, signed_in=True):
    async with (
        aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as session,
        asyncio.timeout(30),
    ):
        if signed_in:
            await session.get(site.swarm("login").stdout.strip(), allow_redirects=False)
        url = f"{site.url}/ws/runs/{run_id}/?after={after}"
        async with session.ws_connect(url, origin=origin or site.url) as socket:
            yield socket


async def follow(socket):
    numbers, tasks = [], {}
    while True:
        event = await socket.receive_json()
        numbers.append(event["number"])
        tasks |= statuses(event)
        if event["run"].get("finished_at"):
            return numbers, tasks


async def test_events_come_in_order_with_no_gaps_live_and_afterwards(site, provider):
    release = threading.Event()
    provider.script = lambda call: Reply("one two", hold=release)
    run_id = site.start_run(chain(300))
    async with connect(site, run_id) as socket:
        release.set()
        numbers, tasks = await follow(socket)
    run = site.run(run_id)
    assert (numbers, tasks) == (list(range(1, run["last_event"] + 1)), statuses(run))
    async with connect(site, run_id, after=5) as socket:
        assert (await follow(socket))[0] == numbers[5:]


async def test_a_late_watcher_gets_the_whole_answer_so_far(site, provider):
    provider.script = lambda call: Reply("one two three four", hold=threading.Event())
    run_id = site.start_run(chain(1))
    wait_until(lambda: provider.calls)
    async with connect(site, run_id) as socket:
        await socket.send_str("not json")
        await socket.send_json({"watch": "t0"})
        while (message := await socket.receive_json())["type"] != "delta":
            pass
    assert message == {
        "type": "delta",
        "task_id": "t0",
        "key": "turn-1",
        "attempt": 1,
        "offset": 0,
        "text": "one two",
    }


async def test_a_run_in_another_process_reaches_the_socket(site, provider):
    release = threading.Event()
    provider.script = lambda call: Reply("one two", hold=release)
    run_id = site.spawn("run", site.write(chain(2))).stderr.readline().split()[1]
    async with connect(site, run_id) as socket:
        release.set()
        assert (await follow(socket))[1] == {"t0": "completed", "t1": "completed"}


async def test_strangers_and_other_origins_get_nothing(site):
    run_id = site.finish(chain(1))["id"]
    async with connect(site, run_id, signed_in=False) as socket:
        assert (await socket.receive()).data == 4403
    with pytest.raises(aiohttp.WSServerHandshakeError):
        async with connect(site, run_id, origin=f"http://127.0.0.1:{site.port + 1}", signed_in=False):
            pass
