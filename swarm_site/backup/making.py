"""Makes a backup, while the app goes on working."""

import io
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.migrations.recorder import MigrationRecorder

from editor.graph.problems import UserError
from runs.models import Artifact
from swarm_site.backup.archive import DATABASE, FILES, KEY, Writer, writing
from swarm_site.backup.databases import copy_file, copy_rows_into, live, migrate, standing_in

TRIES = 3


class OvertakenError(Exception):
    """A run was deleted, with its files, after the database had been copied."""


def backups_folder() -> Path:
    folder = Path(settings.SWARM_HOME, "backups")
    folder.mkdir(exist_ok=True)
    return folder


@contextmanager
def scratch_database() -> Iterator[Path]:
    # In the data folder, which is private and, unlike many a /tmp, on a disk.
    with tempfile.TemporaryDirectory(dir=settings.SWARM_HOME, prefix=".copy-") as folder:
        yield Path(folder, DATABASE)


@contextmanager
def snapshot() -> Iterator[Path]:
    with scratch_database() as path:
        if live().vendor == "sqlite":
            copy_file(live().settings_dict["NAME"], path)
        else:
            with standing_in(path) as copy:
                migrate()
            with transaction.atomic(), live().cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                copy_rows_into(copy)
        yield path


def stored_names(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, names = default_storage.listdir(folder)
        yield from (folder + name for name in names if folder)  # Those at the top only mark the storage.
        for each in folders:
            yield from stored_names(f"{folder}{each}/")


def add_database(writer: Writer, database: Path) -> None:
    writer.add(KEY, io.BytesIO(settings.SECRET_KEY.encode()))
    with database.open("rb") as file:
        writer.add(DATABASE, file)


def add_files(writer: Writer) -> None:
    for name in stored_names():
        with suppress(FileNotFoundError), default_storage.open(name) as file:
            writer.add(FILES + name, file)


def missing_files(writer: Writer, database: Path) -> set[str]:
    with closing(sqlite3.connect(database)) as copy:
        if (verdict := copy.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)
        needed = copy.execute("SELECT DISTINCT blob FROM runs_artifact WHERE blob != ''")
        return {name for (name,) in needed if FILES + name not in writer.manifest.parts}


def back_up(path: Path) -> set[str]:
    """Returns the names of any files that runs refer to and the storage had already lost."""
    for _ in range(TRIES):
        # A file is stored before the row that names it, and never changes. So the database goes first.
        with suppress(OvertakenError), writing(path) as writer, snapshot() as database:
            add_database(writer, database)
            add_files(writer)
            missing = missing_files(writer, database)
            if missing and missing - set(Artifact.objects.values_list("blob", flat=True).iterator()):
                raise OvertakenError
            return missing
    raise UserError("Runs were being deleted all through the backup. Try again once that has finished.")


def back_up_before_migrating() -> None:
    """Without the files, which no migration touches."""
    if live().settings_dict["NAME"] != Path(settings.SWARM_HOME, DATABASE):
        return
    if applied := len(MigrationRecorder(live()).applied_migrations()):
        # Named after the state that it holds, so an upgrade that keeps failing neither piles them up nor spoils one.
        path = backups_folder() / f"before-upgrade-{applied}.zip"
        try:
            with writing(path) as writer, snapshot() as database:
                add_database(writer, database)
        except (OSError, sqlite3.Error) as error:
            raise ImproperlyConfigured(
                f"The database was not upgraded, since backing it up failed: {error}."
            ) from None
        print(f"Upgrading the database. It was first backed up to {path}.", file=sys.stderr)
