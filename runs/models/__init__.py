from runs.models.artifact import Artifact, Form, Reading, Upload
from runs.models.grant import Grant
from runs.models.part import PartKind, TaskPart
from runs.models.pin import Pin
from runs.models.price import Price
from runs.models.provider import Provider
from runs.models.run import ByHand, Event, Request, Run, Standing, TaskRun
from runs.models.step import Message, Step, StepKind, StepStatus
from runs.models.tool_server import ToolServer

__all__ = [
    "Artifact",
    "ByHand",
    "Event",
    "Form",
    "Grant",
    "Message",
    "PartKind",
    "Pin",
    "Price",
    "Provider",
    "Reading",
    "Request",
    "Run",
    "Standing",
    "Step",
    "StepKind",
    "StepStatus",
    "TaskPart",
    "TaskRun",
    "ToolServer",
    "Upload",
]
