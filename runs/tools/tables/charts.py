"""Checks that a query's result can be charted, and works out what goes where."""

import math
from datetime import date
from typing import Any

from runs.tools.isolation.child import InputError
from runs.tools.tables import database, scales
from runs.tools.tables.drawing import COLOURS, Drawing, Look
from runs.tools.tables.reports import markdown, rows_phrase, with_notes

MAX_BARS, MAX_POINTS, ROWS_SHOWN = 60, 5000, 30


def draw(query: str, files: database.Files, settings: dict[str, str]) -> tuple[str, bytes]:
    """The data that is plotted, as Markdown, and the SVG."""
    look = Look(**settings)
    limit = MAX_BARS if look.has_bars else MAX_POINTS
    with database.answer(query, files) as (result, notes):
        x_name, *names = result.columns
        numeric = [database.is_numeric(kind) for kind in result.types]
        rows: list[Any] = database.fetch(result, limit + 1)
    if not 1 <= len(names) <= len(COLOURS) or not all(numeric[1:]):
        raise InputError(
            f"After its first column, the query must give 1 to {len(COLOURS)} columns of numbers. "
            "For a series for each group, use sum(x) FILTER (WHERE …) or PIVOT."
        )
    if len(rows) > limit:
        raise InputError(f"A {look.kind} chart takes at most {limit:,} rows. Aggregate them, or add a LIMIT.")

    placed = rows if look.has_bars else [row for row in rows if is_drawable(row[0])]
    series = {
        name: [float(row[index]) if is_drawable(row[index]) else None for row in placed]
        for index, name in enumerate(names, 1)
    }
    values = [value for column in series.values() for value in column if value is not None]
    if not values:
        raise InputError("The query gave no numbers to draw.")
    if left_out := len(rows) * len(names) - len(values):
        notes.append(f"Empty or infinite values were not drawn: {left_out:,}.")
    positions, x_scale = place([row[0] for row in placed], look, is_numeric=numeric[0])
    if look.kind != "scatter" and len(set(x := [row[0] for row in placed])) < len(x):
        raise InputError(
            f"The first column, {x_name}, repeats a value. Group by it, so that each has one row."
        )

    y_scale = scales.number_scale([*values, 0] if look.has_bars else values)  # A bar's length is its value.
    svg = Drawing(look, x_name, x_scale, y_scale, positions, series).svg()
    shown = f"{rows_phrase(len(rows))}{f', starting with these {ROWS_SHOWN}' * (len(rows) > ROWS_SHOWN)}:"
    return with_notes([shown, markdown([x_name, *names], rows[:ROWS_SHOWN])], notes), svg


def is_drawable(value: object) -> bool:
    return math.isfinite(value) if isinstance(value, float) else value is not None


def place(x: list[Any], look: Look, *, is_numeric: bool) -> tuple[list[float], scales.Scale]:
    if not look.has_bars and is_numeric:
        positions = list(map(float, x))
        return positions, scales.number_scale(positions)
    if not look.has_bars and isinstance(x[0], date):
        return list(map(scales.days, x)), scales.time_scale(x)
    labels = [(database.as_text(value) or "(empty)").removesuffix(" 00:00:00") for value in x]
    order = {label: float(index) for index, label in enumerate(dict.fromkeys(labels))}
    return [order[label] for label in labels], scales.category_scale(list(order))
