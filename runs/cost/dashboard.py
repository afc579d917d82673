"""How a graph's latest real runs went. The work is bounded by their number, however long the history is."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, median
from typing import Any
from uuid import UUID

from django.db.models.functions import Left
from pydantic import BaseModel, Field

from editor.models import Graph
from runs.cost.breakdown import total_cost
from runs.engine.status import RunStatus, TaskStatus
from runs.models import TaskRun
from runs.replies import Time

MOST_POINTS = 50
MOST_TASK_ROWS = 5000
TASKS_NAMED = 5
ERROR_CHARACTERS = 300


class Figures(BaseModel):
    """Of the runs in a stretch of time."""

    first_at: Time
    last_at: Time
    last_run_id: UUID
    runs: int
    completed: int
    median_seconds: float | None = Field(description="Of those that completed.")
    mean_cost_usd: float | None = Field(description="Of those whose cost is wholly known.")
    cost_usd: float | None
    unpriced_calls: int


class SlowTask(BaseModel):
    id: str
    runs: int
    median_seconds: float


class FailingTask(BaseModel):
    id: str
    runs: int
    failures: int
    last_error: str
    last_run_id: UUID


class Dashboard(BaseModel):
    graph_title: str
    overall: Figures | None
    points: list[Figures] = Field(description="Oldest first.")
    task_runs: int = Field(description="How many of the latest runs the two lists of tasks go by.")
    slowest: list[SlowTask]
    most_failing: list[FailingTask]


def seconds_of(row: Any) -> float:
    return float((row.finished_at - row.started_at).total_seconds())


def figures_of(runs: Sequence[Any]) -> Figures:
    """`runs` has the newest first."""
    completed = [run for run in runs if run.status == RunStatus.COMPLETED]
    times = [seconds_of(run) for run in completed if run.started_at]
    costs = [run.cost_usd for run in runs if not run.unpriced_calls]
    unpriced = sum(run.unpriced_calls for run in runs)
    return Figures(
        first_at=runs[-1].created_at,
        last_at=runs[0].created_at,
        last_run_id=runs[0].id,
        runs=len(runs),
        completed=len(completed),
        median_seconds=median(times) if times else None,
        mean_cost_usd=fmean(costs) if costs else None,
        cost_usd=total_cost(sum(run.cost_usd or 0 for run in runs), unpriced),
        unpriced_calls=unpriced,
    )


def rank_tasks(run_ids: list[UUID]) -> tuple[list[SlowTask], list[FailingTask]]:
    rows = TaskRun.objects.filter(
        run__in=run_ids, status__in=[TaskStatus.COMPLETED, TaskStatus.FAILED], reused=False, by_hand=""
    )
    times, failures, runs = defaultdict(list), defaultdict(list), Counter[str]()
    for row in rows.order_by().values_list(
        "id", "task_id", "status", "started_at", "finished_at", named=True
    ):
        runs[row.task_id] += 1
        if row.status == TaskStatus.FAILED:
            failures[row.task_id].append(row.id)
        elif row.started_at and row.finished_at:
            times[row.task_id].append(seconds_of(row))
    medians = {task_id: median(seconds) for task_id, seconds in times.items()}
    slowest = [
        SlowTask(id=task_id, runs=len(times[task_id]), median_seconds=medians[task_id])
        for task_id in heapq.nlargest(TASKS_NAMED, medians, key=medians.__getitem__)
    ]
    most_failing = []
    for task_id in heapq.nlargest(TASKS_NAMED, failures, key=lambda task_id: len(failures[task_id])):
        count, latest = len(failures[task_id]), TaskRun.objects.filter(id=max(failures[task_id]))
        error, run_id = latest.values_list(Left("error", ERROR_CHARACTERS), "run").get()
        most_failing.append(
            FailingTask(
                id=task_id,
                runs=runs[task_id],
                failures=count,
                last_error=error,
                last_run_id=run_id,
            )
        )
    return slowest, most_failing


def dashboard_of(graph: Graph, count: int) -> Dashboard:
    """A cancelled run is left out too, since it neither succeeded nor failed."""
    # Exclusions, so that the database walks this graph's runs, and not all that have a status.
    others = [status for status in RunStatus if status not in (RunStatus.COMPLETED, RunStatus.FAILED)]
    ended = graph.runs.filter(rehearsal=False).exclude(status__in=others)
    columns = ("id", "status", "created_at", "started_at", "finished_at", "cost_usd", "unpriced_calls")
    runs = list(ended.values_list(*columns, "version__task_count", named=True)[:count])
    size = math.ceil(len(runs) / MOST_POINTS) or 1
    tasks_each = max((run.version__task_count for run in runs), default=1)
    ranked = [run.id for run in runs[: max(1, MOST_TASK_ROWS // max(1, tasks_each))]]
    slowest, most_failing = rank_tasks(ranked)
    return Dashboard(
        graph_title=str(graph),
        overall=figures_of(runs) if runs else None,
        points=[figures_of(runs[start : start + size]) for start in range(0, len(runs), size)][::-1],
        task_runs=len(ranked),
        slowest=slowest,
        most_failing=most_failing,
    )
