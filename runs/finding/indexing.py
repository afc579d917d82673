"""Keeps the index of runs' words current. A worker does it once as it lets a run go, and never for a task."""

from collections.abc import Iterator
from uuid import UUID

from django.db import transaction
from django.db.models import F

from runs.engine.status import RunStatus
from runs.finding.words import indexed_form
from runs.models import Run, RunWords


def input_texts(run: Run) -> Iterator[tuple[str, str]]:
    for name, value in run.inputs.items():
        yield name, value["name"] if isinstance(value, dict) else str(value)


def texts_of(run: Run) -> Iterator[str]:
    """What matters most comes first, in case there is more than the index takes."""
    yield from (text for _, text in input_texts(run))
    yield from (run.reason, run.output or "")
    for rows in (run.tasks, run.parts):
        for texts in rows.values_list("error", "summary").iterator():
            yield from texts


def index_run(run_id: UUID) -> None:
    run = Run.objects.only("status", "last_event", "inputs", "reason", "output").filter(id=run_id).first()
    if run is None:
        return
    words = RunWords(run=run, words=indexed_form(texts_of(run)), last_event=run.last_event)
    with transaction.atomic():
        # A running run changes without being saved, so it stays marked. So does one that has just changed.
        unchanged = Run.objects.filter(id=run_id, last_event=run.last_event).exclude(status=RunStatus.RUNNING)
        if unchanged.update(indexed=True) or Run.objects.filter(id=run_id).update(indexed=False):
            RunWords.objects.bulk_create(
                [words], update_conflicts=True, unique_fields=["run"], update_fields=["words", "last_event"]
            )


def catch_up() -> None:
    """Before a search: runs that are going, were changed by hand, or lost their worker."""
    stale = Run.objects.filter(indexed=False).exclude(
        status=RunStatus.RUNNING, words__last_event=F("last_event")
    )
    for run_id in list(stale.order_by().values_list("id", flat=True)):
        index_run(run_id)
