"""Which earlier run speaks for each task."""

from collections.abc import Collection, Iterator

from runs.engine.status import TaskStatus
from runs.models import ByHand, Run, TaskRun

MAX_ANCESTORS = 5


def did_its_own_work(row: TaskRun) -> bool:
    return row.status == TaskStatus.COMPLETED and row.by_hand in (ByHand.NO, ByHand.CORRECTED)


def lineage(source: Run, wanted: Collection[str]) -> Iterator[tuple[Run, dict[str, TaskRun], set[str]]]:
    """The source, then the runs that it reused in turn, each with its tasks and those that nearer runs finished.

    A run that was cancelled, or that stopped at a breakpoint, must not hide the work that it never got to.
    """
    run: Run | None = source
    finished: set[str] = set()
    for _ in range(MAX_ANCESTORS):
        if run is None or finished.issuperset(wanted):
            return
        rows = {row.task_id: row for row in run.tasks.all()}
        yield run, rows, set(finished)
        finished.update(task_id for task_id, row in rows.items() if did_its_own_work(row))
        run = run.source
