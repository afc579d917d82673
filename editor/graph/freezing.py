"""Turns a graph that planners have changed into an ordinary one, which does the same work without them."""

from collections.abc import Mapping, Sequence

from editor.graph.fallbacks import plan
from editor.graph.growth import Change, grown
from editor.graph.schema import Document
from editor.graph.task_types import Task, TemplateTask
from editor.graph.templates.syntax import literal

PLACE_IN_GRAPH = ("id", "title", "position", "depends_on", "when", "join", "fallback")


def frozen(document: Document, changes: Mapping[str, Change], reasons: Mapping[str, str]) -> Document:
    """A planner becomes a template of its reason, which is what its children were given."""
    document = grown(document, list(changes.values()))
    gone = _lost_with({task_id for change in changes.values() for task_id in change.dropped}, document.tasks)
    tasks = []
    for task in document.tasks:
        if task.id in changes:
            place = {key: getattr(task, key) for key in PLACE_IN_GRAPH}
            task = TemplateTask(type="TEMPLATE", template=literal(reasons[task.id]), **place)
        if task.id not in gone:
            parents = [parent for parent in task.depends_on if parent not in gone]
            tasks.append(task.model_copy(update={"depends_on": parents}))
    return document.model_copy(update={"tasks": tasks})


def _lost_with(dropped: set[str], tasks: Sequence[Task]) -> set[str]:
    """The dropped tasks, and those that can never run without them."""
    by_id, gone = {task.id: task for task in tasks}, set(dropped)
    for task in (by_id[task_id] for layer in plan(tasks) for task_id in layer):
        absent = [parent in gone for parent in task.depends_on]
        starved = any(absent) and (task.join == "all" or all(absent))
        if task.id in gone or starved or not gone.isdisjoint(task.when):
            gone |= {task.id, task.fallback}
    return gone
