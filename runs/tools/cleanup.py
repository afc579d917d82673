"""Removes stored files that no run needs any more."""

from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.signals import post_delete, pre_delete
from django.dispatch import receiver
from django.utils import timezone

from runs.engine.status import RunStatus
from runs.models import Run, Upload
from runs.retention import delete_old_runs
from runs.tools.blobs import delete_folder
from runs.tools.resources import remove, scratch_root

UNUSED_UPLOAD_LIFE = timedelta(days=1)


@receiver(pre_delete, sender=Run)
def forget_run(instance: Run, **_: Any) -> None:
    uploads = list(instance.uploads.values_list("id", flat=True))
    transaction.on_commit(partial(delete_folder, f"runs/{instance.id}"))
    transaction.on_commit(Upload.objects.filter(id__in=uploads, runs=None, schedules=None).only("id").delete)


@receiver(post_delete, sender=Upload)
def forget_upload(instance: Upload, **_: Any) -> None:
    transaction.on_commit(partial(delete_folder, f"uploads/{instance.id}"))


def sweep() -> None:
    """Remove runs past their retention, uploads that were never used, and what crashes have left."""
    delete_old_runs()
    unused = Upload.objects.filter(runs=None, schedules=None)
    unused.filter(created_at__lt=timezone.now() - UNUSED_UPLOAD_LIFE).only("id").delete()
    # Each folder is listed before the database is asked, so one that appears in between is left alone.
    with suppress(FileNotFoundError):
        stored = set(default_storage.listdir("runs")[0])
        for run_id in stored.difference(map(str, Run.objects.values_list("id", flat=True).iterator())):
            delete_folder(f"runs/{run_id}")
    folders = list(scratch_root().glob("*.*"))
    held = Run.objects.filter(status=RunStatus.RUNNING, lease_until__gt=timezone.now() - timedelta(hours=1))
    in_use = {f"{run_id}.{token}" for run_id, token in held.values_list("id", "lease_token")}
    for folder in folders:
        if folder.name not in in_use:
            with suppress(FileNotFoundError):  # Its own worker has just removed it.
                remove(folder)
