from enum import StrEnum
from typing import Any

from django.db import models
from django.utils import timezone

from runs.models.run import Run, choices


class Deed(StrEnum):
    STARTED = "started"
    PAUSED = "paused"
    RESUMED = "resumed"
    CANCELLED = "cancelled"
    APPROVED = "approved"
    REJECTED = "rejected"
    ANSWERED = "answered"
    CORRECTED = "corrected"


class Action(models.Model):
    """Something that a person did to a run."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="actions")
    person = models.CharField(max_length=150, help_text="By name, so that the record outlives the account.")
    deed = models.CharField(max_length=10, choices=choices(Deed))
    task_id = models.CharField("task", max_length=200, blank=True)
    note = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.person} {self.deed} {self.task_id or 'the run'}" + f" ({self.note})" * bool(self.note)


def record(run: Run, by: Any, deed: Deed, task_id: str = "", note: str = "") -> None:
    """Nobody is `by` what the app does of itself, as when a batch's budget pauses its runs."""
    if by:
        Action.objects.create(run=run, person=by.get_username(), deed=deed, task_id=task_id, note=note)


def actions_on(run: Run) -> list[Action]:
    """The run itself says who started it, so a plain run writes no row."""
    start = Action(
        run=run, person=run.starter or "Someone with no account", deed=Deed.STARTED, at=run.created_at
    )
    return [start, *run.actions.all()]
