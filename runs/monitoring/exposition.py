"""The metrics, as Prometheus reads them."""

from collections.abc import Iterator
from itertools import accumulate

from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from runs.engine.status import RunStatus, TaskStatus
from runs.inbox import waiting_steps
from runs.models import Delivery, DeliveryStatus, Run
from runs.monitoring.counting import BUCKETS, Counts, fold

MODEL = ["provider", "model"]
COUNTERS = {
    "runs": ("swarm_runs_ended", "Runs that ended.", ["status"]),
    "tasks": ("swarm_tasks_ended", "Tasks that ended.", ["status"]),
    "steps": ("swarm_steps_ended", "Steps that ended or were reused.", ["kind", "status"]),
    "calls": ("swarm_model_calls", "Attempts to call a model.", [*MODEL, "status"]),
    "tokens": ("swarm_model_tokens", "Tokens that providers reported.", [*MODEL, "type"]),
    "cost": ("swarm_model_cost_usd", "The cost of the priced calls.", MODEL),
    "unpriced": ("swarm_model_unpriced_calls", "Calls whose cost is unknown.", MODEL),
}
HISTOGRAMS: dict[str, tuple[str, str, list[str]]] = {
    "run_seconds": ("swarm_run_duration_seconds", "The working time of runs that ended.", []),
    "call_seconds": ("swarm_model_call_duration_seconds", "The time that a call took.", MODEL),
}
ENDINGS = ("completed", "failed", "cancelled")
# A series that first appears at 1 shows no increase, so an alert would miss the first failure.
FROM_THE_START: Counts = {
    **{("runs", status): 0 for status in ENDINGS},
    **{("tasks", status): 0 for status in (*ENDINGS, TaskStatus.BLOCKED.value, TaskStatus.SKIPPED.value)},
}


def counters(counts: Counts) -> Iterator[Metric]:
    for short, (name, meaning, labels) in COUNTERS.items():
        family = CounterMetricFamily(name, meaning, labels=labels)
        for series, amount in counts.items():
            if series[0] == short:
                family.add_metric(series[1:], amount)
        yield family


def histograms(counts: Counts) -> Iterator[Metric]:
    bounds = [*(str(float(bound)) for bound in BUCKETS), "+Inf"]
    for short, (name, meaning, labels) in HISTOGRAMS.items():
        family = HistogramMetricFamily(name, meaning, labels=labels)
        for series, total in counts.items():
            if (series[0], series[-1]) == (short, "sum"):
                amounts = accumulate(counts.get((*series[:-1], index), 0) for index in range(len(bounds)))
                family.add_metric(series[1:-1], list(zip(bounds, amounts, strict=True)), total)
        yield family


def gauges() -> Iterator[Metric]:
    runs, now = Run.objects.filter(finished_at=None, rehearsal=False).order_by(), timezone.now()
    by_status = dict(runs.values_list("status").annotate(Count("id")))
    unfinished = GaugeMetricFamily("swarm_runs", "Runs that have not ended.", labels=["status"])
    for status in RunStatus:
        if status not in ENDINGS:
            unfinished.add_metric([status.value], by_status.get(status, 0))
    yield unfinished
    oldest = runs.unheld().aggregate(since=Min("lease_until"))["since"] or now
    waited = max(0, (now - oldest).total_seconds())
    yield GaugeMetricFamily("swarm_queue_wait_seconds", "The longest current wait for a worker.", waited)
    busy = runs.filter(status=RunStatus.RUNNING, lease_until__gt=now).values("holder").distinct().count()
    yield GaugeMetricFamily("swarm_busy_workers", "Workers that hold a run.", busy)
    yield GaugeMetricFamily(
        "swarm_questions", "Questions that wait for a person.", waiting_steps(runs).count()
    )
    pending = Delivery.objects.filter(status=DeliveryStatus.PENDING).count()
    yield GaugeMetricFamily("swarm_pending_alerts", "Alerts that are still to be delivered.", pending)


class Installation(Collector):
    def collect(self) -> Iterator[Metric]:
        counts = FROM_THE_START | fold()
        yield from counters(counts)
        yield from histograms(counts)
        yield from gauges()
