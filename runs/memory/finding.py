"""Searches one shelf, through an index that this process keeps in step with the database."""

import threading
from collections.abc import Collection
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

import numpy as np
from django.utils import timezone

from runs.models import Memory, Shelf
from runs.search.index import Entry, Hit, Index, Query, Vector

FRESH_BONUS, FRESH_DAYS = 0.2, 7


class Found(NamedTuple):
    memory: Memory
    hit: Hit


class ShelfIndex:
    def __init__(self, shelf_id: UUID, model_id: int) -> None:
        self._rows, self._model_id = Memory.objects.filter(shelf=shelf_id), model_id
        self._index, self._revision = Index(), 0
        self._lock = threading.Lock()

    def search(self, query: Query, revision: int, but_runs: Collection[UUID]) -> list[Hit]:
        """Best first, where of two near equals the newer is the better."""
        shown: dict[int, tuple[int, datetime]] = {}  # For an id in the index, the memory to give.
        gone: set[int] = set()

        def vectors_of(ids: list[int]) -> dict[int, Vector | None]:
            vectors, withheld = {}, {}
            gone.update(ids)
            # By id alone: given the shelf too, a database may choose to walk all of it.
            rows = Memory.objects.filter(id__in=ids)
            if but_runs:
                withheld = dict(rows.filter(run__in=but_runs).values_list("id", "group"))
            for pk, created_at, model_id, vector in rows.values_list(
                "id", "created_at", "embedded_by", "vector"
            ):
                gone.remove(pk)
                usable = vector and model_id == self._model_id
                vectors[pk] = np.frombuffer(vector, "<f2").astype(np.float32) if usable else None
                shown[pk] = pk, created_at
            # What a withheld memory has absorbed from other runs stands in for it.
            older = (
                Memory.objects.filter(group__in=withheld.values()).exclude(run__in=but_runs).order_by("id")
            )
            spares = {group: (pk, made) for group, pk, made in older.values_list("group", "id", "created_at")}
            shown.update({pk: spares[group] for pk, group in withheld.items() if group in spares})
            return {
                pk: vector for pk, vector in vectors.items() if pk not in withheld or withheld[pk] in spares
            }

        with self._lock:
            self._catch_up(revision)
            hits = self._index.search(query, vectors_of)
            if gone:  # A deleted row leaves no revision behind.
                self._index.keep_only(set(self._rows.filter(current=True).values_list("id", flat=True)))
                hits = self._index.search(query, vectors_of)
        now = timezone.now()
        hits.sort(
            key=lambda hit: (
                -hit.score * (1 + FRESH_BONUS * 0.5 ** ((now - shown[hit.id][1]).days / FRESH_DAYS))
            )
        )
        return [hit._replace(id=shown[hit.id][0]) for hit in hits]

    def _catch_up(self, revision: int) -> None:
        if self._index.is_mostly_removed:
            self._index, self._revision = Index(), 0
        if revision <= self._revision:
            return
        changed = self._rows.filter(revision__gt=self._revision)
        rows = sorted(changed.values_list("id", "current", "terms", "signs", "embedded_by"))
        self._index.remove(row[0] for row in rows)
        self._index.add(
            [
                Entry(pk, bytes(terms), bytes(signs) if model_id == self._model_id else b"")
                for pk, current, terms, signs, model_id in rows
                if current
            ]
        )
        self._revision = revision


index_of = lru_cache(maxsize=16)(ShelfIndex)


def find(shelf: Shelf, query: Query, count: int, but_runs: Collection[UUID] = ()) -> list[Found]:
    hits = index_of(shelf.id, query.model_id).search(query, shelf.revision, but_runs)[:count]
    memories = Memory.objects.defer("terms", "signs", "vector").in_bulk([hit.id for hit in hits])
    return [Found(memories[hit.id], hit) for hit in hits if hit.id in memories]
