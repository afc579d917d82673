"""The graph document. Its shape is checked here, and its meaning in `validation`.

Almost everything has a default, because a draft on the canvas is incomplete most of the time.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

FORMAT_VERSION = 1
MAX_TASKS = 10_000
MAX_BYTES = 20 * 1024 * 1024

Id = Annotated[str, Field(min_length=1, max_length=200)]
InputValue = str | bool | int | float
FileKind = Literal["document", "table", "archive"]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Position(Part):
    x: float
    y: float


class Variable(Part):
    """An input that a run asks for."""

    name: Id
    description: str = ""
    type: Literal["text", "long_text", "number", "boolean", "choice", "file"] = "text"
    choices: list[str] = []
    accept: list[FileKind] = Field([], description="For a file. Empty means any.")
    required: bool = False
    default_value: InputValue | None = None


class Agent(Part):
    """A role played by a model. Settings left unset are not sent to the provider."""

    id: Id
    role: str = ""
    system_prompt: str = ""
    tools: list[str] = []
    model: str = Field("", description="MODEL, or PROVIDER:MODEL. Empty means the default model.")
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)
    reasoning_effort: str = ""
    max_iterations: int | None = Field(None, ge=1, le=200, description="Model turns for one answer.")


class BaseTask(Part):
    id: Id
    title: str = ""
    position: Position | None = None
    depends_on: list[str] = []
    input_from: dict[str, str] = Field({}, description="Aliases, each naming an ancestor.")
    include_upstream: bool = True
    max_retries: int = Field(2, ge=0, le=20)
    timeout_seconds: float = Field(600, gt=0, le=86_400)


class SingleTask(BaseTask):
    """One agent answers one prompt."""

    type: Literal["SINGLE"] = "SINGLE"
    agent_id: str = ""
    prompt_template: str = ""

    def agent_ids(self) -> list[str]:
        return [self.agent_id]


Task = SingleTask


class Note(Part):
    """A sticky note on the canvas. Runs ignore it."""

    id: Id
    text: str = ""
    position: Position
    width: float = Field(220, gt=0)
    height: float = Field(140, gt=0)


class Document(Part):
    """A graph of tasks, with the agents and inputs that they use."""

    format_version: Literal[1] = 1
    name: Id
    title: str = ""
    description: str = ""
    max_concurrency: int = Field(4, ge=1, le=1000)
    output: str = Field("", description="The run's result. Empty means the summaries of the last tasks.")
    variables: list[Variable] = []
    agents: list[Agent] = []
    tasks: list[Task] = Field(max_length=MAX_TASKS)
    notes: list[Note] = []

    def as_json(self) -> dict[str, Any]:
        """The one stored and exported form, which leaves out defaults."""
        return {"format_version": FORMAT_VERSION, **self.model_dump(mode="json", exclude_defaults=True)}
