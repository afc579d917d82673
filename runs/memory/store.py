"""Changes to long-term memory. Each raises its shelf's revision, which is how every index learns of it."""

import re
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from runs.journal.request import digest_of
from runs.memory.gist import gist, key_figures
from runs.models import EmbeddingModel, Memory, Shelf
from runs.search.index import Vector, signs_of
from runs.search.keywords import packed_terms
from runs.search.terms import stem, words_of

LEAST_OVERLAP = 0.8
COMPARED_MEMORIES = 50
TURNS_THE_SENSE = re.compile(
    r"-?\d+(?:[.,]\d+)*|\b(?:no|not|never|none|without|cannot)\b|n['’]t\b|[不没无非未]"
)
COMPACT_AFTER = timedelta(days=30)
COMPACT_BYTES, COMPACTED_AT_ONCE = 400, 200


def next_revision(shelf_id: UUID) -> int:
    """Also locks the shelf until the commit, so revisions become visible in order."""
    shelf = Shelf.objects.filter(id=shelf_id)
    shelf.update(revision=F("revision") + 1)
    return shelf.values_list("revision", flat=True).first() or 0


def ask_for_indexing() -> None:
    EmbeddingModel.objects.update(pending=True)


def set_vector(memory: Memory, vector: Vector, model: EmbeddingModel) -> None:
    memory.vector, memory.signs, memory.embedded_by = (
        vector.astype("<f2").tobytes(),
        signs_of(vector),
        model.id,
    )


def topic_of(task_id: str, subject: object, text: str) -> str:
    """Only memories of one topic can merge: a changed figure or a "not" is news, however like the rest is."""
    return digest_of(task_id, subject, sorted(set(TURNS_THE_SENSE.findall(text.casefold()))))


def word_pairs(text: str) -> set[tuple[str, str]]:
    """Pairs, because "A beat B" has all the words of "B beat A"."""
    words = [each for unspaced, word in words_of(text) for each in (unspaced or [stem(word)])]
    return set(zip(["", *words], [*words, ""], strict=True))


def are_near_duplicates(one: str, other: str) -> bool:
    ones, others = word_pairs(one), word_pairs(other)
    return 2 * len(ones & others) >= LEAST_OVERLAP * (len(ones) + len(others))


@transaction.atomic
def add(shelf: Shelf, memories: Sequence[Memory]) -> list[Memory]:
    """Returns those that merged with an earlier one."""
    revision, merged = next_revision(shelf.id), []
    for memory in memories:
        alike = shelf.memories.filter(topic=memory.topic, current=True).only("group", "text", "shelf_id")
        newest = alike.order_by("-id")[:COMPARED_MEMORIES]
        if twin := next((each for each in newest if are_near_duplicates(each.text, memory.text)), None):
            memory.group = twin.group
            merged.append(memory)
            Memory.objects.filter(id=twin.id).update(current=False, revision=revision)
        memory.shelf, memory.revision, memory.terms = shelf, revision, packed_terms(memory.searched_text)
        memory.save()
    if EmbeddingModel.objects.exclude(id=min(memory.embedded_by for memory in memories)).exists():
        ask_for_indexing()
    return merged


@transaction.atomic
def edit(memory: Memory, text: str) -> None:
    """A person's words are final: they are never merged away, compacted or replaced by an older copy."""
    memory.revision = next_revision(memory.shelf_id)
    Memory.objects.filter(group=memory.group).exclude(id=memory.id).delete()
    memory.text, memory.figures, memory.topic = text, key_figures(text), ""
    memory.current, memory.edited, memory.compacted = True, True, False
    memory.terms, memory.vector, memory.signs, memory.embedded_by = (
        packed_terms(memory.searched_text),
        b"",
        b"",
        0,
    )
    memory.save()
    ask_for_indexing()


def forget_run(run_id: UUID) -> None:
    """What this run's memories had absorbed from other runs comes back."""
    taught = Memory.objects.filter(run=run_id)
    absorbed = Memory.objects.filter(group__in=taught.filter(current=True).values("group")).exclude(
        run=run_id
    )
    heirs = {
        group: (pk, shelf) for group, pk, shelf in absorbed.order_by("id").values_list("group", "id", "shelf")
    }
    taught.delete()
    for pk, shelf_id in heirs.values():
        Memory.objects.filter(id=pk).update(current=True, revision=next_revision(shelf_id))
    if heirs:
        ask_for_indexing()


@transaction.atomic
def compact(shelf: Shelf) -> None:
    """Shrink old memories to their gist and their key figures. Their vectors still stand for the whole."""
    revision = next_revision(shelf.id)
    old = shelf.memories.filter(compacted=False, edited=False, created_at__lt=timezone.now() - COMPACT_AFTER)
    for memory in old.defer("vector")[:COMPACTED_AT_ONCE]:
        memory.text, memory.compacted, memory.revision = gist(memory.text, COMPACT_BYTES), True, revision
        memory.terms = packed_terms(memory.searched_text)
        memory.save(update_fields=["text", "compacted", "revision", "terms"])
