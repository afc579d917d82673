"""What a tool is, and where tools come from. Listing their names imports none of them, and no Django."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError

if TYPE_CHECKING:
    from runs.tools.context import ToolContext

ENTRY_POINT_GROUP = "swarm_canvas.tools"
BUILT_IN: dict[str, str] = {
    "read_file": "runs.tools.files:read_file",
    "list_files": "runs.tools.files:list_files",
    "grep": "runs.tools.files:grep",
    "write_file": "runs.tools.files:write_file",
    "edit_file": "runs.tools.files:edit_file",
    "shell": "runs.tools.shell:shell",
    "table_profile": "runs.tools.tables.tools:table_profile",
    "sql": "runs.tools.tables.tools:sql",
    "chart": "runs.tools.tables.tools:chart",
    "board_read": "runs.memory.board_tools:board_read",
    "board_write": "runs.memory.board_tools:board_write",
    "web_fetch": "runs.tools.web.tools:web_fetch",
    "web_search": "runs.tools.web.tools:web_search",
}
# Each is a "module:function" that lists the tools of servers that staff have set up, named "server/tool".
# It may read the database, but connects to nothing.
SERVER_SOURCES = ["runs.tools.mcp.tools:load_tools"]


class Permission(StrEnum):
    READ = "read"
    WRITE = "write"
    NETWORK = "network"
    EXECUTE = "execute"


class ToolError(Exception):
    """The call failed. The message goes back to the model, so it says what to do instead."""


class Arguments(BaseModel):
    """A base for a tool's arguments, so that a misspelt one is an error and not a silent default."""

    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: dict[str, Any]
    permission: Permission
    run: Callable[[Any, "ToolContext"], Awaitable[Any]]  # Gives text, or anything that JSON can hold.
    side_effects: bool  # Whether doing it twice may differ from doing it once.
    parse: Callable[[dict[str, Any]], Any] = dict  # Checks the arguments, before anyone is asked to approve.
    caution: Callable[[], str] = str  # A reason, if there is one, why each call needs a person's approval.
    reusable: bool = True  # False for a tool that works on the run itself, which a reusing run calls again.

    @property
    def server(self) -> str:
        return self.name.rpartition("/")[0].partition("/")[0]

    @property
    def needs_grant(self) -> bool:
        return self.permission != Permission.READ or bool(self.server)


def tool(
    permission: Permission,
    *,
    side_effects: bool | None = None,
    caution: Callable[[], str] = str,
    reusable: bool = True,
) -> Callable[[Callable[[Any, "ToolContext"], Any]], Tool]:
    """Makes a tool of `function(arguments, context)`, whose first parameter is a Pydantic model.

    The docstring tells the model what it does. A function that is not async runs in a thread.
    """

    def decorate(function: Callable[[Any, "ToolContext"], Any]) -> Tool:
        model: type[BaseModel] = get_type_hints(function)[next(iter(inspect.signature(function).parameters))]

        def parse(arguments: dict[str, Any]) -> BaseModel:
            try:
                return model.model_validate(arguments)
            except ValidationError as error:
                faults = (
                    f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:10]
                )
                raise ToolError(f"The arguments are not valid. {'; '.join(faults)}.") from None

        async def in_thread(arguments: BaseModel, context: "ToolContext") -> Any:
            return await asyncio.to_thread(function, arguments, context)

        changes_things = permission in (Permission.WRITE, Permission.EXECUTE)
        return Tool(
            name=function.__name__,
            description=inspect.getdoc(function) or "",
            schema=model.model_json_schema(),
            permission=permission,
            run=function if inspect.iscoroutinefunction(function) else in_thread,
            side_effects=changes_things if side_effects is None else side_effects,
            parse=parse,
            caution=caution,
            reusable=reusable,
        )

    return decorate


@cache
def installed() -> dict[str, str]:
    """Where each installed tool lives, by name. No package can replace a built-in tool."""
    added = {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}
    return BUILT_IN | {
        name: place for name, place in added.items() if name not in BUILT_IN and "/" not in name
    }


def server_tools() -> dict[str, Tool]:
    """Needs Django."""
    return {each.name: each for source in SERVER_SOURCES for each in resolve_name(source)()}


def known_names() -> list[str]:
    """Every name that a graph may use on this installation. Needs Django."""
    return [*installed(), *server_tools()]
