"""Commands that back an installation up, and restore one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from swarm_site.cli.files import refusing
from swarm_site.cli.terminal import remark, result

commands = typer.Typer()


@contextmanager
def failing_as(outcome: str) -> Iterator[None]:
    import sqlite3

    from django.db import Error

    from editor.graph.problems import UserError

    with refusing():
        try:
            yield
        except (OSError, sqlite3.Error, Error) as error:
            raise UserError(f"{outcome}: {' '.join(str(error).split())}") from None


@commands.command()
def backup(
    target: Annotated[
        Path, typer.Argument(metavar="FILE", help="A new file, or a folder to put one in.")
    ] = Path(),
) -> None:
    """Write the database, the stored files and the secret key to one zip file. The app can keep running."""
    from swarm_site.bootstrap import bootstrap

    bootstrap()
    from editor.graph.problems import UserError
    from swarm_site.backup.making import back_up

    with failing_as("No backup was made"):
        path = target / f"swarm-backup-{datetime.now():%Y%m%d-%H%M%S}.zip" if target.is_dir() else target
        if path.exists():
            raise UserError(f"{path} exists already. Choose another name.")
        if not path.parent.is_dir():
            raise UserError(f"There is no folder {path.parent}.")
        missing = back_up(path)
    if missing:
        remark(
            f"Files of runs were already missing from the storage ({len(missing):,}), such as {min(missing)}."
        )
    remark(f"Backed up {path.stat().st_size / 2**20:,.1f} MB. It holds the secret key, so keep it private.")
    result(str(path))


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `swarm backup` wrote.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the data that is here, after backing it up.")
    ] = False,
) -> None:
    """Restore a backup into this installation's database, be that SQLite or PostgreSQL."""
    from swarm_site.backup.archive import Backup
    from swarm_site.bootstrap import naming_faults, set_up_django
    from swarm_site.config.home import data_folder, secret_key

    with refusing():
        source = Backup(file)
    with naming_faults():
        if not os.environ.get("SWARM_SECRET_KEY", "").strip():
            secret_key(data_folder(), source.key)
        set_up_django()
        from swarm_site.backup import restoring

        with failing_as("The backup was not restored"):
            kept = restoring.restore(source, replace=replace)
    if kept:
        remark(f"What was here is kept in {kept}.")
    remark(
        f"Restored the backup of {source.manifest.made_at:%Y-%m-%d %H:%M} UTC. Everyone must sign in again."
    )
