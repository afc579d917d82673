"""A graph as the scheduler sees it."""

from collections.abc import Callable, Mapping

from editor.graph.fallbacks import plan
from editor.graph.growth import Change
from editor.graph.schema import Document
from editor.graph.task_types import PlannerTask, Task, wanted_outcomes
from runs.engine.plan import Node
from runs.engine.status import TaskStatus
from runs.models import Standing


def node_of(task: Task) -> Node:
    needs_slot = bool(task.agent_ids())
    return Node(task.depends_on, wanted_outcomes(task), task.join, task.on_failure, task.fallback, needs_slot)


def nodes_of(document: Document, changes: Mapping[str, Change]) -> dict[str, Node]:
    """Layer by layer. `document` has already grown by the changes."""
    tasks = {task.id: task for task in document.tasks}
    nodes = {task_id: node_of(tasks[task_id]) for layer in plan(document.tasks) for task_id in layer}
    for planner, change in changes.items():
        for task_id in change.dropped:
            nodes[task_id].dropped_by = planner
    return nodes


def outcome_of(summary: str) -> str:
    return summary[:201].strip()  # A fallback of any type may stand in for a condition.


def recorded_changes(document: Document, row_of: Callable[[Task], Standing]) -> dict[str, Change]:
    """What each planner that has completed did, including planners that planners added."""
    changes, tasks = {}, list(document.tasks)
    for task in tasks:
        if isinstance(task, PlannerTask) and (row := row_of(task)).status == TaskStatus.COMPLETED:
            changes[task.id] = Change.model_validate(row.data)
            tasks += changes[task.id].added
    return changes
