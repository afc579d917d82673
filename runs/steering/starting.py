"""Runs that start from something: an earlier run, pinned results, or results given to one task."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, model_validator

from editor.api.errors import Refusal
from editor.graph.algorithms import ancestors, parents_of
from editor.graph.fallbacks import as_seen
from editor.graph.problems import quoted
from editor.graph.prompts import TaskResult
from editor.graph.schema import Document
from editor.graph.task_types import PlannerTask
from runs.engine.status import TaskStatus
from runs.journal.batch import save_tasks
from runs.models import Artifact, ByHand, Run, TaskRun
from runs.steering.hand_written import hand_written
from runs.steering.stopped import StoppedRun, Stride, downstream, named_task
from runs.steering.wishes import Steering, steer
from runs.tools.blobs import Blobs
from runs.tools.workspace import content_of


class Alone(BaseModel):
    model_config = ConfigDict(extra="forbid")

    task: str
    run: UUID | None = Field(default=None, description="Its ancestors' results and files come from this run.")
    results: dict[str, str] = Field(default={}, description="Results by task id. They win over the run's.")


class Departure(BaseModel):
    """With none of these, a run is plain and fresh."""

    reuse: UUID | None = Field(default=None, description="Take unchanged results from this run.")
    from_task: str = Field(default="", description="With `reuse`: run this task and its descendants anew.")
    up_to: str = Field(default="", description="Run this task and its ancestors, then pause.")
    step: Stride | None = Field(default=None, description="Run one task or one layer, then pause.")
    alone: Alone | None = None

    @model_validator(mode="after")
    def _one_way(self) -> "Departure":
        if sum(map(bool, (self.up_to, self.step, self.alone))) > 1:
            raise ValueError("Give only one of up_to, step and alone")
        if self.from_task and not self.reuse:
            raise ValueError("Running from a task needs an earlier run to reuse")
        return self


def earlier_run(run_id: UUID, run: Run, user: Any) -> Run:
    earlier = Run.objects.visible_to(user).filter(id=run_id).first()
    if earlier is None:
        raise Refusal(f"There is no run {run_id} to take results from.", "unknown_run")
    if earlier.replay:
        raise Refusal("That run was a replay, and its results feed no other run.", "replay")
    if earlier.rehearsal and not run.rehearsal:
        raise Refusal(
            "That run was a rehearsal, and its stand-in results never feed a real run.", "rehearsal"
        )
    return earlier


def fresh_from(document: Document, task_id: str) -> list[str]:
    return [named_task(document, task_id).id, *downstream(document, task_id)] if task_id else []


def prepare(run: Run, document: Document, departure: Departure, user: Any, pins: Mapping[str, str]) -> None:
    """Before the run is saved."""
    if departure.reuse:
        run.source = earlier_run(departure.reuse, run, user)
        if run.rehearsal and not run.source.rehearsal:
            raise Refusal("A rehearsal cannot reuse a real run.", "rehearsal")
    alone = named_task(document, departure.alone.task) if departure.alone else None
    if isinstance(alone, PlannerTask):
        raise Refusal(
            "A planner changes the rest of the graph, so it cannot run alone. Run up to it instead."
        )
    wanted = {departure.from_task, alone and alone.id}
    usable = {task.id: pins[task.id] for task in document.tasks if task.id in pins and task.id not in wanted}
    for task in document.tasks if usable else ():
        if task.id in usable:
            hand_written(task, usable[task.id])
    steer(run, fresh=fresh_from(document, departure.from_task), pins=usable, alone=alone.id if alone else "")


def depart(run: Run, document: Document, departure: Departure, user: Any) -> None:
    """In the transaction that queues the run."""
    if departure.step or departure.up_to:
        StoppedRun(run).limit(step=departure.step, up_to=departure.up_to)
    if departure.alone:
        give_results(run, document, departure.alone, user)


def give_results(run: Run, document: Document, alone: Alone, user: Any) -> None:
    tasks = {task.id: task for task in as_seen(document.tasks)}
    upstream = ancestors(parents_of(list(tasks.values())), alone.task)
    if stranger := next((name for name in alone.results if name not in upstream), None):
        raise Refusal(f"Task {quoted(stranger)} is not an ancestor of {quoted(alone.task)}.", "not_ancestor")
    past = earlier_run(alone.run, run, user) if alone.run else None
    rows = {row.task_id: row for row in past.tasks.all()} if past else {}
    if past and Steering.of(past).alone:  # What it left out was not skipped by the graph, so it is not empty.
        rows = {name: row for name, row in rows.items() if row.status != TaskStatus.SKIPPED}
    given: list[TaskRun] = []
    for name in upstream:
        text, result = alone.results.get(name, run.steering.get("pins", {}).get(name)), None
        if text is not None:
            result, reason = hand_written(tasks[name], text), "A person wrote this result."
        elif name in rows:
            result, reason = (
                as_children_saw(name, tasks, rows),
                f"This result is taken from {str(past).lower()}.",
            )
        elif name in tasks[alone.task].depends_on:
            raise Refusal(
                f"Give a result for {quoted(name)}, or choose a run that has one.", "missing_result"
            )
        if result:
            done = {"summary": result.summary, "data": result.data, "reason": reason}
            given.append(
                TaskRun(run=run, task_id=name, status=TaskStatus.COMPLETED, by_hand=ByHand.GIVEN, **done)
            )
    save_tasks([vars(row) for row in given])
    if past:
        copy_files(past, run, set(upstream))


def as_children_saw(name: str, tasks: Mapping[str, Any], rows: Mapping[str, TaskRun]) -> TaskResult | None:
    row, task = rows[name], tasks[name]
    if row.status == TaskStatus.COMPLETED:
        return TaskResult(row.summary, row.data)
    if row.status == TaskStatus.SKIPPED:
        return None
    if row.status != TaskStatus.FAILED or row.unhandled:
        raise Refusal(f"In that run, {quoted(name)} is {row.status}. Give a result for it.", "missing_result")
    spare = rows.get(task.fallback)
    if spare and not spare.unhandled and (result := as_children_saw(task.fallback, tasks, rows)):
        return result
    return TaskResult(row.error) if task.on_failure == "continue" else None


def copy_files(past: Run, run: Run, writers: set[str]) -> None:
    latest = {each.path: each for each in past.artifacts.order_by("version") if each.task_id in writers}
    inputs, blobs = set(run.artifacts.values_list("path", flat=True)), Blobs(f"runs/{run.id}")
    Artifact.objects.bulk_create(
        Artifact(
            run=run,
            path=path,
            version=1 + (path in inputs),
            task_id=each.task_id,
            **blobs.adopt(content_of(each))._asdict(),
        )
        for path, each in latest.items()
    )


def given_again(source: Run, document: Document) -> dict[str, Any]:
    """An earlier run's inputs, as a request would give them."""
    names = {variable.name for variable in document.variables}
    return {
        name: value["reference"] if isinstance(value, dict) else value
        for name, value in source.inputs.items()
        if name in names
    }
