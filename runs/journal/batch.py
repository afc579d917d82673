"""What one run has changed since its last commit."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import connection, models

from runs.events import number_events
from runs.journal.upsert import Upsert
from runs.models import Event, Message, Run, Step, TaskPart, TaskRun
from runs.monitoring.news import News

save_tasks, save_parts, save_steps = map(Upsert, (TaskRun, TaskPart, Step))
save_messages, save_events = map(Upsert, (Message, Event))

SPENDING = ("cached_tokens", "cost_usd", "unpriced_calls", "budget_used", "usd_used", "unmetered_calls")
TOTALS = ("input_tokens", "output_tokens", *SPENDING)
# One statement checks the lease, stores the totals and reserves the events' numbers.
FENCE = (
    f"UPDATE {Run._meta.db_table} SET last_event = last_event + %s, {', '.join(f'{name} = %s' for name in TOTALS)} "
    "WHERE id = %s AND lease_token = %s RETURNING last_event"
)


class LeaseLostError(Exception):
    """Another worker has taken the run over, so this one may write nothing more."""


@dataclass
class Batch:
    run_id: UUID
    lease_token: int
    totals: list[float | None]
    tasks: list[dict[str, Any]]
    parts: list[dict[str, Any]]
    steps: list[dict[str, Any]]
    messages: list[dict[str, Any]]
    attached: list[models.Model]
    changes: list[str]
    news: News | None = None

    def write(self) -> list[Event]:
        run_id = Run._meta.pk.get_db_prep_value(self.run_id, connection)
        with connection.cursor() as cursor:
            cursor.execute(FENCE, [len(self.changes), *self.totals, run_id, self.lease_token])
            row = cursor.fetchone()
        if row is None:
            raise LeaseLostError
        events = number_events(self.run_id, row[0] - len(self.changes), self.changes)
        save_tasks(self.tasks)
        save_parts(self.parts)
        save_messages(self.messages)
        save_steps(self.steps)
        for model in {type(row) for row in self.attached}:
            rows = [row for row in self.attached if type(row) is model]
            model._default_manager.bulk_create(rows, ignore_conflicts=True)
        save_events([vars(event) for event in events])
        if self.news:
            self.news.report()
        return events
