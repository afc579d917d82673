"""Deletes old runs, if SWARM_KEEP_RUNS_DAYS asks for that."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from runs.engine.status import RunStatus
from runs.models import Batch, BatchRow, Run

RUNS_AT_ONCE = 20  # SQLite has one writer, and runs under way must get their turns.
LONGEST_DAYS = 100_000


def delete_old_runs() -> None:
    if not settings.SWARM_KEEP_RUNS_DAYS:
        return
    limit = timezone.now() - timedelta(days=min(settings.SWARM_KEEP_RUNS_DAYS, LONGEST_DAYS))
    # A batch goes whole or not at all, or its scores would be of some of its rows.
    recent = BatchRow.objects.filter(
        Q(run__finished_at=None) | Q(run__finished_at__gte=limit), run__isnull=False
    )
    over = Batch.objects.filter(status__in=[RunStatus.COMPLETED, RunStatus.CANCELLED], created_at__lt=limit)
    with transaction.atomic():
        ids = list(
            over.exclude(id__in=recent.values("batch")).select_for_update().values_list("id", flat=True)
        )
        Batch.objects.filter(id__in=ids).delete()
    drawn_on = Run.objects.filter(finished_at=None, source__isnull=False).values("source")
    in_batches = BatchRow.objects.filter(run__isnull=False).values("run")
    old = Run.objects.filter(created_at__lt=limit, finished_at__lt=limit).exclude(id__in=drawn_on)
    ids = list(old.exclude(id__in=in_batches).values_list("id", flat=True))
    for start in range(0, len(ids), RUNS_AT_ONCE):
        with transaction.atomic():  # Looked at again under a lock, since one may just have been resumed.
            still_old = old.filter(id__in=ids[start : start + RUNS_AT_ONCE]).select_for_update()
            Run.objects.filter(id__in=list(still_old.values_list("id", flat=True))).only("id").delete()
