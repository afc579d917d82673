"""What a person can do to a run that no worker holds: go on a little, or correct a result."""

from typing import Any, Literal
from uuid import UUID

from django.db import transaction

from editor.api.errors import Refusal
from editor.graph.algorithms import descendants, parents_of
from editor.graph.fallbacks import as_seen, plan
from editor.graph.growth import grown
from editor.graph.problems import Suggestions, quoted
from editor.graph.schema import Document
from editor.graph.task_types import Task
from runs import controls
from runs.engine.readiness import Readiness
from runs.engine.status import RunStatus, TaskStatus
from runs.events import save_with_event
from runs.models import ByHand, Deed, Run
from runs.models.action import record
from runs.steering.hand_written import hand_written
from runs.steering.wishes import steer
from runs.tasks.nodes import nodes_of, outcome_of, recorded_changes

Stride = Literal["task", "layer"]


def named_task(document: Document, task_id: str) -> Task:
    tasks = {task.id: task for task in document.tasks}
    if task_id not in tasks:
        hint = Suggestions().nearest(task_id, tasks)
        raise Refusal(f"There is no task called {quoted(task_id)}.{hint}", "unknown_name")
    return tasks[task_id]


def downstream(document: Document, task_id: str) -> list[str]:
    """The tasks that can see this one's result. What a fallback gives is seen as its task's."""
    parents = parents_of(as_seen(document.tasks))
    for task in document.tasks:
        if task.fallback in parents:
            parents[task.id] = [*parents[task.id], task.fallback]
    owners = {task.id for task in document.tasks if task.fallback == task_id}
    return [name for name in descendants(parents, task_id) if name not in owners]


@transaction.atomic
def resume(
    run_id: UUID,
    by: Any = None,
    *,
    step: Stride | None = None,
    task: str = "",
    up_to: str = "",
    **options: Any,
) -> Run:
    """Resume to the end, or only so far."""
    if up_to and (step or task):
        raise Refusal("Give either a step or a task to run up to, not both.", "invalid")
    run = controls.resume(run_id, by, **options)
    if step or task or up_to:
        if run.status != RunStatus.QUEUED:
            raise Refusal("This run is still pausing. Try again once it has paused.", "wrong_status", 409)
        StoppedRun(run).limit(step="task" if task else step, task_id=task, up_to=up_to)
    return run


@transaction.atomic
def correct(run_id: UUID, task_id: str, text: str, by: Any) -> Run:
    run = controls.lock(run_id)
    StoppedRun(run).correct(task_id, text)
    record(run, by, Deed.CORRECTED, task_id)
    return run


class StoppedRun:
    """Made under the run's lock."""

    def __init__(self, run: Run) -> None:
        self.run, self._rows = run, {row.task_id: row for row in run.tasks.all()}
        saved = Document.model_validate(run.version.document)
        self._changes = recorded_changes(saved, lambda task: self._rows[task.id])
        self.document = grown(saved, list(self._changes.values()))

    def limit(self, *, step: Stride | None, task_id: str = "", up_to: str = "") -> None:
        """Have a queued run pause again after one task, after one layer, or at a task."""
        if step:
            steer(self.run, only=self._stride(step, task_id))
        elif self._rows[named_task(self.document, up_to).id].status in (
            TaskStatus.PENDING,
            TaskStatus.WAITING,
        ):
            steer(self.run, up_to=up_to)
        else:
            raise Refusal(f"Task {quoted(up_to)} is already {self._rows[up_to].status}.", "wrong_status", 409)
        self.run.save(update_fields=["steering"])

    def _stride(self, step: Stride, task_id: str) -> list[str]:
        statuses = {name: TaskStatus(row.status) for name, row in self._rows.items()}
        outcomes = {name: outcome_of(row.summary) for name, row in self._rows.items()}
        ready = set(Readiness(nodes_of(self.document, self._changes), statuses, outcomes).ready)
        if task_id:
            if named_task(self.document, task_id).id not in ready:
                raise Refusal(f"Task {quoted(task_id)} is not ready to start.", "not_ready", 409)
            return [task_id]
        asked = set(self.run.steps.filter(status="waiting").values_list("task_id", flat=True))
        able = ready - asked or ready
        layers = ([name for name in layer if name in able] for layer in plan(self.document.tasks))
        layer = next(filter(None, layers), [])
        return layer if step == "layer" else layer[:1]

    def _is_decided(self, task_id: str) -> bool:
        """A check that failed the run is not: resuming tries it again, on the corrected result."""
        status = self._rows[task_id].status
        if status != TaskStatus.FAILED:
            return status == TaskStatus.COMPLETED
        task = named_task(self.document, task_id)
        return not self.run.finished_at or bool(task.fallback) or task.on_failure in ("skip", "continue")

    def correct(self, task_id: str, text: str) -> None:
        if self.run.status not in (*controls.RESUMABLE, RunStatus.WAITING):
            advice = "Fork it instead." if self.run.finished_at else "Pause it first."
            raise Refusal(
                f"This run is {self.run.status}, so no result can be corrected. {advice}", "wrong_status", 409
            )
        task = named_task(self.document, task_id)
        row, later = self._rows[task_id], downstream(self.document, task_id)
        if row.status != TaskStatus.COMPLETED:
            raise Refusal(
                f"Task {quoted(task_id)} is {row.status}, and has no result to correct.", "wrong_status", 409
            )
        begun = set(self.run.steps.values_list("task_id", flat=True)) | set(
            self.run.parts.values_list("task_id", flat=True)
        )
        if seen_by := next((name for name in later if name in begun or self._is_decided(name)), None):
            advice = f"Fork the run at {quoted(task_id)} to go on from a corrected result."
            raise Refusal(
                f"Task {quoted(seen_by)} has already seen this result. {advice}", "already_seen", 409
            )
        result = hand_written(task, text)
        if row.by_hand != ByHand.CORRECTED:
            row.by_hand, row.original = ByHand.CORRECTED, row.summary
        row.summary, row.data = result.summary, result.data
        row.save()
        # A corrected condition may take the other branch. The next holder skips again what it still should.
        skipped = [name for name in later if self._rows[name].status == TaskStatus.SKIPPED]
        reopened = controls.move_tasks(
            self.run.tasks.filter(task_id__in=skipped), TaskStatus.PENDING, reason=""
        )
        save_with_event(self.run, [row, *reopened], stepped=[task_id])
