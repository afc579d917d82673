import uuid
from enum import StrEnum
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from editor.access import Access
from editor.models import Graph, GraphVersion
from runs.engine.status import RunStatus
from runs.models.run import Run, choices, default_usd_budget


class BatchQuerySet(models.QuerySet["Batch"]):
    def visible_to(self, user: Any, access: Access = Access.VIEW) -> Self:
        return self.filter(graph__in=Graph.objects.visible_to(user, access))

    def with_names(self) -> Self:
        return self.select_related("graph").defer("graph__document")


class Batch(models.Model):
    """A graph run once for each row of a table, by each of its variants."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    graph = models.ForeignKey(Graph, models.PROTECT, related_name="batches")
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    name = models.TextField(help_text="The name of its file.")
    columns = models.JSONField()
    notes = models.JSONField(default=list, help_text="How the file was read.")
    row_count = models.IntegerField()
    shared_inputs = models.JSONField(default=dict, help_text="The inputs that no column supplies.")
    rehearsal = models.BooleanField(default=False)
    parallel = models.IntegerField(help_text="How many of its runs go at once.")
    status = models.CharField(
        max_length=12, choices=choices(RunStatus), default=RunStatus.RUNNING.value, db_index=True
    )
    reason = models.TextField(blank=True)
    usd_budget = models.FloatField(default=default_usd_budget)
    usd_used = models.FloatField(default=0, help_text="By the runs that have stopped.")
    failures_in_a_row = models.IntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    lease_until = models.DateTimeField(default=timezone.now, help_text="Until then, a command feeds it.")

    objects = BatchQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"Batch {str(self.id)[:8]}"

    def get_absolute_url(self) -> str:
        return f"/batches/{self.id}/"

    @property
    def graph_title(self) -> str:
        return str(self.graph)


class Variant(models.Model):
    """One way to run a batch's rows: a version of the graph, with the models that its agents use."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="variants")
    label = models.TextField()
    version = models.ForeignKey(GraphVersion, models.PROTECT, related_name="+")
    agent_models = models.JSONField("models")
    checks = models.JSONField(help_text="The ids of the version's CHECK tasks.")
    subjects = models.JSONField(default=dict, help_text="The parents of each of those.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.label


class Turn(StrEnum):
    DUE = "due"
    GOING = "going"
    OVER = "over"


class BatchRow(models.Model):
    """One row for one variant. Its run is made when its turn comes, and says how it went."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="rows", db_index=False)
    variant = models.ForeignKey(Variant, models.CASCADE, related_name="rows")
    line = models.IntegerField(help_text="Its number in the file.")
    turn = models.CharField(max_length=8, choices=choices(Turn), default=Turn.DUE.value)
    run = models.OneToOneField(Run, models.SET_NULL, null=True, related_name="batch_row")
    seconds = models.FloatField(null=True, blank=True)
    usd_counted = models.FloatField(default=0, help_text="How much of its run's cost the batch has counted.")
    error = models.TextField(blank=True, help_text="Why no run could be made.")
    inputs = models.JSONField()
    cells = models.JSONField()

    class Meta:
        ordering = ["id"]  # They are created by line, and then by variant.
        indexes = [models.Index(fields=["batch", "turn", "id"]), models.Index(fields=["batch", "line"])]

    def __str__(self) -> str:
        return f"Row {self.line}"
