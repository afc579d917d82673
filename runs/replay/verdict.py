"""Whether a replay came out as its recording did."""

from collections.abc import Iterator
from itertools import islice
from uuid import UUID

from pydantic import Field

from editor.graph.problems import quoted
from runs.comparing.texts import described
from runs.engine.status import TaskStatus
from runs.models import Run, StepStatus, TaskRun
from runs.recording.format import RecordedTask, Recording
from runs.replay.playback import MISSING, recording_of
from runs.replies import Reply

MOST_LISTED = 100
SIDES = "(- recorded, + now)"


class Difference(Reply):
    task_id: str = Field(description="Empty if it is the run's own.")
    message: str


class Verdict(Reply):
    recorded_run: UUID
    same: bool | None = Field(description="Null until the replay has ended.")
    differences: list[Difference] = Field(description=f"The first {MOST_LISTED}.")

    def __str__(self) -> str:
        lines = [
            f"Task {quoted(each.task_id)}: " * bool(each.task_id) + each.message for each in self.differences
        ]
        outcome = "matches" if self.same else "differs from"
        return "\n\n".join([*lines, f"The replay {outcome} the recording of run {self.recorded_run}."])


def task_difference(recorded: RecordedTask | None, row: TaskRun | None) -> str:
    if not recorded or not row:
        return "It is in the recording, and not in this run." if recorded else "It is not in the recording."
    if recorded.status != row.status:
        return f"Its status is {row.status}, and was {recorded.status} in the recording. {row.error}".strip()
    if recorded.summary != row.summary:
        return f"Its result differs {SIDES}.\n{described(recorded.summary, row.summary)}"
    return (
        f"Its error differs {SIDES}.\n{described(recorded.error, row.error)}"
        if recorded.error != row.error
        else ""
    )


def differences(run: Run, recording: Recording) -> Iterator[Difference]:
    recorded, rows = (
        {task.task_id: task for task in recording.tasks},
        {row.task_id: row for row in run.tasks.all()},
    )
    # A team or `on_failure` can carry on past a missing step, even to the same result.
    missing = run.steps.filter(status=StepStatus.FAILED, error__startswith=MISSING).order_by("-id")
    complaints = dict(missing.values_list("task_id", "error"))
    for name in rows | recorded:
        before, row = recorded.get(name), rows.get(name)
        if before and before.status == TaskStatus.CANCELLED:
            continue  # Another task's failure cut it off, at a point that only timing decided.
        if row and complaints.keys() & row.blocked_by[:1]:
            continue  # Its cause is listed.
        if message := complaints.get(name) or task_difference(before, row):
            yield Difference(task_id=name, message=message)
    if run.status != recording.run.status:
        yield Difference(
            task_id="",
            message=f"The run's status is {run.status}, and was {recording.run.status} in the recording.",
        )
    elif run.output != recording.run.output:
        changes = described(recording.run.output or "", run.output or "")
        yield Difference(task_id="", message=f"The run's output differs {SIDES}.\n{changes}")


def verdict_on(run: Run) -> Verdict:
    recording = recording_of(run)
    found = list(islice(differences(run, recording), MOST_LISTED)) if run.finished_at else []
    return Verdict(
        recorded_run=recording.run.id, same=not found if run.finished_at else None, differences=found
    )
