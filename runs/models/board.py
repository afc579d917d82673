from django.db import models
from django.utils import timezone

from runs.models.run import Run


class BoardEntry(models.Model):
    """One version of one entry on a run's shared board."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="board", db_index=False)
    name = models.CharField(max_length=200)
    version = models.IntegerField()
    text = models.TextField(blank=True)
    task_id = models.CharField("task", max_length=200)
    step_key = models.TextField()
    agent_id = models.CharField("agent", max_length=1200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "board entries"
        constraints = [
            models.UniqueConstraint(fields=["run", "name", "version"], name="one_text_for_a_version")
        ]

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}"
