"""Gives a batch's rows their turns, a few at a time. Each pass costs the same however many rows there are."""

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from editor.api.errors import Refusal
from editor.graph.inputs import resolve_inputs
from editor.graph.problems import UserError
from editor.graph.schema import Document
from runs import controls
from runs.batches.controls import ACTIVE, budget_reason, halt
from runs.batches.planning import inputs_for
from runs.clock import database_now
from runs.engine.status import RunStatus
from runs.llm.endpoint import ProviderSetupError
from runs.llm.pinning import endpoints_for
from runs.models import Batch, BatchRow, Run, Turn, Variant
from runs.starting import queue_run
from runs.steering.wishes import steer
from runs.tools.inputs import InputFiles
from runs.worker import leases

MOST_FAILURES_IN_A_ROW = 10


def feed_all() -> list[UUID]:
    """For a server's worker: queue the next runs of every batch that no command is feeding. Any worker takes them."""
    batches = Batch.objects.filter(status=RunStatus.RUNNING, lease_until__lte=database_now())
    return [
        run_id
        for batch_id in list(batches.values_list("id", flat=True))
        for run_id in give_turns(batch_id, lease=False)
    ]


@transaction.atomic
def feed(batch_id: UUID, holder: str, held: Collection[UUID]) -> list[Run]:
    """For a command. Returns the runs that it claimed for `holder`. Servers leave the batch alone for a while."""
    unheld = [run_id for run_id in give_turns(batch_id, lease=True) if run_id not in held]
    return [run for run_id in unheld if (run := leases.claim(run_id, holder))]


@transaction.atomic
def give_turns(batch_id: UUID, *, lease: bool) -> list[UUID]:
    """Returns the runs that it queued and, with `lease`, those that a dead holder left."""
    batch = (
        Batch.objects.select_for_update(skip_locked=True)
        .filter(id=batch_id, status=RunStatus.RUNNING)
        .first()
    )
    if batch is None:
        return []
    before = vars(batch).copy()
    variants = {
        variant.id: variant
        for variant in batch.variants.select_related("version__graph").defer(
            "version__document", "version__graph__document"
        )
    }
    rows = batch.rows.defer("cells")
    going = [
        row.run
        for row in rows.filter(turn=Turn.GOING).select_related("run").defer("run__output", "run__inputs")
        if not end_turn(batch, row, variants[row.variant_id]) and row.run
    ]
    due = list(rows.filter(turn=Turn.DUE)[: max(0, batch.parallel - len(going))])
    if (due or going) and (reason := reason_to_pause(batch, [variants[row.variant_id] for row in due])):
        halt(batch, RunStatus.PAUSED, reason)
        return []
    now = database_now()
    unheld = [run.id for run in going if lease and run.lease_until <= now]
    for row in due:
        start_turn(batch, row, variants[row.variant_id])
        unheld += [row.run_id] if row.run_id else []
    if not (going or due):
        batch.status = RunStatus.COMPLETED
    until = now + leases.LEASE * lease  # A server holds no lease, and only notes that the batch is alive.
    if until - batch.lease_until > leases.LEASE - leases.RENEW_WITH_LEFT:
        batch.lease_until = until
    if vars(batch) != before:
        batch.save(update_fields=["status", "usd_used", "failures_in_a_row", "lease_until"])
    return unheld


def end_turn(batch: Batch, row: BatchRow, variant: Variant) -> bool:
    """If its run has stopped. One that waits for a person gives up its turn, and goes on once answered."""
    run = row.run
    if run and run.status in ACTIVE:
        return False
    if run:
        batch.usd_used, row.usd_counted = batch.usd_used + run.usd_used - row.usd_counted, run.usd_used
        row.seconds = run.seconds
        # A check that does not hold is a finding, and no sign that the batch is broken.
        broke = run.status == RunStatus.FAILED and (
            run.tasks.filter(unhandled=True).exclude(task_id__in=variant.checks).exists()
        )
        batch.failures_in_a_row = batch.failures_in_a_row + 1 if broke else 0
    elif row.error:
        batch.failures_in_a_row += 1
    row.turn = Turn.OVER
    row.save(update_fields=["turn", "seconds", "usd_counted"])
    return True


def reason_to_pause(batch: Batch, starting: list[Variant]) -> str:
    if timezone.now() - batch.lease_until > leases.STALE_AFTER:
        return "The batch was interrupted more than a day ago, so it did not continue by itself."
    if starting and batch.failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
        return (
            f"{batch.failures_in_a_row} rows failed one after another. Mend the cause, then retry or resume."
        )
    try:
        for variant in set(starting):
            endpoints_for(variant.agent_models)
    except ProviderSetupError as error:
        return str(error)
    return budget_reason(batch)


def start_turn(batch: Batch, row: BatchRow, variant: Variant) -> None:
    row.turn = Turn.GOING
    if row.run_id:
        with suppress(Refusal):  # Someone has resumed it already, or its own budget is spent.
            controls.resume(row.run_id)
    else:
        try:
            row.run = make_run(batch, row, variant)
        except UserError as error:
            row.error = str(error)
    row.save(update_fields=["turn", "run", "error"])


@lru_cache(maxsize=16)
def document_of(_: UUID, variant: Variant) -> Document:
    """Keyed by the batch too, since a database may use a deleted variant's id again."""
    return Document.model_validate(variant.version.document)


def make_run(batch: Batch, row: BatchRow, variant: Variant) -> Run:
    """The graph was checked, and its models pinned, when the batch was made."""
    document = document_of(batch.id, variant)
    given = inputs_for(document, batch.shared_inputs, row.inputs)
    files = InputFiles.gather(document, given, batch.started_by or batch.graph.owner)
    run = Run(
        inputs=resolve_inputs(document, given | files.values()) | files.records(),
        rehearsal=batch.rehearsal,
        agent_models=variant.agent_models,
        token_budget=settings.SWARM_TOKEN_BUDGET,
    )
    steer(run, passed=[task.id for task in document.tasks if task.breakpoint])  # Or every row would pause.
    queue_run(run, document, variant.version, batch.started_by, files)
    return run
