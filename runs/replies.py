"""How runs look from outside: the same shapes serve the API, the socket and `--json`."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from editor.access import Access
from runs.engine.status import RunStatus, TaskStatus
from runs.models import ByHand, PartKind, Run, StandIn, StepKind, StepStatus, TaskRun

ERROR_PREVIEW_CHARACTERS = 300
# Always with microseconds, which isoformat drops when they happen to be zero.
Time = Annotated[datetime, PlainSerializer(lambda time: time.isoformat(timespec="microseconds"), str)]


class Reply(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, validate_by_name=True, json_schema_serialization_defaults_required=True
    )


class Usage(Reply):
    input_tokens: int | None
    output_tokens: int | None


class Timed(Reply):
    started_at: Time | None
    finished_at: Time | None
    usage: Usage
    cached_tokens: int = Field(description="Those of the input tokens that came from the provider's cache.")
    cost_usd: float | None = Field(description="Null is unknown. With `unpriced_calls`, it is a lower bound.")
    unpriced_calls: int


class TaskState(Timed):
    id: str = Field(validation_alias="task_id")
    status: TaskStatus
    error: Annotated[str | None, PlainSerializer(lambda error: error or None, str | None)]
    agent_id: Annotated[str | None, PlainSerializer(lambda agent: agent or None, str | None)]
    blocked_by: list[str]
    progress: str
    reason: str
    reused: bool = False
    by_hand: ByHand = ByHand.NO
    stand_in: StandIn = StandIn.NOTHING


class RunTask(TaskState):
    summary: str = ""


class RunState(Timed):
    status: RunStatus
    request: Literal["", "pause", "cancel"]
    reason: str
    token_budget: int
    budget_used: int
    usd_budget: float
    usd_used: float
    unmetered_calls: int


class RunListing(RunState):
    id: UUID
    graph_id: UUID
    graph_title: str
    version: int = Field(validation_alias=AliasPath("version", "number"))
    rehearsal: bool = Field(description="It calls no provider, so it is true for a replay too.")
    replay: bool
    source_id: UUID | None
    created_at: Time
    last_event: int


class PinnedModel(Reply):
    provider: str
    model: str
    base_url: str


class RunCourse(Reply):
    """How a run differs from a plain one."""

    up_to: str = Field(default="", description="It pauses once this task has ended.")
    only: list[str] | None = Field(default=None, description="It is taking a step, made of these tasks.")
    passed: list[str] = Field(default=[], description="The breakpoints that will not pause it again.")
    alone: str = ""
    is_fork: bool = Field(default=False, validation_alias="faithful")
    pinned: Annotated[list[str], BeforeValidator(list)] = Field(default=[], validation_alias="pins")


class RunDetail(RunListing):
    access: Access = Field(default=Access.OWN, description="Yours, to its graph.")
    started_by: str | None = Field(validation_alias="starter")
    batch_id: UUID | None = Field(default=None, validation_alias=AliasPath("batch_row", "batch_id"))
    trace_id: str = Field(description="Its spans and log lines carry this.")
    course: RunCourse = Field(validation_alias="steering")
    inputs: dict[str, Any]
    output: str | None
    models: dict[str, PinnedModel] = Field(validation_alias="agent_models")
    tasks: list[RunTask] = Field(validation_alias="task_rows")


class StepSummary(Timed):
    id: int
    key: str
    attempt: int
    kind: StepKind
    status: StepStatus
    agent_id: str
    name: str = Field(
        default="",
        validation_alias=AliasChoices(AliasPath("request", "model"), AliasPath("request", "tool")),
        description="Of the model or the tool.",
    )
    result: dict[str, Any] | None
    error: str
    reused: bool


class StepDetail(StepSummary):
    request: dict[str, Any]
    messages: list[dict[str, Any]]


class PartName(Reply):
    key: str
    kind: PartKind
    title: str
    details: dict[str, Any]


class PartSummary(RunTask, PartName):
    """`id` is its task's."""

    data: Any
    last_step: StepSummary | None = Field(default=None, description="Given until the part has completed.")


class FileUse(Reply):
    path: str
    version: int


class Question(BaseModel):
    """With `options`, the reply picks one. Without, it is free text."""

    topic: Literal["approval", "leader", "tool", "repeat"]
    text: str
    detail: str = Field(default="", description="Shown as it is, such as a tool's arguments.")
    options: list[str] = []
    staff_only: bool = Field(default=False, description="Others may only refuse.")


class PersonReply(BaseModel):
    model_config = ConfigDict(extra="forbid")

    option: str = ""
    text: str = Field(default="", max_length=1_000_000)


class OpenQuestion(Question):
    step_id: int
    run_id: UUID
    graph_title: str
    task_id: str
    part: str
    agent_id: str
    asked_at: Time


class TaskDetail(RunTask):
    """A task, or one part of it, with its own steps and the parts directly inside it."""

    data: Any
    original: str = ""
    steps: list[StepSummary]
    parts: list[PartSummary]
    part_count: int
    part_statuses: dict[str, int] = Field(description="How many parts have each status, whatever the filter.")
    item_count: int = Field(description="In a map's list. An item has no part until it starts.")
    split: list[list[str]] = Field(description="The keys of the votes that agree, most first.")
    trail: list[PartName] = Field(description="The parts that lead here, ending with this one.")
    questions: list[OpenQuestion]
    read: list[FileUse] = Field(description="By the whole task. Empty for a part, as is `wrote`.")
    wrote: list[FileUse]


def run_json(run: Run, *, summaries: bool = True) -> dict[str, Any]:
    # The run is read before its tasks, so events after `last_event` can only repeat a change, never miss one.
    columns = [name for name in TaskState.model_fields if name not in ("id", "usage")]
    rows = run.tasks.values("task_id", "input_tokens", "output_tokens", *columns, *["summary"] * summaries)
    run.task_rows = [{**row, "usage": row} for row in rows]  # type: ignore[attr-defined]
    return RunDetail.model_validate(run).model_dump(mode="json")


def event_changes(run: dict[str, Any], tasks: Iterable[TaskRun], stepped: Iterable[str] = ()) -> str:
    """An event without its number, which only the transaction that stores it can give."""
    states = [TaskState.model_validate(task).model_dump(mode="json") for task in tasks]
    for state in states:
        state["error"] = state["error"] and state["error"][:ERROR_PREVIEW_CHARACTERS]
        state["reason"] = state["reason"][:ERROR_PREVIEW_CHARACTERS]
    changes = {"run": run, "tasks": states, "steps": list(stepped)}
    return json.dumps(changes, separators=(",", ":"), ensure_ascii=False)
