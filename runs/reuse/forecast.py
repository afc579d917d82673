"""What "Run changes" would reuse and save."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from pydantic import BaseModel

from editor.graph.algorithms import children_of, parents_of
from editor.graph.fallbacks import needed_for, plan
from editor.graph.problems import quoted
from editor.graph.schema import Document
from editor.graph.task_types import ApprovalTask, PlannerTask, Task
from runs.engine.status import TaskStatus
from runs.models import ByHand, Run, Step, StepKind, StepStatus, TaskRun, Upload
from runs.reuse.lineage import did_its_own_work, lineage
from runs.reuse.precedent import FALLBACK, added_tasks, same_models, worth_of
from runs.reuse.staleness import Edits, Setting
from runs.tools.inputs import UPLOAD


class Outlook(BaseModel):
    """`depends` means that it is reused if what it reads turns out the same."""

    verdict: Literal["reused", "stale", "depends", "asks", "pinned", "skipped"]
    reason: str = ""


class Saving(BaseModel):
    calls: int = 0
    tokens: int = 0
    seconds: float = 0
    cost_usd: float | None = 0
    unpriced_calls: int = 0


class Forecast(BaseModel):
    source_id: UUID
    tasks: dict[str, Outlook]
    saving: Saving


def setting_of(run: Run, document: Document | None = None) -> Setting:
    """The same file may have been uploaded twice, so files are compared by their contents."""
    inputs = dict(run.inputs)
    for name, value in run.inputs.items():
        if isinstance(value, dict):
            contents = Upload.objects.get(id=value["reference"].removeprefix(UPLOAD)).contents
            inputs[name] = {path: content[:2] for path, content in contents.items()}
    return Setting(document or Document.model_validate(run.version.document), inputs, run.agent_models)


def saving_of(steps: Iterable[Step]) -> Saving:
    worths = [worth_of(step) for step in steps]
    prices = [worth["cost_usd"] for worth in worths if worth["cost_usd"] is not None]
    return Saving(
        cost_usd=sum(prices) if prices or not worths else None,
        unpriced_calls=len(worths) - len(prices),
        calls=len(worths),
        tokens=sum(worth["tokens"] for worth in worths),
        seconds=sum(worth["seconds"] for worth in worths),
    )


def finished_calls(run: Run) -> QuerySet[Step]:
    return run.steps.filter(kind=StepKind.MODEL, status=StepStatus.COMPLETED).defer("request", "result")


@dataclass
class Past:
    run: Run
    rows: dict[str, TaskRun]
    edits: Edits
    models_now: Mapping[str, Any]

    @cached_property
    def lost_fallbacks(self) -> set[str]:
        """Editing an agent's fallback models matters only to the tasks that one of them answered."""
        then, now = self.run.agent_models, self.models_now
        if then == now:
            return set()
        calls = finished_calls(self.run).filter(key__contains=FALLBACK).values_list("task_id", "agent_id")
        return {
            task_id for task_id, agent_id in calls if not same_models(agent_id, then, now, fallbacks=True)
        }


class Forecaster:
    def __init__(self, source: Run, now: Setting, fresh: Collection[str], pins: Mapping[str, str]) -> None:
        self._now, self._fresh, self._pins = now, fresh, pins
        self._pasts = [
            Past(run, rows, Edits(setting_of(run), now), now.models)
            for run, rows, _ in lineage(source, now.tasks)
        ] or [Past(source, {}, Edits(now, now), now.models)]
        self._used: dict[str, Past] = {}
        self._outlooks: dict[str, Outlook] = {}

    def forecast(self, up_to: str = "") -> Forecast:
        for layer in plan(self._now.document.tasks):
            for task_id in layer:
                self._outlooks[task_id] = self._outlook(self._now.tasks[task_id])
        self._doubt_readers()
        if up_to:
            needed = needed_for(self._now.document.tasks, up_to)
            self._outlooks = {name: outlook for name, outlook in self._outlooks.items() if name in needed}
        saved = [(past, self._reused_from(past)) for past in self._pasts]
        calls = (step for past, names in saved for step in finished_calls(past.run) if step.task_id in names)
        return Forecast(source_id=self._pasts[0].run.id, tasks=self._outlooks, saving=saving_of(calls))

    def _reused_from(self, past: Past) -> set[str]:
        """With the tasks that reused planners added, which no document holds."""
        names = [
            name
            for name, outlook in self._outlooks.items()
            if self._used.get(name) is past and outlook.verdict == "reused"
        ]
        planners = [name for name in names if isinstance(self._now.tasks[name], PlannerTask)]
        return {*names, *(task["id"] for name in planners for task in added_tasks(past.rows[name].data))}

    def _outlook(self, task: Task) -> Outlook:
        if task.id in self._pins:
            return Outlook(verdict="pinned", reason="Its pinned result stands in.")
        if task.id in self._fresh:
            return Outlook(verdict="stale", reason="You asked for it to run again.")
        finishers = (
            past for past in self._pasts if task.id in past.rows and did_its_own_work(past.rows[task.id])
        )
        nearest = self._pasts[0]
        row = nearest.rows.get(task.id)
        passed_over = (
            row is not None and row.status == TaskStatus.SKIPPED and not nearest.run.steering.get("alone")
        )
        past = self._used[task.id] = nearest if passed_over else next(finishers, nearest)
        if reason := past.edits.reason(task.id):
            return Outlook(verdict="stale", reason=reason)
        if task.id in past.lost_fallbacks:
            return Outlook(verdict="stale", reason="A fallback model answered it, and those models changed.")
        row = past.rows[task.id]
        if not (passed_over or did_its_own_work(row)):
            last_time = {TaskStatus.FAILED: "failed", TaskStatus.COMPLETED: "had a hand-written result"}
            return Outlook(
                verdict="stale",
                reason=f"It {last_time.get(TaskStatus(row.status), 'did not finish')} last time.",
            )
        if isinstance(task, ApprovalTask) and not passed_over:
            return Outlook(verdict="asks", reason="An approval is always asked for again.")
        if doubt := next((parent for parent in task.depends_on if not self._is_as_in(parent, past)), None):
            return Outlook(verdict="depends", reason=f"It is reused only if {doubt} gives the same result.")
        if passed_over:
            return Outlook(verdict="skipped", reason=row.reason)
        return Outlook(
            verdict="reused", reason="Your correction is kept." * (row.by_hand == ByHand.CORRECTED)
        )

    def _is_as_in(self, task_id: str, past: Past) -> bool:
        outlook, then = self._outlooks.get(task_id), past.rows.get(task_id)
        if not (outlook and then):
            return False
        if outlook.verdict == "pinned":
            return then.summary == self._pins[task_id]
        return (
            outlook.verdict in ("reused", "skipped")
            and self._used[task_id].rows[task_id].summary == then.summary
        )

    def _experience_doubts(self, past: Past) -> dict[str, str]:
        """Memory, routing's weights and the board are looked at afresh, whatever the graph says."""
        steps = past.run.steps.order_by().values_list("task_id", flat=True)
        doubts: dict[str, str] = {}
        if not all(
            self._is_as_in(writer, past) for writer in past.run.board.values_list("task_id", flat=True)
        ):
            readers = steps.filter(kind=StepKind.TOOL, request__tool__startswith="board_")
            doubts |= dict.fromkeys(readers, "the board is the same")
        doubts |= dict.fromkeys(steps.filter(kind=StepKind.ROUTE), "routing picks the same agent")
        if self._now.document.memory.enabled or steps.filter(kind=StepKind.RECALL).exists():
            doubts |= dict.fromkeys(steps.filter(kind=StepKind.MODEL), "it recalls the same memories")
        return {
            task_id: f"It is reused only if {condition}."
            for task_id, condition in doubts.items()
            if self._used.get(task_id) is past
        }

    def _doubt_readers(self) -> None:
        """Files pass between tasks with no connection, and a tool can read an input that no prompt names."""
        causes: dict[str, str] = {}
        for past in self._pasts:
            writers = {
                (path, n): task
                for path, n, task in past.run.artifacts.values_list("path", "version", "task_id")
            }
            new_files = any(isinstance(self._now.inputs[name], dict) for name in past.edits.inputs)
            for task_id, path, version in past.run.readings.values_list("task_id", "path", "version"):
                writer = writers.get((path, version), "")
                changed = writer != task_id and not self._is_as_in(writer, past) if writer else new_files
                if changed and self._used.get(task_id) is past:
                    causes.setdefault(task_id, f"It is reused only if {quoted(path)} is the same.")
            causes = self._experience_doubts(past) | causes
        children = children_of(parents_of(list(self._now.tasks.values())))
        queue = list(causes.items())
        for task_id, reason in queue:
            if self._outlooks[task_id].verdict == "reused":
                self._outlooks[task_id] = Outlook(verdict="depends", reason=reason)
                queue += [
                    (child, f"It is reused only if {task_id} gives the same result.")
                    for child in children[task_id]
                ]
