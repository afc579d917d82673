from runs.models.provider import Provider
from runs.models.run import Event, Request, Run, TaskRun
from runs.models.step import Message, Step, StepKind, StepStatus

__all__ = ["Event", "Message", "Provider", "Request", "Run", "Step", "StepKind", "StepStatus", "TaskRun"]
