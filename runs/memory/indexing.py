"""Gives memories the vectors of the chosen model. The rows say how far it has got, so it survives a restart."""

import asyncio
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet

from runs.clock import database_now
from runs.llm.errors import ProviderError
from runs.memory import store
from runs.models import EmbeddingModel, Memory
from runs.search.embedder import BATCH_SIZE, Embedder
from runs.search.run_search import in_thread

LEASE = timedelta(seconds=60)  # Also the wait before a model that has failed is tried again.


def choose(provider: str, model: str) -> EmbeddingModel:
    """Raises ProviderError, and changes nothing, unless the model works."""
    choice = EmbeddingModel(provider=provider, model=model)

    async def calibrate(embedder: Embedder) -> None:
        async with embedder:
            await embedder.calibrate()

    asyncio.run(calibrate(Embedder(choice)))
    with transaction.atomic():
        same = EmbeddingModel.objects.filter(provider=provider, model=model, dimensions=choice.dimensions)
        choice.pk = same.values_list(
            "id", flat=True
        ).first()  # Its vectors stand, and are not paid for again.
        EmbeddingModel.objects.all().delete()
        choice.save()
    return choice


def unindexed(choice: EmbeddingModel) -> QuerySet[Memory]:
    return Memory.objects.filter(current=True).exclude(embedded_by=choice.id)


def claim() -> Embedder | None:
    now = database_now()
    claimed = EmbeddingModel.objects.filter(pending=True, lease_until__lte=now).update(
        lease_until=now + LEASE
    )
    return Embedder.chosen() if claimed else None


async def index_pending(on_batch: Callable[[int], None] = lambda _: None) -> None:
    """Returns at once if there is nothing to do, or another process is doing it."""
    if not (embedder := await in_thread(claim)):
        return
    chosen, last = EmbeddingModel.objects.filter(id=embedder.choice.id), 0
    try:
        async with embedder:
            while batch := await in_thread(next_batch, embedder.choice, last):
                vectors = await embedder.embed([memory.searched_text for memory in batch])
                for memory, vector in zip(batch, vectors, strict=True):
                    store.set_vector(memory, vector, embedder.choice)
                await in_thread(save_vectors, batch)
                on_batch(len(batch))
                last = batch[-1].id
    except ProviderError as error:
        await in_thread(chosen.update, error=str(error))
    else:
        await in_thread(finish, embedder.choice)


def next_batch(choice: EmbeddingModel, after: int) -> list[Memory]:
    """Nothing, once another model has been chosen."""
    if not EmbeddingModel.objects.filter(id=choice.id).update(lease_until=database_now() + LEASE, error=""):
        return []
    return list(unindexed(choice).filter(id__gt=after).order_by("id")[:BATCH_SIZE])


@transaction.atomic
def save_vectors(batch: list[Memory]) -> None:
    revisions = {shelf: store.next_revision(shelf) for shelf in sorted({memory.shelf_id for memory in batch})}
    for memory in batch:
        # Unless it has been edited meanwhile.
        Memory.objects.filter(id=memory.id, revision=memory.revision).update(
            vector=memory.vector,
            signs=memory.signs,
            embedded_by=memory.embedded_by,
            revision=revisions[memory.shelf_id],
        )


@transaction.atomic
def finish(choice: EmbeddingModel) -> None:
    chosen = EmbeddingModel.objects.filter(id=choice.id)
    chosen.update(lease_until=database_now())  # Locks the row, so that no request for more is missed.
    chosen.update(pending=unindexed(choice).exists())
