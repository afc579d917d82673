"""How a batch went. It is read from the runs themselves, since a person may mend one by itself later."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal
from uuid import UUID

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Left
from pydantic import BaseModel, Field

from editor.access import Access
from editor.graph.prompts import paragraphs
from runs.batches.controls import FAILED
from runs.cost.breakdown import total_cost
from runs.engine.status import RunStatus, TaskStatus
from runs.models import Batch, BatchRow, TaskRun, Turn, Variant
from runs.replies import Reply, Time

RowStatus = RunStatus | Literal["pending"]
CHECKED = (TaskStatus.COMPLETED, TaskStatus.FAILED)
LINES_AT_A_TIME = 500


class CheckRate(BaseModel):
    id: str
    passed: int
    failed: int


class VariantResult(BaseModel):
    label: str
    counts: dict[str, int] = Field(description="How many rows have each status.")
    checks: list[CheckRate]
    mean_seconds: float | None = Field(description="Of the rows that completed.")
    cost_usd: float | None
    unpriced_calls: int


class BatchListing(Reply):
    id: UUID
    graph_id: UUID
    graph_title: str
    name: str
    status: RunStatus
    reason: str
    rehearsal: bool
    row_count: int
    created_at: Time


class BatchDetail(BatchListing):
    access: Access = Field(default=Access.OWN, description="Yours, to its graph.")
    columns: list[str]
    notes: list[str]
    parallel: int
    usd_budget: float
    variants: list[VariantResult] = Field(validation_alias="variant_results")


class Outcome(BaseModel):
    run_id: UUID | None
    status: RowStatus
    output: str | None
    rejected: str = Field(description="What a check failed on, since such a run has no output.")
    error: str
    checks: dict[str, bool] = Field(description="Whether each CHECK task that ran passed.")
    seconds: float | None
    cost_usd: float | None
    unpriced_calls: int


class RowResult(BaseModel):
    line: int
    cells: list[str]
    outcomes: list[Outcome] = Field(description="One for each variant.")


def status_of(row: dict[str, Any]) -> RowStatus:
    if row["turn"] == Turn.DUE and row["status"] in (None, RunStatus.FAILED):
        return "pending"
    # With no run, it either could not be made or has been deleted since.
    return RunStatus(row["status"] or RunStatus.FAILED)


def checks_of(batch: Batch, variant: Variant) -> QuerySet[TaskRun]:
    """A rehearsal's checks pass whatever the answer, so they count for nothing."""
    names = [] if batch.rehearsal else variant.checks
    return TaskRun.objects.filter(task_id__in=names, status__in=CHECKED).order_by()


def variant_result(batch: Batch, variant: Variant) -> VariantResult:
    groups = (
        variant.rows.order_by()
        .values("turn", status=F("run__status"))
        .annotate(
            rows=Count("id"),
            timed=Count("seconds"),
            time=Sum("seconds"),
            cost=Sum("run__cost_usd"),
            unpriced=Sum("run__unpriced_calls"),
        )
    )
    counts: Counter[str] = Counter()
    for group in groups:
        counts[status_of(dict(group))] += group["rows"]
    timed = [group for group in groups if group["status"] == RunStatus.COMPLETED and group["timed"]]
    cost, unpriced = (
        sum(group["cost"] or 0 for group in groups),
        sum(group["unpriced"] or 0 for group in groups),
    )
    checked = checks_of(batch, variant).filter(run__in=variant.rows.values("run"))
    tally = {
        (task, status): n
        for task, status, n in checked.values_list("task_id", "status").annotate(Count("id"))
    }
    return VariantResult(
        label=variant.label,
        counts=counts,
        checks=[
            CheckRate(
                id=name, passed=tally.get((name, CHECKED[0]), 0), failed=tally.get((name, CHECKED[1]), 0)
            )
            for name in variant.checks
        ],
        mean_seconds=sum(g["time"] for g in timed) / sum(g["timed"] for g in timed) if timed else None,
        cost_usd=total_cost(cost, unpriced),
        unpriced_calls=unpriced,
    )


def batch_detail(batch: Batch) -> BatchDetail:
    results = [variant_result(batch, variant) for variant in batch.variants.all()]
    batch.variant_results = results  # type: ignore[attr-defined]
    detail = BatchDetail.model_validate(batch)
    if detail.status == RunStatus.COMPLETED:  # Every row has had its turn, but some may not be over.
        present = {status for result in results for status in result.counts}
        lingering = (RunStatus.RUNNING, RunStatus.QUEUED, RunStatus.WAITING, RunStatus.PAUSED)
        detail.status = next((status for status in lingering if status in present), detail.status)
    return detail


def lines_of(batch: Batch, only: str = "") -> list[int]:
    """`only` is "failed", for rows that some variant failed or did not pass a check on, or "different"."""
    rows = batch.rows.order_by("line")
    if only == "failed":
        names = {name for variant in batch.variants.all() for name in variant.checks}
        failed = TaskRun.objects.filter(
            run__in=rows.values("run"), task_id__in=names, status=TaskStatus.FAILED
        )
        rows = rows.filter(FAILED | Q(run__in=failed.values("run")))
    elif only == "different":
        ended = rows.filter(run__finished_at__isnull=False).values("line")
        kinds = ended.annotate(
            outputs=Count("run__output", distinct=True), ends=Count("run__status", distinct=True)
        )
        return list(kinds.filter(Q(outputs__gt=1) | Q(ends__gt=1)).values_list("line", flat=True))
    return list(rows.values_list("line", flat=True).distinct())


def row_results(batch: Batch, lines: Sequence[int], characters: int | None = None) -> Iterator[RowResult]:
    """`characters` cuts long texts, for a page that links to the whole."""
    variants = list(batch.variants.all())
    for start in range(0, len(lines), LINES_AT_A_TIME):
        chosen = BatchRow.objects.filter(batch=batch, line__in=lines[start : start + LINES_AT_A_TIME])
        rows = list(
            chosen.order_by("line", "variant_id").values(
                *("line", "cells", "turn", "error", "seconds", "run_id", "variant_id"),
                **{name: F(f"run__{name}") for name in ("status", "reason", "cost_usd", "unpriced_calls")},
                output=Left("run__output", characters + 1) if characters else F("run__output"),
            )
        )
        checks: defaultdict[UUID, dict[str, bool]] = defaultdict(dict)
        for variant in variants:
            runs = [row["run_id"] for row in rows if row["variant_id"] == variant.id]
            tasks = checks_of(batch, variant).filter(run__in=runs)
            for run_id, task_id, status in tasks.values_list("run", "task_id", "status"):
                checks[run_id][task_id] = status == TaskStatus.COMPLETED
        rejected = rejected_texts(checks, variants, rows)
        for line, grouped in groupby(rows, itemgetter("line")):
            same = list(grouped)
            cells = [cut(cell, characters) for cell in same[0]["cells"]]
            outcomes = [
                outcome_of(row, checks[row["run_id"]], rejected.get(row["run_id"], ""), characters)
                for row in same
            ]
            yield RowResult(line=line, cells=cells, outcomes=outcomes)


def rejected_texts(
    checks: Mapping[UUID, dict[str, bool]], variants: list[Variant], rows: list[dict[str, Any]]
) -> dict[UUID, str]:
    """For each run with a failed check, the results of that check's parents."""
    subjects = {variant.id: variant.subjects for variant in variants}
    wanted = {
        (row["run_id"], parent)
        for row in rows
        for check, passed in checks.get(row["run_id"], {}).items()
        if not passed
        for parent in subjects[row["variant_id"]].get(check, ())
    }
    tasks = TaskRun.objects.filter(
        run__in={run for run, _ in wanted}, task_id__in={task for _, task in wanted}
    )
    texts: dict[UUID, str] = {}
    for run_id, task_id, summary in tasks.values_list("run", "task_id", "summary"):
        if (run_id, task_id) in wanted:
            texts[run_id] = paragraphs(texts.get(run_id, ""), summary)
    return texts


def outcome_of(
    row: dict[str, Any], checks: dict[str, bool], rejected: str, characters: int | None
) -> Outcome:
    deleted = "Its run has been deleted." * (row["turn"] != Turn.DUE and not row["run_id"])
    return Outcome(
        run_id=row["run_id"],
        status=status_of(row),
        output=row["output"] and cut(row["output"], characters),
        error=cut(row["error"] or row["reason"] or deleted, characters),
        rejected=cut(rejected, characters),
        checks=checks,
        seconds=row["seconds"],
        cost_usd=row["cost_usd"] if row["run_id"] else 0,
        unpriced_calls=row["unpriced_calls"] or 0,
    )


def cut(text: str, characters: int | None) -> str:
    return text if characters is None or len(text) <= characters else f"{text[:characters]}…"
