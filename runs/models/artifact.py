import uuid
from enum import StrEnum

from django.conf import settings
from django.db import models
from django.utils import timezone

from runs.models.run import Run, choices


class Form(StrEnum):
    """What a path holds in one version."""

    FILE = "file"
    PROGRAM = "program"  # A file that may be executed.
    LINK = "link"  # Its content is its target. Only a command inside the sandbox ever follows it.
    FOLDER = "folder"  # Recorded only if it was made empty. Other folders follow from their files.
    DELETED = "deleted"


class Artifact(models.Model):
    """One version of one path in a run's workspace. It never changes."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="artifacts", db_index=False)
    path = models.TextField()
    version = models.IntegerField()
    form = models.CharField(max_length=8, choices=choices(Form))
    digest = models.CharField(max_length=64, blank=True, help_text="The SHA-256 of the content.")
    size = models.BigIntegerField()
    blob = models.CharField(max_length=200, blank=True, help_text="The content's name in storage.")
    task_id = models.CharField("task", max_length=200, blank=True, help_text="Empty for the run's inputs.")
    agent_id = models.CharField("agent", max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "path", "version"], name="one_row_for_a_file_version")
        ]

    def __str__(self) -> str:
        return f"{self.path}, version {self.version}"

    @property
    def has_content(self) -> bool:
        return self.form not in (Form.FOLDER, Form.DELETED)


class Reading(models.Model):
    """A task read this version of this file."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="readings", db_index=False)
    path = models.TextField()
    version = models.IntegerField()
    task_id = models.CharField("task", max_length=200)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["run", "path", "version", "task_id"], name="one_row_for_a_reading"
            )
        ]

    def __str__(self) -> str:
        return f"{self.task_id} read {self.path}, version {self.version}"


class Upload(models.Model):
    """A file given for a variable, already checked and unpacked. Runs share its stored content."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    name = models.TextField()
    kind = models.CharField(max_length=8)
    size = models.BigIntegerField()
    description = models.TextField()
    text = models.TextField(blank=True, help_text="What it gives a prompt. Empty if that would be too long.")
    contents = models.JSONField(help_text="The stored content of each path.")
    runs = models.ManyToManyField(Run, related_name="uploads")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
