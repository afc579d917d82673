"""The two ways to an MCP server."""

import asyncio
import os
import shlex
import signal
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

import httpx2
import psutil
from mcp import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from runs.llm.endpoint import is_on_this_machine
from runs.models import ToolServer

GRACE_SECONDS = 0.5
MAX_EVENT_BYTES = 32 * 2**20  # A screenshot arrives as one event.


@asynccontextmanager
async def over_http(server: ToolServer, log: TextIO) -> AsyncIterator[Any]:
    async def note_refusal(response: httpx2.Response) -> None:
        if response.is_error and response.request.method == "POST":  # The SDK's error leaves the status out.
            print(f"HTTP {response.status_code} {response.reason_phrase}", file=log, flush=True)

    client = httpx2.AsyncClient(
        headers=server.secrets(),
        timeout=httpx2.Timeout(30, read=None),  # The task's own time limit bounds a call.
        trust_env=not is_on_this_machine(server.address),
        event_hooks={"response": [note_refusal]},
    )
    transport = streamable_http_client(
        server.address,
        http_client=client,
        keep_open_on_network_error=True,
        max_sse_event_size=MAX_EVENT_BYTES,
    )
    async with client, transport as streams:
        yield streams


@asynccontextmanager
async def over_stdio(server: ToolServer, log: TextIO) -> AsyncIterator[Any]:
    """Of our environment, the SDK passes on only PATH, HOME and the like."""
    command, *arguments = shlex.split(server.address)
    with tempfile.TemporaryDirectory(prefix="swarm-", ignore_cleanup_errors=True) as folder:
        launch = StdioServerParameters(command=command, args=arguments, env=server.secrets(), cwd=folder)
        family: list[psutil.Process] = []
        try:
            async with stdio_client(launch, log) as streams:
                family += started_in(folder)
                try:
                    yield streams
                finally:
                    # The SDK would wait for seconds, leave helpers running, and stop trying if it is cancelled.
                    with suppress(psutil.Error):
                        family += [helper for each in family for helper in each.children(recursive=True)]
                    asyncio.get_running_loop().call_later(GRACE_SECONDS, end, family)
        finally:
            end(family)


def started_in(folder: str) -> list[psutil.Process]:
    """The SDK does not tell which process it started, but its working folder does."""
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            found += [child] * (Path(child.cwd()) == Path(folder).resolve())
    return found


def end(family: list[psutil.Process]) -> None:
    if family and sys.platform != "win32":
        with suppress(OSError):
            os.killpg(family[0].pid, signal.SIGKILL)  # The server leads a group, which its orphans stay in.
    while family:
        with suppress(psutil.Error):
            family.pop().kill()
