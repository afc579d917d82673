"""The one search, for memories and for agents. It ranks by keywords and, given vectors, by meaning too."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from runs.search.keywords import Keywords
from runs.search.terms import terms_of

Vector = NDArray[np.float32]  # Of length 1.

MEANING_WORTH = 2  # Beside a keyword score, which is about 1 for a good match.
LEAST_MEANING = 0.2
KEYWORD_SHORTLIST, NEWEST_SHORTLIST, MEANING_SHORTLIST = 100, 20, 200


class Entry(NamedTuple):
    id: int
    terms: bytes
    signs: bytes = b""


@dataclass
class Query:
    weights: dict[str, float]
    vector: Vector | None = None
    baseline: float = 0  # The cosine that the model gives to unrelated texts.
    model_id: int = 0

    @classmethod
    def of(cls, text: str, background: str = "", background_worth: float = 0) -> "Query":
        """The words of the `background` count for so many words in all, however long it is."""
        weights = dict.fromkeys(terms_of(text), 1.0)
        others = [term for term in dict.fromkeys(terms_of(background)) if term not in weights]
        return cls(weights | {term: min(1, background_worth / len(others)) for term in others})


class Hit(NamedTuple):
    id: int
    keywords: float
    meaning: float | None

    @property
    def score(self) -> float:
        return self.keywords + MEANING_WORTH * (self.meaning or 0)


def signs_of(vector: Vector) -> bytes:
    """A bit for each dimension, which is enough to shortlist by, in a thirty-second of the memory."""
    bits = np.packbits(vector > 0).tobytes()
    return bits + bytes(-len(bits) % 8)


class Index:
    def __init__(self, entries: Sequence[Entry] = ()) -> None:
        self._keywords = Keywords()
        self._slots: dict[int, int] = {}
        self._ids: list[int] = []
        self._alive = np.zeros(0, bool)
        self._signs: list[tuple[NDArray[np.intp], NDArray[np.uint64]]] = []
        self.add(entries)

    def __len__(self) -> int:
        return len(self._slots)

    @property
    def is_mostly_removed(self) -> bool:
        return len(self._ids) > 2 * len(self)

    def add(self, entries: Sequence[Entry]) -> None:
        """An entry replaces any earlier one with its id."""
        if not entries:
            return
        ids, first = [entry.id for entry in entries], len(self._ids)
        self.remove(ids)
        self._ids += ids
        self._slots.update(zip(ids, range(first, len(self._ids)), strict=True))
        self._alive = np.concatenate([self._alive, np.ones(len(ids), bool)])
        self._keywords.add([entry.terms for entry in entries])
        if signed := [slot for slot, entry in enumerate(entries, first) if entry.signs]:
            words = np.frombuffer(b"".join(entry.signs for entry in entries), np.uint64)
            self._signs.append((np.array(signed), words.reshape(len(signed), -1).T))

    def remove(self, ids: Iterable[int]) -> None:
        self._alive[[self._slots.pop(each) for each in ids if each in self._slots]] = False

    def keep_only(self, ids: set[int]) -> None:
        self.remove(self._slots.keys() - ids)

    def search(
        self, query: Query, vectors_of: Callable[[list[int]], Mapping[int, Vector | None]]
    ) -> list[Hit]:
        """What shares a word or is close in meaning, best first.

        `vectors_of` is asked for a shortlist. An id that it leaves out is gone, and is left out here too.
        """
        scores = self._keywords.scores(query.weights, self._alive)
        matching = np.flatnonzero(scores)
        slots = {*matching[_highest(scores[matching], KEYWORD_SHORTLIST)], *matching[-NEWEST_SHORTLIST:]}
        if query.vector is not None and self._signs:
            slots.update(self._nearest(query.vector))
        hits = []
        for entry_id, vector in vectors_of([self._ids[slot] for slot in slots]).items():
            keywords, meaning = float(scores[self._slots[entry_id]]), None
            if vector is not None and query.vector is not None:
                meaning = max(0, (float(vector @ query.vector) - query.baseline) / (1 - query.baseline))
            if keywords or (meaning or 0) >= LEAST_MEANING:
                hits.append(Hit(entry_id, keywords, meaning))
        return sorted(hits, key=lambda hit: (hit.score, hit.id), reverse=True)

    def _nearest(self, vector: Vector) -> NDArray[np.intp]:
        if len(self._signs) > 1 or not self._signs[0][1].flags.c_contiguous:
            added_slots, added_words = zip(*self._signs, strict=True)
            self._signs = [
                (np.concatenate(added_slots), np.ascontiguousarray(np.concatenate(added_words, 1)))
            ]
        [(slots, words)] = self._signs
        nearness = np.zeros(len(slots), np.int16)
        for row, word in zip(words, np.frombuffer(signs_of(vector), np.uint64), strict=True):
            nearness -= np.bitwise_count(row ^ word)
        alive = self._alive[slots]
        return slots[alive][_highest(nearness[alive], MEANING_SHORTLIST)]


def _highest(values: NDArray[Any], count: int) -> NDArray[np.intp]:
    return np.argpartition(values, -count)[-count:] if len(values) > count else np.arange(len(values))
