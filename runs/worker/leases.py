"""Who may advance a run. A lease lapses unless renewed, and its token fences off a former holder's writes."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from editor.graph.problems import quoted
from runs.clock import database_now
from runs.controls import budget_reason, lock, settle
from runs.cost.lost_calls import write_off_lost_calls
from runs.engine.status import RunStatus, TaskStatus
from runs.events import save_with_event
from runs.models import Request, Run, Step, StepKind, StepStatus
from runs.monitoring.news import report_status
from runs.steering.wishes import Steering, steer

LEASE = timedelta(seconds=8)
RENEW_WITH_LEFT = timedelta(seconds=6)
MOST_CRASHES = 7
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
    # Of two workers who saw the same run only one gets it, and the other does not wait to hear so.
    run = Run.objects.unheld().select_for_update(skip_locked=True).filter(id=run_id).first()
    if run is None:
        return None
    run.lease_token += 1
    run.crashes += run.status == RunStatus.RUNNING
    run.status, run.holder, run.lease_until = RunStatus.RUNNING, holder, database_now() + LEASE
    if run.started_at:
        close_lost_steps(run)
    run.started_at = run.started_at or timezone.now()
    run.working_since = run.working_since or timezone.now()
    save_with_event(run)
    report_status(run)
    return run


def close_lost_steps(run: Run) -> None:
    write_off_lost_calls(run)
    run.steps.filter(status=StepStatus.RUNNING).update(status=StepStatus.INTERRUPTED)


def every_run(unheld: QuerySet[Run]) -> Iterable[UUID]:
    return unheld.values_list("id", flat=True)


def claim_all(
    holder: str, held: Collection[UUID], choose: Callable[[QuerySet[Run]], Iterable[UUID]] = every_run
) -> list[Run]:
    """Take queued runs and those of dead workers. Recovery is no more than this."""
    claimed = []
    # A worker's own lease lapses when its laptop sleeps, and it must not then run the same run twice.
    chosen = list(choose(Run.objects.unheld().exclude(id__in=held).order_by("created_at")))
    before = (
        Run.objects.filter(id__in=chosen).order_by("created_at").values_list("id", "lease_until", "crashes")
    )
    for run_id, since, crashes in list(before):
        if run := claim(run_id, holder):
            if run.lease_until - since > STALE_AFTER:
                release(run, RunStatus.PAUSED, reason=STALE_REASON)
            elif crashes < run.crashes >= MOST_CRASHES:
                condemn(
                    run,
                    "That went on when it had a process of its own. It may need more memory than there is.",
                )
            else:
                claimed.append(run)
    return claimed


def adopt(run_id: UUID, lease_token: int, holder: str) -> Run | None:
    """Take over a lease from the worker that started this process, which then renews it no longer."""
    same = Run.objects.filter(id=run_id, lease_token=lease_token)
    same.update(holder=holder, lease_until=database_now() + LEASE)
    return same.first()


def is_held(run: Run) -> bool:
    return Run.objects.filter(id=run.id, lease_token=run.lease_token, lease_until__gt=database_now()).exists()


def renew(held: Mapping[UUID, Run]) -> dict[UUID, Orders]:
    """Keep these leases, and read each run's orders. A run that is missing from the result has been lost."""
    now, orders, due = database_now(), {}, []
    holders = {run.holder for run in held.values()}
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
            due += [run_id] * (until - now < RENEW_WITH_LEFT)
    if due:
        Run.objects.filter(id__in=due, holder__in=holders).update(lease_until=now + LEASE)
    return orders


@transaction.atomic
def condemn(held: Run, cause: str) -> None:
    """End a run that keeps killing whatever advances it."""
    run = lock(held.id)
    if run.lease_token != held.lease_token:
        return
    at_work = list(run.tasks.filter(status=TaskStatus.RUNNING).values_list("task_id", flat=True)[:5])
    where = f" At work: {', '.join(map(quoted, at_work))}." if at_work else ""
    close_lost_steps(run)
    settle(run, RunStatus.FAILED, f"{run.crashes} workers died while they held this run. {cause}{where}")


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
    if outcome == RunStatus.PAUSED and reason:  # A failed write can have left steps marked as running.
        close_lost_steps(run)
    run.output = output
    settle(run, outcome, reason)
