"""What a planner changed in a running graph. The changes are all that is stored; the graph follows from them."""

from collections.abc import Sequence

from pydantic import BaseModel

from editor.graph.schema import Document
from editor.graph.task_types import Task


class Change(BaseModel):
    added: list[Task] = []
    connections: list[tuple[str, str]] = []
    dropped: list[str] = []


def grown(document: Document, changes: Sequence[Change]) -> Document:
    """Dropped tasks stay in the graph, where a run shows them as skipped."""
    if not changes:
        return document
    tasks = {
        task.id: task for task in (*document.tasks, *(task for change in changes for task in change.added))
    }
    for source, target in (connection for change in changes for connection in change.connections):
        if source not in tasks[target].depends_on:
            tasks[target] = tasks[target].model_copy(
                update={"depends_on": [*tasks[target].depends_on, source]}
            )
    return document.model_copy(update={"tasks": list(tasks.values())})
