"""Everything that waits for a person."""

from django.db.models import Exists, OuterRef, QuerySet

from runs.engine.status import TaskStatus
from runs.models import Run, Step, StepStatus, TaskRun
from runs.replies import OpenQuestion


def waiting_steps(runs: QuerySet[Run]) -> QuerySet[Step]:
    """A question whose run or task has since ended waits for nobody, until a resume brings it back."""
    failed = TaskRun.objects.filter(
        run=OuterRef("run"), task_id=OuterRef("task_id"), status=TaskStatus.FAILED
    )
    steps = Step.objects.filter(
        ~Exists(failed), status=StepStatus.WAITING, run__in=runs.filter(finished_at=None)
    )
    return steps.select_related("run__graph").defer("run__graph__document", "run__inputs")


def described(step: Step) -> OpenQuestion:
    return OpenQuestion(
        **step.request,
        step_id=step.id,
        run_id=step.run_id,
        graph_title=step.run.graph_title,
        task_id=step.task_id,
        part=step.part,
        agent_id=step.agent_id,
        asked_at=step.started_at,
    )
