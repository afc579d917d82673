"""A run as a file. Reports are written from it, and a replay is answered from it."""

import base64
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from editor.graph.parts import InputValue
from runs.engine.status import RunStatus, TaskStatus
from runs.models import ByHand, Form, StepKind, StepStatus

FORMAT = "swarm-recording"
FORMAT_VERSION = 1
MAX_BYTES = 256 * 2**20

Name = Annotated[str, Field(max_length=200)]
AgentName = Annotated[str, Field(max_length=1200)]
Place = Annotated[int, Field(ge=0)]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", from_attributes=True)


class Work(Entry):
    started_at: AwareDatetime | None = None
    finished_at: AwareDatetime | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    unpriced_calls: int = 0

    @property
    def seconds(self) -> float | None:
        return (
            (self.finished_at - self.started_at).total_seconds()
            if self.started_at and self.finished_at
            else None
        )


class RecordedRun(Work):
    id: UUID
    graph_title: str
    status: RunStatus
    reason: str = ""
    output: str | None
    rehearsal: bool = Field(default=False, description="Its answers are a stand-in's.")
    replay: bool = False
    alone: str = Field(default="", description="The task, if only one ran.")


class Result(Work):
    task_id: Name
    status: TaskStatus
    agent_id: AgentName = ""
    summary: str
    error: str = ""
    reason: str = ""


class RecordedTask(Result):
    data: Any = None
    blocked_by: list[str] = []
    reused: bool = False
    by_hand: ByHand = ByHand.NO
    original: str = ""


class RecordedPart(Result):
    key: str
    kind: str
    title: str


class RecordedMessage(Entry):
    previous: Place | None = Field(description="The place in `messages` of the one before it.")
    body: dict[str, Any]


class Content(Entry):
    text: str | None = None
    base64: str | None = None

    @model_validator(mode="after")
    def _one_form(self) -> "Content":
        if (self.text is None) == (self.base64 is None):
            raise ValueError("give either text or base64")
        return self

    @classmethod
    def of(cls, content: bytes) -> "Content":
        try:
            if b"\0" not in content:
                return cls(text=content.decode())
        except UnicodeDecodeError:
            pass
        return cls(base64=base64.b64encode(content).decode())

    def decoded(self) -> bytes:
        return (
            self.text.encode()
            if self.text is not None
            else base64.b64decode(self.base64 or "", validate=True)
        )


class RecordedFile(Entry):
    form: Form
    content: str = Field(default="", description="A name in `contents`, or in `contents_left_out`.")


class RecordedStep(Work):
    task_id: Name
    key: str
    part: str = ""
    attempt: int = 1
    kind: StepKind
    status: StepStatus
    agent_id: AgentName = ""
    request: dict[str, Any]
    message: Place | None = Field(
        default=None, description="The place in `messages` of the last that it sent."
    )
    result: dict[str, Any] | None
    error: str = ""
    overflow: bool = Field(default=False, description="The request was too long for the model.")
    read: list[str] = []
    wrote: dict[str, RecordedFile] = {}


class RecordedUpload(Entry):
    name: str
    kind: Literal["document", "table", "archive"]
    description: str
    text: str
    files: dict[str, RecordedFile]


class RecordedModel(Entry):
    provider: str
    model: str


class Toolset(Entry):
    """What a list of tools came to, so that a replay needs no tool server."""

    names: list[str]
    definitions: list[dict[str, Any]]


class Recording(Entry):
    format: Literal["swarm-recording"]
    format_version: int
    run: RecordedRun
    graph: dict[str, Any]
    inputs: dict[str, InputValue]
    uploads: dict[str, RecordedUpload] = Field(default={}, description="The inputs that are files.")
    models: dict[str, RecordedModel]
    toolsets: list[Toolset] = []
    tasks: list[RecordedTask]
    parts: list[RecordedPart] = []
    steps: list[RecordedStep]
    messages: list[RecordedMessage]
    files: dict[str, RecordedFile] = Field(default={}, description="The workspace, as the run left it.")
    contents: dict[str, Content] = {}
    contents_left_out: list[str] = Field(default=[], description="Those for which there was no room.")

    def conversation(self, step: RecordedStep) -> list[dict[str, Any]]:
        bodies, place = [], step.message
        while place is not None:
            bodies.append(self.messages[place].body)
            place = self.messages[place].previous
        return bodies[::-1]
