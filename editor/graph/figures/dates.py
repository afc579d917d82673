"""Dates and times of day, which are compared whole: 5 March supports neither a 5 nor a 3."""

import itertools
import re
from typing import NamedTuple

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = (
    r"(?P<name>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])"
_ORDINAL = r"(?:st|nd|rd|th)?"
# Longer forms come first. Each refuses to start or stop in the middle of a number.
FORMS = [
    re.compile(rf"(?<!\d)(?<!\d\.){form}(?!\.?\d|%)")
    for form in (
        r"(?P<hour>2[0-3]|[01]?\d):(?P<minute>[0-5]\d)(?::[0-5]\d(?:\.\d+)?)?(?: ?(?P<half>[apAP])\.?[mM]\b)?",
        rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
        rf"(?P<day>[0-3]?\d)[-/.](?P<either>[0-3]?\d)[-/.]{_YEAR}",
        rf"(?:{_YEAR} ?年 ?)?{_MONTH} ?月(?: ?{_DAY} ?[日号])?",
        rf"(?<!\d,){_DAY}{_ORDINAL}(?: of |\.? |-){_NAME}(?:\.?,?[ -]{_YEAR})?",
        rf"{_NAME}\.?,? {_YEAR}",
        rf"{_NAME}\.? {_DAY}{_ORDINAL}(?:,? {_YEAR})?(?!,\d|[a-zA-Z]| (?:thousand|[mb]illion))",
        rf"{_YEAR}[-/](?P<month>1[0-2]|0[1-9])",
    )
]


class Moment(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    minutes: int | None = None

    def vaguer(self) -> set["Moment"]:
        """Itself, and every way to tell it with parts left out."""
        return {Moment(*parts) for parts in itertools.product(*({part, None} for part in self))}


def moments_of(match: re.Match[str]) -> set[Moment]:
    """More than one where the day and the month could change places."""
    parts = match.groupdict()
    number = {name: int(text) for name, text in parts.items() if text and text.isdecimal()}
    if "hour" in number:
        hour = number["hour"] % 12 + 12 * (parts["half"] in "pP") if parts["half"] else number["hour"]
        return {Moment(minutes=60 * hour + number["minute"])}
    year, day = number.get("year"), number.get("day")
    if "either" in number:
        return {Moment(year, number["either"], day), Moment(year, day, number["either"])}
    return {Moment(year, number.get("month") or 1 + MONTHS.index(parts["name"][:3].lower()), day)}
