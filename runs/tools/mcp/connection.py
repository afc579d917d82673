"""A session with an MCP server. Whatever goes wrong in it is a ToolError that holds no secret."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from mcp import Client, MCPError, types

from editor.graph.problems import quoted
from runs.models.tool_server import ServerKind, ToolServer
from runs.tools.mcp.transports import over_http, over_stdio
from runs.tools.registry import ToolError

START_SECONDS = 60.0  # npx and uvx may have to install the server first.
MAX_TOOLS = 1000
LOG_TAIL_BYTES = 600


class Connection:
    client: Client

    def __init__(self, server: ToolServer, log: Path) -> None:
        self.server, self.log = server, log
        self.is_lost = False

    async def list_tools(self) -> list[dict[str, Any]]:
        tools: list[types.Tool] = []
        cursor = None
        for _ in range(MAX_TOOLS):
            page = await self.client.list_tools(cursor=cursor)
            tools += page.tools
            if len(tools) > MAX_TOOLS or not (cursor := page.next_cursor):
                break
        if cursor or len(tools) > MAX_TOOLS:
            raise ToolError(f"The server lists more than the limit of {MAX_TOOLS:,} tools.")
        return [
            {
                "name": tool.name,
                "description": self.server.without_secrets(tool.description or tool.title or ""),
                "schema": {"properties": {}}
                | tool.input_schema,  # MCP lets it be left out, and OpenAI does not.
                "read_only": bool(tool.annotations and tool.annotations.read_only_hint),
            }
            for tool in tools
        ]

    async def call(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        with self.explaining("failed"):
            return await self.client.call_tool(name, arguments)

    @contextmanager
    def explaining(self, outcome: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # The SDK, its transports and the system each raise their own.
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            if isinstance(error, ToolError):
                raise error from None
            closed = isinstance(error, MCPError) and error.code in (
                types.CONNECTION_CLOSED,
                types.INVALID_REQUEST,
            )
            self.is_lost |= closed
            cause = "no answer came in time" if isinstance(error, TimeoutError) else str(error) or repr(error)
            message = f"The tool server {quoted(self.server.name)} {outcome}: {cause.rstrip('.')}."
            if (closed or outcome != "failed") and (said := self.last_words()):
                message += f" It said: {said}"
            raise ToolError(self.server.without_secrets(message)) from None

    def last_words(self) -> str:
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - 2**16))
            lines = self.server.without_secrets(log.read().decode(errors="replace")).strip().splitlines()
        return "\n".join(dict.fromkeys(lines))[-LOG_TAIL_BYTES:]


@asynccontextmanager
async def connect(server: ToolServer) -> AsyncIterator[Connection]:
    transport = over_stdio if server.kind == ServerKind.STDIO else over_http
    with tempfile.TemporaryDirectory(prefix="swarm-") as folder, Path(folder, "log").open("w") as log:  # noqa: ASYNC230
        connection = Connection(server, Path(log.name))
        with connection.explaining("could not be reached"):
            async with (
                asyncio.timeout(START_SECONDS) as start,
                # Its check of a result against the output schema would report a call that worked as failed.
                Client(transport(server, log), validate_tool_results=False) as connection.client,
            ):
                start.reschedule(None)
                yield connection


async def list_tools(server: ToolServer) -> list[dict[str, Any]]:
    async with connect(server) as connection, asyncio.timeout(START_SECONDS):
        return await connection.list_tools()
