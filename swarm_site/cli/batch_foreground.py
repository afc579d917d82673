"""Feeds one batch in this process, with progress on standard error and Ctrl-C as pause."""

import asyncio
import importlib
import io
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from uuid import UUID

from django.db import transaction

from editor.api.errors import Refusal
from editor.graph.schema import Document
from editor.models import GraphVersion
from runs.batches import controls, planning
from runs.batches.export import WRITERS
from runs.batches.feeding import feed
from runs.batches.results import VariantResult, batch_detail, lines_of, row_results
from runs.clock import database_now
from runs.cost.wording import describe_cost
from runs.engine.status import RunStatus
from runs.models import Batch, Turn
from runs.tools.grants import allow_for_file
from runs.worker import leases
from runs.worker.worker import BUSY_POLL_SECONDS, Worker, new_channel
from swarm_site.bootstrap import installation_owner
from swarm_site.cli.foreground import with_paths
from swarm_site.cli.interrupts import PAUSING, catch_interrupts, release_interrupts
from swarm_site.cli.running import STOPPED_SHORT
from swarm_site.cli.terminal import remark, result, result_as_json

PROGRESS_SECONDS = 2


def start(
    batch: Batch,
    path: Path,
    documents: list[Document],
    models: list[str],
    inputs: dict[str, str],
    allow: list[str],
) -> None:
    owner = batch.started_by
    assert owner
    if len(documents) * len(models) > planning.MOST_VARIANTS:
        raise Refusal(f"A batch compares at most {planning.MOST_VARIANTS} pairings of a graph and a model.")
    table = planning.read_rows(path, documents)
    batch.shared_inputs, shared = planning.gather_shared(documents, with_paths(documents[0], inputs), owner)
    if not batch.rehearsal:
        importlib.import_module("runs.llm.client")  # Before the lease and the runs' clocks start.
    with transaction.atomic():  # So that a server on the same folder never sees it unheld.
        candidates = []
        for document in documents:
            version = GraphVersion.objects.file(owner, document)
            if not batch.rehearsal:
                allow_for_file(version, document, allow, owner)
            candidates += [planning.Candidate(version, document, model.strip()) for model in models]
        planning.save_batch(batch, table, candidates, shared)
        hold(batch.id)
    unused = [column for column, name in zip(table.columns, table.variables, strict=True) if not name]
    for note in table.notes + [f"These columns supply no input: {planning.listed(unused)}."] * bool(unused):
        remark(note)
    remark(f"Batch {batch.id} has started.")
    asyncio.run(advance(batch.id))


def resume(batch: Batch, *, usd_budget: float | None, retry: bool) -> None:
    with transaction.atomic():
        controls.resume(batch.id, installation_owner(), usd_budget=usd_budget, retry=retry)
        hold(batch.id)
    asyncio.run(advance(batch.id))


def hold(batch_id: UUID) -> None:
    Batch.objects.filter(id=batch_id).update(lease_until=database_now() + leases.LEASE)


def let_go(batch_id: UUID) -> None:
    Batch.objects.filter(id=batch_id).update(lease_until=database_now())


def is_going(batch_id: UUID) -> bool:
    return Batch.objects.filter(id=batch_id, status=RunStatus.RUNNING).exists()


def pause_if_going(batch_id: UUID) -> None:
    with suppress(Refusal):
        controls.pause(batch_id, installation_owner())


def progress(batch_id: UUID) -> str:
    rows = Batch(id=batch_id).rows
    return f"{rows.filter(turn=Turn.OVER).count():,} of {rows.count():,} runs are over."


async def advance(batch_id: UUID) -> None:
    worker = Worker(new_channel(), background=False)
    call, reported = worker.writer.call, time.monotonic()
    interrupts: list[bool] = []
    held: dict[UUID, asyncio.Task[None]] = {}
    catch_interrupts(partial(interrupts.append, True))
    try:
        obeyed = 0
        while len(held) > 0 or await call(partial(is_going, batch_id)):
            if len(interrupts) > obeyed:
                if not obeyed:
                    remark(PAUSING)
                obeyed = len(interrupts)
                await call(partial(pause_if_going, batch_id))
                worker.stop_runs(at_once=obeyed > 1)
            for run in await call(partial(feed, batch_id, worker.channel, list(held))):
                held[run.id] = worker.hold(run)
            if held:
                await asyncio.wait(
                    held.values(), timeout=BUSY_POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                held = {run_id: task for run_id, task in held.items() if not task.done()}
            elif await call(partial(is_going, batch_id)):  # Another process holds the runs that are left.
                await asyncio.sleep(BUSY_POLL_SECONDS)
            if time.monotonic() - reported > PROGRESS_SECONDS:
                reported = time.monotonic()
                remark(await call(partial(progress, batch_id)))
    finally:
        release_interrupts()
        await call(partial(let_go, batch_id))
        await worker.close()


def summary(variant: VariantResult) -> str:
    counts = ", ".join(f"{count:,} {status}" for status, count in sorted(variant.counts.items()))
    rates = [
        f"  check {check.id}: {check.passed:,} of {check.passed + check.failed:,} passed"
        for check in variant.checks
        if check.passed or check.failed
    ]
    return "\n".join([f"{variant.label}: {counts}. Cost: {describe_cost(variant)}.", *rates])


def conclude(batch: Batch, out: Path | None, as_json: bool) -> int:
    """Print how it went, and return the exit status."""
    batch.refresh_from_db()
    detail = batch_detail(batch)
    for variant in detail.variants:
        remark(summary(variant))
    remark(
        f"Batch {batch.id}{' (a rehearsal)' * batch.rehearsal} is {detail.status}. {batch.reason}".rstrip()
    )
    if as_json:
        rows = [row.model_dump(mode="json") for row in row_results(batch, lines_of(batch))]
        result_as_json(detail.model_dump(mode="json") | {"rows": rows})
    if out or not as_json:
        export(batch, out)
    statuses = {status for variant in detail.variants for status in variant.counts}
    if detail.status == RunStatus.WAITING:
        remark("Some rows wait for a person. See `swarm inbox`.")
    elif statuses != {RunStatus.COMPLETED}:
        options = " --retry" * (RunStatus.FAILED in statuses)
        options += f" --budget-usd {controls.spent(batch) * 2:.3g}" * bool(controls.budget_reason(batch))
        remark(f"To continue it: swarm batch resume {batch.id}{options}")
    if detail.status not in (RunStatus.COMPLETED, RunStatus.CANCELLED):
        return STOPPED_SHORT
    return int(statuses != {RunStatus.COMPLETED})


def export(batch: Batch, out: Path | None) -> None:
    file = io.BytesIO()
    WRITERS[out.suffix.lower()[1:] if out else "csv"](batch, file)
    if out:
        try:
            out.write_bytes(file.getvalue())
        except OSError as error:
            remark(
                f"{out} cannot be written: {error.strerror}. To try again: swarm batch show {batch.id} -o FILE"
            )
            raise SystemExit(2) from None
    elif sys.stdout.isatty():
        result(file.getvalue().decode("utf-8-sig").rstrip())
    else:
        sys.stdout.buffer.write(file.getvalue())
