"""What people do to runs: pause, resume, cancel and answer. A worker learns of it from the database."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from editor.api.errors import Refusal
from runs.cost.wording import dollars
from runs.engine.status import RunStatus, TaskStatus, may_become
from runs.events import save_with_event
from runs.models import Deed, Request, Run, StepStatus, TaskRun
from runs.models.action import record
from runs.monitoring.news import report_answer, report_status
from runs.replies import PersonReply
from runs.starting import recheck_models
from runs.steering.wishes import steer
from runs.tools.consent import ALLOW, REFUSE, REPEAT, SKIP

RESUMABLE = (RunStatus.PAUSED, RunStatus.FAILED, RunStatus.CANCELLED)
DEEDS = {
    **dict.fromkeys(["approve", "edit", ALLOW, REPEAT], Deed.APPROVED),
    **dict.fromkeys(["reject", REFUSE, SKIP], Deed.REJECTED),
}
UNHELD = (RunStatus.QUEUED, RunStatus.PAUSED, RunStatus.WAITING)


def lock(run_id: UUID) -> Run:
    return Run.objects.select_for_update().get(id=run_id)


def forbid(action: str, run: Run) -> Refusal:
    state = "being cancelled" if run.request == Request.CANCEL else run.status
    return Refusal(f"This run is {state}, so it cannot be {action}.", code="wrong_status", status=409)


@transaction.atomic
def pause(run_id: UUID, by: Any = None) -> Run:
    run = lock(run_id)
    if run.status == RunStatus.RUNNING and run.request != Request.CANCEL:
        run.request = Request.PAUSE
        save_with_event(run)
    elif run.status in (RunStatus.QUEUED, RunStatus.WAITING):
        settle(run, RunStatus.PAUSED)
    else:
        raise forbid("paused", run)
    record(run, by, Deed.PAUSED)
    return run


@transaction.atomic
def cancel(run_id: UUID, by: Any = None) -> Run:
    run = lock(run_id)
    if run.status == RunStatus.RUNNING:
        run.request = Request.CANCEL
        save_with_event(run)
    elif run.status in UNHELD:
        settle(run, RunStatus.CANCELLED)
    else:
        raise forbid("cancelled", run)
    record(run, by, Deed.CANCELLED)
    return run


@transaction.atomic
def resume(
    run_id: UUID,
    by: Any = None,
    *,
    token_budget: int | None = None,
    usd_budget: float | None = None,
    use_current_models: bool = False,
) -> Run:
    run = lock(run_id)
    record(run, by, Deed.RESUMED, note="with a new budget" if token_budget or usd_budget else "")
    run.token_budget, run.usd_budget = token_budget or run.token_budget, usd_budget or run.usd_budget
    if run.request == Request.PAUSE:  # It has not stopped yet, so it simply goes on.
        run.request = Request.NONE
        save_with_event(run)
        return run
    if run.status not in RESUMABLE:
        raise forbid("resumed", run)
    if run.budget_spent:
        raise Refusal(budget_reason(run), code="budget_spent", status=409)
    recheck_models(run, use_current_models)
    # A pause changes nothing about a failure. Only a run that has ended gives its failed tasks a new attempt.
    reopened = reopen(run) if run.finished_at else []
    steer(run, only=None, up_to="")
    settle(run, RunStatus.QUEUED, tasks=reopened)
    return run


@transaction.atomic
def answer(run_id: UUID, step_id: int, reply: PersonReply, user: Any) -> Run:
    run = lock(run_id)
    if run.finished_at:
        raise forbid("answered", run)
    step = run.steps.filter(id=step_id, status=StepStatus.WAITING).first()
    if step is None:
        raise Refusal("That question is not waiting for an answer.", code="not_waiting", status=409)
    options = step.request["options"]
    if options and reply.option not in options:
        raise Refusal(f"Choose one of: {', '.join(options)}.", code="bad_answer")
    if (reply.option == "edit" or not options) and not reply.text.strip():
        raise Refusal("This answer needs a text.", code="bad_answer")
    if reply.option == "approve" and reply.text:
        raise Refusal(
            'A text changes nothing with "approve". To change what goes on, use "edit".', code="bad_answer"
        )
    deed = DEEDS.get(reply.option, Deed.ANSWERED)
    if step.request.get("staff_only") and deed != Deed.REJECTED and not user.is_staff:
        raise Refusal("Only staff may allow this call, since nothing confines it.", "no_access", 403)
    tool_call = step.request["topic"] in ("tool", "repeat")
    record(
        run,
        user,
        deed,
        step.task_id,
        "a tool call" if tool_call else "with changes" * (reply.option == "edit"),
    )
    step.status, step.finished_at = StepStatus.COMPLETED, timezone.now()
    step.result = {**reply.model_dump(), "answered_by": user.get_username()}
    step.save()
    report_answer(run, step)
    run.answer_count += 1
    if run.status == RunStatus.WAITING:
        settle(run, RunStatus.QUEUED)
    save_with_event(run, stepped=[step.task_id])
    return run


def budget_use(run: Run, share: float = 1) -> str:
    """Names each budget of which at least this share is used."""
    spent = []
    if run.budget_used >= run.token_budget * share:
        spent.append(f"{run.budget_used:,} tokens of its budget of {run.token_budget:,}")
    if run.usd_used >= run.usd_budget * share:
        spent.append(f"{dollars(run.usd_used)} of its budget of {dollars(run.usd_budget)}")
    return " and ".join(spent)


def budget_reason(run: Run) -> str:
    return f"The run has used {budget_use(run)}. Raise it to go on."


def reopen(run: Run) -> list[TaskRun]:
    """A handled failure stays, since other tasks have built on how it was handled."""
    again = Q(unhandled=True) | Q(status__in=[TaskStatus.BLOCKED, TaskStatus.SKIPPED, TaskStatus.CANCELLED])
    blank: dict[str, Any] = {
        "error": "",
        "reason": "",
        "blocked_by": [],
        "unhandled": False,
        "finished_at": None,
    }
    tasks = run.tasks.filter(again)
    # From the outside in, so that what is inside a finished part stays as it ended.
    inside = run.parts.filter(again, task_id__in=tasks.values("task_id"))
    reopened = run.parts.filter(
        status=TaskStatus.PENDING, task_id=OuterRef("task_id"), key=OuterRef("parent")
    )
    while inside.filter(Q(parent="") | Exists(reopened)).update(status=TaskStatus.PENDING, **blank):
        pass
    return move_tasks(tasks, TaskStatus.PENDING, **blank)


def move_tasks(rows: QuerySet[TaskRun], status: TaskStatus, **changes: Any) -> list[TaskRun]:
    rows = rows.filter(status__in=may_become(status))
    tasks = list(rows.defer("summary", "data"))
    changes |= {"status": status, "progress": ""}
    rows.update(**changes)
    for task in tasks:
        vars(task).update(changes)
    return tasks


def settle(run: Run, status: RunStatus, reason: str = "", tasks: list[TaskRun] | None = None) -> None:
    """Give a locked run a status in which no worker holds it."""
    now = timezone.now()
    run.status, run.reason, run.request = status, reason, Request.NONE
    run.holder, run.lease_until = "", now
    run.lease_token += 1
    run.worked_seconds, run.working_since = run.seconds_at_work(now), None
    run.reopened_at = now if run.finished_at else run.reopened_at
    run.finished_at = now if status in (RunStatus.COMPLETED, RunStatus.FAILED, RunStatus.CANCELLED) else None
    if run.finished_at:  # A task that failed can leave parts unfinished, even if its failure was handled.
        run.parts.filter(status__in=may_become(TaskStatus.CANCELLED)).update(
            status=TaskStatus.CANCELLED, progress=""
        )
    if status in (RunStatus.CANCELLED, RunStatus.FAILED):  # A task with `fail_run` leaves others unfinished.
        tasks = move_tasks(run.tasks.all(), TaskStatus.CANCELLED)
    elif status == RunStatus.PAUSED:  # A holder that died leaves its tasks marked as running.
        tasks = move_tasks(run.tasks.filter(status=TaskStatus.RUNNING), TaskStatus.PENDING)
    save_with_event(run, tasks or ())
    report_status(run)
