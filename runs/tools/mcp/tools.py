"""Offers the tools of the MCP servers that staff have set up, from the lists stored with them."""

import asyncio
import base64
import hashlib
import json
import mimetypes
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from editor.graph.problems import quoted
from runs.models.tool_server import ServerKind, ToolServer
from runs.tools.context import ToolContext
from runs.tools.registry import Permission, Tool, ToolError

if TYPE_CHECKING:
    from mcp.types import CallToolResult

MAX_CONNECTIONS = 5


def load_tools() -> list[Tool]:
    return [
        Tool(
            name=f"{server.name}/{listed['name']}",
            description=listed["description"],
            schema=listed["schema"],
            permission=Permission.EXECUTE if server.kind == ServerKind.STDIO else Permission.NETWORK,
            run=partial(call, server, listed["name"]),
            side_effects=not listed["read_only"],
        )
        for server in ToolServer.objects.exclude(kind=ServerKind.SEARXNG)
        for listed in server.tools
    ]


async def call(server: ToolServer, name: str, arguments: dict[str, Any], context: ToolContext) -> str:
    # Importing the SDK takes long enough to stall every page and run.
    connect = (await asyncio.to_thread(import_module, "runs.tools.mcp.connection")).connect
    for number in range(MAX_CONNECTIONS):  # A server that was lost is started again, for the next call.
        connection = await context.shared(("mcp", server.pk, number), partial(connect, server))
        if not connection.is_lost:
            result = await connection.call(name, arguments)
            text = server.without_secrets(await asyncio.to_thread(text_of, result, server.name, context))
            if result.is_error:
                raise ToolError(text)
            return text
    raise ToolError(
        f"The tool server {quoted(server.name)} was lost {MAX_CONNECTIONS} times, so it was given up."
    )


def text_of(result: "CallToolResult", folder: str, context: ToolContext) -> str:
    """Pictures, sounds and other files become artifacts."""

    def keep(encoded: str, media_type: str | None) -> str:
        content = base64.b64decode(encoded)
        name = hashlib.sha256(content).hexdigest()[:12] + (mimetypes.guess_extension(media_type or "") or "")
        return f"[{media_type or 'A file'}, saved as '{context.write(f'{folder}/{name}', content)}']"

    parts = []
    for block in result.content:
        if block.type == "text":
            parts.append(block.text)
        elif block.type == "resource_link":
            parts.append(f"{block.name}: {block.uri}")
        elif block.type == "resource":
            resource: Any = block.resource
            parts.append(
                resource.text if hasattr(resource, "text") else keep(resource.blob, resource.mime_type)
            )
        else:
            parts.append(keep(block.data, block.mime_type))
    if not parts and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n".join(parts) or "The tool gave no output."
