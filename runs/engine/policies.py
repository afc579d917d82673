"""A policy puts a graph's tasks in the order in which they get slots.

Each is given the tasks layer by layer, and its sort is stable, so that order breaks every tie.
"""

from collections.abc import Callable

from runs.engine.workload import Workload


def topological(workload: Workload, slots: int) -> list[str]:
    return list(workload.nodes)


def priority(workload: Workload, slots: int) -> list[str]:
    return _by_priority(list(workload.nodes), workload)


def critical_path(workload: Workload, slots: int) -> list[str]:
    """First the task with the longest way to go, since the run cannot end sooner than that."""
    order = sorted(workload.nodes, key=workload.seconds_to_end(slots).__getitem__, reverse=True)
    return _by_priority(order, workload)


def _by_priority(order: list[str], workload: Workload) -> list[str]:
    if workload.priorities:
        order.sort(key=lambda task_id: -workload.priorities.get(task_id, 0))
    return order


POLICIES: dict[str, Callable[[Workload, int], list[str]]] = {
    "critical_path": critical_path,
    "priority": priority,
    "topological": topological,
}
