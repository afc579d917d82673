"""The tools for a run's shared board. They reach nothing outside the run, so they need no grant."""

from typing import Annotated

from pydantic import Field, StringConstraints

from editor.graph.problems import Suggestions, quoted
from runs.memory.board import signed
from runs.tools.context import ToolContext
from runs.tools.registry import Arguments, Permission, ToolError, tool

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]


class Reading(Arguments):
    name: Name = Field("", description="An entry. Leave it out to read the whole board.")


class Writing(Arguments):
    name: Name = Field(min_length=1, description="The entry to write.")
    text: str = Field(description="What it should say.")
    replaces: int = Field(0, ge=0, description="The version that you read. 0 for a new entry.")
    append: bool = Field(False, description="Add the text as a new line, whatever the version.")


@tool(Permission.READ, reusable=False)
async def board_read(arguments: Reading, context: ToolContext) -> str:
    """Read the board that all agents of this run share: each entry's text, version and author."""
    entries, name = await context.board.entries(), arguments.name
    if name and name not in entries:
        raise ToolError(f"The board has no entry {quoted(name)}.{Suggestions().nearest(name, entries)}")
    shown = [entries[each] for each in ([name] if name else sorted(entries))]
    return "\n\n".join(f"## {signed(entry)}\n\n{entry.text}" for entry in shown) or "The board is empty."


@tool(Permission.READ, reusable=False)
async def board_write(arguments: Writing, context: ToolContext) -> str:
    """Write an entry on the board that all agents of this run share. It is refused if the entry has changed
    since the version that you name."""
    replaces = None if arguments.append else arguments.replaces
    entry = await context.board.write(context.step, arguments.name, arguments.text, replaces=replaces)
    return f"Added to {quoted(entry.name)}." if arguments.append else f"Wrote version {entry.version}."
