"""Turns a file into typed tables, each kept as Parquet so that the next call need not parse it again."""

import csv
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import duckdb

from runs.tools.isolation.child import MEMORY_BYTES, InputError
from runs.tools.tables.columns import Column
from runs.tools.tables.layout import Layout
from runs.tools.tables.quoting import identifier
from runs.tools.tables.sheets import MAX_ROW_BYTES, Sheet, read_sheets

MAX_FILE_BYTES = 100 * 2**20
SAMPLE_SIZE = 200


@dataclass(frozen=True)
class Table:
    sheet: str
    parquet: bytes
    notes: list[str]
    is_remark: bool = False  # A cover sheet, with too little on it to be the table that is meant.


@dataclass(frozen=True)
class Source:
    digest: bytes
    suffix: str
    path: Path = field(compare=False)


def connect() -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "memory_limit": f"{MEMORY_BYTES // 2}B",
            "max_temp_directory_size": f"{MEMORY_BYTES}B",
            "threads": 2,
        }
    )
    return database.execute("SET TimeZone = 'UTC'")


def load(path: Path) -> list[Table]:
    """One table for each visible sheet that has anything on it."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"It is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
        if path.suffix.lower() == ".parquet":
            return [Table("", path.read_bytes(), [])]
        with path.open("rb") as file:
            return parse(Source(hashlib.file_digest(file, "sha256").digest(), path.suffix, path))
    except InputError as error:
        raise InputError(f"{path.name} cannot be read as a table. {error}") from None


@lru_cache(maxsize=4)
def parse(source: Source) -> list[Table]:
    tables = [table for sheet in read_sheets(source.path) if (table := typed(sheet))]
    if not tables:
        raise InputError("It is empty.")
    return tables


def typed(sheet: Sheet) -> Table | None:
    layout = Layout(sheet.rows)
    if not layout.names:
        return None
    with connect() as database:
        stage(database, layout.body(), len(layout.names))
        columns = []
        first_rows = database.execute(f"FROM cells LIMIT {SAMPLE_SIZE}").fetchall()
        for index, name in enumerate(layout.names):
            values = [row[index] for row in first_rows]
            if None in values:
                found = database.execute(
                    f"SELECT c{index} FROM cells WHERE c{index} NOT NULL LIMIT {SAMPLE_SIZE}"
                )
                values = [value for (value,) in found.fetchall()]
            if values or not layout.header or layout.header[index].strip():
                columns.append(Column(database, f"c{index}", name, values))
        conventions = {column.convention for column in columns}
        select = ", ".join(
            f"{column.settle(conventions, sheet.point_is_decimal)} AS {identifier(column.name)}"
            for column in columns
        )
        database.execute(f"COPY (SELECT {select} FROM cells) TO 'typed.parquet'")
    notes = [f"Column {identifier(column.name)} {note}." for column in columns for note in column.notes]
    is_remark = len(columns) < 2 or not first_rows
    return Table(sheet.name, Path("typed.parquet").read_bytes(), layout.notes + notes, is_remark)


def stage(database: duckdb.DuckDBPyConnection, body: Iterable[list[str]], width: int) -> None:
    """Fill the table `cells` with the body, as text. A file is the quickest way into DuckDB."""
    with Path("cells.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(body)
    columns = {f"c{index}": "VARCHAR" for index in range(width)} | {"row_number": "INTEGER"}
    database.execute(
        f"""CREATE TABLE cells AS FROM read_csv('cells.csv', columns = {columns}, auto_detect = false,
        header = false, delim = ',', quote = '"', escape = '"', new_line = '\\r\\n', max_line_size = {MAX_ROW_BYTES})"""
    )
