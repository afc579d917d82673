from enum import StrEnum

from django.db import models

from runs.models.run import Run, Standing, choices


class PartKind(StrEnum):
    SPEECH = "speech"
    RULING = "ruling"
    VERDICT = "verdict"
    PLAN = "plan"
    ASSIGNMENT = "assignment"
    QUESTION = "question"
    ANSWER = "answer"
    ITEM = "item"
    PASS = "pass"
    VOTE = "vote"
    TASK = "task"
    CONDENSED = "condensed"
    CONFIDENCE = "confidence"
    HANDOFF = "handoff"


class TaskPart(Standing):
    """Something inside a task that has a result of its own: a speech, an item, a subgraph's task."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="parts", db_index=False)
    task_id = models.CharField("task", max_length=200)
    key = models.TextField(help_text="The keys of its steps and parts begin with this.")
    parent = models.TextField(blank=True)
    kind = models.CharField(max_length=12, choices=choices(PartKind))
    title = models.TextField()
    details = models.JSONField(default=dict)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "task_id", "key"], name="one_row_for_a_part")]

    def __str__(self) -> str:
        return self.title
