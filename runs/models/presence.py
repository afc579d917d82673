from datetime import timedelta
from typing import Self

from django.db import models

from runs.clock import database_now

ABSENT_AFTER = timedelta(seconds=8)


class PresenceQuerySet(models.QuerySet["Presence"]):
    def alive(self) -> Self:
        return self.filter(seen_at__gt=database_now() - ABSENT_AFTER)


class Presence(models.Model):
    """A worker that shares the queue with others. A lone server with no Redis has no row."""

    channel = models.CharField(max_length=64, primary_key=True)
    host = models.TextField()
    pid = models.IntegerField()
    key_fingerprint = models.CharField(max_length=16)
    seen_at = models.DateTimeField()

    objects = PresenceQuerySet.as_manager()

    def __str__(self) -> str:
        return f"process {self.pid} on {self.host}"
