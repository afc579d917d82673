from django.conf import settings
from django.db import models

from editor.models import Graph


class Grant(models.Model):
    """A person's leave for a graph to use a tool. It is no part of the document, so no edit can give it."""

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="grants", db_index=False)
    tool = models.TextField()
    ask = models.BooleanField("ask each time", default=False)
    granted_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    granted_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "tool"], name="one_grant_for_a_tool")]

    def __str__(self) -> str:
        return self.tool
