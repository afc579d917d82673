"""The graph document. Its shape is checked here, and its meaning in `validation`.

Almost everything has a default, because a draft on the canvas is incomplete most of the time.
"""

from typing import Annotated, Any, Literal

from pydantic import Field

from editor.graph.parts import Id, InputValue, Part, Position
from editor.graph.task_types import Task

FORMAT_VERSION = 1
MAX_TASKS = 10_000
MAX_BYTES = 20 * 1024 * 1024

FileKind = Literal["document", "table", "archive"]
Policy = Literal["critical_path", "priority", "topological"]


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
    fallback_models: list[str] = Field([], max_length=5, description="Tried in turn if the model fails.")
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)
    reasoning_effort: str = ""
    max_iterations: int | None = Field(None, ge=1, le=200, description="Model turns for one answer.")
    min_confidence: float | None = Field(
        None, gt=0, le=1, description="It rates its own answer, and hands the task off below this."
    )
    hand_off_to: str = Field("", description="A stronger agent. Empty means a person.")


class Rule(Part):
    """A task whose prompt has any of the keywords goes to the agent."""

    keywords: list[Annotated[str, Field(max_length=200)]] = Field([], max_length=200)
    agent_id: str = ""


class Routing(Part):
    """How tasks with `agent_id: auto` find their agent."""

    rules: list[Rule] = Field([], max_length=200)
    default_agent: str = Field("", description="Takes the tasks that no agent fits.")
    learn: bool = Field(True, description="Past outcomes on similar tasks shift the agents' weights.")


class MemorySettings(Part):
    """Long-term memory: finished tasks are stored, and recalled into the prompts of later runs."""

    enabled: bool = False
    token_budget: int = Field(1000, ge=50, le=100_000, description="For what one prompt recalls.")
    max_recalled: int = Field(5, ge=1, le=50)


class Note(Part):
    """A sticky note on the canvas. Runs ignore it."""

    id: Id
    text: str = ""
    position: Position
    width: float = Field(220, gt=0)
    height: float = Field(140, gt=0)


class Subgraph(Part):
    """A copy of another graph, for SUBGRAPH tasks to run."""

    version: int | None = Field(None, description="The saved version that it was copied from.")
    document: "Document"


class Document(Part):
    """A graph of tasks, with the agents and inputs that they use."""

    format_version: Literal[1] = 1
    name: Id
    title: str = ""
    description: str = ""
    max_concurrency: int = Field(4, ge=1, le=1000)
    policy: Policy = Field("critical_path", description="Which of the ready tasks gets a free slot.")
    output: str = Field("", description="The run's result. Empty means the summaries of the last tasks.")
    merge_calls: bool = Field(False, description="Identical model calls in flight share one answer.")
    cache_hours: float | None = Field(
        None, gt=0, le=8760, description="How long runs reuse an identical call's answer."
    )
    memory: MemorySettings = MemorySettings()
    routing: Routing = Routing()
    variables: list[Variable] = []
    agents: list[Agent] = []
    tasks: list[Task] = Field(max_length=MAX_TASKS)
    notes: list[Note] = []
    subgraphs: list[Subgraph] = Field([], max_length=100)

    def subgraph(self, name: str) -> "Document | None":
        return next((each.document for each in self.subgraphs if each.document.name == name), None)

    def file_variables(self) -> set[str]:
        return {variable.name for variable in self.variables if variable.type == "file"}

    def as_json(self) -> dict[str, Any]:
        """The one stored and exported form, which leaves out defaults."""
        return {"format_version": FORMAT_VERSION, **self.model_dump(mode="json", exclude_defaults=True)}


Subgraph.model_rebuild()  # The loader reads its fields' types, and `Document` was only a name until now.
