"""What people do to batches: pause, cancel, resume and retry. Each passes on to the batch's runs."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from editor.api.errors import Refusal
from runs import controls
from runs.clock import database_now
from runs.cost.wording import dollars
from runs.engine.status import RunStatus
from runs.llm.endpoint import ProviderSetupError
from runs.llm.pinning import endpoints_for
from runs.models import Action, Batch, Deed, Request, Run, Turn

ACTIVE = (RunStatus.QUEUED, RunStatus.RUNNING)
FAILED = Q(run__status=RunStatus.FAILED) | ~Q(error="")


def lock(batch_id: UUID) -> Batch:
    return Batch.objects.select_for_update().get(id=batch_id)


def forbid(action: str, batch: Batch) -> Refusal:
    return Refusal(f"This batch is {batch.status}, so it cannot be {action}.", "wrong_status", 409)


def halt(batch: Batch, status: RunStatus, reason: str = "", by: Any = None) -> None:
    """Stop a locked batch, and its runs."""
    control: Callable[[UUID, Any], Run] = controls.pause if status == RunStatus.PAUSED else controls.cancel
    affected = ACTIVE if status == RunStatus.PAUSED else (*ACTIVE, RunStatus.PAUSED, RunStatus.WAITING)
    for run_id in list(batch.rows.filter(run__status__in=affected).values_list("run", flat=True)):
        with suppress(Refusal):  # It has just ended by itself.
            control(run_id, by)
    batch.status, batch.reason = status, reason
    batch.save()


@transaction.atomic
def pause(batch_id: UUID, by: Any) -> None:
    batch = lock(batch_id)
    if batch.status != RunStatus.RUNNING:
        raise forbid("paused", batch)
    halt(batch, RunStatus.PAUSED, by=by)


@transaction.atomic
def cancel(batch_id: UUID, by: Any) -> None:
    batch = lock(batch_id)
    unfinished = batch.rows.filter(run__isnull=False, run__finished_at=None)
    if batch.status == RunStatus.CANCELLED or (
        batch.status == RunStatus.COMPLETED and not unfinished.exists()
    ):
        raise forbid("cancelled", batch)
    halt(batch, RunStatus.CANCELLED, by=by)


def spent(batch: Batch) -> float:
    going = batch.rows.filter(turn=Turn.GOING, run__isnull=False).values_list("run__usd_used", "usd_counted")
    return batch.usd_used + sum(used - counted for used, counted in going)


def budget_reason(batch: Batch) -> str:
    """Empty while some of the budget is left."""
    if (used := spent(batch)) < batch.usd_budget:
        return ""
    return (
        f"The batch has used {dollars(used)} of its budget of {dollars(batch.usd_budget)}. Raise it to go on."
    )


@transaction.atomic
def resume(batch_id: UUID, by: Any, *, usd_budget: float | None = None, retry: bool = False) -> None:
    """Go on with the rows that were stopped and, with `retry`, those that failed. Finished calls are kept."""
    batch = lock(batch_id)
    batch.usd_budget = usd_budget or batch.usd_budget
    if reason := budget_reason(batch):
        raise Refusal(reason, "budget_spent", 409, usd_used=spent(batch))
    try:
        for variant in batch.variants.all():
            endpoints_for(variant.agent_models)
    except ProviderSetupError as error:
        raise Refusal(str(error), "models_changed", 409) from None
    stopped = Q(run__status__in=[RunStatus.PAUSED, RunStatus.CANCELLED]) | Q(run__request=Request.PAUSE)
    again = batch.rows.filter(stopped | FAILED if retry else stopped)
    Action.objects.bulk_create(
        Action(run_id=run_id, person=by.get_username(), deed=Deed.RESUMED, note="with its batch")
        for run_id in again.exclude(run=None).values_list("run", flat=True)
    )
    again.update(turn=Turn.DUE, error="")  # Their spending so far is counted when they next stop.
    batch.status, batch.reason, batch.failures_in_a_row = RunStatus.RUNNING, "", 0
    batch.lease_until = max(batch.lease_until, database_now())
    batch.save()
