"""How a run stands for a caller who has stopped waiting, in the same words for every way in."""

from typing import Literal

from pydantic import BaseModel

from editor.graph.problems import quoted
from runs.controls import budget_reason
from runs.engine.status import RunStatus
from runs.inbox import waiting_steps
from runs.models import Run

Code = Literal["completed", "failed", "cancelled", "budget_spent", "paused", "waiting", "unfinished"]


class RunOutcome(BaseModel):
    code: Code
    message: str
    url: str


def outcome_of(run: Run, origin: str) -> RunOutcome:
    url = origin + run.get_absolute_url()
    code, sentences = _explained(run, url)
    return RunOutcome(code=code, message=" ".join(filter(None, sentences)), url=url)


def _explained(run: Run, url: str) -> tuple[Code, list[str]]:
    match run.status:
        case RunStatus.COMPLETED:
            return "completed", ["The run completed."]
        case RunStatus.FAILED:
            return "failed", [
                "The run failed.",
                run.reason,
                f"Its finished work is kept, and it can be resumed at {url}",
            ]
        case RunStatus.CANCELLED:
            return "cancelled", [f"The run was cancelled. See {url}"]
        case RunStatus.PAUSED if run.budget_spent:
            return "budget_spent", ["The run is paused.", budget_reason(run), f"Resume it at {url}"]
        case RunStatus.PAUSED:
            return "paused", ["The run is paused.", run.reason, f"Resume it at {url}"]
        case RunStatus.WAITING:
            tasks = waiting_steps(Run.objects.filter(id=run.id)).values_list("task_id", flat=True)[:5]
            where = ", ".join(map(quoted, dict.fromkeys(tasks)))
            return "waiting", [f"The run waits for a person at {where}.", f"Answer at {url}"]
    return "unfinished", [f"The run is still {run.status}, and goes on."]
