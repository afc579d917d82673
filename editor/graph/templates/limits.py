"""The bounds on one rendering.

A single operation such as `9 ** 9 ** 9` holds the interpreter until it ends, so anything that can
make far more than it is given is priced before it runs. The rest is measured afterwards.
"""

import re
import time
from collections.abc import Callable, ItemsView, KeysView, Sized, ValuesView
from contextvars import ContextVar
from typing import Any

from editor.graph.templates.errors import Runaway

MAX_CHARACTERS = 4_000_000
MAX_SECONDS = 0.5
MAX_DIGITS = 1000
ITEM = 16  # What a list's item counts for, in characters, besides its own size.
_MAX_MADE = 10 * MAX_CHARACTERS
_COLLECTIONS = (list, tuple, set, ItemsView, KeysView, ValuesView)


class Meter:
    def __init__(self) -> None:
        # Processor time, so that a busy machine does not fail a sound template.
        self.deadline = time.thread_time() + MAX_SECONDS
        self.made = self.written = 0

    def tick(self) -> None:
        if time.thread_time() > self.deadline:
            raise Runaway(f"takes more than {MAX_SECONDS} s to fill in. Look for a loop that runs too long.")

    def charge(self, value: Any) -> Any:
        self.tick()
        if isinstance(value, int):
            require_digits(value.bit_length() * 0.3)
        self.made += require_size(size(value))
        require_size(self.made * MAX_CHARACTERS // _MAX_MADE)
        return value

    def write(self, text: str) -> str:
        self.written = require_size(self.written + len(text))
        return text


METER: ContextVar[Meter] = ContextVar("meter")


def require_size(characters: int) -> int:
    if characters > MAX_CHARACTERS:
        raise Runaway(f"grows past the limit of {MAX_CHARACTERS:,} characters.")
    return characters


def require_digits(digits: float) -> None:
    if digits > MAX_DIGITS:
        raise Runaway(f"makes a number of more than {MAX_DIGITS:,} digits.")


def size(value: Any) -> int:
    """About how long the value is when written out. Counting stops once past the limit."""
    total, unread = 0, [value]
    while unread and total <= MAX_CHARACTERS:
        item = unread.pop()
        if isinstance(item, str):
            total += len(item)
        elif isinstance(item, int):
            total += item.bit_length() // 3
        elif isinstance(item, range):
            total += ITEM * len(item)
        elif isinstance(item, dict):
            unread += (item.keys(), item.values())
        elif isinstance(item, _COLLECTIONS):
            total += ITEM * len(item)
            unread.extend(item)
    return total


def _width(value: Any) -> int:
    return abs(value) if isinstance(value, int) else size(value)


def _count(value: Any) -> int:
    return len(value) if isinstance(value, Sized) else 1


def _padding(value: Any, *options: Any) -> int:
    return size(value) + sum(map(_width, options))


def _padding_each_line(value: Any, *options: Any) -> int:
    return size(value) + (len(str(value).splitlines()) + 1) * sum(map(_width, options))


def _indented_json(value: Any, indent: Any = 0) -> int:
    total, level, depth = size(value), [value], 0
    while indent and level:
        total += 2 * len(level) * depth * _width(indent)
        level = [
            child
            for item in level
            if isinstance(item, list | tuple | dict)
            for child in (item.values() if isinstance(item, dict) else item)
        ]
        depth += 1
    return total


def _wrapping(value: Any, *options: Any) -> int:
    # Slow for its size, and quadratic in the length of a word that it must break.
    longest_word = max(map(len, str(value).split()), default=0)
    return size(value) * (8 + longest_word // 100 + sum(len(o) for o in options if isinstance(o, str)))


def _formatting(value: Any, *arguments: Any) -> int:
    text = str(value)
    if not isinstance(value, str) and "%" not in text:
        return 0
    widths = sum(int(digits[:12]) for digits in re.findall(r"%(?:\([^%]*\))?[-+ #0]*+(\d*+)", text) if digits)
    widths += sum(int(digits[:12]) for digits in re.findall(r"%[^%.]*+\.(\d+)", text))
    if re.search(r"%[-+ #.\d]*+\*|%\([^)%]*+[(%]", text):
        raise Runaway("uses a % format whose width cannot be told in advance. Write the width as a number.")
    return len(text) + widths + text.count("%") * max(map(size, _flattened(arguments)), default=0)


def _flattened(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    return arguments[0] if len(arguments) == 1 and isinstance(arguments[0], tuple) else arguments


def _brace_formatting(text: str, *arguments: Any) -> int:
    specifications = re.findall(r"\{[^{}:]*+:([^{}]*+\{?)", text)
    if any(specification.endswith("{") for specification in specifications):
        raise Runaway("uses a format whose width cannot be told in advance. Write the width as a number.")
    widths = sum(int(digits.lstrip("0")[:12] or 0) for digits in re.findall(r"\d+", " ".join(specifications)))
    return len(text) + widths + text.count("{") * max(map(size, arguments), default=0)


def _replacing(value: Any, *options: Any) -> int:
    text, longest = str(value), max(map(size, options), default=0)
    # Keywords may come in any order, so either text may be the one that is sought.
    return len(text) + longest * max((text.count(str(option)) for option in options[:2]), default=0)


def _joining(items: Any, *options: Any) -> int:
    return size(items) + _count(items) * max(map(size, options), default=0)


def _expanding_tabs(text: str, width: Any = 8) -> int:
    return len(text) + text.count("\t") * _width(width)


def _searching(value: Any, *options: Any) -> int:
    return size(value) * size(options) // 200


def _walking(value: Any, *options: Any) -> int:
    return _count(value) * (ITEM + sum(map(size, options)) // ITEM)


def _grouping(value: Any, *options: Any) -> int:
    return ITEM * (_count(value) + sum(map(_width, options)))


Price = Callable[..., int]

FILTER_PRICES: dict[str, Price] = {
    "center": _padding,
    "indent": _padding_each_line,
    "tojson": _indented_json,
    "wordwrap": _wrapping,
    "format": _formatting,
    "replace": _replacing,
    "trim": _searching,
    "title": lambda value: 4 * size(value),
    "join": _joining,
    "round": lambda _, *options: sum(map(_width, options)) * MAX_CHARACTERS // MAX_DIGITS // 4,
    "sum": lambda value, *options: _searching(value, value) if any(map(_is_sequence, options)) else 0,
    **dict.fromkeys(["batch", "slice"], _grouping),
    **dict.fromkeys(["list", "sort", "unique", "groupby", "min", "max", "map"], _walking),
    **dict.fromkeys(["select", "reject", "selectattr", "rejectattr"], _walking),
}
# These tests use `%`, which formats when it is given text.
TEST_PRICES: dict[str, Price] = dict.fromkeys(["odd", "even", "divisibleby"], _formatting)
METHOD_PRICES: dict[str, Price] = {
    "format": _brace_formatting,
    "replace": _replacing,
    "join": lambda *arguments: _joining(*reversed(arguments)),
    "expandtabs": _expanding_tabs,
    **dict.fromkeys(["center", "ljust", "rjust", "zfill"], _padding),
    **dict.fromkeys(["strip", "lstrip", "rstrip", "rfind", "rindex", "rsplit", "rpartition"], _searching),
}


def _is_sequence(value: Any) -> bool:
    return isinstance(value, str | list | tuple)


def price_operator(operator: str, left: Any, right: Any) -> None:
    if operator == "**" and isinstance(left, int) and isinstance(right, int) and abs(left) > 1:
        require_digits(min(right, 10**9) * (left.bit_length() - 1) * 0.3)
    elif operator == "%" and isinstance(left, str):
        require_size(_formatting(left, right))
    elif operator == "*":
        for sequence, times in ((left, right), (right, left)):
            if _is_sequence(sequence) and isinstance(times, int):
                require_size(size(sequence) * times)
