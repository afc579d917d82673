"""Passes the verdicts of checks and people on to the agents that did the work."""

from typing import Any

from django.db import transaction
from django.db.models import Q

from editor.graph.prompts import Prompter
from editor.graph.task_types import CheckTask, Task
from editor.graph.templates.compiler import compile_template
from editor.graph.templates.syntax import expression_template
from runs.models import Outcome, OutcomeKind, Run, Standing

SUBJECT_CHARACTERS = 600
THUMBS = (OutcomeKind.LIKED, OutcomeKind.DISLIKED)


def judged_by(judge: Task, prompter: Prompter) -> list[str]:
    """The tasks that a check's expression names, or else its parents."""
    names = (
        compile_template(expression_template(judge.expression)).names if isinstance(judge, CheckTask) else ()
    )
    named = {judge.input_from.get(name, name) for name in names}
    return sorted(named & prompter.tasks.keys()) or judge.depends_on


def verdicts_on(run: Run, row: Standing, kind: OutcomeKind, judge: str) -> list[Outcome]:
    """Unsaved: one for each piece of routed work in a task or a part."""
    key = getattr(row, "key", "")
    inside = Q(key=key) | Q(key__startswith=key and f"{key}/")
    work = list(run.outcomes.filter(inside, task_id=vars(row)["task_id"], kind=OutcomeKind.COMPLETED))
    same = ("graph_id", "run_id", "task_id", "key", "agent_id", "subject")
    return [
        Outcome(**{name: getattr(each, name) for name in same}, kind=kind, judge=judge, share=1 / len(work))
        for each in work
    ]


def thumbs_of(run: Run, task_id: str, user: Any) -> Any:
    return run.outcomes.filter(task_id=task_id, kind__in=THUMBS, judge=str(user.pk))


@transaction.atomic
def set_thumb(run: Run, row: Standing, user: Any, kind: OutcomeKind | None) -> None:
    """A task that was not routed counts too, since its agent may be a candidate for others like it."""
    task_id, judge = vars(row)["task_id"], str(user.pk)
    thumbs_of(run, task_id, user).delete()
    if kind:
        task: dict[str, Any] = next(
            (each for each in run.version.document["tasks"] if each["id"] == task_id), {}
        )
        own = Outcome(graph_id=run.graph_id, run=run, task_id=task_id, agent_id=row.agent_id)
        own.kind, own.judge, own.subject = kind, judge, task.get("prompt_template", "")[:SUBJECT_CHARACTERS]
        Outcome.objects.bulk_create(verdicts_on(run, row, kind, judge) or [own], ignore_conflicts=True)
