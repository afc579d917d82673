from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from editor.access import Access
from editor.graph.schema import Variable
from editor.models import Graph, GraphVersion
from runs.models.artifact import Upload
from runs.models.run import Run


class PublicationQuerySet(models.QuerySet["Publication"]):
    def callable_by(self, user: Any) -> Self:
        return self.filter(graph__in=Graph.objects.visible_to(user, Access.RUN), graph__deleted_at=None)


class Publication(models.Model):
    """The version of a graph that callers get."""

    graph = models.OneToOneField(Graph, models.CASCADE, primary_key=True, related_name="publication")
    version = models.ForeignKey(GraphVersion, models.RESTRICT, related_name="+")
    name = models.CharField(max_length=64, unique=True, help_text="As a model and as a tool.")
    # Copied from the version, so that lists need not load it.
    title = models.TextField(blank=True)
    description = models.TextField(blank=True)
    variables = models.JSONField(default=list)
    published_by = models.CharField(max_length=150)
    published_at = models.DateTimeField(default=timezone.now)

    objects = PublicationQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def inputs(self) -> list[Variable]:
        return [Variable.model_validate(each) for each in self.variables]


class Call(models.Model):
    """A request that started a run, kept so that sending it again starts no other."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=255, null=True)  # noqa: DJ001 - nulls are exempt from the constraint
    digest = models.CharField(max_length=64)
    listeners = models.IntegerField(default=0, help_text="Connections that wait for the answer.")
    answered = models.BooleanField(default=False, help_text="The caller was told how the run ended.")
    hung_up = models.BooleanField(default=False, help_text="The run was paused because its caller left.")
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_call_for_a_key")]
        indexes = [models.Index(fields=["digest", "seen_at"])]

    def __str__(self) -> str:
        return f"Call for run {self.run_id}"


class Schedule(models.Model):
    """Runs a graph's published version at set times, as the person who last saved the schedule."""

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="schedules")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    cron = models.CharField(max_length=200)
    time_zone = models.CharField(max_length=64)
    inputs = models.JSONField(default=dict)
    uploads = models.ManyToManyField(Upload, related_name="schedules")  # Keeps them from being swept.
    overlap = models.BooleanField(default=False, help_text="It fires even if its last run has not ended.")
    next_at = models.DateTimeField(null=True, db_index=True, help_text="Null while it is switched off.")
    last_at = models.DateTimeField(null=True)
    last_run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    skipped = models.TextField(blank=True, help_text="Why the last firing started no run.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.cron} ({self.time_zone})"
