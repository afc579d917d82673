"""Asking a person. A question is a step that a person completes, so it outlives any worker."""

from runs.engine.stops import AwaitingPerson
from runs.journal.journal import Journal
from runs.journal.request import StepRequest
from runs.models import StepKind, StepStatus
from runs.replies import PersonReply, Question


def ask(journal: Journal, task_id: str, key: str, agent_id: str, question: Question) -> PersonReply:
    """Return the recorded reply, or put the question and raise AwaitingPerson."""
    request = StepRequest(task_id, key, StepKind.QUESTION, agent_id, question.model_dump())
    step = journal.recall(request)
    if step and step.status == StepStatus.COMPLETED:
        return PersonReply.model_validate(step.result, extra="ignore")
    if not step or step.status != StepStatus.WAITING:
        journal.begin(request, StepStatus.WAITING)
    raise AwaitingPerson
