"""Finds the numbers and dates in a text, with all that each could mean."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from editor.graph.figures.dates import FORMS, Moment, moments_of
from editor.graph.figures.spellings import usual_marks, values_of
from editor.graph.templates.limits import METER

POWERS = {
    **dict.fromkeys(["k", "thousand", "tsd", "千"], 3),
    **dict.fromkeys(["万", "萬", "만"], 4),
    "lakh": 5,
    **dict.fromkeys(["m", "mn", "mio", "million", "millionen", "millones", "百万"], 6),
    **dict.fromkeys(["crore", "千万"], 7),
    **dict.fromkeys(["亿", "億", "억"], 8),
    **dict.fromkeys(["b", "bn", "mrd", "billion", "milliard", "milliarde", "milliarden"], 9),
    **dict.fromkeys(["tn", "trillion", "万亿"], 12),
}
_WORDS = "|".join(sorted((word for word in POWERS if len(word) > 1 or not word.isascii()), key=len)[::-1])
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥￥₹₩]\ ?|(?:USD|EUR|GBP|JPY|CNY|RMB|CHF|INR|Rs\.?)\ ?)"
# One character for one, so that a place in the plain text is the same place in the original.
_PLAIN = str.maketrans("０１２３４５６７８９．％＋－−\u00a0\u202f\u2009", "0123456789.%+--   ")
_NOT_CLAIMS = re.compile(
    r"""^[ \t>#*_-]{0,12}(?:\(?\d{1,3}(?:\.\d{1,2}){0,4}(?:[.)][*_]{0,2}(?=\s)|、)|（\d{1,3}）)  # 1. and 2)
    |^\#{1,6}\ \d{1,2}(?:\.\d{1,2}){1,4}(?=\ [A-Z][a-z])  # A section's number.
    |\]\([^()\s]{0,2000}\)|https?://[^\s"|]++
    |\[\^\d{1,3}\]|(?<=[\w.\]])\[\d{1,3}\]  # A footnote's mark.""",
    re.MULTILINE | re.VERBOSE,
)
_NUMBER = re.compile(
    rf"""(?P<name>(?<![A-Za-z])(?!{_CURRENCY}-?\d)[A-Za-z]++_?\d[\dA-Za-z]*+(?:\.\d++)*+)  # Q3, v2.1
    |(?P<sign>(?<![\dA-Za-z%)\]-])[-+]|(?<![^\s(|])–)?(?P<currency>{_CURRENCY})?(?P<inner_sign>(?<=[$€£¥])-)?
    (?P<digits>(?:[1-9]\d{{0,2}}(?:[ '’]\d{{3}}(?!\d))++|\d++|(?<![\w.])\.\d++)(?:[.,]\d++)*+)
    (?:[eE](?P<exponent>[-+]?\d{{1,3}})(?!\d))?
    (?:\ ?(?P<percent>%|(?i:per\ ?cent|prozent)\b)
      |(?P<letter>[kKmMB]|(?<=\d)b|\ [kKM])(?![A-Za-z])
      |[ -]?(?P<word>(?i:{_WORDS}))s?(?![a-z米克瓦])(?P<rest>(?<=[万萬亿億])(?:\d{{1,4}}(?:千万|[千万萬])){{1,3}})?)?""",
    re.VERBOSE,
)
_RANGE = re.compile(r" ?(?:[-–—~至到]|to|and) ?")
_HEDGE = re.compile(
    r"(?:\b(?:about|around|roughly|nearly|almost|approx\w*\.?|some|over|under|than|ca\.|etwa|rund)|[~≈约近])\W{0,3}$",
    re.IGNORECASE,
)
_FALL = re.compile(
    r"(?:\b(?:f[ae]ll|down|drop|declin|decreas|los[st]|lower|minus|negative|shr[aiu]nk|cut|deficit)|降|跌|减|亏)[^\d.;\n]*$",
    re.IGNORECASE,
)
_STATED_SCALE = re.compile(
    r"(?:\bin |\(|单位[:：] ?)[$€£]? ?(thousand|million|billion|百万|万|亿)", re.IGNORECASE
)


class Number(NamedTuple):
    start: int
    end: int
    values: list[Decimal]  # Without the sign. The exponent of each says how exactly it was written.
    pieces: list[Decimal]  # The numbers that it holds, if it may be several with only a separator between.
    sign: str
    percent: bool
    bare: bool


class Reading:
    def __init__(self, text: str) -> None:
        self.dates: list[tuple[int, int, set[Moment]]] = []
        self._text = _NOT_CLAIMS.sub(_blank, text.translate(_PLAIN))
        for form in FORMS:
            METER.get().tick()
            self._text = form.sub(self._take_date, self._text)

    def _take_date(self, match: re.Match[str]) -> str:
        METER.get().tick()
        self.dates.append((*match.span(), moments_of(match)))
        return _blank(match)

    def numbers(self) -> Iterator[Number]:
        meter, matches = METER.get(), []
        for match in _NUMBER.finditer(self._text):
            meter.tick()
            if match["digits"]:
                matches.append(match)
        usual = usual_marks(
            {_digits(match) for match in matches if not (match["exponent"] or self._among_fields(match))}
        )
        for match, following in zip(matches, [*matches[1:], None], strict=False):
            meter.tick()
            ranged = following and _RANGE.fullmatch(self._text, match.end(), following.start())
            yield self._number(match, following if ranged else None, usual)

    def _number(self, match: re.Match[str], range_end: re.Match[str] | None, usual: str) -> Number:
        digits, power, percent = _digits(match), _power(match), bool(match["percent"])
        written = values_of(digits, "." if match["exponent"] else usual)
        values = [value.scaleb(power) for value in written] if power else written
        if match["letter"] == "m" and not match["currency"]:  # Or metres, or minutes.
            values = values + written
        if range_end and not power and not percent:  # The 3 of "3 to 4 million".
            values = values + [value.scaleb(_power(range_end)) for value in written]
            percent = bool(range_end["percent"])
        for part in _NUMBER.finditer(re.sub(r"(?<=\D)(?=\d)", " ", match["rest"])) if match["rest"] else ():
            more = Decimal(part["digits"]).scaleb(_power(part))  # The 2000万 of 1亿2000万.
            values = [(value + more).quantize(more) for value in values if value.adjusted() < 20]
        apart = " " if " " in digits else "," if not written or self._among_fields(match) else ""
        pieces = [v for piece in digits.split(apart) for v in values_of(piece, ".")] if apart else []
        sign = (match["sign"] or match["inner_sign"] or "").replace("–", "-")
        return Number(*match.span(), values, pieces, sign, percent, match[0].isdecimal())

    def _among_fields(self, match: re.Match[str]) -> bool:
        """In a line of CSV or compact JSON, commas part numbers."""
        if "," not in match["digits"]:
            return False
        start, end = match.span()
        before, after = self._text[max(0, start - 1) : start], self._text[end : end + 2]
        return before in (",", "[") or (after[:1] == "," and bool(after[1:].strip()))

    def is_hedged(self, number: Number) -> bool:
        return bool(_HEDGE.search(self._text, max(0, number.start - 20), number.start))

    def may_be_negative(self, number: Number) -> bool:
        """As in "fell by 4%", or an accountant's (4)."""
        bracketed = self._text[number.start - 1 : number.start] + self._text[number.end : number.end + 1]
        return bracketed == "()" or bool(_FALL.search(self._text, max(0, number.start - 30), number.start))

    def stated_powers(self) -> set[int]:
        """Those of headings such as "Revenue, in millions"."""
        return {POWERS[word.casefold()] for word in _STATED_SCALE.findall(self._text)}


def _blank(match: re.Match[str]) -> str:
    return "\t" * len(match[0])


def _digits(match: re.Match[str]) -> str:
    return match["digits"].replace("'", "_").replace("’", "_")


def _power(match: re.Match[str]) -> int:
    scale = (match["letter"] or match["word"] or "").strip().casefold()
    return POWERS.get(scale, 0) + int(match["exponent"] or 0)
