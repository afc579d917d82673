from runs.models.action import Action, Deed
from runs.models.alert import AlertRule, Delivery, DeliveryStatus
from runs.models.artifact import Artifact, Form, Reading, Upload
from runs.models.batch import Batch, BatchRow, Turn, Variant
from runs.models.board import BoardEntry
from runs.models.cached_answer import CachedAnswer
from runs.models.grant import Grant
from runs.models.inspection import Replay, RunWords
from runs.models.memory import EmbeddingModel, Memory, Shelf
from runs.models.outcome import Outcome, OutcomeKind
from runs.models.part import PartKind, TaskPart
from runs.models.pin import Pin
from runs.models.presence import Presence
from runs.models.price import Price
from runs.models.provider import Provider
from runs.models.run import ByHand, Event, Request, Run, StandIn, Standing, TaskRun
from runs.models.service import Call, Publication, Schedule
from runs.models.step import Message, Step, StepKind, StepStatus
from runs.models.tally import Tally, TallyTotal
from runs.models.tool_server import ToolServer
from runs.models.track_record import TrackRecord

__all__ = [
    "Action",
    "AlertRule",
    "Artifact",
    "Batch",
    "BatchRow",
    "BoardEntry",
    "ByHand",
    "CachedAnswer",
    "Call",
    "Deed",
    "Delivery",
    "DeliveryStatus",
    "EmbeddingModel",
    "Event",
    "Form",
    "Grant",
    "Memory",
    "Message",
    "Outcome",
    "OutcomeKind",
    "PartKind",
    "Pin",
    "Presence",
    "Price",
    "Provider",
    "Publication",
    "Reading",
    "Replay",
    "Request",
    "Run",
    "RunWords",
    "Schedule",
    "Shelf",
    "StandIn",
    "Standing",
    "Step",
    "StepKind",
    "StepStatus",
    "Tally",
    "TallyTotal",
    "TaskPart",
    "TaskRun",
    "ToolServer",
    "TrackRecord",
    "Turn",
    "Upload",
    "Variant",
]
