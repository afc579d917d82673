from enum import StrEnum
from typing import Any

from django.db import models

from runs.models.run import Metered, Run, choices, rare_statuses


class StepKind(StrEnum):
    MODEL = "model"
    TOOL = "tool"
    QUESTION = "question"
    ROUTE = "route"
    RECALL = "recall"
    REMEMBER = "remember"


class StepStatus(StrEnum):
    RUNNING = "running"
    WAITING = "waiting"
    COMPLETED = "completed"
    FAILED = "failed"
    INTERRUPTED = "interrupted"


class Message(models.Model):
    """One message of a conversation. It points at the one before, so a shared beginning is stored once."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="messages", db_index=False)
    digest = models.CharField(max_length=32)
    previous = models.CharField(max_length=32, blank=True)
    body = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "digest"], name="one_copy_of_a_message")]

    def __str__(self) -> str:
        return self.digest


class Step(Metered):
    """One attempt at something that a task did in the outside world."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps", db_index=False)
    task_id = models.CharField("task", max_length=200)
    key = models.TextField()
    part = models.TextField(blank=True, help_text="The key of the part of its task that it belongs to.")
    attempt = models.IntegerField()
    kind = models.CharField(max_length=12, choices=choices(StepKind))
    status = models.CharField(max_length=12, choices=choices(StepStatus))
    agent_id = models.CharField("agent", max_length=1200, blank=True)
    request = models.JSONField()
    request_digest = models.CharField(max_length=32)
    last_message = models.CharField(max_length=32, blank=True)
    result = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True)
    reused = models.BooleanField(default=False, help_text="It was copied from an earlier run, at no cost.")
    footprint = models.JSONField(null=True, blank=True, help_text="What else a run must know to reuse it.")

    error_type = ""  # Not stored. It is for logs and traces, which leave the error's text out.

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["run"], condition=models.Q(status="waiting"), name="waiting_steps"),
            rare_statuses("steps_gone_wrong", "failed", "interrupted"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["run", "task_id", "key", "attempt"], name="one_row_for_an_attempt"
            )
        ]

    def __str__(self) -> str:
        return f"{self.task_id} / {self.key}, attempt {self.attempt}"

    def conversation(self) -> list[dict[str, Any]]:
        """The messages that this step sent, in order."""
        bodies, digest = [], self.last_message
        while digest:
            message = Message.objects.get(run_id=self.run_id, digest=digest)
            bodies.append(message.body)
            digest = message.previous
        return bodies[::-1]
