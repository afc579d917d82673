"""What is said about a table or a query's result."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyRelation

from runs.tools.isolation.child import InputError
from runs.tools.tables import database
from runs.tools.tables.loading import MAX_FILE_BYTES, load
from runs.tools.tables.quoting import identifier

PROFILE_HEADINGS = ["column", "type", "empty", "distinct", "min", "max", "mean", "median", "most common"]


def markdown(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        text = database.as_text(value)
        return "NULL" if text is None else " ".join(text.replace("|", r"\|").splitlines())

    return "\n".join(
        f"| {' | '.join(map(cell, row))} |" for row in [headings, ["---"] * len(headings), *rows]
    )


def with_notes(parts: list[str], notes: list[str]) -> str:
    return "\n\n".join([*parts, *(f"Note: {note}" for note in notes)])


def rows_phrase(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"


def preview(path: Path, limit: int) -> list[dict[str, Any]]:
    sheets = []
    for table in load(path):
        with database.confined({"sheet": table}) as connection:
            sheet = connection.view("sheet")
            sheets.append(
                {
                    "sheet": table.sheet,
                    "columns": [
                        {"name": n, "type": str(t)} for n, t in zip(sheet.columns, sheet.types, strict=True)
                    ],
                    "rows": [list(map(database.as_text, row)) for row in database.fetch(sheet, limit)],
                    "row_count": database.count(sheet),
                    "notes": database.shown_notes(table),
                }
            )
    return sheets


def profile(name: str, path: Path, sheet_name: str) -> str:
    reports = []
    for table in [database.choose(path, sheet_name)] if sheet_name else load(path):
        with database.confined({"sheet": table}) as connection:
            connection.execute("CREATE TABLE loaded AS FROM sheet")
            sheet = connection.table("loaded")
            rows = database.count(sheet)
            repeats = rows - database.count(sheet.distinct())
            parts = [
                f"'{name}{'#' * bool(table.sheet)}{table.sheet}': {rows_phrase(rows)}, {len(sheet.columns)} columns. "
                f"Exact repeats of an earlier row: {repeats:,}.",
                markdown(PROFILE_HEADINGS, (statistics(sheet, index) for index in range(len(sheet.columns)))),
                "First rows:\n\n" + markdown(sheet.columns, database.fetch(sheet, 5)),
            ]
            reports.append(with_notes(parts, database.shown_notes(table)))
    return "\n\n".join(reports)


def statistics(sheet: DuckDBPyRelation, index: int) -> list[object]:
    name, kind = sheet.columns[index], sheet.types[index]
    values = sheet.project(f"{identifier(name)} AS v")
    if database.is_numeric(kind):
        more = "min(v), max(v), printf('%.10g', avg(v))::DOUBLE, median(v), ''"
    elif kind.id.startswith(("date", "time")):
        more = "min(v), max(v), '', '', ''"
    else:
        counts = values.filter("v NOT NULL").aggregate("v, count(*) AS n").order("n DESC, v")
        common = ", ".join(f"{str(value)[:40]!r} ({n:,})" for value, n in database.fetch(counts, 12))
        return [
            name,
            kind,
            *values.aggregate("count(*) - count(v), count(DISTINCT v)").fetchall()[0],
            *[""] * 4,
            common,
        ]
    return [
        name,
        kind,
        *database.fetch(values.aggregate(f"count(*) - count(v), count(DISTINCT v), {more}"), 1)[0],
    ]


def query(text: str, files: database.Files, limit: int, suffix: str) -> tuple[str, bytes | None]:
    """The first rows as Markdown and, given a suffix, the whole result as such a file."""
    with database.answer(text, files) as (result, notes):
        total, saved = database.count(result), None
        shown = rows_phrase(total) + (f", of which the first {limit} are shown." if total > limit else ".")
        parts = (
            [markdown(result.columns, database.fetch(result, limit)), shown]
            if limit
            else [f"{rows_phrase(total)}."]
        )
        if suffix:
            saved = save(result, suffix)
        return with_notes(parts, notes), saved


def save(result: DuckDBPyRelation, suffix: str) -> bytes:
    file = Path(database.RESULT_FILE)
    (result.write_parquet if suffix == ".parquet" else result.write_csv)(file.name)
    if file.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"The result is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    content = file.read_bytes()
    # Without the mark, Excel takes UTF-8 for the local code page.
    return content if suffix == ".parquet" or content.isascii() else "\ufeff".encode() + content
