"""Who may advance a run. A lease lapses unless renewed, and its token fences off a former holder's writes."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from runs.controls import budget_reason, lock, settle
from runs.cost.lost_calls import write_off_lost_calls
from runs.engine.status import RunStatus
from runs.events import save_with_event
from runs.models import Request, Run, Step, StepKind, StepStatus
from runs.steering.wishes import Steering, steer

LEASE = timedelta(seconds=8)
RENEW_WITH_LEFT = timedelta(seconds=6)
STALE_AFTER = timedelta(days=1)
STALE_REASON = "The run was interrupted more than a day ago, so it did not continue by itself."


class Orders(NamedTuple):
    """What people have asked of a held run."""

    request: str
    token_budget: int
    usd_budget: float
    answer_count: int
    answered: Sequence[Step] = ()


@transaction.atomic
def claim(run_id: UUID, holder: str) -> Run | None:
    # Conditional, so that of two workers who saw the same run only one gets it.
    if not Run.objects.unheld().filter(id=run_id).update(lease_token=F("lease_token") + 1):
        return None
    run, now = lock(run_id), timezone.now()
    run.status, run.holder, run.lease_until = RunStatus.RUNNING, holder, now + LEASE
    if run.started_at:
        write_off_lost_calls(run)
    run.started_at = run.started_at or now
    run.steps.filter(status=StepStatus.RUNNING).update(status=StepStatus.INTERRUPTED)
    save_with_event(run)
    return run


def claim_all(holder: str, held: Collection[UUID]) -> list[Run]:
    """Take the queued runs and those of dead workers. Recovery is no more than this."""
    claimed = []
    # A worker's own lease lapses when its laptop sleeps, and it must not then run the same run twice.
    unheld = Run.objects.unheld().exclude(id__in=held).order_by("created_at")
    for run_id, since in list(unheld.values_list("id", "lease_until")):
        if run := claim(run_id, holder):
            if timezone.now() - since > STALE_AFTER:
                release(run, RunStatus.PAUSED, reason=STALE_REASON)
            else:
                claimed.append(run)
    return claimed


def renew(held: Mapping[UUID, Run]) -> dict[UUID, Orders]:
    """Keep these leases, and read each run's orders. A run that is missing from the result has been lost."""
    now, orders = timezone.now(), {}
    columns = ("id", "lease_token", "lease_until", "request", "token_budget", "usd_budget", "answer_count")
    for run_id, token, until, request, tokens, usd, count in list(
        Run.objects.filter(id__in=held).values_list(*columns)
    ):
        if token == held[run_id].lease_token:
            answered = (
                Step.objects.filter(run=run_id, kind=StepKind.QUESTION, status=StepStatus.COMPLETED)
                if count != held[run_id].answer_count
                else ()
            )
            orders[run_id] = Orders(request, tokens, usd, count, list(answered))
            if until - now < RENEW_WITH_LEFT:
                Run.objects.filter(id=run_id, lease_token=token).update(lease_until=now + LEASE)
    return orders


@transaction.atomic
def release(
    held: Run,
    outcome: RunStatus,
    *,
    reason: str = "",
    output: str | None = None,
    breakpoints: Sequence[str] = (),
) -> None:
    """Let go of a run. Under the lock, since a person may have asked for something a moment ago."""
    run = lock(held.id)
    if run.lease_token != held.lease_token:
        return
    if outcome in (RunStatus.PAUSED, RunStatus.WAITING):
        if run.request:
            outcome = RunStatus.CANCELLED if run.request == Request.CANCEL else RunStatus.PAUSED
        elif outcome == RunStatus.WAITING:
            outcome = RunStatus.QUEUED if run.answer_count != held.answer_count else outcome
        elif not reason and run.budget_spent:
            reason = budget_reason(run)
        elif not reason:  # The worker is shutting down, or a pause was taken back.
            outcome = RunStatus.QUEUED
    if breakpoints:
        steer(run, passed=[*Steering.of(run).passed, *breakpoints])
    run.output = output
    settle(run, outcome, reason)
