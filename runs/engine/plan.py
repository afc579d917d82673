"""What the scheduler is told about tasks, and what it says back. It never learns their types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from runs.engine.status import TaskStatus


@dataclass(slots=True)
class Node:
    parents: Sequence[str] = ()
    when: Mapping[str, Sequence[str]] = field(default_factory=dict)
    join: str = "any"
    on_failure: str = "block"
    fallback: str = ""
    needs_slot: bool = True
    dropped_by: str = ""
    breakpoint: bool = False
    resource: str = ""  # It does not start while another task of the run waits for this.


class Growth(NamedTuple):
    """A change that takes effect as its task completes. It may touch only that task's descendants."""

    nodes: Mapping[str, Node]
    connections: Sequence[tuple[str, str]] = ()
    dropped: Sequence[str] = ()


class Completion(NamedTuple):
    outcome: str = ""  # What other tasks' `when` is compared with.
    growth: Growth | None = None


class Move(NamedTuple):
    """Record a task's new status."""

    task_id: str
    status: TaskStatus
    blocked_by: tuple[str, ...] = ()
    reason: str = ""


class Start(NamedTuple):
    """Run this task. If it needs slots, it holds one for its first call."""

    task_id: str
    has_slot: bool


class Grant(NamedTuple):
    """Give this task one more slot that it asked for."""

    task_id: str


class Refuse(NamedTuple):
    """Tell this task that none of the slots it asked for will come, because the run is pausing."""

    task_id: str


class Substitute(NamedTuple):
    """This task failed, but its children go on: with its fallback's result, or else with its error."""

    task_id: str
    fallback: str


class Unhandled(NamedTuple):
    """Nothing makes up for this task's failure, so the run will fail, and a resume will try it again."""

    task_id: str


class Abort(NamedTuple):
    """This task's failure ends the run, so cut off all the others."""

    task_id: str


Record = Move | Substitute | Unhandled
Instruction = Record | Start | Grant | Refuse | Abort
