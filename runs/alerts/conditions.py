"""What a rule can look for. Each reads the database, so a rule costs a run nothing."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from typing import Annotated, Any, ClassVar, Literal
from uuid import UUID

from django.db.models import Count, F, Max, Min, Q, QuerySet
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from editor.graph.problems import quoted
from editor.models import Graph
from runs.batches.controls import spent
from runs.controls import budget_use
from runs.cost.wording import dollars
from runs.engine.status import RunStatus
from runs.inbox import waiting_steps
from runs.models import Batch, Run, Step, StepKind, StepStatus

USUAL_OF_LAST, USUAL_OF_AT_LEAST = 50, 5


@dataclass
class Finding:
    """It is announced once for as long as its `subject` is found, and again only if its `mark` rises."""

    subject: str
    text: str
    graph_id: UUID
    run_id: UUID | None = None
    details: dict[str, Any] = field(default_factory=dict)
    mark: int = 1
    path: str = ""


@dataclass
class Sight:
    graphs: QuerySet[Graph]
    now: datetime
    since: datetime  # Runs that have ended since then are looked at too.
    announced: dict[str, int]

    @property
    def runs(self) -> QuerySet[Run]:
        return Run.objects.filter(graph__in=self.graphs, rehearsal=False).order_by()

    def recent(self, *filters: Q) -> Iterator[Run]:
        runs = self.runs.filter(*filters).defer("inputs", "output", "steering", "agent_models")
        # Apart, so that each has an index.
        yield from runs.filter(finished_at=None)
        yield from runs.filter(finished_at__gte=self.since)


class BaseCondition(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, json_schema_serialization_defaults_required=True
    )
    check_seconds: ClassVar[float] = 3


class ErrorRate(BaseCondition):
    kind: Literal["error_rate"]
    agent_id: str = Field(default="", max_length=1200, description="Empty means each agent on its own.")
    percent: float = Field(default=25, gt=0, le=100)
    minutes: int = Field(default=15, ge=5, le=1440)
    min_calls: int = Field(default=5, ge=1, le=1_000_000)
    check_seconds: ClassVar[float] = 15

    def findings(self, sight: Sight) -> Iterator[Finding]:
        start = sight.now - timedelta(minutes=self.minutes)
        going, ended = (
            sight.runs.filter(when).values("id") for when in (Q(finished_at=None), Q(finished_at__gte=start))
        )
        calls = Step.objects.filter(
            run__in=going.union(ended, all=True),
            kind=StepKind.MODEL,
            status__in=[StepStatus.COMPLETED, StepStatus.FAILED],
            reused=False,
            finished_at__gte=start,
            **({"agent_id": self.agent_id} if self.agent_id else {}),
        )
        rows = calls.order_by().values_list("run__graph", "agent_id")
        for graph_id, agent_id, count, failed in rows.annotate(
            calls=Count("id"), failed=Count("id", filter=Q(status=StepStatus.FAILED))
        ):
            subject, percent = f"{graph_id}/{agent_id}", 100 * failed / count
            # It ends only well below where it began, or a rate near the line would fire again and again.
            if (
                percent >= self.percent / 2
                if subject in sight.announced
                else percent >= self.percent and count >= self.min_calls
            ):
                text = f"{failed:,} of agent {quoted(agent_id)}'s {count:,} calls in {self.minutes} minutes failed."
                details = {"agent_id": agent_id, "calls": count, "failed_calls": failed}
                yield Finding(subject, text, graph_id, details=details, path=f"/graphs/{graph_id}/dashboard/")


class SlowRun(BaseCondition):
    kind: Literal["slow_run"]
    factor: float = Field(default=3, gt=1, le=1000)
    min_seconds: float = Field(default=30, ge=0, le=1_000_000)

    def findings(self, sight: Sight) -> Iterator[Finding]:
        usual_of = cache(usual_seconds)
        for run in sight.recent(Q(status=RunStatus.RUNNING) | Q(worked_seconds__gte=self.min_seconds)):
            seconds = run.seconds_at_work(sight.now)
            if str(run.id) in sight.announced:
                yield Finding(str(run.id), "", run.graph_id)
            elif seconds >= self.min_seconds and (run.finished_at or run.status == RunStatus.RUNNING):
                usual = usual_of(run.graph_id)
                if usual is not None and seconds > self.factor * usual:
                    text = f"A run has worked for {seconds:,.1f} s, where {usual:,.1f} s is usual."
                    details = {"seconds": round(seconds, 3), "usual_seconds": round(usual, 3)}
                    yield Finding(str(run.id), text, run.graph_id, run.id, details)


def usual_seconds(graph_id: UUID) -> float | None:
    """Runs that reuse another are left out, since they skip most of the work."""
    runs = Run.objects.filter(graph=graph_id, status=RunStatus.COMPLETED, rehearsal=False, source=None)
    times = list(runs.values_list("worked_seconds", flat=True)[:USUAL_OF_LAST])
    return statistics.median(times) if len(times) >= USUAL_OF_AT_LEAST else None


class BudgetReached(BaseCondition):
    kind: Literal["budget_reached"]
    percent: float = Field(default=100, gt=0, le=100)

    def findings(self, sight: Sight) -> Iterator[Finding]:
        share = self.percent / 100
        reached = Q(budget_used__gte=F("token_budget") * share) | Q(usd_used__gte=F("usd_budget") * share)
        for run in sight.recent(reached):
            details = {
                name: getattr(run, name) for name in ("budget_used", "token_budget", "usd_used", "usd_budget")
            }
            subject = f"{run.id}/{run.token_budget}/{run.usd_budget}"  # A raised budget can be reached anew.
            yield Finding(subject, f"A run has used {budget_use(run, share)}.", run.graph_id, run.id, details)
        unfinished = (RunStatus.RUNNING, RunStatus.PAUSED)
        for batch in Batch.objects.filter(graph__in=sight.graphs, rehearsal=False, status__in=unfinished):
            if (used := spent(batch)) >= batch.usd_budget * share:
                text = f"A batch has used {dollars(used)} of its budget of {dollars(batch.usd_budget)}."
                details = {"batch_id": str(batch.id), "usd_used": used, "usd_budget": batch.usd_budget}
                subject, path = f"{batch.id}/{batch.usd_budget}", batch.get_absolute_url()
                yield Finding(subject, text, batch.graph_id, details=details, path=path)


class WaitingApproval(BaseCondition):
    kind: Literal["waiting_approval"]
    minutes: float = Field(default=0, ge=0, le=43_200)

    def findings(self, sight: Sight) -> Iterator[Finding]:
        overdue = waiting_steps(sight.runs).filter(
            started_at__lte=sight.now - timedelta(minutes=self.minutes)
        )
        rows = overdue.order_by().values_list("run", "run__graph")
        for run_id, graph_id, count, newest, task_id in rows.annotate(Count("id"), Max("id"), Min("task_id")):
            more = (
                f" So do {count - 1:,} more questions." if count > 2 else " So does one more." * (count - 1)
            )
            text = f"A question of task {quoted(task_id)} waits for a person.{more}"
            yield Finding(
                str(run_id), text, graph_id, run_id, {"task_id": task_id, "questions": count}, newest
            )


Condition = Annotated[ErrorRate | SlowRun | BudgetReached | WaitingApproval, Field(discriminator="kind")]
read_condition = TypeAdapter[Condition](Condition).validate_python
