"""How the writer's thread waits for a database that is restarting or full. Answers that were paid for wait with it."""

import logging
import math
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from django.db import Error, InterfaceError, OperationalError, connection

from runs.disk import DATABASE_FULL, is_disk_full, spend_reserve

logger = logging.getLogger(__name__)

RETRY_SECONDS = 0.25
FROZEN_SECONDS = (
    6  # Less than a lease, so that a frozen worker's locks are gone before its runs are taken over.
)
# A lost connection, a shutdown, too many connections, a frozen worker's transaction and a deadlock.
PASSING_STATES = ("08", "57P", "53300", "25P03", "40P01")
T = TypeVar("T")


def take_own_connection() -> None:
    """The writer's thread keeps its connection for life, so it takes none from the pool."""
    if connection.vendor == "postgresql":
        options = connection.settings_dict["OPTIONS"]
        switches = f"-c idle_in_transaction_session_timeout={FROZEN_SECONDS}s {options.get('options', '')}"
        connection.settings_dict = connection.settings_dict | {
            "OPTIONS": options | {"pool": None, "options": switches}
        }


def is_outage(error: Exception) -> bool:
    """Judged by the error, since Django may have connected again by the time that it is raised."""
    if connection.vendor != "postgresql" or not isinstance(error, Error):
        return False
    state: str | None = getattr(error.__cause__, "sqlstate", None)
    return state.startswith(PASSING_STATES) if state else isinstance(error, OperationalError | InterfaceError)


class Patience:
    def __init__(self, seconds: float, on_full_disk: Callable[[], object]) -> None:
        self.exhausted = threading.Event()
        self.last_trouble = -math.inf
        self._seconds, self._on_full_disk = seconds, on_full_disk
        self._since: float | None = None

    def __call__(self, work: Callable[[], T], *, waits_for_room: bool = True) -> T:
        """A commit whose reply was lost is made again, so `work` must be harmless to repeat."""
        while True:
            try:
                result, self._since = work(), None
                return result
            except Error as error:
                if not (is_outage(error) or is_disk_full(error)):
                    raise
                if is_disk_full(error):
                    self._on_full_disk()
                    if spend_reserve():
                        continue
                    if not waits_for_room:
                        raise
                if not self._wait(error):
                    raise

    def _wait(self, error: Error) -> bool:
        connection.close()
        self.last_trouble = time.monotonic()
        if self._since is None:
            self._since = self.last_trouble
            cause = DATABASE_FULL if is_disk_full(error) else " ".join(str(error).split())
            logger.error("The database cannot be used, so the worker waits for it: %s", cause)
        return self.last_trouble - self._since < self._seconds and not self.exhausted.wait(RETRY_SECONDS)
