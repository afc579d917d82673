"""What is worth keeping of an answer. It only selects, so it costs no call and can invent nothing."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

SENTENCE = re.compile(r".+?(?:[。！？]+|(?<!\d)[.!?]+(?=\s)|(?<=\d\d)[.!?](?=\s)|$)\s*", re.MULTILINE)
CLAUSE_END = re.compile(r"[,;:.!?]\s+(?=\D)|[，；。！？\n]")
LIST_NUMBER = re.compile(r"^[\s#*>-]*(?:\d{1,2}[.)]\s)?")
DIGIT = re.compile(r"\d")
GAP = "… "
MAX_FIGURES, FIGURE_BYTES = 8, 100


def size(text: str) -> int:
    """In bytes, which follow tokens across scripts better than characters do."""
    return len(text.encode())


def clipped(text: str, limit: int) -> str:
    if size(text) <= limit:
        return text
    kept = text.encode()[: max(0, limit - size(GAP))].decode(errors="ignore")
    # Half a number would be a wrong number.
    return (kept.rstrip("0123456789.,") + GAP).rstrip()


def has_figure(text: str) -> bool:
    return bool(DIGIT.search(LIST_NUMBER.sub("", text)))


def gist(text: str, limit: int) -> str:
    """The opening, the conclusion, sentences with figures and then the rest, for as long as they fit."""
    if size(text := text.strip()) <= limit:
        return text
    sentences = SENTENCE.findall(text)
    sentences[0] = clipped(sentences[0], limit // 2)
    ends = (0, len(sentences) - 1)
    kept, room = set(), limit
    for number in sorted(range(len(sentences)), key=lambda n: (n not in ends, not has_figure(sentences[n]))):
        if (cost := size(sentences[number] + GAP)) <= room:
            kept.add(number)
            room -= cost
    return "".join(
        sentences[number] + GAP * (number + 1 not in kept and number != ends[1]) for number in sorted(kept)
    ).strip()


def key_figures(text: str, data: Any = None) -> list[str]:
    """A structured answer's numbers, by name, or else the clauses that hold one."""
    if isinstance(data, dict):
        found: Iterator[str] = (f"{name}: {value}" for name, value in _numbers(data, ""))
    else:
        found = (
            LIST_NUMBER.sub("", clause).strip() for clause in CLAUSE_END.split(text) if has_figure(clause)
        )
    return list(dict.fromkeys(islice((each for each in found if size(each) <= FIGURE_BYTES), MAX_FIGURES)))


def _numbers(data: Any, path: str) -> Iterator[tuple[str, float]]:
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _numbers(value, f"{path}.{key}" if path else str(key))
    elif type(data) in (int, float):
        yield path, data
