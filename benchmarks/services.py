"""What each way into a published graph adds to a run, and what waiting callers cost."""

import asyncio
import statistics
import time
from contextlib import AsyncExitStack
from typing import Any

import aiohttp
import psutil

from benchmarks.contenders import server
from tests.graphs import chain
from tests.installation import Installation
from tests.serving import publish, token_of

CALLS, WAITERS = 9, 300
MESSAGES = [{"role": "user", "content": "Go."}]


def ways_in(graph_id: str, name: str) -> dict[str, tuple[str, dict[str, Any]]]:
    chat = {"model": name, "messages": MESSAGES}
    return {
        "REST": (f"/api/graphs/{graph_id}/runs/?wait=60", {}),
        "Chat": ("/v1/chat/completions", chat),
        "Streamed chat": ("/v1/chat/completions", chat | {"stream": True}),
        "MCP": ("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name}}),
    }


async def median_ms(session: aiohttp.ClientSession, path: str, body: dict[str, Any]) -> float:
    times = []
    for _ in range(CALLS):
        started = time.perf_counter()
        async with session.post(path, json=body) as reply:
            assert "word" in await reply.text()
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


async def wait_in_a_crowd(session: aiohttp.ClientSession, site: Installation) -> None:
    slow = chain(1)
    slow["tasks"][0]["prompt_template"] = "wait=500"
    run_id, process = site.start_run(slow), psutil.Process(site.server.pid)
    site.wait_for_run(run_id, "running")
    print("\n| Open event streams | Threads | Open database files | Memory | CPU |\n|---|---|---|---|---|")
    async with AsyncExitStack() as streams:
        for count in (0, WAITERS):
            for _ in range(count):
                await streams.enter_async_context(session.get(f"/api/runs/{run_id}/events/"))
            await asyncio.sleep(2)
            cpu = await asyncio.to_thread(process.cpu_percent, 6)
            files = sum(file.path.endswith(".sqlite3") for file in process.open_files())
            memory = process.memory_info().rss / 1e6
            print(f"| {count} | {process.num_threads()} | {files} | {memory:.0f} MB | {cpu:.0f}% |")


async def measure(site: Installation) -> None:
    headers = {"Authorization": f"Bearer {token_of(site)}", "Accept": "application/json, text/event-stream"}
    connector = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(
        site.url, headers=headers, connector=connector, raise_for_status=True
    ) as session:
        print(f"| Tasks | {' | '.join(ways_in('', ''))} |\n|---|---|---|---|---|")
        for length in (1, 50):
            ways = ways_in(*publish(site, chain(length))).values()
            times = [f"{await median_ms(session, *way):.0f} ms" for way in ways]
            print(f"| {length} | {' | '.join(times)} |")
        await wait_in_a_crowd(session, site)


def main() -> None:
    with server() as site:
        asyncio.run(measure(site))


if __name__ == "__main__":
    main()
