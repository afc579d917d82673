"""What a run that has ended leaves to long-term memory."""

from collections.abc import Iterator, Mapping
from typing import Any

from editor.graph.files import InputFile
from editor.graph.prompts import Prompter
from editor.graph.task_types import (
    ApprovalTask,
    CheckTask,
    DebateTask,
    SingleTask,
    SubgraphTask,
    Task,
    TeamTask,
)
from runs.engine.status import TaskStatus
from runs.memory.gist import clipped, gist, key_figures
from runs.memory.store import topic_of
from runs.models import Memory, PartKind, Run, Standing, StepKind, TaskRun
from runs.reuse.lineage import did_its_own_work
from runs.routing.outcomes import judged_by
from runs.search.brief import prose_of, searchable

TEXT_BYTES, INPUT_BYTES, ABOUT_BYTES = 2000, 300, 600
REMEMBERED_TYPES = SingleTask | DebateTask | TeamTask | SubgraphTask


def subject_of(inputs: Mapping[str, Any]) -> str:
    texts = (value.name if isinstance(value, InputFile) else searchable(value) for value in inputs.values())
    return " · ".join(gist(text, INPUT_BYTES) for text in texts if text.strip())


def lessons_of(run: Run, prompter: Prompter, rows: Mapping[str, TaskRun]) -> list[Memory]:
    """Unsaved. A result that failed a check, or that a person rejected, teaches nothing."""
    doubted = {
        judged
        for task in prompter.tasks.values()
        if isinstance(task, CheckTask | ApprovalTask) and rows[task.id].status == TaskStatus.FAILED
        for judged in judged_by(task, prompter)
    }
    # The step, and not the memory, says that it is done: a resume must not bring back what was forgotten.
    done = set(run.steps.filter(kind=StepKind.REMEMBER).values_list("task_id", flat=True))
    stored = set(run.memories.values_list("task_id", "key"))
    subject, inputs = subject_of(prompter.inputs), repr(sorted(prompter.inputs.items()))
    lessons = []
    for task in prompter.tasks.values():
        if (
            not (isinstance(task, REMEMBERED_TYPES) and task.remember)
            or task.id in doubted
            or task.id in done
        ):
            continue
        asked = gist(" ".join(prose_of(place.text) for place in task.places(task.PROMPTS)), INPUT_BYTES)
        for key, item, row in results_of(run, task, rows[task.id]):
            if (task.id, key) not in stored and row.summary.strip():
                lesson = Memory(run=run, task_id=task.id, key=key, title=task.title or task.id)
                lesson.about = clipped(" · ".join(filter(None, [item, subject])) or asked, ABOUT_BYTES)
                lesson.text, lesson.figures = (
                    gist(row.summary, TEXT_BYTES),
                    key_figures(row.summary, row.data),
                )
                lesson.topic = topic_of(task.id, [item, inputs], row.summary)
                lessons.append(lesson)
    return lessons


def results_of(run: Run, task: Task, row: TaskRun) -> Iterator[tuple[str, str, Standing]]:
    """Each with its key and its item. A map's items are about different things, so each is kept apart."""
    if not did_its_own_work(row):
        return
    if task.for_each.strip() and not row.by_hand:
        items = run.parts.filter(task_id=task.id, parent="", kind=PartKind.ITEM)
        yield from ((part.key, part.title, part) for part in items)
    else:
        yield "", "", row
