from django.db import models

from editor.models import Graph


class TrackRecord(models.Model):
    """Rolling figures for a graph's tasks, so that predicting a run never reads old runs."""

    graph = models.OneToOneField(Graph, models.CASCADE, primary_key=True, related_name="+")
    tasks = models.JSONField(default=list, help_text="One row of figures for each, the least recent first.")
    agent_models = models.JSONField("models", default=dict, help_text="Those of the latest run.")

    def __str__(self) -> str:
        return f"Track record of {self.graph_id}"
