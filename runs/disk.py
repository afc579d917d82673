"""A full disk. A little room is held back beside SQLite, so that runs can still keep their answers and say why
they stopped."""

import errno
import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection

RESERVE_BYTES = 4 * 2**20
DATABASE_FULL = "The disk that holds the database is full. Free some space, then resume the run."
FILES_FULL = "The disk that holds the run's files is full. Free some space, then resume the run."


def is_disk_full(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
        or getattr(error, "sqlstate", None) == "53100"
        or is_disk_full(error.__cause__ or error.__context__)
    )


def reserve_path() -> Path:
    return Path(settings.SWARM_HOME, "reserve")


def keep_reserve() -> bool:
    """False if the disk has no room for it."""
    if connection.vendor != "sqlite" or reserve_path().exists():
        return True
    with suppress(OSError):
        if shutil.disk_usage(settings.SWARM_HOME).free > 2 * RESERVE_BYTES:
            reserve_path().write_bytes(os.urandom(RESERVE_BYTES))  # Some disks store zeros in no space.
            return True
    return False


def spend_reserve() -> bool:
    with suppress(FileNotFoundError):
        reserve_path().unlink()
        return True
    return False
