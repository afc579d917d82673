"""What differs between two texts, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal

from runs.replies import Reply
from runs.search.terms import UNSPACED

WORD = re.compile(rf"[^\W{UNSPACED}]+ ?|\s+|.")
MOST_COMPARED = 3000  # The matcher can take time that grows with the square.
CONTEXT, LONGEST_QUOTE, MOST_QUOTED = 40, 300, 5


class Passage(Reply):
    change: Literal["same", "removed", "added"]
    text: str


def shared(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def stretches(before: str, after: str) -> Iterator[tuple[str, str]]:
    """Both texts, cut at the same places. Long ones are compared by line, and very long ones by their ends."""
    old, new = WORD.findall(before), WORD.findall(after)
    start = shared(old, new)
    end = shared(old[start:][::-1], new[start:][::-1])
    opening, closing = "".join(old[:start]), "".join(old[len(old) - end :])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) > MOST_COMPARED:
        old, new = ("".join(words).splitlines(keepends=True) for words in (old, new))
    if max(len(old), len(new)) > MOST_COMPARED:
        old, new = ["".join(old)], ["".join(new)]
    yield opening, opening
    for _, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
        yield "".join(old[a:b]), "".join(new[c:d])
    yield closing, closing


def passages(before: str, after: str) -> list[Passage]:
    found = []
    for old, new in [(before, after)] if before == after else stretches(before, after):
        if old == new:
            found.append(Passage(change="same", text=old))
        else:
            found += [Passage(change="removed", text=old), Passage(change="added", text=new)]
    return [passage for passage in found if passage.text]


def shown(text: str) -> str:
    return text.replace("\r", "\\r").replace("\n", "\\n").replace("\t", "\\t")


def described(before: str, after: str) -> str:
    """The first few changes, each as a line that was and a line that is."""
    cut = [pair for pair in stretches(before, after) if any(pair)]
    changed = [place for place, (old, new) in enumerate(cut) if old != new]
    lines = []
    for place in changed[:MOST_QUOTED]:
        for side, sign in enumerate("-+"):
            lead, rest = ("".join(pair[side] for pair in pairs) for pairs in (cut[:place], cut[place:]))
            length = min(len(cut[place][side]), LONGEST_QUOTE) + CONTEXT
            text = "…" * (len(lead) > CONTEXT) + lead[-CONTEXT:] + rest[:length] + "…" * (len(rest) > length)
            lines.append(f"{sign} {shown(text)}")
    pairs = list(dict.fromkeys(zip(lines[::2], lines[1::2], strict=True)))
    more = [f"and {len(changed) - MOST_QUOTED:,} more changes"] * (len(changed) > MOST_QUOTED)
    return "\n".join([*(line for pair in pairs for line in pair), *more])
