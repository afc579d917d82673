"""Reads a recording that a person brings. Whatever is wrong with it is said before a run is made."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from editor.graph.formats.reading import read_json
from editor.graph.problems import GraphError, UserError, quoted
from runs.memory.recall import Recall
from runs.models import Form, StepKind, StepStatus
from runs.recording.format import FORMAT, FORMAT_VERSION, MAX_BYTES, RecordedFile, RecordedStep, Recording
from runs.replies import PersonReply
from runs.routing.choices import Choice
from runs.tools.paths import confine, megabytes
from runs.tools.registry import ToolError
from runs.tools.workspace import require_layout

REMEDY = "Make one with: swarm export RUN --format json"


class ToolUse(BaseModel):
    id: str | None
    name: str
    arguments: str


class ModelAnswer(BaseModel):
    text: str
    tool_calls: list[ToolUse] = []
    send_back: dict[str, Any] = {}
    reasoning: str = ""
    notes: list[str] = []


class ToolAnswer(BaseModel):
    text: str
    failed: bool


class SignedReply(PersonReply):
    answered_by: str = ""


class Declared(BaseModel):
    class Function(BaseModel):
        class Parameters(BaseModel):
            properties: dict[str, Any] = {}

        name: str
        parameters: Parameters

    function: Function


RESULTS: dict[str, TypeAdapter[Any]] = {
    StepKind.MODEL: TypeAdapter(ModelAnswer),
    StepKind.TOOL: TypeAdapter(ToolAnswer),
    StepKind.QUESTION: TypeAdapter(SignedReply),
    StepKind.ROUTE: TypeAdapter(Choice),
    StepKind.RECALL: TypeAdapter(Recall),
}
DECLARATIONS, TEXT = TypeAdapter(list[Declared]), TypeAdapter(str)


def read_recording(path: Path) -> Recording:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"It is larger than the limit of {megabytes(MAX_BYTES)}.")
        if not content.strip():
            raise ValueError(f"It is empty. {REMEDY}")
        return recording_from(read_json(content))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError as error:
        cause = fault_in(error)
    except (ValueError, GraphError, ToolError) as error:
        cause = str(error)
    raise UserError(f"The recording {path.name} cannot be used. {cause}")


def fault_in(error: ValidationError, *place: object) -> str:
    fault = error.errors()[0]
    where = ".".join(map(str, [*place, *fault["loc"]]))
    return (
        f"At {quoted(where)}: {fault['msg'].removeprefix('Value error, ')}." if where else f"{fault['msg']}."
    )


def recording_from(data: Any) -> Recording:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f'It does not say "format": "{FORMAT}". {REMEDY}')
    if str(data.get("format_version")) != str(FORMAT_VERSION):
        raise ValueError(
            f"Its format_version is {quoted(data.get('format_version'))}, and this Swarm Canvas reads {FORMAT_VERSION}."
        )
    recording = Recording.model_validate(data)
    try:  # As a worker will get it.
        Recording.model_validate_json(recording.model_dump_json(exclude={"contents"}))
    except ValueError:
        raise ValueError("It is nested too deeply, or holds text that is not valid Unicode.") from None
    for place, message in enumerate(recording.messages):
        if message.previous is not None and message.previous >= place:
            raise ValueError(f"Message {place} must come after its previous message, {message.previous}.")
    for place, toolset in enumerate(recording.toolsets):
        require(DECLARATIONS, toolset.definitions, "toolsets", place, "definitions")
    for place, step in enumerate(recording.steps):
        check_step(step, place, len(recording.messages))
    check_files(recording)
    return recording


def require(shape: TypeAdapter[Any], value: Any, *place: object) -> None:
    try:
        shape.validate_python(value)
    except ValidationError as error:
        raise ValueError(fault_in(error, *place)) from None


def check_step(step: RecordedStep, place: int, messages: int) -> None:
    if step.message is not None and step.message >= messages:
        raise ValueError(f"Step {place} names message {step.message}, which is not in it.")
    if step.kind in RESULTS and (step.result is not None or step.status == StepStatus.COMPLETED):
        require(RESULTS[step.kind], step.result, "steps", place, "result")
    if step.kind == StepKind.TOOL:
        require(TEXT, step.request.get("tool"), "steps", place, "request", "tool")


def check_files(recording: Recording) -> None:
    names = {*recording.contents, *recording.contents_left_out}

    def check(files: dict[str, RecordedFile]) -> None:
        for path, file in files.items():
            if confine(path) != path or path == ".":
                raise ValueError(f"The path {quoted(path)} is not a plain path inside the workspace.")
            if file.form not in (Form.FOLDER, Form.DELETED) and file.content not in names:
                raise ValueError(f"The content of {quoted(path)}, {quoted(file.content)}, is not in it.")

    for step in recording.steps:
        check(step.wrote)
    for upload in recording.uploads.values():
        check({upload.name: RecordedFile(form=Form.FOLDER)} | upload.files)
        if any(file.form in (Form.LINK, Form.DELETED) for file in upload.files.values()):
            raise ValueError(f"The input {quoted(upload.name)} may hold only files and folders.")
        require_layout({path: file.form for path, file in upload.files.items()}, 0, upload.files)
    for name, content in recording.contents.items():
        try:
            content.decoded()
        except ValueError:
            raise ValueError(f"The content {quoted(name)} is not valid text or base64.") from None
