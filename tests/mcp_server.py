"""A real MCP server, which lists its tools two at a time. Given "http", it prints its port and listens there."""

import json
import os
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path

COMMAND = shlex.join([sys.executable, __file__])
TOKEN = "token-for-the-tests"
TOOLS = ["add", "refuse", "picture", "environment", "block", "crash", "count"]


def build():
    from mcp.server.mcpserver import Image, MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import ToolAnnotations

    async def paging(context, call_next):
        result = await call_next(context)
        if context.method != "tools/list":
            # As careless servers do, though their tools have an output schema.
            return {name: value for name, value in result.items() if name != "structuredContent"}
        for tool in result["tools"]:
            if not tool["inputSchema"].get("properties"):
                tool["inputSchema"] = {"type": "object"}
        start = int((context.params or {}).get("cursor") or 0)
        more = {"nextCursor": str(start + 2)} if start + 2 < len(TOOLS) else {}
        return result | {"tools": result["tools"][start : start + 2]} | more

    server, calls = MCPServer("example", log_level="ERROR", middleware=[paging]), []

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def add(a: int, b: int) -> int:
        """Add two numbers."""
        return a + b

    @server.tool()
    def refuse() -> str:
        """Always fail."""
        raise ToolError("The shelf is empty.")

    @server.tool()
    def picture() -> Image:
        """Take a picture."""
        return Image(data=b"not really a picture", format="png")

    @server.tool()
    def environment() -> str:
        """Show the server's environment."""
        return json.dumps(dict(os.environ))

    @server.tool()
    async def block(pid_file: str) -> str:
        """Start a helper, and stop answering."""
        helper = subprocess.Popen(["sleep", "100"], start_new_session=True)  # noqa: ASYNC220
        Path(pid_file).write_text(f"{os.getpid()} {helper.pid}")  # noqa: ASYNC240
        time.sleep(100)  # noqa: ASYNC251

    @server.tool()
    def crash() -> str:
        """End without a reply."""
        print("Out of cheese", file=sys.stderr, flush=True)
        os._exit(1)

    @server.tool()
    def count() -> str:
        """Count the calls of this tool."""
        calls.append(None)
        return f"call {len(calls)} in process {os.getpid()}"

    return server


def serve_http():
    import uvicorn
    from starlette.responses import PlainTextResponse

    app = build().streamable_http_app()

    async def guarded(scope, receive, send):
        allowed = (
            scope["type"] != "http" or (b"authorization", f"Bearer {TOKEN}".encode()) in scope["headers"]
        )
        await (app if allowed else PlainTextResponse("No", 401))(scope, receive, send)

    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(guarded, log_level="error")).run([listener])


if __name__ == "__main__":
    serve_http() if "http" in sys.argv else build().run()
