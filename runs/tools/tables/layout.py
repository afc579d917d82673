"""Finds the table among a sheet's rows: below any title, and above any total or footnote."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest
from statistics import median_high

from runs.tools.isolation.child import InputError
from runs.tools.tables.sheets import Row

MAX_COLUMNS = 1000
FIGURE = re.compile(r"[-+(]?[$€£¥￥]?\d[\d\s.,:/-]*[%€)]?")
PERIOD = re.compile(r"(19|20)\d\d([-/.]\d\d?){0,2}|\d\d?[-/.]\d\d?[-/.]\d{2,4}")
UNIT = re.compile(
    r"\(.{1,15}\)|\[.{1,15}\]|[%$€£¥￥₹元]|°[CF]|USD|EUR|GBP|CHF|CNY|JPY|[kmµ]?g|[kcm]?m[²³]?|ms|min|kWh?|pcs"
)
TOTALS = {"total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "totale", "totaal", "итого"}
TOTALS |= {"合计", "总计", "小计", "合計", "總計", "합계"}


def filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row[1] if cell.strip()]


def cited(row: Row) -> str:
    return f"{row[0]} ({', '.join(filled(row))[:60]!r})"


class Layout:
    """`notes` is complete once `body` has been read. A sheet with nothing on it has no `names`."""

    def __init__(
        self, rows: Iterator[Row], find: Callable[[list[Row]], tuple[int, bool]] | None = None
    ) -> None:
        self.notes: list[str] = []
        self.names: list[str] = []
        self.header: list[str] = []
        rows = (row for row in rows if "".join(row[1]).strip())
        head = list(islice(rows, 100))
        if not head:
            return
        start, is_header = (find or find_start)(head)
        if start:
            self.notes.append(
                f"The rows above row {head[start][0]} were left out, from row {cited(head[0])}."
            )
        if is_header:
            self.header = head[start][1]
        else:
            self.notes.append(
                f"Row {cited(head[start])} holds figures, so it was read as data, not as a header."
            )
        width = len(head[start][1])
        if width > MAX_COLUMNS:
            raise InputError(f"It has {width:,} columns. The limit is {MAX_COLUMNS:,}.")
        self.names = unique_names(self.header or [""] * width)
        body = head[start + is_header :]
        if is_header and len(body) > 1 and gives_units(body[0][1], body[1][1]):
            self.notes.append(f"Row {cited(body.pop(0))} gives the columns' units, and was left out.")
        self.rows = chain(body, rows)

    def body(self) -> Iterator[list[str]]:
        """Each row of data, as wide as the header, with its number as a last cell."""
        width, previous = len(self.names), 0
        held: list[Row] = []  # Totals and footnotes, unless more data follows.
        totals_kept: list[Row] = []
        short: list[int] = []

        def fitted(number: int, cells: list[str]) -> list[str]:
            if len(cells) < width:
                short.append(number)
                cells = cells + [""] * (width - len(cells))
            elif len(cells) > width and "".join(cells[width:]).strip():
                raise InputError(
                    f"Row {cited((number, cells))} has {len(cells)} cells, but the table has {width} columns. "
                    "A value that holds the separator needs quotation marks."
                )
            return [*map(str.strip, cells[:width]), str(number)]

        for row in self.rows:
            number, cells = row
            set_apart = width > 2 and (held or 0 < previous < number - 1)
            previous = number
            if cells == self.header:  # Files that were joined repeat it.
                continue
            if (width > 1 and is_total(cells)) or (set_apart and is_remark(row)):
                held.append(row)
                continue
            if held:
                totals_kept += (each for each in held if is_total(each[1]))
                yield from (fitted(*each) for each in held)
                held = []
            yield fitted(number, cells)
        if held:
            self.notes.append(f"The totals or footnotes from row {cited(held[0])} down were left out.")
        if totals_kept:
            self.notes.append(f"Row {cited(totals_kept[0])} may be a subtotal. Leave such rows out of sums.")
        if short:
            self.notes.append(
                f"Row {short[0]} has too few cells ({len(short):,} in all do). The rest are empty."
            )


def is_total(cells: list[str]) -> bool:
    if next(filter(None, cells)).strip(" :：").lower() not in TOTALS:
        return False
    rest = "".join([*filter(None, cells)][1:]).strip()
    return not rest or any(map(str.isdigit, rest))  # In a table of words, "sum" is one more word.


def gives_units(cells: list[str], below: list[str]) -> bool:
    """Nothing but units and dashes, with each unit above a figure."""
    pairs = zip_longest(map(str.strip, cells), map(str.strip, below), fillvalue="")
    units = [(cell, under) for cell, under in pairs if cell.strip("-–")]
    return bool(units) and all(
        UNIT.fullmatch(cell) and not FIGURE.fullmatch(cell) and FIGURE.fullmatch(under)
        for cell, under in units
    )


def is_remark(row: Row) -> bool:
    first, *others = filled(row)
    return not others and not FIGURE.fullmatch(first)


def find_start(head: list[Row]) -> tuple[int, bool]:
    """The index of the table's first row, and whether that is a header."""
    cells = [filled(row) for row in head]
    usual = median_high(map(len, cells))
    figures = [[cell for cell in row if FIGURE.fullmatch(cell)] for row in cells]
    full = [index for index, row in enumerate(cells) if len(row) >= usual]
    # One row with figures may be an export's date. Two in a row are data.
    data = next((i for i in full if all(figures[i : i + 2])), full[0] + 1)
    above = [
        i
        for i in range(data)
        if len(cells[i]) * 2 > usual and len(figures[i]) < len(figures[min(data, len(head) - 1)])
    ]
    if above:  # Column names differ from each other more than group names and units do.
        return max(above, key=lambda index: len(set(cells[index]))), True
    return full[0], all(map(PERIOD.fullmatch, figures[full[0]]))


def unique_names(header: list[str]) -> list[str]:
    names: dict[str, str] = {}  # SQL ignores letter case.
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column{number}"
        while name.lower() in names:
            name += f"_{number}"
        names[name.lower()] = name
    return list(names.values())
