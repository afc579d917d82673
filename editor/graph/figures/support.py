"""Matches a report's numbers against those of its sources."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from decimal import Decimal
from operator import itemgetter
from typing import Any

from editor.graph.figures.dates import Moment
from editor.graph.figures.reading import Number, Reading
from editor.graph.templates.errors import Forbidden, Runaway
from editor.graph.templates.limits import METER
from editor.graph.templates.values import Answer, as_text

ROUGHEST = Decimal("0.05")  # However many zeros a number ends in, it is this close to its source.
YEARS = range(1900, 2100)


class Evidence:
    def __init__(self, sources: Iterable[Any]) -> None:
        self.moments: set[Moment] = set()
        self._amounts: list[tuple[Decimal, Number, Reading]] = []
        self._shares: list[tuple[Decimal, Number, Reading]] = []  # Percentages, as fractions of one.
        for source in sources:
            self._add(Reading(_text_of(source)))
        for known in (self._amounts, self._shares):
            known.sort(key=itemgetter(0))

    def _add(self, reading: Reading) -> None:
        for moment in {moment for *_, moments in reading.dates for moment in moments}:
            self.moments |= moment.vaguer()
        powers = reading.stated_powers()
        for number in reading.numbers():
            for value in {*number.values, *number.pieces}:
                self._amounts.append((value, number, reading))
                if number.percent:
                    self._shares.append((value.scaleb(-2), number, reading))
                else:
                    self._amounts += [(value.scaleb(power), number, reading) for power in powers]

    def supports(self, number: Number, *, hedged: bool) -> bool:
        if _is_year(number) and Moment(int(number.values[0])) in self.moments:
            return True
        for value in number.values:
            margin = _margin(value, rough=hedged or (value >= 1000 and not _is_year(number)))
            found = [_near(self._amounts, value, margin)]
            if number.percent:
                fractions = _near(self._amounts, value.scaleb(-2), margin.scaleb(-2))
                found.append(each for each in fractions if not each[0].percent and not each[0].bare)
            elif value != value.to_integral():
                found.append(_near(self._shares, value, margin))
            if any(_signs_agree(number.sign, *each) for near in found for each in near):
                return True
        return bool(number.pieces) and all(any(_near(self._amounts, p, _margin(p))) for p in number.pieces)


def unsupported_numbers(report: Any, *sources: Any) -> list[str]:
    """The numbers and dates in the report that no source gives, as they are written there, in order."""
    if not sources:
        raise Forbidden("calls unsupported_numbers with no source. Write unsupported_numbers(Report, Data).")
    text = _text_of(report)
    try:
        evidence, reading = Evidence(sources), Reading(text)
        spans = [(start, end) for start, end, moments in reading.dates if not moments & evidence.moments]
        spans += [
            (number.start, number.end)
            for number in reading.numbers()
            if (number.values or number.pieces)  # 1.2.3 is a name.
            and not evidence.supports(number, hedged=reading.is_hedged(number))
        ]
    except Runaway:
        raise Runaway(
            "gives unsupported_numbers more than it can read in time. Name smaller sources."
        ) from None
    return list(dict.fromkeys(text[start:end] for start, end in sorted(spans)))


def _text_of(value: Any) -> str:
    """Structured data is read value by value, since JSON's escapes would run into its numbers."""
    value = value.data if isinstance(value, Answer) and value.data is not None else value
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        METER.get().tick()
        return "\n".join(map(_text_of, value))
    # An exponent shows that the point is a decimal point, even in 1.234.
    return f"{Decimal(repr(value)):e}" if isinstance(value, float) else as_text(value)


def _is_year(number: Number) -> bool:
    return number.bare and YEARS.start <= number.values[0] < YEARS.stop


def _margin(value: Decimal, *, rough: bool = False) -> Decimal:
    """Half of the last digit written, or for a rough number, of the last that is not a zero."""
    written, significant = (
        Decimal(5).scaleb(int(v.as_tuple().exponent) - 1) for v in (value, value.normalize())
    )
    return max(written, min(significant, value * ROUGHEST)) if rough and written >= 0.5 else written


def _near(
    known: list[tuple[Decimal, Number, Reading]], value: Decimal, margin: Decimal
) -> Iterator[tuple[Number, Reading]]:
    first = bisect_left(known, value - margin, key=itemgetter(0))
    for index in range(first, bisect_right(known, value + margin, key=itemgetter(0))):
        METER.get().tick()
        yield known[index][1:]


def _signs_agree(sign: str, source: Number, reading: Reading) -> bool:
    """A number with no sign fits either, because reports say "fell by 4%"."""
    if sign == "-":
        return source.sign == "-" or (not source.sign and reading.may_be_negative(source))
    return not sign or source.sign != "-"
