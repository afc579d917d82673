"""The values that a run of digits and separators can stand for."""

import re
from collections.abc import Iterable
from decimal import Decimal

_GROUPS = r"[1-9]\d{{0,2}}(?:[{0}]\d{{3}})+"
_BY_DECIMAL_MARK = {
    ".": re.compile(rf"(?:\d*|{_GROUPS.format(', _')}|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:\.\d+)?"),
    ",": re.compile(rf"(?:\d+|{_GROUPS.format('. _')})(?:,\d+)?"),
}
MARKS = "".join(_BY_DECIMAL_MARK)


def marks_that_fit(digits: str) -> str:
    return "".join(mark for mark, spelling in _BY_DECIMAL_MARK.items() if spelling.fullmatch(digits))


def usual_marks(runs: Iterable[str]) -> str:
    """A text that writes 12.5 means a thousand by 1,000. One that shows neither habit, or both, could mean either."""
    shown = {marks_that_fit(digits) for digits in runs if not digits.isdecimal()} & set(MARKS)
    return shown.pop() if len(shown) == 1 else MARKS


def values_of(digits: str, usual: str) -> list[Decimal]:
    """Each keeps the places that were written. There are none if the run is not one number."""
    if digits.isdecimal():
        return [Decimal(digits)]
    marks = marks_that_fit(digits)
    return [
        Decimal(re.sub(rf"[^\d{mark}]", "", digits).replace(",", "."))
        for mark in (usual if marks == MARKS else marks)
    ]
