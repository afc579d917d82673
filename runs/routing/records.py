"""How each agent has done lately."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum
from pydantic import Field

from runs.engine.status import TaskStatus
from runs.models import Outcome, OutcomeKind, Run, Step, StepKind, StepStatus, TaskRun
from runs.replies import Reply

RECENT_RUNS, RECENT_TASKS = 100, 5000
FAULTED = (OutcomeKind.CHECK_FAILED, OutcomeKind.DISLIKED, OutcomeKind.UNSURE)


class AgentRecord(Reply):
    agent_id: str
    runs: int
    tasks: int
    success_rate: float
    seconds: float = Field(description="Its own calls' time, for a task on average.")
    tokens: float
    cost_usd: float | None = Field(description="For a task on average. Null if any call's price is unknown.")


def records_of(runs: QuerySet[Run]) -> list[AgentRecord]:
    """From the tasks that have ended in the latest real runs. Reused work is not counted twice."""
    recent, size = [], 0
    for run_id, tasks in runs.filter(rehearsal=False).values_list("id", "version__task_count")[:RECENT_RUNS]:
        if size < RECENT_TASKS:
            recent.append(run_id)
            size += tasks
    ended = TaskRun.objects.filter(run__in=recent, status__in=[TaskStatus.COMPLETED, TaskStatus.FAILED])
    statuses = {(run, task): status for run, task, status in ended.values_list("run", "task_id", "status")}
    faults = Outcome.objects.filter(run__in=recent, kind__in=FAULTED, share__gte=0.5)
    faulted = set(faults.values_list("run", "task_id", "agent_id"))
    calls = Step.objects.filter(run__in=recent, kind=StepKind.MODEL, reused=False).order_by()
    work: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in calls.values("run", "task_id", "agent_id").annotate(
        time=Sum(F("finished_at") - F("started_at"), default=timedelta()),
        tokens=Sum(F("input_tokens") + F("output_tokens"), default=0),
        cost=Sum("cost_usd", default=0),
        unpriced=Sum("unpriced_calls"),
        failures=Count("id", filter=Q(status=StepStatus.FAILED)),
    ):
        if status := statuses.get((row["run"], row["task_id"])):
            # In a debate or a team that failed, only those whose own calls failed are to blame.
            failed = status == TaskStatus.FAILED and row["failures"]
            good = not failed and (row["run"], row["task_id"], row["agent_id"]) not in faulted
            work[row["agent_id"]].append({**row, "good": good})
    return [
        AgentRecord(
            agent_id=agent_id,
            runs=len({row["run"] for row in rows}),
            tasks=len(rows),
            success_rate=sum(row["good"] for row in rows) / len(rows),
            seconds=sum(row["time"].total_seconds() for row in rows) / len(rows),
            tokens=sum(row["tokens"] for row in rows) / len(rows),
            cost_usd=None
            if any(row["unpriced"] for row in rows)
            else sum(row["cost"] for row in rows) / len(rows),
        )
        for agent_id, rows in sorted(work.items())
    ]
