from django.db import models

from editor.models import Graph


class Pin(models.Model):
    """A hand-written result that stands in for a task while its graph is edited. No document holds one."""

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="pins", db_index=False)
    task_id = models.CharField("task", max_length=200)
    text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "task_id"], name="one_pin_for_a_task")]

    def __str__(self) -> str:
        return self.task_id
