"""Makes a run that replays a recording, on its own graph or on an edited one."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction

from editor.api.errors import Refusal
from editor.graph.loading import parse_document
from editor.graph.nesting import working_agents
from editor.graph.problems import GraphError
from editor.graph.schema import Document
from editor.models import GraphVersion
from runs.engine.status import RunStatus, TaskStatus
from runs.journal.batch import save_tasks
from runs.llm.pinning import REHEARSAL, Pins, pin_name
from runs.models import ByHand, Replay, Run, TaskRun, Upload
from runs.recording.format import RecordedUpload, Recording
from runs.replay.stored_files import store_contents, stored_files
from runs.starting import plan_run, queue_run
from runs.steering.hand_written import hand_written
from runs.steering.stopped import named_task
from runs.steering.wishes import steer
from runs.tools.inputs import UPLOAD, InputFiles
from runs.tools.registry import ToolError


def named_models(document: Document) -> Iterator[tuple[str, str]]:
    for agent in working_agents(document):
        for fallback, model in enumerate([agent.model, *agent.fallback_models]):
            yield pin_name(agent.id, fallback), model.strip()


def models_for(document: Document, recorded: Document, recording: Recording) -> Pins:
    """What each model's name stood for when it was recorded. None has an address, so none can be called."""
    models = recording.models
    meant = {named: models[name].model_dump() for name, named in named_models(recorded) if name in models}
    provider = next((model.provider for model in models.values()), "")
    pins = {
        name: {"provider": provider, "model": named or "default", **meant.get(named, {}), "base_url": ""}
        for name, named in named_models(document)
    }
    return dict.fromkeys(pins, REHEARSAL) if recording.run.rehearsal else pins


def upload_of(recorded: RecordedUpload, recording: Recording, user: Any) -> str:
    upload = Upload.objects.create(owner=user, size=0, contents={}, **recorded.model_dump(exclude={"files"}))
    stored = store_contents(recording, recorded.files.values(), f"uploads/{upload.id}")
    upload.contents = stored_files(recorded.files, stored)
    upload.size = sum(content.size for content in upload.contents.values())
    upload.save()
    return f"{UPLOAD}{upload.id}"


def steer_as_recorded(run: Run, document: Document, recording: Recording) -> None:
    """What a person wrote stands in again, and no breakpoint waits for one."""
    tasks = {task.id: task for task in document.tasks}
    written = [each for each in recording.tasks if each.by_hand]
    for each in written:
        if each.task_id in tasks:
            hand_written(tasks[each.task_id], each.summary)
    steer(
        run,
        rehearsed=recording.run.rehearsal,
        passed=[task.id for task in document.tasks if task.breakpoint],
        pins={
            each.task_id: each.summary
            for each in written
            if each.by_hand != ByHand.CORRECTED and each.task_id in tasks
        },
        corrections={each.task_id: each.summary for each in written if each.by_hand == ByHand.CORRECTED},
        alone=recording.run.alone and named_task(document, recording.run.alone).id,
    )


def give_again(run: Run, document: Document, recording: Recording) -> None:
    """The results that a task which ran alone was given."""
    ids = {task.id for task in document.tasks}
    given = (
        TaskRun(
            run=run,
            status=TaskStatus.COMPLETED,
            **each.model_dump(include={"task_id", "summary", "data", "by_hand"}),
        )
        for each in recording.tasks
        if each.by_hand == ByHand.GIVEN and each.task_id in ids
    )
    save_tasks([vars(row) for row in given])


@transaction.atomic
def queue_replay(recording: Recording, document: Document | None, user: Any) -> Run:
    if recording.run.status not in (RunStatus.COMPLETED, RunStatus.FAILED):
        raise Refusal(
            f"The run was {recording.run.status} when exported. Only one that has completed or failed can be replayed."
        )
    try:
        recorded = parse_document(recording.graph)
    except GraphError as error:
        raise Refusal(f"The recording's graph cannot be used. {error}") from None
    document = document or recorded
    names = {variable.name for variable in document.variables}
    try:
        uploads = {
            name: upload_of(each, recording, user)
            for name, each in recording.uploads.items()
            if name in names
        }
        inputs = {name: value for name, value in recording.inputs.items() if name in names} | uploads
        files = InputFiles.gather(document, inputs, user)
        # As a rehearsal, it is kept from providers, memory, estimates and real runs by every guard that they have.
        run = plan_run(
            document,
            inputs,
            rehearsal=True,
            token_budget=None,
            files=files,
            models=models_for(document, recorded, recording),
            more_tools=[name for toolset in recording.toolsets for name in toolset.names],
        )
        run.replay = True
        steer_as_recorded(run, document, recording)
        queue_run(run, document, GraphVersion.objects.file(user, document), user, files)
        written = [file for step in recording.steps for file in step.wrote.values()]
        blobs = store_contents(recording, written, f"runs/{run.id}")
    except ToolError as error:
        raise Refusal(f"A file in the recording cannot be used. {error}") from None
    Replay.objects.create(run=run, recording=recording.model_dump_json(exclude={"contents"}), blobs=blobs)
    if recording.run.alone:
        give_again(run, document, recording)
    return run
