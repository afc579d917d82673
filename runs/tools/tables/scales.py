"""Where values fall along a chart's axis, and which of them get a label."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: list[tuple[float, str]]

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


def category_scale(labels: Sequence[str]) -> Scale:
    return Scale(-0.5, len(labels) - 0.5, list(enumerate(labels)))


def number_scale(values: Sequence[float]) -> Scale:
    """Ends and ticks fall on round numbers."""
    low, high = min(values), max(values)
    if math.isclose(low, high, abs_tol=1e-300):
        low, high = min(low, 0), max(high, 0) if high else 1
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(size * power for size in (1, 2, 5, 10) if (high - low) / (size * power) <= 7)
    if all(value.is_integer() for value in map(float, values)):
        step = max(step, 1)
    ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    grouping = "," * (max(-low, high) >= 10_000)  # So that a year is not written 2,024.
    return Scale(ticks[0], ticks[-1], [(tick, f"{tick:{grouping}.12g}") for tick in ticks])


def days(moment: date) -> float:
    exact = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return (exact - EPOCH) / timedelta(days=1)


def time_scale(moments: Sequence[date]) -> Scale:
    """Ticks stand at the data's own moments. The drawing drops those that would collide."""
    ticks = sorted({days(moment): str(moment) for moment in moments}.items())
    for idle_part in (" 00:00:00", ":00", "-01-01", "-01"):
        if all(label.endswith(idle_part) for _, label in ticks):
            ticks = [(at, label.removesuffix(idle_part)) for at, label in ticks]
    low, high = ticks[0][0], ticks[-1][0]
    margin = (high - low) / 30 or 1
    return Scale(low - margin, high + margin, ticks)
