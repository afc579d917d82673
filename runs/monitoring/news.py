"""Logs, metrics and spans are all made from the rows that a commit carries, so no call is wrapped."""

import logging
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction

from runs.engine.status import RunStatus, TaskStatus
from runs.models import Run, Standing, Step, StepStatus, TaskPart, TaskRun

logger = logging.getLogger(__name__)

# Cancelled tasks are not among them, since they are reported with their run's end.
ENDED = {
    TaskStatus.COMPLETED,
    TaskStatus.FAILED,
    TaskStatus.BLOCKED,
    TaskStatus.SKIPPED,
    StepStatus.INTERRUPTED,
}
Row = Standing | Step


def is_monitored() -> bool:
    return bool(settings.SWARM_TRACES or settings.SWARM_METRICS_TOKEN or logger.isEnabledFor(logging.WARNING))


@dataclass
class News:
    """What has ended in one transaction."""

    run: Run
    rows: list[Row]
    run_ended: bool = False
    messages: dict[str, dict[str, Any]] = field(
        default_factory=dict
    )  # By digest, if spans are to hold prompts.

    def report(self) -> None:
        """Called inside that transaction, so what is rolled back or fenced off is never reported."""
        if settings.SWARM_METRICS_TOKEN and not self.run.rehearsal:
            from runs.monitoring.counting import count

            count(self)
        transaction.on_commit(self._tell, robust=True)

    def _tell(self) -> None:
        for row in self.rows:
            log_row(self.run, row)
        if settings.SWARM_TRACES:
            from runs.monitoring.exporting import export

            export(self)


def key_of(row: Row) -> tuple[Any, ...]:
    columns = vars(row)
    return columns["task_id"], columns.get("key"), columns.get("attempt")


class Lookout:
    """Picks out of a holder's changes the rows that have newly ended. An ended row can change again."""

    def __init__(self, run: Run, loaded: Iterable[Row]) -> None:
        self._run = run
        self._ended = {key_of(row) for row in loaded if row.status in ENDED}
        self._messages: dict[str, dict[str, Any]] = {}

    def news_in(self, changed: Iterable[Row], messages: Iterable[dict[str, Any]]) -> News:
        if settings.SWARM_TRACE_CONTENT:
            self._messages.update((message["digest"], message) for message in messages)
        return News(self._run, list(self._newly_ended(changed)), messages=self._messages)

    def _newly_ended(self, changed: Iterable[Row]) -> Iterator[Row]:
        for row in changed:
            if row.status in ENDED and (key := key_of(row)) not in self._ended:
                self._ended.add(key)
                yield copy(row)  # The writer's thread reads it while tasks go on.


def report_status(run: Run) -> None:
    """Called in the transaction that gives a locked run a new status."""
    if not is_monitored():
        return
    if run.finished_at:
        cancelled: list[Row] = [
            row
            for rows in (run.parts, run.tasks)
            for row in rows.filter(status=TaskStatus.CANCELLED).defer("summary", "data")
        ]
        News(copy(run), cancelled, run_ended=True).report()
    fields = {"status": run.status, "graph_id": str(run.graph_id), "kind": run.kind, "worker": run.holder}
    if run.status != RunStatus.RUNNING:
        fields |= {"seconds": round(run.worked_seconds, 3), **run.usage, "cost_usd": run.cost_usd}  # type: ignore[dict-item]
    level = logging.WARNING if run.status == RunStatus.FAILED else logging.INFO
    extra = {"run_id": run.id, "fields": fields}
    transaction.on_commit(partial(logger.log, level, "Run %s", run.status, extra=extra))


def report_answer(run: Run, question: Step) -> None:
    if is_monitored():
        News(run, [question]).report()


def log_row(run: Run, row: Row) -> None:
    """Never with its error, reason or result, any of which can quote a prompt."""
    usual = logging.INFO if isinstance(row, TaskRun) else logging.DEBUG
    level = logging.WARNING if row.status == TaskStatus.FAILED else usual
    if not logger.isEnabledFor(level):
        return
    task_id, key, attempt = key_of(row)
    fields = {
        "status": row.status,
        "task_id": task_id,
        "key": key,
        "attempt": attempt,
        "agent_id": row.agent_id,
    }
    if isinstance(row, Step):
        fields |= {"kind": row.kind, "error_type": row.error_type, "reused": row.reused or None}
        fields |= {name: row.request.get(name) for name in ("provider", "model", "tool")}
    fields |= {"seconds": row.seconds, **row.usage, "cost_usd": row.cost_usd or None}
    noun = "Step" if isinstance(row, Step) else "Part" if isinstance(row, TaskPart) else "Task"
    logger.log(level, "%s %s", noun, row.status, extra={"run_id": run.id, "fields": fields})
