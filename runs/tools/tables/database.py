"""A database that holds the tables of one call, and can reach nothing else."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

import duckdb

from runs.tools.isolation.child import OUT_OF_MEMORY, InputError
from runs.tools.tables.loading import Table, connect, load
from runs.tools.tables.quoting import identifier, literal

MAX_CELL_CHARACTERS = 500
MAX_NOTES = 30
RESULT_FILE = "result"
Files = Mapping[str, tuple[Path, str]]  # By the name in the query: the local file, and a sheet or "".


@contextmanager
def confined(tables: Mapping[str, Table]) -> Iterator[duckdb.DuckDBPyConnection]:
    files = {name: f"{number}.parquet" for number, name in enumerate(tables)}
    try:
        with connect() as database:
            database.execute(f"SET allowed_paths = {[RESULT_FILE, *files.values()]}")
            database.execute("SET enable_external_access = false; SET lock_configuration = true")
            for name, file in files.items():
                Path(file).write_bytes(tables[name].parquet)
                database.execute(f"CREATE VIEW {identifier(name)} AS FROM read_parquet({literal(file)})")
            yield database
    except duckdb.OutOfMemoryException:
        raise InputError(OUT_OF_MEMORY) from None
    except duckdb.PermissionException:
        raise InputError(
            "A query can read only the run's tables. Name one by its path, as in FROM 'inputs/sales.csv'."
        ) from None
    except duckdb.Error as error:
        # The line that it would quote is our own, not the query's.
        raise InputError(str(error).partition("\n\nLINE 1: CREATE")[0][:2000]) from None


def choose(path: Path, sheet: str) -> Table:
    tables = load(path)
    if sheet:
        meant = [table for table in tables if table.sheet == sheet]
    else:
        meant = [table for table in tables if not table.is_remark] or tables
    if len(meant) != 1:
        sheets = ", ".join(repr(table.sheet) for table in tables)
        raise InputError(
            f"{path.name} has the sheets {sheets}. Name one after the path, as in …#{tables[0].sheet}."
        )
    return meant[0]


@contextmanager
def answer(query: str, files: Files) -> Iterator[tuple[duckdb.DuckDBPyRelation, list[str]]]:
    """The query's result, worked out once, and the notes on the tables that it read."""
    tables = {name: choose(*file) for name, file in files.items()}
    with confined(tables) as database:
        statements = database.extract_statements(query)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise InputError(
                "Give exactly one SELECT statement. Tables are read-only: keep a result with save_as. "
                "A PIVOT must list its values, as in ON year IN (2024, 2025)."
            )
        database.execute('CREATE TABLE "query result" AS FROM query(?)', [query])
        notes = [f"{name}: {note}" for name, table in tables.items() for note in shown_notes(table)]
        yield database.table('"query result"'), notes


def shown_notes(table: Table) -> list[str]:
    more = len(table.notes) - MAX_NOTES
    return table.notes[:MAX_NOTES] + ([f"There are {more} more notes on its columns."] if more > 0 else [])


def count(relation: duckdb.DuckDBPyRelation) -> int:
    return int(relation.aggregate("count(*)").fetchall()[0][0])


def fetch(relation: duckdb.DuckDBPyRelation, limit: int) -> list[tuple[object, ...]]:
    """Numbers and plain dates come as they are, and all else as text of bounded length."""
    cut = f"if(length(v) > {MAX_CELL_CHARACTERS}, left(v, {MAX_CELL_CHARACTERS}) || '… (cut)', v)"
    select = (
        f"#{number}"
        if is_numeric(kind) or kind.id in ("date", "timestamp")
        else cut.replace("v", f"#{number}::VARCHAR")
        for number, kind in enumerate(relation.types, 1)
    )
    return relation.limit(limit).project(", ".join(select)).fetchall()


def is_numeric(kind: "duckdb.sqltypes.DuckDBPyType") -> bool:
    return kind.id.endswith(("int", "integer", "float", "double", "decimal"))


def as_text(value: object) -> str | None:
    if isinstance(value, float):
        return f"{value:.15g}"  # Further digits are only the noise of binary fractions.
    if isinstance(value, Decimal):
        return f"{value:f}"
    return None if value is None else str(value)
