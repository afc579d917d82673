"""A fallback has no connections of its own. It borrows the view of the task that it stands in for."""

from collections.abc import Sequence

from editor.graph.algorithms import ancestors, layers, parents_of
from editor.graph.task_types import Task


def fallback_owners(tasks: Sequence[Task]) -> dict[str, str]:
    return {task.fallback: task.id for task in tasks if task.fallback}


def as_seen(tasks: Sequence[Task]) -> list[Task]:
    """The tasks, with each fallback given the parents and aliases of the task at the head of its chain."""
    owners = fallback_owners(tasks)
    if not owners:
        return list(tasks)
    seen = {task.id: task for task in tasks}
    for owner in [task for task in tasks if task.id not in owners]:
        while (spare := seen.get(owner.fallback)) and owners.pop(spare.id, None):
            view = {"depends_on": owner.depends_on, "input_from": owner.input_from | spare.input_from}
            owner = seen[spare.id] = spare.model_copy(update=view)
    return list(seen.values())


def plan(tasks: Sequence[Task]) -> list[list[str]]:
    """Kahn's layers, with each fallback after its task."""
    parents = parents_of(tasks)
    for spare, owner in fallback_owners(tasks).items():
        if spare in parents and spare != owner:
            parents[spare] = [owner]
    return layers(parents)


def needed_for(tasks: Sequence[Task], last: str) -> set[str]:
    """The tasks that a run up to this one may start: itself, its ancestors and the fallbacks of those."""
    owners = fallback_owners(tasks)
    needed = {last, *ancestors(parents_of(as_seen(tasks)), last)}
    while last in owners:
        needed.add(last := owners[last])
    while spares := {spare for spare, owner in owners.items() if owner in needed} - needed:
        needed |= spares
    return needed
