"""Reusing, forking and correcting runs, and pinning results."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, ConfigDict, Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editor.access import Access
from editor.api.access import graph_for, require
from editor.api.bodies import DocumentBody
from editor.api.errors import Error, parse_body
from editor.graph.inputs import sample_inputs
from editor.graph.schema import Document
from editor.graph.validation import require_storable
from editor.models import Graph
from editor.saved_graphs import completed_for
from runs.api.access import run_for
from runs.api.runs import SUMMARIES, Budgeted, announce_start, pins_for, steer
from runs.models import Pin, Run
from runs.replies import RunDetail
from runs.reuse.forecast import Forecast, Forecaster, Saving, finished_calls, saving_of, setting_of
from runs.starting import pin
from runs.steering import forking, starting, stopped
from runs.steering.hand_written import hand_written
from runs.steering.stopped import named_task
from runs.tools.inputs import InputFiles

MAX_RESULT_CHARACTERS = 1_000_000


class ChangesRequest(DocumentBody):
    model_config = ConfigDict(extra="forbid")

    reuse: UUID | None = Field(default=None, description="By default the graph's latest run.")
    inputs: dict[str, Any] = Field(default={}, description="Where left out, those of that run.")
    from_task: str = ""
    up_to: str = Field(default="", description="Leave out what a run up to this task would not start.")
    use_pins: bool = False


class Changes(BaseModel):
    forecast: Forecast | None = Field(description="Null if the graph has never run.")
    rehearsal: bool = False


class WrittenResult(BaseModel):
    model_config = ConfigDict(extra="forbid")

    task: str
    text: str | None = Field(default=None, max_length=MAX_RESULT_CHARACTERS)


class Correction(WrittenResult):
    text: str = Field(max_length=MAX_RESULT_CHARACTERS)


class ForkRequest(WrittenResult, Budgeted):
    """With `text`, that stands in for the task's result. Without, the task runs anew."""


class Pins(BaseModel):
    pins: dict[str, str]


def latest_source(graph: Graph) -> Run | None:
    """A real run if there is one, since that is what saves money."""
    runs = graph.runs.filter(replay=False).exclude(steering__has_key="alone")
    return runs.filter(rehearsal=False).first() or runs.first()


def imagined_run(document: Document, given: dict[str, Any], source: Run, user: Any) -> Run:
    """A draft with problems, or with an input still to be typed, has stale tasks all the same."""
    files = InputFiles.gather(document, given, user)
    no_files = dict.fromkeys(document.file_variables(), "")
    run = Run(inputs=sample_inputs(document, given) | no_files | files.records(), rehearsal=source.rehearsal)
    pin(run, document)
    return run


@extend_schema(request=ChangesRequest, responses={200: Changes, 400: Error})
@api_view(["POST"])
def changes(request: Request, graph_id: UUID) -> Response:
    """Which tasks of this document a run would reuse, why the others are stale, and what that saves."""
    graph = graph_for(request, graph_id, Access.RUN)
    body = parse_body(request, ChangesRequest)
    source = run_for(request, body.reuse, Access.VIEW) if body.reuse else latest_source(graph)
    if source is None:
        return Response(Changes(forecast=None).model_dump(mode="json"))
    require_storable(body.document)
    document = completed_for(graph, body.document)
    run = imagined_run(document, starting.given_again(source, document) | body.inputs, source, request.user)
    pins = pins_for(request, graph) if body.use_pins else {}
    pins.pop(body.from_task, None)
    fresh = starting.fresh_from(document, body.from_task)
    up_to = body.up_to and named_task(document, body.up_to).id
    forecast = Forecaster(source, setting_of(run, document), fresh, pins).forecast(up_to)
    return Response(Changes(forecast=forecast, rehearsal=run.rehearsal).model_dump(mode="json"))


@extend_schema(responses=Saving)
@api_view(["GET"])
def saving(request: Request, run_id: UUID) -> Response:
    """What the calls that this run has reused took when they were made."""
    return Response(
        saving_of(finished_calls(run_for(request, run_id, Access.VIEW)).filter(reused=True)).model_dump()
    )


@extend_schema(request=ForkRequest, responses={201: RunDetail, 400: Error})
@api_view(["POST"])
def fork(request: Request, run_id: UUID) -> Response:
    """A new run of the same version, models and inputs, which goes its own way from one task on."""
    source, body = run_for(request, run_id, Access.RUN), parse_body(request, ForkRequest)
    if body.text is not None:
        require(source.graph, request.user, Access.EDIT, "write a task's result")
    budgets = body.model_dump(include=set(Budgeted.model_fields))
    keep_pins = request.auth is None and source.graph.access_of(request.user) in Access.EDIT.and_above()
    run = forking.fork(source, body.task, body.text, request.user, keep_pins=keep_pins, **budgets)
    return announce_start(request, run)


@extend_schema(request=Correction, parameters=[SUMMARIES], responses={200: RunDetail, 400: Error, 409: Error})
@api_view(["POST"])
def correct(request: Request, run_id: UUID) -> Response:
    """Replace a task's result in a stopped run, before any descendant has seen it. The original is kept."""
    run, body = run_for(request, run_id, Access.EDIT), parse_body(request, Correction)
    return steer(request, run.id, lambda run_id, user: stopped.correct(run_id, body.task, body.text, user))


@extend_schema(methods=["GET"], responses=Pins)
@extend_schema(methods=["POST"], request=WrittenResult, responses={200: Pins, 400: Error})
@api_view(["GET", "POST"])
def pins(request: Request, graph_id: UUID) -> Response:
    """Hand-written results for runs that are started in the editor. A null text removes a task's pin."""
    graph = graph_for(request, graph_id, Access.EDIT if request.method == "POST" else Access.VIEW)
    if request.method == "POST":
        body = parse_body(request, WrittenResult)
        if body.text is None:
            graph.pins.filter(task_id=body.task).delete()
        else:
            hand_written(named_task(Document.model_validate(graph.document), body.task), body.text)
            Pin.objects.update_or_create(graph=graph, task_id=body.task, defaults={"text": body.text})
    texts = dict(graph.pins.values_list("task_id", "text"))
    # Left behind, the pin of a deleted task would attach itself to the next task of that id.
    for task_id in texts.keys() - {task["id"] for task in graph.document["tasks"]}:
        graph.pins.filter(task_id=task_id).delete()
        del texts[task_id]
    return Response(Pins(pins=texts).model_dump())
