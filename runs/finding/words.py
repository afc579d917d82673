"""The words under which a run is indexed, and those that a search looks for."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from runs.search.terms import words_of

MOST_BYTES = 500_000  # Of one run's distinct words. PostgreSQL takes 1 MB, with its own overhead.
MOST_READ_CHARACTERS = 20_000_000
LONGEST_WORD = 64
SHORTEST_START = 3  # Fewer letters begin too many words to be quick, or useful.
MOST_TERMS = 32


class Term(NamedTuple):
    text: str
    is_start: bool


def pairs(unspaced: str) -> list[str]:
    return ["".join(pair) for pair in pairwise(unspaced)]


def words_in(texts: Iterable[str]) -> Iterator[str]:
    """Chinese and its like have no spaces, so each character and each pair stands for a word."""
    seen: set[str] = set()
    room = MOST_READ_CHARACTERS
    for text in texts:
        if room <= 0:
            return
        pieces = [piece for piece in dict.fromkeys(text[:room].split()) if piece not in seen]
        room -= len(text)
        seen.update(pieces)
        for unspaced, word in words_of(" ".join(pieces), limit=None):
            yield from [word[:LONGEST_WORD]] if word else [*pairs(unspaced), *unspaced]


def indexed_form(texts: Iterable[str]) -> str:
    words: dict[str, None] = {}
    room = MOST_BYTES
    for word in words_in(texts):
        if word not in words:
            if (room := room - len(word.encode()) - 1) < 0:
                break
            words[word] = None
    return " ".join(words)


def terms_in(search: str) -> list[Term]:
    terms = []
    for unspaced, word in words_of(search):
        if word:
            terms.append(Term(word[:LONGEST_WORD], len(word) >= SHORTEST_START and word.isalpha()))
        else:
            terms += [Term(piece, False) for piece in pairs(unspaced) or [unspaced]]
    return list(dict.fromkeys(terms))[:MOST_TERMS]
