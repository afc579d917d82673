"""Splits a text file or a workbook into numbered rows of text."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from runs.tools.decoding import decode
from runs.tools.isolation.child import InputError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = "\t;|,"  # A tie goes to the first, since commas also occur in numbers and prose.
MAX_ROW_BYTES = 2**24
Row = tuple[int, list[str]]


@dataclass
class Sheet:
    name: str
    rows: Iterator[Row]
    point_is_decimal: bool = True  # Whether 1.234 may be taken at face value.


def read_sheets(path: Path) -> list[Sheet]:
    return workbook_sheets(path) if path.suffix.lower() in WORKBOOK_SUFFIXES else [text_sheet(path)]


def text_sheet(path: Path) -> Sheet:
    text = unicodedata.normalize("NFC", decode(path.read_bytes())).replace("\0", "")
    if fenced := re.fullmatch(r"```\w*(\r?\n.*\n)```\s*", text, re.DOTALL):
        text = fenced[1]
    if declared := re.match(r"sep=(.)(?=[\r\n])", text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = find_separator(text[:100_000])
    return Sheet("", split(text, separator or "\t"), point_is_decimal=separator in (",", None))


def find_separator(start: str) -> str | None:
    """The one that gives the most rows the same width. None for a single column."""
    if re.fullmatch(r"[^,\d\r\n][^,\r\n]*(?:[\r\n]++-?[\d.]++(?:,[\d.]*+)*+)++\s*", start):
        return None  # One name, over numbers with commas in them.

    def agreement(separator: str) -> int:
        rows = csv.reader(io.StringIO(start, newline=""), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(filter(any, rows), 100))
        single = widths.pop(1, 0)
        return max(widths.values()) if widths.total() >= max(single, 1) else 0

    best = max(SEPARATORS, key=agreement)
    return best if agreement(best) else None


def split(text: str, separator: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_ROW_BYTES)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Row {number} has a quotation mark that is not closed properly ({error})."
        ) from None


def workbook_sheets(path: Path) -> list[Sheet]:
    import python_calamine as calamine

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"  # As many digits as Excel keeps.
        if isinstance(cell, calamine.CellError):
            return cell.value
        return unicodedata.normalize("NFC", str(cell))

    def rows(name: str) -> Iterator[Row]:
        sheet = workbook.get_sheet_by_name(name)
        if sheet.start:
            lines: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
            for number, cells in enumerate(lines, 1):
                yield number, [text(cell) for cell in cells]

    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
    except calamine.PasswordError:
        raise InputError("It is protected by a password. Save a copy without one.") from None
    except calamine.CalamineError as error:
        raise InputError(f"It is damaged, or is not a workbook ({error}).") from None
    return [
        Sheet(sheet.name, rows(sheet.name))
        for sheet in workbook.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        and sheet.visible == calamine.SheetVisibleEnum.Visible
    ]
