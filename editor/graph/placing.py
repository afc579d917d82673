"""Finds room on the canvas for new tasks, and moves nothing that is already there."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from editor.graph.fallbacks import as_seen, plan
from editor.graph.parts import Position
from editor.graph.schema import Document
from editor.graph.task_types import ConditionTask, Task

GRID = 20
CARD_WIDTH, CARD_HEIGHT = 220, 80
COLUMN, ROW = 320, 140


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def place_new_tasks(document: Document, before: Document) -> None:
    """The places of removed tasks stay clear too, since a diff draws them."""
    tasks = {task.id: task for task in document.tasks}
    parents = {task.id: task.depends_on for task in as_seen(document.tasks)}
    owners = {task.fallback: task for task in document.tasks}
    taken = [
        _card(task, task.position.x, task.position.y)
        for task in before.tasks + document.tasks
        if task.position
    ]
    taken += [Box(note.position.x, note.position.y, note.width, note.height) for note in before.notes]
    for layer in plan(document.tasks):
        wanted: defaultdict[tuple[float, float], list[str]] = defaultdict(list)
        for name in (name for name in layer if not tasks[name].position):
            above = [spot for parent in parents[name] if (spot := tasks[parent].position)]
            below = [task.position for task in document.tasks if task.position and name in task.depends_on]
            beside = owners[name].position if name in owners else None
            wanted[(beside.x, beside.y) if beside else _between(above, below)].append(name)
        for (x, y), siblings in sorted(wanted.items()):
            for row, name in enumerate(siblings):
                box = _free(
                    _card(tasks[name], _snap(x), _snap(y + (row - (len(siblings) - 1) / 2) * ROW)), taken
                )
                taken.append(box)
                tasks[name].position = Position(x=box.x, y=box.y)


def _card(task: Task, x: float, y: float) -> Box:
    """A condition's card grows by a row for each outcome."""
    rows = len(task.outcomes()) if isinstance(task, ConditionTask) else 0
    return Box(x, y, CARD_WIDTH, max(CARD_HEIGHT, (rows + 2) * GRID))


def _between(parents: list[Position], children: list[Position]) -> tuple[float, float]:
    first_child = min((child.x for child in children), default=None)
    if not parents:
        return (0, 0) if first_child is None else (first_child - COLUMN, fmean(child.y for child in children))
    last_parent = max(parent.x for parent in parents)
    x = last_parent + COLUMN
    if first_child is not None and last_parent < first_child < x + COLUMN:
        x = (last_parent + first_child) / 2
    return x, fmean(parent.y for parent in parents)


def _snap(value: float) -> float:
    return round(value / GRID) * GRID


def _free(box: Box, taken: list[Box]) -> Box:
    for other in sorted(taken, key=lambda other: other.y):
        across = other.x - box.width - GRID < box.x < other.x + other.width + GRID
        if across and other.y - box.height - GRID < box.y < other.y + other.height + GRID:
            box = box._replace(y=_snap(other.y + other.height + ROW - CARD_HEIGHT))
    return box
