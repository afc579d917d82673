"""Where a run's money went."""

from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.fields.json import KT
from pydantic import BaseModel

from runs.models import Run, Step, StepKind, StepStatus

MOST_SHARES = 100


class Share(BaseModel):
    name: str
    calls: int
    input_tokens: int | None
    output_tokens: int | None
    cached_tokens: int
    cost_usd: float | None
    unpriced_calls: int


class Breakdown(BaseModel):
    """Each list has the dearest first, and stops after a hundred."""

    tasks: list[Share]
    agents: list[Share]
    models: list[Share]
    failed_attempts: Share | None


def total_cost(known: float | None, unpriced_calls: int | None) -> float | None:
    """A sum of unknowns is unknown, and not zero."""
    return None if unpriced_calls and not known else round(known or 0, 12)


def shares(steps: QuerySet[Step], name: Any) -> list[Share]:
    groups = steps.values(name=name).annotate(
        calls=Count("id"),
        sent=Sum("input_tokens"),
        received=Sum("output_tokens"),
        cached=Sum("cached_tokens"),
        cost=Sum("cost_usd", default=0),
        unpriced=Sum("unpriced_calls"),
    )
    return [
        Share(
            name=group["name"],
            calls=group["calls"],
            input_tokens=group["sent"],
            output_tokens=group["received"],
            cached_tokens=group["cached"],
            cost_usd=total_cost(group["cost"], group["unpriced"]),
            unpriced_calls=group["unpriced"],
        )
        for group in groups.order_by("-cost", F("received").desc(nulls_last=True), "name")[:MOST_SHARES]
    ]


def breakdown(run: Run) -> Breakdown:
    steps = run.steps.filter(~Q(status=StepStatus.RUNNING), kind=StepKind.MODEL, reused=False)
    failed = shares(steps.exclude(status=StepStatus.COMPLETED), F("kind"))
    return Breakdown(
        tasks=shares(steps, F("task_id")),
        agents=shares(steps, F("agent_id")),
        models=shares(steps, KT("request__model")),
        failed_attempts=failed[0] if failed else None,
    )
