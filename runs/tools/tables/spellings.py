"""The ways in which people write numbers, dates and truth values.

The patterns mean the same to Python and to DuckDB. In the SQL, `v` is a cell's text.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Spelling:
    kind: str
    pattern: str
    sql: str  # NULL where the text fits the pattern but means nothing, such as 31 February.
    convention: str = ""  # Set where a rival spelling reads the same text differently.


POINT, COMMA = "a decimal point", "a decimal comma"
DAY_FIRST, MONTH_FIRST = "the day first", "the month first"
MISSING = r"(?i)n/?a|n\.a\.|nan|null|none|[-–—?]|#(n/a|div/0!|value!|ref!|name\?|num!|null!)"
# Leading zeros, a dialling code, or more digits than a number can hold.
IDENTIFIER = r"0[0-9]+|\+[0-9]{9,}|[0-9]{19,}"
WHOLE = r"-?(0|[1-9][0-9]{0,17})"
# As a Chinese or Japanese keyboard types them.
FULL_WIDTH, HALF_WIDTH = "０１２３４５６７８９．，－＋／：（）％＄￥\u3000", "0123456789.,-+/:()%$¥ "
GAPS = " \u00a0\u202f'’"


def number(convention: str, mark: str, group: str) -> Spelling:
    grouped = (
        rf"[1-9][0-9]{{0,2}}([{group}{GAPS}][0-9]{{3}})+|[1-9][0-9]?([{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    )
    body = rf"((0|[1-9][0-9]{{0,17}}|{grouped})([{mark}][0-9]+)?|[{mark}][0-9]+)([eE][-+]?[0-9]{{1,2}})?"
    bare = rf"regexp_replace(replace(v, '−', '-'), $$[{group}{GAPS}()]|-\z$$, '', 'g')"
    sign = "CASE WHEN v[-1] IN (')', '-') THEN '-' ELSE '' END"
    return Spelling(
        "number", rf"[-+−]?{body}|\({body}\)|{body}-", f"{sign} || replace({bare}, '{mark}', '.')", convention
    )


def date(pattern: str, formats: list[str], convention: str = "", text: str = "v") -> Spelling:
    times = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
    pattern += r"( [0-9]{1,2}:[0-9]{2}(:[0-9]{2})?( [AaPp][Mm])?)?"
    return Spelling(
        "date",
        pattern,
        f"try_strptime({text}, {[day + time for time in times for day in formats]})",
        convention,
    )


SLASHED = "replace(regexp_replace(v, '[-.年月]', '/', 'g'), '日', '')"
YEAR_LAST = r"[0-9]{1,2}[-/][0-9]{1,2}[-/]([0-9]{4}|[0-9]{2})"
SPELLINGS = [
    number(POINT, ".", ","),
    number(COMMA, ",", "."),
    Spelling("truth value", "(?i)true|false", "v::BOOLEAN"),
    Spelling(
        "date",
        r"[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?(Z|[-+][0-9]{2}(:?[0-9]{2})?)?)?",
        "timezone('UTC', try_cast(v AS TIMESTAMPTZ))",
    ),
    date(r"[0-9]{4}[-/.年][0-9]{1,2}[-/.月][0-9]{1,2}日?", ["%Y/%m/%d"], text=SLASHED),
    date(r"([0-9]{1,2}\.[0-9]{1,2}\.[0-9]{4}|[0-9]{2}\.[0-9]{2}\.[0-9]{2})", ["%d.%m.%y", "%d.%m.%Y"]),
    date(YEAR_LAST, ["%d/%m/%y", "%d/%m/%Y"], DAY_FIRST, SLASHED),
    date(YEAR_LAST, ["%m/%d/%y", "%m/%d/%Y"], MONTH_FIRST, SLASHED),
    date(
        r"([0-9]{1,2}[- ][A-Za-z]{3,9}[- ]|[A-Za-z]{3,9} [0-9]{1,2},? )([0-9]{4}|[0-9]{2})",
        [f"{day} {year}" for day in ("%d %b", "%d %B", "%b %d", "%B %d") for year in ("%y", "%Y")],
        text="replace(replace(v, '-', ' '), ',', '')",
    ),
]
