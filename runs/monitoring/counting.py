"""Counters live in the database, so they are the same from any process and outlive a kill or a deleted run."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from django.db import transaction

from runs.models import Step, StepKind, Tally, TallyTotal, TaskRun

if TYPE_CHECKING:
    from runs.monitoring.news import News

BUCKETS = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600)
BY_MODEL = (
    "calls",
    "call_seconds",
    "tokens",
    "cost",
    "unpriced",
)  # Their labels begin with provider and model.
MOST_MODELS = 50  # Anyone who edits a graph can make up a model's name.
FOLDED_AT_ONCE = 900

Series = tuple[Any, ...]  # A name, then the values of its labels.
Counts = dict[Series, float]


def timing(series: Series, seconds: float) -> Iterator[tuple[Series, float]]:
    yield (*series, bisect_left(BUCKETS, seconds)), 1
    yield (*series, "sum"), max(0, seconds)


def step_counts(step: Step) -> Iterator[tuple[Series, float]]:
    failed_tool = step.kind == StepKind.TOOL and step.result and step.result["failed"]
    status = "reused" if step.reused else "failed" if failed_tool else step.status
    yield ("steps", step.kind, status), 1
    if step.kind != StepKind.MODEL or step.reused:
        return
    model = step.request["provider"], step.request["model"][:100]
    yield ("calls", *model, status), 1
    yield from timing(("call_seconds", *model), step.seconds or 0)
    yield ("tokens", *model, "input"), step.input_tokens or 0
    yield ("tokens", *model, "output"), step.output_tokens or 0
    yield ("cost", *model), step.cost_usd or 0
    yield ("unpriced", *model), step.unpriced_calls


def counts_in(news: "News") -> Iterator[tuple[Series, float]]:
    for row in news.rows:
        if isinstance(row, Step):
            yield from step_counts(row)
        elif isinstance(row, TaskRun):
            yield ("tasks", row.status), 1
    if news.run_ended:
        yield ("runs", news.run.status), 1
        yield from timing(("run_seconds",), news.run.worked_seconds)


def summed(counts: Iterable[tuple[Series, float]]) -> Counts:
    totals: Counts = defaultdict(float)
    for series, amount in counts:
        totals[tuple(series)] += amount
    return totals


def count(news: "News") -> None:
    if counts := summed(counts_in(news)):
        Tally.objects.create(counts=list(counts.items()))


def bounded(counts: Iterable[tuple[Series, float]]) -> Iterator[tuple[Series, float]]:
    """The models that came first keep their names."""
    named: set[Series] = set()
    for series, amount in counts:
        model = tuple(series[1:3])
        if series[0] in BY_MODEL and model not in named:
            if len(named) < MOST_MODELS:
                named.add(model)
            else:
                series = (series[0], "other", "other", *series[3:])
        yield series, amount


def fold() -> Counts:
    """Move the tallies into the total, and return it."""
    while True:
        with transaction.atomic():  # Short, since on SQLite every run's commits wait for it.
            total, _ = TallyTotal.objects.select_for_update().get_or_create(pk=1)
            tallies = dict(Tally.objects.order_by("id").values_list("id", "counts")[:FOLDED_AT_ONCE])
            counts = summed(bounded(each for part in (total.counts, *tallies.values()) for each in part))
            if tallies:
                total.counts = list(counts.items())
                total.save()
                Tally.objects.filter(id__in=tallies).delete()
        if len(tallies) < FOLDED_AT_ONCE:
            return counts


def fold_if_needed() -> None:
    """So that tallies do not pile up while nobody scrapes."""
    if Tally.objects.exists():
        fold()
