"""Table files outside a tool call: as inputs, previews and downloads."""

import re
from pathlib import Path
from typing import Any

from runs.tools.isolation.parent import isolated
from runs.tools.tables.sheets import WORKBOOK_SUFFIXES

TABLE_SUFFIXES = (".csv", ".tsv", ".parquet", *WORKBOOK_SUFFIXES)
COLUMNS_DESCRIBED = 60
# A spreadsheet may split at any of these separators, whichever one the file was written with.
CELL_START = r'(?:^(?:\ufeff|\xef\xbb\xbf)?|(?<=[,;\t\r\n]))"?+ *+'
REST_OF_NUMBER = r'(?>[\d. ]|,(?=\d)){0,40}+(?:[eE][-+]?\d+)?%?"?(?:[,;\t\r\n]|$)'
FORMULA = re.compile(rf"{CELL_START}(?=[=@]|[-+](?!{REST_OF_NUMBER}))")


def preview_table(path: Path, rows: int = 100) -> list[dict[str, Any]]:
    """For each sheet: its name, columns, first rows, row count and notes."""
    return list(isolated("runs.tools.tables.reports:preview", path.absolute(), rows))


def describe_table(path: Path) -> str:
    lines = []
    for sheet in preview_table(path, rows=0):
        columns = [f"{column['name']} ({column['type']})" for column in sheet["columns"]]
        listed = ", ".join(columns[:COLUMNS_DESCRIBED]) + ", …" * (len(columns) > COLUMNS_DESCRIBED)
        prefix = f"Sheet {sheet['sheet']!r}: " if sheet["sheet"] else ""
        lines += [f"{prefix}{sheet['row_count']:,} rows, {len(columns)} columns: {listed}.", *sheet["notes"]]
    return "\n".join(lines)


def formula_safe(data: bytes) -> bytes:
    """Put an apostrophe before each cell that a spreadsheet would run. Numbers, and all else, stay as they are."""
    # Latin-1 carries any ASCII-based encoding through unchanged, so only UTF-16 needs telling apart.
    encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(data[:2], "latin-1")
    return FORMULA.sub(r"\g<0>'", data.decode(encoding, errors="replace")).encode(encoding)
