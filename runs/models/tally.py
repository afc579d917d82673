from django.db import models


class Tally(models.Model):
    """What one commit adds to the metrics. Workers only insert these, so none waits for another's lock."""

    counts = models.JSONField()

    def __str__(self) -> str:
        return f"Tally {self.pk}"


class TallyTotal(models.Model):
    """The one row into which tallies are folded."""

    counts = models.JSONField(default=list)

    def __str__(self) -> str:
        return "The sum of all tallies"
