"""Restores a backup. It is made ready in a scratch copy, and takes the database's place in one transaction."""

import hashlib
import shutil
import sqlite3
import uuid
from contextlib import closing, suppress
from pathlib import Path

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from editor.graph.problems import UserError
from runs.controls import settle
from runs.engine.status import RunStatus
from runs.models import Batch, Memory, Request, Run, Shelf
from runs.models.provider import cipher
from swarm_site.backup.archive import DATABASE, FILES, Backup, writing
from swarm_site.backup.databases import copy_file, copy_rows_into, live, migrate, standing_in
from swarm_site.backup.making import add_database, add_files, backups_folder, scratch_database, snapshot
from swarm_site.bootstrap import prepare_data_folder
from swarm_site.stored_secrets import stored_secrets

PAUSED = (
    "It was under way when the backup was made, and may have gone on since. Resume it to go on from there."
)
BOOKKEEPING = {
    "django_migrations",
    "django_content_type",
    "auth_permission",
    "django_session",
    "runs_presence",
}


def restore(backup: Backup, *, replace: bool) -> Path | None:
    """Returns where what it replaced is kept, if there was anything."""
    if live().vendor != "sqlite":
        prepare_data_folder()
    damaged = is_damaged()
    occupied = damaged or holds_data()
    if occupied and not replace:
        raise UserError(
            "This installation already holds data, so nothing was changed. Restore into an empty SWARM_HOME or "
            "database, or add --replace, which first backs up what is here."
        )
    with scratch_database() as path:
        with backup.open(DATABASE) as packed, path.open("wb") as file:
            shutil.copyfileobj(packed, file)
        with standing_in(path):
            make_ready(backup)
        if occupied and not damaged:
            require_no_run_going()
        kept = keep_what_is_here(damaged=damaged) if occupied else None
        restore_files(backup)
        take_over(path, damaged=damaged)
        restore_files(backup)  # A server's sweep removes the files of runs that it does not know yet.
    return kept


def is_damaged() -> bool:
    if live().vendor != "sqlite":
        return False
    try:
        with closing(sqlite3.connect(live().settings_dict["NAME"], 30)) as database:
            return bool(database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        return True


def holds_data() -> bool:
    """Anything but the owner that a first start makes, who has no password."""
    ours = set(live().introspection.django_table_names(only_existing=True)) - BOOKKEEPING
    with live().cursor() as cursor:
        for table in ours:
            cursor.execute(f"SELECT 1 FROM {live().ops.quote_name(table)} LIMIT 2")
            if len(cursor.fetchall()) > (table == "auth_user"):
                return True
    return (
        "auth_user" in ours and User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()
    )


def require_no_run_going() -> None:
    if count := Run.objects.filter(status=RunStatus.RUNNING, lease_until__gt=timezone.now()).count():
        raise UserError(
            f"Runs are going here ({count:,}), so nothing was changed. Pause them, or stop the server."
        )


def make_ready(backup: Backup) -> None:
    if is_damaged():
        raise backup.damaged("its database was already damaged when it was made")
    loader = MigrationLoader(live())
    replaced = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    if not any(app == "runs" for app, _ in loader.applied_migrations):
        raise backup.damaged("its database is not one of Swarm Canvas")
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys() - replaced
    if unknown:
        raise UserError(
            f"Release {backup.manifest.release} made {backup.name}, with changes to the database that this one does "
            f"not know ({'.'.join(min(unknown))}). Upgrade Swarm Canvas to restore it."
        )
    if set(loader.graph.leaf_nodes()) - loader.applied_migrations.keys():
        migrate()
    with transaction.atomic():
        Session.objects.all().delete()  # Some will have been signed out of since.
        pause_what_was_going()
        renumber_shelves()
        if backup.key != settings.SECRET_KEY:
            encrypt_anew(backup.key)


def pause_what_was_going() -> None:
    """Going on by itself, it would pay again for calls, and repeat tools' effects, that came after the backup."""
    for run in Run.objects.filter(status__in=[RunStatus.QUEUED, RunStatus.RUNNING]):
        cancelled = run.request == Request.CANCEL
        settle(run, RunStatus.CANCELLED if cancelled else RunStatus.PAUSED, "" if cancelled else PAUSED)
    Batch.objects.filter(status=RunStatus.RUNNING).update(status=RunStatus.PAUSED, reason=PAUSED)


def renumber_shelves() -> None:
    """A running server keeps an index of each shelf, which would be ahead of the restored one."""
    for old in list(Shelf.objects.values_list("id", flat=True)):
        Shelf.objects.filter(id=old).update(id=(new := uuid.uuid4()))
        Memory.objects.filter(shelf=old).update(shelf=new)


def encrypt_anew(old_key: str) -> None:
    """An installation that has a key keeps it, since its other processes have it too."""
    old, new = cipher(old_key), cipher()
    for row, column, text in stored_secrets():
        with suppress(InvalidToken):  # It was unreadable before too.
            row.update(**{column: new.encrypt(old.decrypt(text)).decode()})


def keep_what_is_here(*, damaged: bool) -> Path:
    path = backups_folder() / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    with writing(path) as writer:
        if damaged:  # Its very bytes, for whoever wants to salvage them.
            add_database(writer, database := Path(live().settings_dict["NAME"]))
            with suppress(FileNotFoundError), Path(f"{database}-wal").open("rb") as log:
                writer.add(f"{DATABASE}-wal", log)
        else:
            with snapshot() as database:
                add_database(writer, database)
        add_files(writer)
    return path


def restore_files(backup: Backup) -> None:
    for name, digest in backup.files.items():
        if default_storage.exists(name):
            with default_storage.open(name) as file:
                if hashlib.file_digest(file, "sha256").hexdigest() == digest:
                    continue
            default_storage.delete(name)
        with backup.open(FILES + name) as packed:
            default_storage.save(name, File(packed))


def take_over(ready: Path, *, damaged: bool) -> None:
    target = live()
    target.close()
    if target.vendor != "sqlite":
        with standing_in(ready):
            copy_rows_into(target)
        return
    database = target.settings_dict["NAME"]
    for ending in ("-wal", "-shm", "") if damaged else ():
        Path(f"{database}{ending}").unlink(missing_ok=True)
    copy_file(ready, database)
