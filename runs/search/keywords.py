"""BM25 over arrays, so that a query costs no Python for each text."""

import math
import zlib
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from runs.search.terms import terms_of

SATURATION, LENGTH_EFFECT = 1.2, 0.75  # BM25's usual k1 and b.
SEGMENT_SIZE = 2000
MAX_POSTINGS = 600_000  # Read for one query, rarest terms first. Those left out say the least.


def hashed(terms: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(term.encode()) for term in terms], "<u4")


def packed_terms(text: str) -> bytes:
    """Stored beside a text, so that building an index needs no splitting or stemming."""
    return hashed(terms_of(text, characters=True)).tobytes()


def rarity(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


class Segment:
    """For each term of some texts, the slots that hold it and how strongly."""

    def __init__(self, texts: Sequence[bytes], first_slot: int, mean_length: float) -> None:
        lengths = np.array([len(text) // 4 for text in texts])
        pairs = np.empty((lengths.sum(), 2), "<u4")  # Read as one number, a pair sorts by term, then slot.
        pairs[:, 0] = np.repeat(np.arange(len(texts), dtype="<u4"), lengths)
        pairs[:, 1] = np.frombuffer(b"".join(texts), "<u4")
        pairs.view("<u8").ravel().sort()
        starts = _run_starts(pairs.view("<u8").ravel())
        counts, pairs = np.diff(starts).astype(np.float32), pairs.view("<u8")[starts[:-1]].view("<u4")
        damping = (SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * lengths / mean_length)).astype(
            np.float32
        )
        self.strengths = counts * (SATURATION + 1) / (counts + damping[pairs[:, 0]])
        self.slots = pairs[:, 0] + np.uint32(first_slot)
        self._starts = _run_starts(pairs[:, 1])
        self._terms = pairs[self._starts[:-1], 1]

    def spans(self, terms: NDArray[np.uint32]) -> NDArray[np.intp]:
        """Where each term's postings start and stop."""
        return np.stack(
            [self._starts[self._terms.searchsorted(terms, side)] for side in ("left", "right")], 1
        )


def _run_starts(ordered: NDArray[np.unsignedinteger]) -> NDArray[np.intp]:
    """Where each run of equal values starts, and lastly where the array ends."""
    changes = np.ones(len(ordered) + 1, bool)
    changes[1:-1] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(changes)


class Keywords:
    """Texts take slots in the order in which they are added."""

    def __init__(self) -> None:
        self._segments: list[Segment] = []
        self._open: list[bytes] = []  # The last segment's texts, while it is small enough to build again.
        self._count = self._length = 0

    def add(self, texts: Sequence[bytes]) -> None:
        self._count += len(texts)
        self._length += sum(map(len, texts)) // 4
        if self._open:
            self._segments.pop()
        self._open += texts
        mean_length = max(1, self._length / self._count)
        self._segments.append(Segment(self._open, self._count - len(self._open), mean_length))
        if len(self._open) >= SEGMENT_SIZE:
            self._open = []

    def scores(self, weights: Mapping[str, float], alive: NDArray[np.bool_]) -> NDArray[np.float32]:
        """About 1 where a one-word query meets the only text that has the word."""
        scores, total = np.zeros(self._count, np.float32), int(alive.sum())
        if not weights or not total:
            return scores
        terms, worth = hashed(weights), list(weights.values())
        spans = np.stack([segment.spans(terms) for segment in self._segments], 1)
        sizes = (spans[..., 1] - spans[..., 0]).sum(1)
        read = 0
        for term in np.argsort(sizes, kind="stable")[np.count_nonzero(sizes == 0) :]:
            if read > MAX_POSTINGS:
                break
            read += sizes[term]
            places = [
                (segment, slice(*span)) for segment, span in zip(self._segments, spans[term], strict=True)
            ]
            slots = np.concatenate([segment.slots[span] for segment, span in places], dtype=np.intp)
            strengths = np.concatenate([segment.strengths[span] for segment, span in places])
            scores[slots] += strengths * (worth[term] * rarity(int(np.count_nonzero(alive[slots])), total))
        scores *= alive / (rarity(1, total) * math.hypot(*worth))
        return scores
