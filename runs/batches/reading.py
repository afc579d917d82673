"""Reads a batch's rows. It runs in a child process, as all parsing of users' tables does."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from runs.tools.isolation.child import InputError
from runs.tools.tables.layout import Layout, filled, find_start
from runs.tools.tables.sheets import Row, Sheet, read_sheets

MAX_ROWS = 50_000
MAX_CHARACTERS = 100_000_000  # A small workbook can unpack to far more than its size.
HEAD = 100


@dataclass
class Table:
    columns: list[str]
    variables: list[str | None]  # The one that each column supplies.
    lines: list[int]
    cells: list[list[str]]
    inputs: list[dict[str, str]]
    notes: list[str]


def plain(name: str) -> str:
    """ "Stock ticker" heads the column for `stock_ticker`."""
    return re.sub(r"[\W_]+", "", name).casefold()


def named_in(row: Row, types: Collection[str]) -> int:
    return len({*map(plain, filled(row))} & {*map(plain, types)})


def find_header(types: Collection[str], head: list[Row]) -> tuple[int, bool]:
    """The variables' names tell the header from a title, which the shape of a table of prose cannot."""
    best = max(range(len(head)), key=lambda index: named_in(head[index], types))
    if not named_in(head[best], types):
        return find_start(head)
    below = head[best + 1 : best + 4]  # A title may be the very name of the one variable.
    wider = [row for row in below if len(filled(head[best])) == 1 < len(filled(row)) and named_in(row, types)]
    return head.index(wider[0]) if wider else best, True


def choose_sheet(path: Path, types: Collection[str]) -> tuple[Sheet, list[str]]:
    sheets, scores = [], []
    for sheet in read_sheets(path):
        head = list(islice((row for row in sheet.rows if filled(row)), HEAD))
        if head:
            sheet.rows = chain(head, sheet.rows)
            sheets.append(sheet)
            scores.append(max(named_in(row, types) for row in head))
    if not sheets:
        raise InputError("It is empty.")
    sheet = sheets[scores.index(max(scores))]
    return sheet, [f"Of its {len(sheets)} sheets, only {sheet.name!r} was read."] * (len(sheets) > 1)


def match_columns(layout: Layout, types: Collection[str]) -> list[str | None]:
    by_plain_name = {plain(name): name for name in types}
    headings = [cell.strip() for cell in layout.header] or [""] * len(layout.names)
    variables = [name if name in types else by_plain_name.get(plain(name)) for name in headings]
    for name in filter(None, variables):
        if variables.count(name) > 1:
            raise InputError(f"It has {variables.count(name)} columns for the input {name!r}. Keep one.")
    return variables


def read_table(path: Path, types: Mapping[str, str]) -> Table:
    """`types` has the type of each of the graph's variables. Only a number's cells are ever respelled."""
    sheet, notes = choose_sheet(path, types)
    layout = Layout(sheet.rows, partial(find_header, types))
    variables = match_columns(layout, types)
    rows, size = [], 0
    for row in layout.body():
        rows.append(row)
        size += sum(map(len, row))
        if len(rows) > MAX_ROWS or size > MAX_CHARACTERS:
            raise InputError(f"It is over the limit of {MAX_ROWS:,} rows or {MAX_CHARACTERS:,} characters.")
    if not rows:
        raise InputError("It has no rows below its header.")
    notes += layout.notes
    values = {name: [row[index] for row in rows] for index, name in enumerate(variables) if name}
    numbers = {
        index: name
        for index, name in enumerate(variables)
        if name and types[name] == "number" and not all(re.fullmatch(r"-?\d*", cell) for cell in values[name])
    }
    if numbers:
        values |= read_numbers(rows, layout.names, numbers, sheet, notes)
    shown = [
        i for i, name in enumerate(layout.header or layout.names) if name.strip() or any(r[i] for r in rows)
    ]
    return Table(
        [layout.names[index] for index in shown],
        [variables[index] for index in shown],
        [int(row[-1]) for row in rows],
        [[row[index] for index in shown] for row in rows],
        [{name: column[index] for name, column in values.items()} for index in range(len(rows))],
        notes,
    )


def read_numbers(
    rows: list[list[str]], names: list[str], wanted: Mapping[int, str], sheet: Sheet, notes: list[str]
) -> dict[str, list[str]]:
    """As the table tools would: 1.234,5 and $1,234.50 are numbers, and a doubtful 1.234 is refused."""
    from runs.tools.tables.columns import Column
    from runs.tools.tables.loading import SAMPLE_SIZE, connect, stage

    values = {}
    with connect() as database:
        stage(database, rows, len(names))
        columns = [
            Column(database, f"c{i}", name, list(islice((row[i] for row in rows if row[i]), SAMPLE_SIZE)))
            for i, name in enumerate(names)
        ]
        conventions = {column.convention for column in columns}
        for index, variable in wanted.items():
            column = columns[index]
            typed = column.settle(conventions, sheet.point_is_decimal)
            said = [f"Column {column.name!r} {note.partition('. Say which')[0]}." for note in column.notes]
            if column.type in ("BIGINT", "DOUBLE"):
                found = database.execute(f"SELECT {typed} FROM cells ORDER BY row_number").fetchall()
                values[variable] = ["" if n is None else str(n).removesuffix(".0") for (n,) in found]
                notes += said
            elif said:
                cause = said[0].replace("was left as text", "cannot be read as numbers")
                raise InputError(f"{cause} Write them as 1234.5.")
    return values
