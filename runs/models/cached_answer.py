from django.db import models

from editor.models import Graph
from runs.models.step import Step


class CachedAnswer(models.Model):
    """Points at the step that last answered a request, for a graph that opts in."""

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=32)
    step = models.ForeignKey(Step, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "digest"], name="one_cached_answer")]

    def __str__(self) -> str:
        return self.digest
