"""What sets memory's own work going. Every process loads this, so search is imported only when needed."""

import asyncio
import logging
from typing import TYPE_CHECKING, Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from runs.models import EmbeddingModel, Run

if TYPE_CHECKING:
    from runs.journal.writer import Writer

logger = logging.getLogger(__name__)

POLL_SECONDS = 1


@receiver(pre_delete, sender=Run)
def forget_lessons(instance: Run, **_: Any) -> None:
    if instance.memories.exists():
        from runs.memory.store import forget_run

        forget_run(instance.id)


async def keep_indexing(writer: "Writer") -> None:
    while True:
        await asyncio.sleep(POLL_SECONDS)
        try:
            if await writer.call(EmbeddingModel.objects.filter(pending=True).exists):
                from runs.memory.indexing import index_pending

                await index_pending()
        except Exception:
            logger.exception("Memories could not be indexed, and will be tried again")
