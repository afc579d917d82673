"""200 runs at once, with 500 paced streams and 50 watching sockets, while a client times the API."""

import asyncio
import itertools
import statistics
import time
from typing import Any

import aiohttp
import psutil

from benchmarks.contenders import server
from tests.graphs import graph, task
from tests.installation import Installation

RUNS, WATCHERS, DEPTH = 200, 50, 3


def lanes(count: int) -> dict[str, Any]:
    tasks = (
        task(f"t{n}_{step}", *[f"t{n}_{step - 1}"] * bool(step))
        for n in range(count)
        for step in range(DEPTH)
    )
    return graph(*tasks, agents=[{"id": "writer", "model": "paced"}])


async def watch(session: aiohttp.ClientSession, site: Installation, run_id: str) -> tuple[list[int], int]:
    """The numbers of the events received, and the count of pieces of live text."""
    numbers, deltas = [], 0
    async with session.ws_connect(f"/ws/runs/{run_id}/", origin=site.url) as socket:
        await socket.send_json({"watch": "t0_1"})
        async for message in socket:
            event = message.json()
            deltas += event["type"] == "delta"
            if event["type"] == "event":
                numbers.append(event["number"])
                if event["run"].get("finished_at"):
                    break
    return numbers, deltas


async def measure(site: Installation) -> None:
    graphs = [site.create_graph(lanes(count)) for count in (2, 3)]
    token, process = dict(site.api.headers), psutil.Process(site.server.pid)
    async with aiohttp.ClientSession(
        site.url, cookie_jar=aiohttp.CookieJar(unsafe=True), raise_for_status=True
    ) as session:

        async def ask(method: str, path: str) -> Any:
            async with session.request(
                method, f"/api/{path}", headers={"Authorization": token["authorization"]}
            ) as reply:
                return await reply.json()

        await session.get(site.sign_in_url.removeprefix(site.url), allow_redirects=False)
        started = time.perf_counter()
        runs = [(await ask("POST", f"graphs/{graphs[n % 2]}/runs/"))["id"] for n in range(RUNS)]
        print(
            f"Starting {RUNS} runs, one request after another, took {time.perf_counter() - started:.1f} s.\n"
        )
        watching = asyncio.gather(*(watch(session, site, run_id) for run_id in runs[-WATCHERS:]))
        waits: list[float] = []
        memory = 0
        while not watching.done():
            asked = time.perf_counter()
            await ask("GET", f"runs/{runs[len(waits) % RUNS]}/")
            waits.append((time.perf_counter() - asked) * 1000)
            memory = max(memory, process.memory_info().rss)
            await asyncio.sleep(0.05)
        ended = [site.wait_for_run(run_id, "completed") for run_id in runs]
    seen = zip(watching.result(), ended[-WATCHERS:], strict=True)
    lost = sum(
        numbers != list(range(1, run["last_event"] + 1)) or not deltas for (numbers, deltas), run in seen
    )
    moments = sorted(
        (each[edge], step)
        for run in ended
        for each in run["tasks"]
        for edge, step in (("started_at", 1), ("finished_at", -1))
    )
    streams = max(itertools.accumulate(step for _, step in moments))
    print(
        "| Streams at once | API median | API 95th percentile | Peak memory | Sockets that missed anything |"
    )
    print("|---|---|---|---|---|")
    p95 = statistics.quantiles(waits, n=20)[-1]
    print(
        f"| {streams} | {statistics.median(waits):.0f} ms | {p95:.0f} ms | {memory / 1e6:.0f} MB | {lost} of {WATCHERS} |"
    )


def main() -> None:
    with server() as site:
        asyncio.run(measure(site))


if __name__ == "__main__":
    main()
