"""Starting, reading and steering runs."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal
from uuid import UUID

from asgiref.sync import async_to_sync
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, ConfigDict, Field, RootModel
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editor.access import Access
from editor.api.access import graph_for, require
from editor.api.errors import Error, Refusal, parse_body
from editor.graph.growth import grown
from editor.graph.schema import Document
from editor.models import Graph
from editor.saved_graphs import completed_for
from runs import controls
from runs.api.access import run_for
from runs.api.waiting import IDEMPOTENCY_KEY, WAIT, WaitedRun, reply_once_stopped, seconds_to_wait
from runs.events import announce_control
from runs.models import Deed, Run
from runs.models.action import actions_on
from runs.replies import Reply, RunDetail, Time, run_json
from runs.serving.calls import Claim
from runs.serving.publishing import Launch, plan_published, publication_of
from runs.starting import plan_run, queue_run
from runs.steering import starting, stopped
from runs.steering.starting import Departure
from runs.steering.stopped import Stride
from runs.tasks.nodes import recorded_changes
from runs.tools import grants
from runs.tools.grants import Mode
from runs.tools.inputs import InputFiles

SUMMARIES = OpenApiParameter("summaries", bool, default=True, description="False leaves the summaries empty.")


class Budgeted(BaseModel):
    model_config = ConfigDict(extra="forbid")  # A misspelt "rehearsal" would otherwise spend real money.

    token_budget: int | None = Field(default=None, ge=1, le=10**15)
    usd_budget: float | None = Field(default=None, gt=0, le=10**9, description="In US dollars.")


class RunRequest(Budgeted, Departure):
    inputs: dict[str, Any] = {}
    version: Literal["published", "draft"] | None = Field(
        default=None, description="By default the published one, if there is one."
    )
    rehearsal: bool = False
    use_pins: bool = Field(default=False, description="For the editor. It is refused with an API token.")
    grants: dict[str, Mode] = Field(default={}, description="Tools to grant this graph, for later runs too.")


class ResumeRequest(Budgeted):
    use_current_models: bool = False
    step: Stride | None = Field(default=None, description="Pause again after one task or one layer.")
    task: str = Field(default="", description="With `step`: which of the ready tasks to run.")
    up_to: str = Field(default="", description="Pause again once this task has ended.")


class RunAction(Reply):
    person: str
    deed: Deed
    task_id: str
    note: str
    at: Time


class RunActions(RootModel[list[RunAction]]):
    pass


def described(request: Request, run: Run) -> dict[str, Any]:
    body = run_json(run, summaries=request.query_params.get("summaries") != "false")
    return body | {"access": run.graph.access_of(request.user)}


def reply_with(request: Request, run: Run, status: int = 200) -> Response:
    return Response(described(request, run), status)


def reply_after(seconds: float | None, request: Request, run: Run, status: int) -> HttpResponse:
    if seconds is None:
        return reply_with(request, run, status)
    return reply_once_stopped(request, run, seconds, partial(described, request), status)


def announce_start(request: Request, run: Run) -> Response:
    response = reply_with(request, run, 201)
    async_to_sync(announce_control)(run)
    return response


def pins_for(request: Request, graph: Graph) -> dict[str, str]:
    require(graph, request.user, Access.EDIT, "use pinned results")
    if request.auth:
        raise Refusal(
            "Pinned results are for the editor, and never reach a run started with a token.", "no_pins"
        )
    return dict(graph.pins.values_list("task_id", "text"))


def steer(request: Request, run_id: UUID, control: Callable[[UUID, Any], Run]) -> Response:
    async_to_sync(announce_control)(control(run_for(request, run_id, Access.RUN).id, request.user))
    return reply_with(request, run_for(request, run_id, Access.VIEW))


@extend_schema(request=RunRequest, parameters=[IDEMPOTENCY_KEY, WAIT, SUMMARIES], responses={201: WaitedRun})
@api_view(["POST"])
def start(request: Request, graph_id: UUID) -> HttpResponse:
    """Run the published version or, if there is none, the graph as it was last saved."""
    graph, body = graph_for(request, graph_id, Access.RUN), parse_body(request, RunRequest)
    seconds, key = seconds_to_wait(request), request.headers.get("Idempotency-Key")
    claim = Claim(
        request.user, ["run", str(graph.id), body.model_dump(mode="json", exclude_defaults=True)], key
    )
    run, is_repeat = claim.start(partial(plan, request, graph, body))
    response = reply_after(seconds, request, run, 201)
    async_to_sync(announce_control)(run)
    if is_repeat:
        response["Idempotent-Replayed"] = "true"
    return response


def plan(request: Request, graph: Graph, body: RunRequest) -> Launch:
    if graph.deleted_at:
        raise Refusal("This graph is in the bin. Restore it to run it.", "deleted", 409)
    if body.grants:
        require(graph, request.user, Access.OWN, "grant tools")
    is_published = body.version == "published" if body.version else hasattr(graph, "publication")
    launch = (plan_service if is_published else plan_draft)(request, graph, body)

    def grant_and_launch() -> Run:
        grants.change(graph, body.grants, request.user)
        return launch()

    return grant_and_launch


def plan_service(request: Request, graph: Graph, body: RunRequest) -> Launch:
    if steering := [name for name in ("use_pins", *Departure.model_fields) if getattr(body, name)]:
        raise Refusal(
            f'A published graph runs whole and afresh. To use "{steering[0]}", add "version": "draft".',
            "draft_only",
        )
    options = body.model_dump(include={"rehearsal", *Budgeted.model_fields})
    return plan_published(publication_of(graph), body.inputs, request.user, **options)


def plan_draft(request: Request, graph: Graph, body: RunRequest) -> Launch:
    if body.alone:
        require(graph, request.user, Access.EDIT, "run one task on results of your choosing")
    document = completed_for(graph, Document.model_validate(graph.document))
    files = InputFiles.gather(document, body.inputs, request.user)
    run = plan_run(
        document,
        body.inputs,
        rehearsal=body.rehearsal,
        token_budget=body.token_budget,
        usd_budget=body.usd_budget,
        files=files,
    )
    starting.prepare(run, document, body, request.user, pins_for(request, graph) if body.use_pins else {})

    def launch() -> Run:
        if not body.rehearsal:
            grants.require(document, grants.modes_of(graph))
        queue_run(run, document, graph.snapshot(document), request.user, files)
        starting.depart(run, document, body, request.user)
        return run

    return launch


@extend_schema(parameters=[WAIT, SUMMARIES], responses=WaitedRun)
@api_view(["GET"])
def detail(request: Request, run_id: UUID) -> HttpResponse:
    return reply_after(seconds_to_wait(request), request, run_for(request, run_id, Access.VIEW), 200)


@extend_schema(responses=Document)
@api_view(["GET"])
def document(request: Request, run_id: UUID) -> Response:
    """The graph as it runs, with any tasks that planners have added."""
    run = run_for(request, run_id, Access.VIEW)
    if not any(task.get("type") == "PLANNER" for task in run.version.document["tasks"]):
        return Response(run.version.document)
    original = Document.model_validate(run.version.document)
    changes = recorded_changes(original, lambda task: run.tasks.get(task_id=task.id))
    return Response(grown(original, list(changes.values())).as_json())


@extend_schema(request=None, parameters=[SUMMARIES], responses={200: RunDetail, 409: Error})
@api_view(["POST"])
def pause(request: Request, run_id: UUID) -> Response:
    """Start no new step. Steps in flight finish and are kept."""
    return steer(request, run_id, controls.pause)


@extend_schema(request=None, parameters=[SUMMARIES], responses={200: RunDetail, 409: Error})
@api_view(["POST"])
def cancel(request: Request, run_id: UUID) -> Response:
    """Stop at once, closing connections to providers."""
    return steer(request, run_id, controls.cancel)


@extend_schema(request=ResumeRequest, parameters=[SUMMARIES], responses={200: RunDetail, 409: Error})
@api_view(["POST"])
def resume(request: Request, run_id: UUID) -> Response:
    """Continue a paused, failed or cancelled run, keeping its finished work."""
    options = parse_body(request, ResumeRequest).model_dump()
    return steer(request, run_id, partial(stopped.resume, **options))


@extend_schema(responses=RunActions)
@api_view(["GET"])
def actions(request: Request, run_id: UUID) -> Response:
    """Who started, paused, resumed, answered, corrected or cancelled the run, oldest first."""
    done = actions_on(run_for(request, run_id, Access.VIEW))
    return Response([RunAction.model_validate(each).model_dump(mode="json") for each in done])
