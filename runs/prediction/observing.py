"""Reads what each task took from a journal that is still in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from editor.graph.nesting import agent_prefix
from editor.graph.schema import Document
from editor.graph.task_types import Task
from runs.engine.status import TaskStatus
from runs.journal.journal import Journal
from runs.models import PartKind, Standing, StepKind
from runs.prediction.history import Effort, Observation
from runs.prediction.predictor import Predictor
from runs.tasks.nodes import outcome_of

ENDED = (TaskStatus.COMPLETED, TaskStatus.FAILED)


@dataclass(slots=True)
class Tally:
    """One execution of a task, in the run's graph or in a subgraph."""

    task: Task
    row: Standing
    document: Document
    prefix: str = ""
    calls: int = 0
    call_seconds: float = 0
    tool_seconds: float = 0
    items: int = 0
    passes: int = 0
    copied: bool = False

    def observation(self, predictor: Predictor) -> Observation:
        task, row = self.task, self.row
        completed = row.status == TaskStatus.COMPLETED
        items = self.items if task.for_each.strip() else 1
        share = 1 / (self.passes or items or 1) if completed else 1
        effort = Effort(
            self.calls * share,
            self.call_seconds * share,
            self.tool_seconds * share,
            ((row.input_tokens or 0) + (row.output_tokens or 0)) * share,
            None if row.unpriced_calls else (row.cost_usd or 0) * share,
        )
        passes = self.passes / items if self.passes and items else 1
        if task.type == "PLANNER" and completed:
            items = len((row.data or {}).get("added", ()))
        outcome = outcome_of(row.summary) if task.type == "CONDITION" else ""
        return Observation(predictor.subject(task, self.prefix), completed, effort, items, passes, outcome)


def observations(
    journal: Journal, document: Document, predictor: Predictor, since: datetime
) -> Iterator[Observation]:
    """Of the tasks that ended after `since`, so that a run which is resumed counts none twice."""
    tallies = []
    owners: dict[tuple[str, str], Tally] = {}  # By task, and the key of a part.
    for task in document.tasks:
        row = journal.tasks.get(task.id)
        if row and row.finished_at and row.finished_at >= since and not (row.reused or row.by_hand):
            tallies.append(owners.setdefault((task.id, ""), Tally(task, row, document)))
    inner_tasks: dict[str, dict[str, Task]] = {}
    for part in journal.parts:  # Each comes after the part that holds it.
        if not (owner := owners.get((part.task_id, part.parent))):
            continue
        owner.items += part.kind == PartKind.ITEM
        owner.passes += part.kind == PartKind.PASS
        if part.kind == PartKind.TASK and owner.task.type == "SUBGRAPH":
            inner = owner.document.subgraph(owner.task.graph)
            assert inner
            prefix = agent_prefix(owner.prefix, inner)
            if prefix not in inner_tasks:
                inner_tasks[prefix] = {task.id: task for task in inner.tasks}
            if not (inner_task := inner_tasks[prefix].get(part.details["id"])):  # A planner added it.
                continue
            tallies.append(owner := Tally(inner_task, part, inner, prefix))
        owners[part.task_id, part.key] = owner
    for step in journal.latest_steps:
        if step.kind != StepKind.QUESTION and (owner := owners.get((step.task_id, step.part))):
            owner.copied |= step.reused
            if step.kind == StepKind.MODEL:
                owner.calls += 1
                owner.call_seconds += step.seconds or 0
            else:
                owner.tool_seconds += step.seconds or 0
    return (each.observation(predictor) for each in tallies if each.row.status in ENDED and not each.copied)
