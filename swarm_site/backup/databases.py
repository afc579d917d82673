"""Moves whole databases about, with a SQLite file in the middle."""

import itertools
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import ConnectionHandler

ROWS_AT_ONCE = 500
BUSY_SECONDS = 30


def live() -> BaseDatabaseWrapper:
    return connections["default"]


def copy_file(source: Path, target: Path) -> None:
    """SQLite's own way: it reads one moment of the source, and the target's users see all of it or none."""
    with (
        closing(sqlite3.connect(source, BUSY_SECONDS)) as reader,
        closing(sqlite3.connect(target, BUSY_SECONDS)) as writer,
    ):
        reader.backup(writer)


@contextmanager
def standing_in(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """Meanwhile models and migrations work on this file. It is a scratch copy, so it need not survive a crash."""
    options = {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF"}
    handler = ConnectionHandler(
        {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}}
    )
    usual, connections["default"] = live(), handler["default"]
    try:
        yield live()
    finally:
        live().close()
        connections["default"] = usual


def migrate() -> None:
    call_command("migrate", verbosity=0, skip_checks=True)


def copy_rows_into(target: BaseDatabaseWrapper) -> None:
    """Replace all of the target's rows with those of the database in use, in one transaction."""
    models = apps.get_models(include_auto_created=True)
    tables, quote = [model._meta.db_table for model in models], target.ops.quote_name
    target.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)
    with closing(target), target.cursor() as cursor:  # Closing without a commit rolls back.
        for statement in target.ops.sql_flush(no_style(), tables):
            cursor.execute(statement)
        for model, table in zip(models, tables, strict=True):  # In any order: keys are checked at the commit.
            fields = model._meta.local_concrete_fields
            columns = ", ".join(quote(str(field.column)) for field in fields)
            insert = f"INSERT INTO {quote(table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
            # Not bulk_create, which would give every auto_now column today's date.
            rows = model._base_manager.order_by("pk").values_list(*(field.attname for field in fields))
            stream = rows.iterator(ROWS_AT_ONCE)
            while chunk := list(itertools.islice(stream, ROWS_AT_ONCE)):
                values = [
                    [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
                    for row in chunk
                ]
                cursor.executemany(insert, values)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
        target.commit()
