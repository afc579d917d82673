"""Advances one run in this process, with progress on standard error and Ctrl-C as pause."""

import asyncio
import signal
from contextlib import suppress
from functools import partial
from uuid import UUID

from editor.api.errors import Refusal
from runs import controls
from runs.engine.status import RunStatus, TaskStatus
from runs.models import Run, TaskRun
from runs.worker import leases
from runs.worker.worker import BUSY_POLL_SECONDS, Worker
from swarm_site.cli.terminal import remark


def report(task: TaskRun) -> None:
    why = {TaskStatus.FAILED: task.error, TaskStatus.BLOCKED: f"by {' → '.join(task.blocked_by)}"}
    if task.status != TaskStatus.PENDING:
        remark(f"{task.status:>9}  {task.task_id}  {why.get(TaskStatus(task.status), '')}".rstrip())


def pause_if_going(run_id: UUID) -> None:
    with suppress(Refusal):
        controls.pause(run_id)


def is_going(run_id: UUID) -> bool:
    return Run.objects.filter(id=run_id, status__in=[RunStatus.QUEUED, RunStatus.RUNNING]).exists()


async def advance(run_id: UUID, channel: str, claimed: Run | None) -> None:
    """Return once the run has stopped. While another process holds it, wait for it to finish or to die."""
    worker, loop = Worker(channel, background=False, on_move=report), asyncio.get_running_loop()
    interrupts: list[asyncio.Task[None]] = []

    async def interrupt(*, at_once: bool) -> None:
        if not at_once:
            remark("Pausing once the calls in flight have finished. Press Ctrl-C again to cut them off.")
        await worker.writer.call(partial(pause_if_going, run_id))
        worker.stop_runs(at_once=at_once)

    def on_signal() -> None:
        interrupts.append(asyncio.create_task(interrupt(at_once=bool(interrupts))))

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(on_signal))
    try:
        while claimed or (len(interrupts) < 2 and await worker.writer.call(partial(is_going, run_id))):
            claimed = claimed or await worker.writer.call(partial(leases.claim, run_id, channel))
            await (worker.hold(claimed) if claimed else asyncio.sleep(BUSY_POLL_SECONDS))
            claimed = None
        await asyncio.gather(*interrupts)
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        await worker.close()
