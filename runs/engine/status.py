from enum import StrEnum


class TaskStatus(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    WAITING = "waiting"
    COMPLETED = "completed"
    FAILED = "failed"
    BLOCKED = "blocked"
    SKIPPED = "skipped"
    CANCELLED = "cancelled"


class RunStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"
    WAITING = "waiting"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


_T = TaskStatus
LEGAL_MOVES: dict[TaskStatus, set[TaskStatus]] = {
    _T.PENDING: {_T.RUNNING, _T.BLOCKED, _T.SKIPPED, _T.CANCELLED},
    # Back to pending is a pause or a crash: the task's finished steps stay in the journal.
    _T.RUNNING: {_T.COMPLETED, _T.FAILED, _T.WAITING, _T.PENDING, _T.CANCELLED},
    _T.WAITING: {_T.PENDING, _T.CANCELLED},
    _T.COMPLETED: set(),
    # Only a person's resume reopens these.
    _T.FAILED: {_T.PENDING},
    _T.BLOCKED: {_T.PENDING},
    _T.SKIPPED: {_T.PENDING},
    _T.CANCELLED: {_T.PENDING},
}


def may_become(status: TaskStatus) -> list[TaskStatus]:
    """The statuses from which a task can move to this one."""
    return [source for source, targets in LEGAL_MOVES.items() if status in targets]
