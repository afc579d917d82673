import uuid
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from editor.access import Access
from editor.models import Graph, GraphVersion
from runs.clock import database_now
from runs.engine.status import RunStatus, TaskStatus
from runs.llm.answer import Tokens
from runs.monitoring.identifiers import trace_id_of


def choices(values: type[StrEnum]) -> list[tuple[str, str]]:
    return [(value.value, value.capitalize()) for value in values if value]


def rare_statuses(name: str, *statuses: str) -> models.Index:
    """Finds such rows among millions, at no cost to the writes of those that go well."""
    # Spelt out with OR, since SQLite does not see that an IN covers one of its values.
    either = models.Q(*[("status", status) for status in statuses], _connector=models.Q.OR)
    return models.Index(fields=["status"], condition=either, name=name)


class Request(StrEnum):
    """What a person has asked of a run that a worker holds."""

    NONE = ""
    PAUSE = "pause"
    CANCEL = "cancel"


class ByHand(StrEnum):
    """How a person, and not the task, came to supply its result."""

    NO = ""
    PINNED = "pinned"
    GIVEN = "given"
    CORRECTED = "corrected"


class Metered(models.Model):
    """Work that takes time, tokens and money. A count is null until a provider has reported one."""

    input_tokens = models.BigIntegerField(null=True, blank=True)
    output_tokens = models.BigIntegerField(null=True, blank=True)
    cached_tokens = models.BigIntegerField(
        default=0, help_text="Input tokens read from the provider's cache."
    )
    cost_usd = models.FloatField(
        null=True, blank=True, default=0, help_text="Of the priced calls. Null is unknown."
    )
    unpriced_calls = models.IntegerField(
        default=0, help_text="Calls with no known price or no reported usage."
    )
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def usage(self) -> dict[str, int | None]:
        return {"input_tokens": self.input_tokens, "output_tokens": self.output_tokens}

    @property
    def seconds(self) -> float | None:
        return (
            (self.finished_at - self.started_at).total_seconds()
            if self.started_at and self.finished_at
            else None
        )

    def add_usage(self, tokens: Tokens | None, cost_usd: float | None) -> None:
        """Count one call. None is unknown."""
        if tokens:
            self.input_tokens = (self.input_tokens or 0) + tokens.input
            self.output_tokens = (self.output_tokens or 0) + tokens.output
            self.cached_tokens += tokens.cached
        self.unpriced_calls += cost_usd is None
        known = round((self.cost_usd or 0) + (cost_usd or 0), 12)
        self.cost_usd = None if self.unpriced_calls and not known else known


def default_usd_budget() -> float:
    return float(settings.SWARM_USD_BUDGET)


class RunQuerySet(models.QuerySet["Run"]):
    def visible_to(self, user: Any, access: Access = Access.VIEW) -> Self:
        if user.is_superuser:  # A filter that lets all through would still cost a sort of every run.
            return self.all()
        return self.filter(graph__in=Graph.objects.visible_to(user, access))

    def with_names(self) -> Self:
        """Join the graph and the version, without their documents, which can be megabytes."""
        return self.select_related("graph", "version").defer("graph__document", "version__document")

    def unheld(self) -> Self:
        """Runs that should be advancing, and that no live worker holds."""
        lapsed = models.Q(status=RunStatus.RUNNING, lease_until__lte=database_now())
        return self.filter(models.Q(status=RunStatus.QUEUED) | lapsed)


class Run(Metered):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    graph = models.ForeignKey(Graph, models.PROTECT, related_name="runs", db_index=False)
    version = models.ForeignKey(GraphVersion, models.PROTECT, related_name="runs")
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    status = models.CharField(max_length=12, choices=choices(RunStatus), default=RunStatus.QUEUED.value)
    request = models.CharField(max_length=8, choices=choices(Request), blank=True)
    reason = models.TextField(blank=True)
    rehearsal = models.BooleanField(default=False, help_text="It calls no provider. A replay is one too.")
    replay = models.BooleanField(default=False, help_text="Its answers come from a recording.")
    inputs = models.JSONField(default=dict)
    agent_models = models.JSONField("models", default=dict)
    output = models.TextField(null=True, blank=True)  # noqa: DJ001 - an empty result differs from none
    token_budget = models.BigIntegerField()
    budget_used = models.BigIntegerField(default=0, help_text="Tokens, estimated where none were reported.")
    usd_budget = models.FloatField(default=default_usd_budget)
    usd_used = models.FloatField(default=0, help_text="Dollars, estimated where no tokens were reported.")
    unmetered_calls = models.IntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    source = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="+", help_text="The run that it reuses."
    )
    steering = models.JSONField(default=dict, blank=True)
    worked_seconds = models.FloatField(default=0, help_text="Without queueing, pauses and waits for people.")
    working_since = models.DateTimeField(null=True, blank=True)
    reopened_at = models.DateTimeField(null=True, blank=True, help_text="Its last resume after it had ended.")

    indexed = models.BooleanField(default=False, help_text="A search finds its text as it now is.")
    last_event = models.BigIntegerField(default=0)
    answer_count = models.IntegerField(default=0, help_text="Tells the holder that a person has answered.")
    holder = models.CharField(max_length=64, blank=True, help_text="The channel of the worker that has it.")
    lease_token = models.IntegerField(default=0)
    lease_until = models.DateTimeField(default=timezone.now)
    crashes = models.IntegerField(default=0, help_text="How many workers died or froze while they held it.")

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        indexes = [
            models.Index(fields=["graph", "created_at"]),
            models.Index(fields=["status", "created_at"]),
            models.Index(fields=["finished_at"]),
            models.Index(fields=["graph"], condition=models.Q(finished_at=None), name="unfinished_runs"),
            models.Index(fields=["id"], condition=models.Q(indexed=False), name="runs_to_index"),
        ]

    def __str__(self) -> str:
        return f"Run {str(self.id)[:8]}"

    def get_absolute_url(self) -> str:
        return f"/runs/{self.id}/"

    @property
    def graph_title(self) -> str:
        return self.graph.title or self.graph.name

    @property
    def starter(self) -> str | None:
        return self.started_by.username if self.started_by else None

    @property
    def trace_id(self) -> str:
        return trace_id_of(self.id)

    def seconds_at_work(self, now: datetime) -> float:
        return self.worked_seconds + max(0, (now - (self.working_since or now)).total_seconds())

    @property
    def kind(self) -> str:
        return "replay" if self.replay else "rehearsal" if self.rehearsal else "real run"

    @property
    def has_stand_in(self) -> bool:
        """Its answers are placeholders, as they are in the replay of a rehearsal too."""
        return bool(self.steering.get("rehearsed")) if self.replay else self.rehearsal

    @property
    def budget_spent(self) -> bool:
        return self.budget_used >= self.token_budget or self.usd_used >= self.usd_budget


class StandIn(StrEnum):
    """What the children of a failed task took as its result."""

    NOTHING = ""
    FALLBACK = "fallback"
    ERROR = "error"


class Standing(Metered):
    """Where a task, or a part of one, stands."""

    status = models.CharField(max_length=12, choices=choices(TaskStatus), default=TaskStatus.PENDING.value)
    agent_id = models.CharField("agent", max_length=1200, blank=True)
    progress = models.TextField(blank=True)
    summary = models.TextField(blank=True)
    data = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True)
    reason = models.TextField(blank=True, help_text="Why it ended as it did, where there is more to say.")
    blocked_by = models.JSONField(default=list, blank=True)
    unhandled = models.BooleanField(default=False, help_text="It failed, and a resume tries it again.")
    stand_in = models.CharField(max_length=10, choices=choices(StandIn), blank=True)

    class Meta:
        abstract = True


class TaskRun(Standing):
    run = models.ForeignKey(Run, models.CASCADE, related_name="tasks", db_index=False)
    task_id = models.CharField("task", max_length=200)
    reused = models.BooleanField(default=False)
    by_hand = models.CharField(max_length=10, choices=choices(ByHand), blank=True)
    original = models.TextField(blank=True, help_text="Its own result, if a person corrected that.")

    class Meta:
        verbose_name = "task summary"
        verbose_name_plural = "task summaries"
        ordering = ["id"]  # They are created in the document's order.
        constraints = [models.UniqueConstraint(fields=["run", "task_id"], name="one_row_for_a_task")]
        indexes = [rare_statuses("tasks_gone_wrong", "failed", "blocked", "cancelled")]

    def __str__(self) -> str:
        return self.task_id


class Event(models.Model):
    """A numbered change to a run, as the very text that sockets send."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="events", db_index=False)
    number = models.BigIntegerField()
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_event_for_a_number")]

    def __str__(self) -> str:
        return f"Event {self.number}"
