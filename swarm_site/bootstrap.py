"""Brings a data folder to a usable state: migrated, and with an owner."""

import gc
import itertools
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import django
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from swarm_site.config.home import home_path

if TYPE_CHECKING:
    from django.contrib.auth.models import User

YOUNG_OBJECTS = 50_000  # At Python's 700, a large run has the collector walk the whole heap again and again.


def bootstrap() -> "User":
    """Set Django up, and return the owner. A faulty set-up ends the command with status 2."""
    with naming_faults():
        set_up_django()
        return prepare_data_folder()


def set_up_django() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    os.environ["DJANGO_SETTINGS_MODULE"] = "swarm_site.settings"
    django.setup()


@contextmanager
def naming_faults() -> Iterator[None]:
    try:
        yield
        return
    except ImproperlyConfigured as error:
        fault = str(error)
    except OSError as error:
        fault = f"Cannot use the data folder {home_path()} ({error}). Set SWARM_HOME to a writable folder."
    except DatabaseError as error:
        fault = f"Cannot use the database of {home_path()}: {error}."
    print(fault, file=sys.stderr)
    raise SystemExit(2)


def prepare_data_folder() -> "User":
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    from swarm_site.reaching import setting_up_alone

    with setting_up_alone():
        # Even with nothing to do, `migrate` rebuilds every model's state, which would slow each command.
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        return installation_owner()


def installation_owner() -> "User":
    """The first superuser, as whom commands act. If staff have locked the last one out, a new one is made."""
    from django.contrib.auth.models import User

    names = (f"owner-{number}" if number > 1 else "owner" for number in itertools.count(1))
    return User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first() or (
        User.objects.create_superuser(next(n for n in names if not User.objects.filter(username=n).exists()))
    )
