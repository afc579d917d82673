"""Asking a person. A question is a step that a person completes, so it outlives any worker."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from runs.engine.stops import AwaitingPerson
from runs.journal.journal import Journal, StepRequest
from runs.models import StepKind, StepStatus


class Question(BaseModel):
    """With `options`, the reply picks one. Without, it is free text."""

    topic: Literal["leader", "tool", "repeat"]
    text: str
    detail: str = Field(default="", description="Shown as it is, such as a tool's arguments.")
    options: list[str] = []


class PersonReply(BaseModel):
    model_config = ConfigDict(extra="forbid")

    option: str = ""
    text: str = Field(default="", max_length=1_000_000)


def ask(journal: Journal, task_id: str, key: str, agent_id: str, question: Question) -> PersonReply:
    """Return the recorded reply, or put the question and raise AwaitingPerson."""
    request = StepRequest(task_id, key, StepKind.QUESTION, agent_id, question.model_dump())
    step = journal.recall(request)
    if step and step.status == StepStatus.COMPLETED:
        return PersonReply.model_validate(step.result, extra="ignore")
    if not step or step.status != StepStatus.WAITING:
        journal.begin(request, StepStatus.WAITING)
    raise AwaitingPerson
