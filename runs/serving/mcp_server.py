"""Offers each published graph as an MCP tool. It keeps no session, so any process can take any request."""

import asyncio
import time
from importlib.metadata import version
from typing import Any

import mcp_types as types
from channels.db import database_sync_to_async
from mcp import MCPError
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from editor.api.errors import Refusal
from editor.graph.problems import UserError
from editor.graph.schema import MAX_BYTES, Variable
from runs.following import NoAccess
from runs.models import Publication, Run
from runs.serving.caller import Caller
from runs.serving.calls import Claim, attending
from runs.serving.publishing import plan_published, publication_named

PROGRESS_SECONDS = 5  # Clients that time a call out start counting again at each report.
VERSION = version("swarm-canvas")


def input_schema(variables: list[Variable]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {each.name: property_schema(each) for each in variables},
        "required": [each.name for each in variables if each.required and each.default_value is None],
        "additionalProperties": False,
    }


def property_schema(variable: Variable) -> dict[str, Any]:
    how = ' The reference of a file sent to /api/uploads/, such as "upload:ID".' * (variable.type == "file")
    schema = {
        "type": variable.type if variable.type in ("number", "boolean") else "string",
        "description": (variable.description + how).strip() or None,
        "enum": variable.choices if variable.type == "choice" else None,
        "default": variable.default_value,
    }
    return {key: value for key, value in schema.items() if value is not None}


def result(text: str, *, failed: bool, **meta: str) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=text)]
    return types.CallToolResult(content=content, is_error=failed, _meta={"swarm": meta} if meta else None)


class ToolService:
    """An ASGI app for one request, whose body Django has already read."""

    def __init__(self, caller: Caller, body: bytes) -> None:
        self.caller, self.unread = caller, [{"type": "http.request", "body": body}]

    async def __call__(self, scope: Any, send: Any) -> None:
        server: Server[Any] = Server(
            "swarm-canvas", version=VERSION, on_list_tools=self.list_tools, on_call_tool=self.call_tool
        )
        transport = StreamableHTTPSessionManager(server, stateless=True, max_request_body_size=MAX_BYTES)
        async with transport.run():
            await transport.handle_request(scope, self.receive, send)

    async def receive(self) -> Any:
        """After the body comes nothing: the whole app is cancelled if the client leaves."""
        return self.unread.pop() if self.unread else await asyncio.Future()

    async def list_tools(self, *_: Any) -> types.ListToolsResult:
        offered = await database_sync_to_async(
            lambda: list(Publication.objects.callable_by(self.caller.user))
        )()
        tools = [
            types.Tool(
                name=each.name,
                title=each.title,
                description=each.description or f"Runs the graph {each.title}, and gives its result.",
                input_schema=input_schema(each.inputs),
            )
            for each in offered
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            return await self.see_through(await self.start(call.name, call.arguments or {}), context)
        except NoAccess:
            return result("You may no longer see this run.", failed=True)
        except UserError as error:
            if isinstance(error, Refusal) and error.status == 404:
                raise MCPError(types.INVALID_PARAMS, str(error)) from None
            return result(str(error), failed=True)  # As a result, so that the model can mend its arguments.

    @database_sync_to_async
    def start(self, name: str, arguments: dict[str, Any]) -> Run:
        user = self.caller.user
        publication = publication_named(name, user)
        claim = Claim(user, ["tool", name, arguments], waits_on=publication)
        return claim.start(lambda: plan_published(publication, arguments, user))[0]

    async def see_through(self, run: Run, context: ServerRequestContext[Any]) -> types.CallToolResult:
        began, reports = time.monotonic(), 0
        async with attending(run) as visit:
            async for _ in self.caller.follow(run).until_stopped():
                if time.monotonic() - began >= reports * PROGRESS_SECONDS:
                    reports += 1
                    await context.session.report_progress(reports, message=f"Run {run.id} is under way.")
            run, outcome = await self.caller.outcome(run)
            visit.answered = bool(run.finished_at)
        if outcome.code == "completed":
            return result(run.output or "", failed=False, run_id=str(run.id), outcome=outcome.code)
        advice = "\nOnce it has gone on, the same call gives its result." * (not run.finished_at)
        return result(outcome.message + advice, failed=True, run_id=str(run.id), outcome=outcome.code)
