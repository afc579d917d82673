from enum import StrEnum

from django.db import models
from django.utils import timezone

from editor.models import Graph
from runs.models.run import Run, choices


class OutcomeKind(StrEnum):
    COMPLETED = "completed"
    FAILED = "failed"
    UNSURE = "unsure"
    CHECK_PASSED = "check_passed"
    CHECK_FAILED = "check_failed"
    LIKED = "liked"
    DISLIKED = "disliked"


class Outcome(models.Model):
    """How an agent's work on a task turned out. Routing learns from these."""

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="+", db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, related_name="outcomes", db_index=False)
    task_id = models.CharField("task", max_length=200)
    key = models.TextField(blank=True, help_text="The part of the task, such as an item.")
    agent_id = models.CharField("agent", max_length=1200)
    kind = models.CharField(max_length=12, choices=choices(OutcomeKind))
    judge = models.TextField(blank=True, help_text="The check or the user that said so.")
    share = models.FloatField(default=1, help_text="One verdict on a map is shared out among its items.")
    subject = models.TextField(help_text="What the task asked, to tell which later tasks are like it.")
    counts = models.BooleanField(default=True, help_text="False once a person has reset the weights.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["graph", "agent_id", "created_at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["run", "task_id", "key", "agent_id", "kind", "judge"], name="one_row_for_an_outcome"
            )
        ]

    def __str__(self) -> str:
        return f"{self.agent_id}: {self.kind}"
