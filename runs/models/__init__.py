from runs.models.artifact import Artifact, Form, Reading, Upload
from runs.models.grant import Grant
from runs.models.provider import Provider
from runs.models.run import Event, Request, Run, TaskRun
from runs.models.step import Message, Step, StepKind, StepStatus
from runs.models.tool_server import ToolServer

__all__ = [
    "Artifact",
    "Event",
    "Form",
    "Grant",
    "Message",
    "Provider",
    "Reading",
    "Request",
    "Run",
    "Step",
    "StepKind",
    "StepStatus",
    "TaskRun",
    "ToolServer",
    "Upload",
]
