"""The tools that work on tables."""

import re
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pydantic import Field

from runs.tools.context import ToolContext
from runs.tools.isolation.parent import isolated
from runs.tools.registry import Arguments, Permission, ToolError, tool
from runs.tools.tables.files import TABLE_SUFFIXES

SUFFIX = "|".join(map(re.escape, TABLE_SUFFIXES))
TABLE_NAME = re.compile(rf"(.+?(?:{SUFFIX}))(?:#(.+))?", re.IGNORECASE)
QUOTED = re.compile(r"""--.*|/\*(?s:.*?)(?:\*/|\Z)|'((?:[^']|'')*+)'|"((?:[^"]|"")*+)\"""")
QUERY = Field(
    max_length=100_000,
    description="One DuckDB SELECT. Name a table by its path, as in FROM 'inputs/sales.csv', "
    "or a workbook's sheet as in FROM 'inputs/book.xlsx#Sheet1'.",
)


class ProfileArguments(Arguments):
    path: str = Field(description="A CSV, Excel or Parquet file. Add #SHEET for one sheet of a workbook.")


class SqlArguments(Arguments):
    query: str = QUERY
    max_rows: int = Field(50, ge=0, le=500, description="How many rows to show.")
    save_as: str = Field(
        "",
        description="A path at which to keep the whole result: .parquet for later queries, .csv for people.",
    )


class ChartArguments(Arguments):
    query: str = QUERY
    kind: Literal["bar", "horizontal_bar", "line", "scatter"]
    title: str = Field(max_length=200)
    save_as: str = Field(description="A path that ends in .svg, such as charts/revenue.svg.")
    x_label: str = Field("", max_length=100, description="What the first column is. Default: its name.")
    y_label: str = Field("", max_length=100, description="What the values are, with their unit.")


@tool(Permission.READ)
def table_profile(arguments: ProfileArguments, context: ToolContext) -> str:
    """Describe a table: its size, repeated rows and first rows, and each column's type, gaps, range and
    commonest values. Use it before writing a query, and heed its notes."""
    named = TABLE_NAME.fullmatch(arguments.path)
    path, sheet = named.groups("") if named else (arguments.path, "")
    return str(work(context, "reports:profile", path, context.read(path), sheet))


@tool(Permission.READ)
def sql(arguments: SqlArguments, context: ToolContext) -> str:
    """Run a read-only SQL query over the run's tables (CSV, Excel, Parquet), and show its first rows."""
    suffix = arguments.save_as and checked_suffix(arguments.save_as, ".parquet", ".csv")
    files = files_in(arguments.query, context)
    text, saved = work(context, "reports:query", arguments.query, files, arguments.max_rows, suffix)
    return str(text) if saved is None else f"Saved as '{context.write(arguments.save_as, saved)}'.\n\n{text}"


@tool(Permission.READ)
def chart(arguments: ChartArguments, context: ToolContext) -> str:
    """Draw a query's result as an SVG chart. The first column gives the categories or x values, and each
    further column is a series of numbers. Aggregate and order the rows in the query."""
    checked_suffix(arguments.save_as, ".svg")
    files, look = files_in(arguments.query, context), arguments.model_dump(exclude={"query", "save_as"})
    text, svg = work(context, "charts:draw", arguments.query, files, look)
    path = context.write(arguments.save_as, svg)
    return f"Saved. Show it in Markdown with ![{arguments.title}](<{path}>). It plots {text}"


def work(context: ToolContext, function: str, *arguments: object) -> Any:
    return isolated(f"runs.tools.tables.{function}", *arguments, on_cancel=context.on_cancel)


def checked_suffix(path: str, *allowed: str) -> str:
    if (suffix := PurePosixPath(path).suffix.lower()) not in allowed:
        raise ToolError(f"save_as must end in {' or '.join(allowed)}.")
    return suffix


def files_in(query: str, context: ToolContext) -> dict[str, tuple[Path, str]]:
    """The run's tables that a query names. They are all that it will be able to read."""
    files, paths = {}, set(context.paths())
    for match in QUOTED.finditer(query):
        name = (match[1] or "").replace("''", "'") or (match[2] or "").replace('""', '"')
        if named := TABLE_NAME.fullmatch(name[:2000]):
            path, sheet = named.groups("")
            # After FROM it must be a file, so `read` says what is wrong. Elsewhere it may be a mere value.
            if path in paths or re.search(r"(?i)\b(from|join)\s*$", query[: match.start()][-40:]):
                files[name] = context.read(path), sheet
    return files
