"""A batch's results as a spreadsheet, in which no text of a user or a model can run as a formula."""

import csv
import io
from collections.abc import Callable, Iterator
from typing import IO

from runs.batches.results import Outcome, lines_of, row_results
from runs.cost.wording import describe_cost
from runs.models import Batch
from runs.tools.tables.files import formula_safe

Cell = str | float | None
EXCEL_CELL_CHARACTERS = 32_767
CUT = " [cut here: a cell can hold no more]"


def table_of(batch: Batch) -> Iterator[list[Cell]]:
    variants = list(batch.variants.all())
    header: list[Cell] = ["row", *batch.columns]
    for variant in variants:
        names = ["status", "output", "error", *(f"check {name}" for name in variant.checks)]
        names += ["rejected"] * bool(variant.checks)
        prefix = f"{variant.label}: " * (len(variants) > 1) + "rehearsal " * batch.rehearsal
        header += [prefix + name for name in (*names, "seconds", "cost_usd", "run")]
    yield header
    for row in row_results(batch, lines_of(batch)):
        pairs = zip(row.outcomes, variants, strict=True)
        yield [row.line, *row.cells, *(cell for outcome, v in pairs for cell in cells_of(outcome, v.checks))]


def cells_of(outcome: Outcome, checks: list[str]) -> list[Cell]:
    verdicts = {True: "passed", False: "failed", None: ""}
    cost = describe_cost(outcome) if outcome.unpriced_calls else outcome.cost_usd
    return [
        *(str(outcome.status), outcome.output, outcome.error),
        *(verdicts[outcome.checks.get(name)] for name in checks),
        *[outcome.rejected] * bool(checks),
        outcome.seconds and round(outcome.seconds, 3),
        *((cost, str(outcome.run_id)) if outcome.run_id else (None, None)),
    ]


def write_csv(batch: Batch, file: IO[bytes]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(table_of(batch))
    file.write(formula_safe(text.getvalue().encode("utf-8-sig")))  # Excel needs the mark to read UTF-8.


def write_workbook(batch: Batch, file: IO[bytes]) -> None:
    """Its cells are typed, so text needs no apostrophe and 007 keeps its zeros."""
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Results")
        sheet.freeze_panes(1, 0)
        for y, cells in enumerate(table_of(batch)):
            for x, cell in enumerate(cells):
                if isinstance(cell, int | float):
                    sheet.write_number(y, x, cell)
                elif cell:
                    fits = len(cell) <= EXCEL_CELL_CHARACTERS
                    sheet.write_string(y, x, cell if fits else cell[: EXCEL_CELL_CHARACTERS - len(CUT)] + CUT)


WRITERS: dict[str, Callable[[Batch, IO[bytes]], None]] = {"csv": write_csv, "xlsx": write_workbook}
