"""Past runs in the Django admin. They are a record, so nothing here can be added or changed."""

from runs.admin import batches, runs, tasks

__all__ = ["batches", "runs", "tasks"]
