"""The kinds of task. Each says where its templates, expressions and agents are, and checks, renames and
runs all work from that."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, get_args

from pydantic import BaseModel, Discriminator, Field, JsonValue, Tag

from editor.graph.parts import Id, InputValue, Part, Position

Outcome = bool | str | int
AUTO = "auto"  # In place of an agent's id, it leaves the choice to routing.


class Place(NamedTuple):
    """One piece of text inside a task."""

    field: str
    holder: Any
    key: str | int

    @property
    def text(self) -> str:
        text: str = self.holder[self.key]
        return text

    def put(self, text: str) -> None:
        self.holder[self.key] = text


def _places(field: str, holder: Any, key: str | int) -> Iterator[Place]:
    value = holder[key]
    if isinstance(value, str):
        yield Place(field, holder, key)
    elif isinstance(value, list | dict):
        for inner in range(len(value)) if isinstance(value, list) else value:
            yield from _places(field, value, inner)


class Repeat(Part):
    until: str = Field(default="", description="An expression that sees `result`.")
    max: int = Field(default=3, ge=1, le=100)


class BaseTask(Part):
    PROMPTS: ClassVar[tuple[str, ...]] = ()
    TEMPLATES: ClassVar[tuple[str, ...]] = ()
    EXPRESSIONS: ClassVar[tuple[str, ...]] = ()
    AGENTS: ClassVar[tuple[str, ...]] = ()

    id: Id
    type: str
    title: str = ""
    position: Position | None = None
    depends_on: list[str] = []
    input_from: dict[str, str] = Field(default={}, description="Aliases, each naming an ancestor.")
    include_upstream: bool = True
    when: dict[str, Outcome | list[Outcome]] = Field(
        default={}, description="Outcomes that conditions must have."
    )
    join: Literal["any", "all"] = "any"
    for_each: str = Field(
        default="", description="An expression that gives a list. The task sees `item` and `index`."
    )
    repeat: Repeat | None = None
    max_retries: int = Field(default=2, ge=0, le=20)
    timeout_seconds: float = Field(default=600, gt=0, le=86_400)
    on_failure: Literal["block", "skip", "continue", "fail_run"] = "block"
    fallback: str = Field(default="", description="A task that runs only if this one fails.")
    breakpoint: bool = Field(default=False, description="The run pauses before this task starts.")
    priority: float = Field(default=0, allow_inf_nan=False, description="Higher gets a free slot first.")
    recall: bool = Field(default=True, description="Where memory is on, its prompt gets memories.")
    remember: bool = Field(default=True, description="Where memory is on, its result is stored.")
    summary_limit: int | None = Field(
        default=None, ge=20, description="Tokens. A longer answer is condensed."
    )

    def places(self, fields: Sequence[str]) -> Iterator[Place]:
        for field in fields:
            part, _, key = field.rpartition(".")
            if holder := getattr(self, part) if part else self:
                yield from _places(field, vars(holder), key)

    def templates(self) -> Iterator[Place]:
        return self.places(self.PROMPTS + self.TEMPLATES)

    def expressions(self) -> Iterator[Place]:
        return (
            place
            for place in self.places((*self.EXPRESSIONS, "for_each", "repeat.until"))
            if place.text.strip()
        )

    def agent_ids(self) -> list[str]:
        return list(dict.fromkeys(place.text for place in self.places(self.AGENTS) if place.text))


class AgentTask(BaseTask):
    PROMPTS = ("prompt_template",)
    AGENTS = ("agent_id",)

    agent_id: str = ""
    prompt_template: str = ""


class SingleTask(AgentTask):
    """One agent answers one prompt."""

    type: Literal["SINGLE"] = "SINGLE"
    output_schema: dict[str, JsonValue] | None = Field(
        default=None, description="A JSON Schema for the answer."
    )
    votes: int = Field(default=1, ge=1, le=25, description="Answers to sample. The most common one wins.")


class Deliberation(Part):
    participants: list[str] = Field(default=[], max_length=20)
    judge: str = ""
    max_rounds: int = Field(default=3, ge=1, le=50)
    order: Literal["sequential", "round_robin", "parallel"] = "sequential"
    context_template: str = ""


class DebateTask(BaseTask):
    """Participants argue in rounds, and a judge gives the verdict."""

    PROMPTS = ("deliberation.context_template",)
    AGENTS = ("deliberation.participants", "deliberation.judge")

    type: Literal["DELIBERATION"]
    deliberation: Deliberation = Deliberation()


class Team(Part):
    leader: str = ""
    members: list[str] = Field(default=[], max_length=50)
    max_iterations: int = Field(default=5, ge=1, le=50, description="Rounds of assignments.")
    max_dynamic_tasks: int = Field(default=20, ge=1, le=200, description="Assignments in all.")
    context_template: str = ""


class TeamTask(BaseTask):
    """A leader hands out assignments, reviews them, and writes the answer."""

    PROMPTS = ("team.context_template",)
    AGENTS = ("team.leader", "team.members")

    type: Literal["TEAM"]
    team: Team = Team()


class TemplateTask(BaseTask):
    """Reshapes data, with no model."""

    TEMPLATES = ("template",)

    type: Literal["TEMPLATE"]
    template: str = ""


class ToolTask(BaseTask):
    """Calls one tool, with no model."""

    TEMPLATES = ("arguments",)

    type: Literal["TOOL"]
    tool: str = ""
    arguments: dict[str, JsonValue] = {}


class ConditionTask(AgentTask):
    """An expression, or else an agent, picks the outcome that other tasks' `when` tests."""

    EXPRESSIONS = ("expression",)

    type: Literal["CONDITION"]
    expression: str = ""
    choices: list[Id] = Field(default=[], max_length=50, description="With none, it is true or false.")
    speculate: bool = Field(default=False, description="Start its likelier branch early, in spare slots.")

    def outcomes(self) -> list[str]:
        return self.choices or ["true", "false"]


class CheckTask(BaseTask):
    """Fails, with its message, unless its expression holds."""

    TEMPLATES = ("message",)
    EXPRESSIONS = ("expression",)

    type: Literal["CHECK"]
    expression: str = ""
    message: str = ""


class ApprovalTask(BaseTask):
    """Waits for a person to approve, edit or reject."""

    PROMPTS = ("prompt_template",)

    type: Literal["APPROVAL"]
    prompt_template: str = ""


class SubgraphTask(BaseTask):
    """Runs another graph as one task."""

    TEMPLATES = ("inputs",)

    type: Literal["SUBGRAPH"]
    graph: str = Field(default="", description="The name of one of `subgraphs`, or of a saved graph.")
    inputs: dict[str, InputValue] = {}


class PlannerTask(AgentTask):
    """An agent reads the results so far, and changes the rest of the running graph."""

    type: Literal["PLANNER"]
    max_new_tasks: int = Field(default=10, ge=1, le=100)


def _type_of(task: Any) -> Any:
    kind = task.get("type", "SINGLE") if isinstance(task, dict) else getattr(task, "type", "SINGLE")
    return kind if isinstance(kind, str) else str(kind)


Task = Annotated[
    Annotated[SingleTask, Tag("SINGLE")]
    | Annotated[DebateTask, Tag("DELIBERATION")]
    | Annotated[TeamTask, Tag("TEAM")]
    | Annotated[TemplateTask, Tag("TEMPLATE")]
    | Annotated[ToolTask, Tag("TOOL")]
    | Annotated[ConditionTask, Tag("CONDITION")]
    | Annotated[CheckTask, Tag("CHECK")]
    | Annotated[ApprovalTask, Tag("APPROVAL")]
    | Annotated[SubgraphTask, Tag("SUBGRAPH")]
    | Annotated[PlannerTask, Tag("PLANNER")],
    Discriminator(_type_of),
]
TASK_TYPES: dict[str, type[BaseModel]] = {
    tag.tag: model for model, tag in map(get_args, get_args(get_args(Task)[0]))
}


def outcome_text(outcome: Any) -> str:
    return str(outcome).lower() if isinstance(outcome, bool) else str(outcome)


def wanted_outcomes(task: BaseTask) -> dict[str, list[str]]:
    return {
        condition: [outcome_text(each) for each in (wanted if isinstance(wanted, list) else [wanted])]
        for condition, wanted in task.when.items()
    }
