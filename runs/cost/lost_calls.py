"""Calls that were in flight when their worker died. The provider may have billed them, and we never heard."""

from runs.models import Run, StepKind, StepStatus
from runs.models.run import Metered


def write_off_lost_calls(run: Run) -> None:
    """The caller has locked the run, and saves it."""
    if run.rehearsal:
        return
    for step in list(run.steps.filter(status=StepStatus.RUNNING, kind=StepKind.MODEL)):
        names = step.part.split("/")
        keys = ["/".join(names[: depth + 1]) for depth in range(len(names))]
        parts = run.parts.filter(task_id=step.task_id, key__in=keys)
        rows: list[Metered] = [step, *parts, *run.tasks.filter(task_id=step.task_id)]
        for row in rows:
            row.add_usage(None, None)
            row.save(update_fields=["cost_usd", "unpriced_calls"])
        run.add_usage(None, None)
        run.unmetered_calls += 1
