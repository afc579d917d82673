"""A run whose workers keep dying goes on in a process of its own. If that dies too, the run is the cause. If not,
it only shared a worker with the cause, and ends as it would have."""

import asyncio
import signal
import sys
from contextlib import suppress
from functools import partial

from django.db.models import Q, QuerySet

from runs.engine.status import RunStatus
from runs.journal.writer import Writer
from runs.models import Run
from runs.worker import leases

APART_AFTER = 2
ALONE_AFTER = 4  # Even their processes' deaths take the worker along, as when a whole container is killed.
PLACES = 4
SILENT_SECONDS = 10
TOLD_TO_STOP = (0, -signal.SIGINT, -signal.SIGTERM)


def places_for(crashes: int) -> int:
    return 0 if crashes < APART_AFTER else 1 if crashes < ALONE_AFTER else PLACES


def that_fit(unheld: QuerySet[Run], places: int) -> QuerySet[Run]:
    if places >= PLACES:
        return unheld
    limit = ALONE_AFTER if places > 0 else APART_AFTER
    # A lapsed lease is one more crash, which no claim has recorded yet.
    return unheld.filter(Q(crashes__lt=limit - 1) | Q(crashes__lt=limit, status=RunStatus.QUEUED))


def cause_of_death(status: int) -> str:
    if status == -signal.SIGKILL:
        return "was killed, most likely for using too much memory"
    return f"crashed ({signal.strsignal(-status)})" if status < 0 else f"ended with status {status}"


async def advance_apart(run: Run, writer: Writer, stopping: asyncio.Event) -> None:
    """The process hands the run back when its input closes, and so also when this worker dies."""
    command = [sys.executable, "-P", "-m", "django", "advance_run", str(run.id), str(run.lease_token)]
    process = await asyncio.create_subprocess_exec(
        *command, stdin=asyncio.subprocess.PIPE, start_new_session=True
    )
    assert process.stdin
    silent = 0
    while process.returncode is None:
        if stopping.is_set():
            process.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), 1)
        silent = 0 if await writer.call(partial(leases.is_held, run)) else silent + 1
        if silent > SILENT_SECONDS and process.returncode is None:
            process.kill()  # It hangs. The next claim counts that as one more crash.
            await process.wait()
            return
    if process.returncode in TOLD_TO_STOP:
        await writer.call(partial(leases.release, run, RunStatus.PAUSED))
    else:
        cause = f"Then it was given a process of its own, which {cause_of_death(process.returncode)}."
        await writer.call(partial(leases.condemn, run, cause))
