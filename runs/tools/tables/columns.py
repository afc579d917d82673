"""Gives each column of text its type. Where any value is in doubt, the column stays text and a note says why."""

import re
from typing import Any

from duckdb import DuckDBPyConnection

from runs.tools.tables.quoting import literal
from runs.tools.tables.spellings import (
    FULL_WIDTH,
    HALF_WIDTH,
    IDENTIFIER,
    MISSING,
    POINT,
    SPELLINGS,
    WHOLE,
    Spelling,
)

UNIT = re.compile(
    r"[-(]?([$€£¥￥₹]) ?[\d.,-]+\)?|[-(]?\d[\d.,\s]*(?:\s?([%$€£¥￥₹元])|\s([^\W\d]{1,4}|°[CF]))\)?"
)
DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|day|datum)($|[\W_])|日期")
# These need no rewriting, and no other spelling can fit them.
PLAIN = {"BIGINT": WHOLE, "DOUBLE": rf"{WHOLE}(\.[0-9]+)?"}
NARROWED = str.maketrans(FULL_WIDTH, HALF_WIDTH)
COULD_BE_THOUSANDS = re.compile(r"-?\d+|-?[1-9]\d{0,2}\.\d{3}")


def fits(pattern: str) -> str:
    return f"regexp_full_match(v, {literal(pattern)})"


class Column:
    """One column of the table `cells`. Making it finds the spellings that fit every value."""

    def __init__(self, database: DuckDBPyConnection, source: str, name: str, first_values: list[str]) -> None:
        self.database, self.source, self.name = database, source, name
        self.notes: list[str] = []
        self.type = "VARCHAR"
        self.spellings: list[Spelling] = []
        self.cleaned = source  # In half-width digits, without its unit, and without words such as n/a.
        narrowed = (value.translate(NARROWED) for value in first_values)
        self.sample = [value for value in narrowed if not re.fullmatch(MISSING, value)]
        if self.sample and not any(re.fullmatch(IDENTIFIER, v) for v in self.sample) and not self.is_plain():
            self.find_spellings()

    def ask(self, select: str, where: str = "true") -> Any:
        values = f"SELECT {self.cleaned} AS v, {self.source} AS written, row_number FROM cells"
        return self.database.execute(
            f"SELECT {select} FROM ({values}) WHERE v NOT NULL AND {where}"
        ).fetchone()

    def example(self, where: str) -> str:
        count, row, value = self.ask("count(*), min(row_number), arg_min(written, row_number)", where)
        return (
            f"{value[:40]!r} in row {row}" + (f" and {count - 1:,} more" if count > 1 else "")
            if count
            else ""
        )

    def is_plain(self) -> bool:
        for sql_type, pattern in PLAIN.items():
            if all(re.fullmatch(pattern, value) for value in self.sample):
                unclear = sql_type == "DOUBLE" and all(map(COULD_BE_THOUSANDS.fullmatch, self.sample))
                if unclear or not self.ask(f"bool_and({fits(pattern)})")[0]:
                    return False
                self.type = sql_type
                self.spellings = [Spelling("number", pattern, "v", POINT * (sql_type == "DOUBLE"))]
                if DATE_NAME.search(self.name) and all(20_000 < float(v) < 60_000 for v in self.sample):
                    self.notes.append(
                        "may hold a spreadsheet's day numbers. If so, add them to DATE '1899-12-30'"
                    )
                return True
        return False

    def find_spellings(self) -> None:
        units = {match and match[match.lastindex or 0] for match in map(UNIT.fullmatch, self.sample)}
        unit = (units.pop() or "") if len(units) == 1 else ""
        sample = [value.replace(unit, "").strip() for value in self.sample]
        scores = {each: sum(bool(re.fullmatch(each.pattern, v)) for v in sample) for each in SPELLINGS}
        best = max(scores.values())
        if best * 2 < len(sample):
            if sum(bool(UNIT.fullmatch(value)) for value in self.sample) * 2 > len(sample):
                shown = ", ".join(repr(value[:40]) for value in self.sample[:3])
                self.notes.append(f"was left as text, because its units differ, as in {shown}")
            return
        likely = [each for each, score in scores.items() if score == best]
        if self.example(f"regexp_matches(v, '[{FULL_WIDTH}]')"):
            self.cleaned = f"translate({self.source}, {literal(FULL_WIDTH)}, {literal(HALF_WIDTH)})"
        text, blanks = self.cleaned, self.example(fits(MISSING))
        bare = f"trim(replace({text}, {literal(unit)}, ''), ' \u00a0\u202f')"
        value = f"if(contains({text}, {literal(unit)}), {bare}, '?')" if unit else text
        self.cleaned = f"if(regexp_full_match({text}, {literal(MISSING)}), NULL, {value})"
        misfits = {
            each: self.example(f"CASE WHEN {fits(each.pattern)} THEN ({each.sql}) IS NULL ELSE true END")
            for each in likely
        }
        self.spellings = [each for each in likely if not misfits[each]]
        if not self.spellings:
            causes = "; ".join(dict.fromkeys(misfits.values()))
            self.notes.append(
                f"was left as text, because not every value is a {likely[0].kind} of one form: {causes}"
            )
            return
        if len(self.spellings) > 1 and not self.disagreement():
            first = self.spellings[0]
            self.spellings = [Spelling(first.kind, first.pattern, first.sql)]
        self.notes += [f"has {blanks}, read as empty"] if blanks else []
        self.notes += [f"is in {unit}, which was taken off its values"] if unit else []

    def disagreement(self) -> str:
        return self.example(f"({self.spellings[0].sql}) <> ({self.spellings[1].sql})")

    @property
    def convention(self) -> str:
        """What this column proves about how the file is written."""
        return self.spellings[0].convention if len(self.spellings) == 1 else ""

    def settle(self, conventions: set[str], point_is_decimal: bool) -> str:
        """The SQL for the typed column. Where two spellings fit, the other columns' conventions decide."""
        if not self.spellings:
            return self.source
        spelling = self.spellings[0]
        if len(self.spellings) > 1:
            usual = point_is_decimal and spelling.convention == POINT and not self.example("contains(v, ',')")
            chosen = [e for e in self.spellings if e.convention in conventions or (usual and e is spelling)]
            if len(chosen) != 1:
                self.notes = [
                    f"was left as text, because {self.disagreement()} could be written with "
                    f"{spelling.convention} or with {self.spellings[1].convention}. Say which, or convert it in SQL"
                ]
                return self.source
            if chosen[0] is not spelling or not usual:
                self.notes.append(f"was read with {chosen[0].convention}, like the other columns")
            spelling = chosen[0]
        if self.type == "VARCHAR":
            self.type = self.narrowest_type(spelling)
        value = re.sub(r"\bv\b", lambda _: self.cleaned, spelling.sql)
        return f"({value})::{self.type}"

    def narrowest_type(self, spelling: Spelling) -> str:
        if spelling.kind == "number":
            is_whole = f"regexp_full_match({spelling.sql}, {literal(WHOLE)})"
            return "BIGINT" if self.ask(f"bool_and({is_whole})")[0] else "DOUBLE"
        if spelling.kind == "date":
            if short := self.example(fits(r"\d\d?[-./]\d\d?[-./]\d\d( .*)?")):
                self.notes.append(f"has {short}, where the last part was read as a year from 1969 to 2068")
            if self.example(r"regexp_matches(v, ':\d\d[-+]\d')"):
                self.notes.append("has time zones, and was converted to UTC")
            return "TIMESTAMP" if self.ask("bool_or(contains(v, ':'))")[0] else "DATE"
        return "BOOLEAN"
