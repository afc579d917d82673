"""Looking inside one task of a run, and answering what tasks ask."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editor.access import Access
from editor.api.errors import Error, parse_body
from editor.graph.freezing import frozen
from editor.graph.prompts import TaskResult
from editor.graph.schema import Document
from runs import controls
from runs.api.access import run_for
from runs.api.paging import PAGE_SIZE, PAGING, page
from runs.api.runs import SUMMARIES, steer
from runs.engine.status import TaskStatus
from runs.inbox import described, waiting_steps
from runs.models import Form, PartKind, Run, Step, TaskPart
from runs.replies import OpenQuestion, PersonReply, RunDetail, StepDetail, TaskDetail
from runs.tasks.nodes import recorded_changes
from runs.tasks.single import ballot


class Inbox(BaseModel):
    count: int
    questions: list[OpenQuestion]


def with_last_steps(parts: list[TaskPart], steps: QuerySet[Step]) -> list[dict[str, Any]]:
    unfinished = [part.key for part in parts if part.status != TaskStatus.COMPLETED]
    last = {step.part: step for step in steps.filter(part__in=unfinished)}
    return [vars(part) | {"usage": part, "last_step": last.get(part.key)} for part in parts]


def split_of(parts: list[TaskPart]) -> list[list[str]]:
    camps = defaultdict(list)
    for part in parts:
        if part.kind == PartKind.VOTE and part.summary:
            camps[ballot(TaskResult(part.summary, part.data))].append(part.key)
    return sorted(camps.values(), key=len, reverse=True)


def used_by(task_id: str, files: QuerySet[Any]) -> QuerySet[Any]:
    return files.filter(task_id=task_id).order_by("path", "version")[:PAGE_SIZE]


def trail_to(key: str, parts: QuerySet[TaskPart]) -> QuerySet[TaskPart]:
    names = key.split("/")
    keys = ["/".join(names[:length]) for length in range(1, len(names) + 1)]
    return parts.filter(key__in=keys).order_by("key").only("run", "key", "kind", "title", "details")


@extend_schema(
    parameters=[
        OpenApiParameter("id", str, required=True),
        OpenApiParameter("part", str, description="The key of a part, to look inside that instead."),
        OpenApiParameter("status", str, description="List only the parts that have it."),
        OpenApiParameter("joined", bool, default=True, description="False leaves out a map's whole result."),
        *PAGING,
    ],
    responses=TaskDetail,
)
@api_view(["GET"])
def task(request: Request, run_id: UUID) -> Response:
    """One task, with every attempt at its steps. Its id is a parameter, since ids may hold slashes."""
    run = run_for(request, run_id, Access.VIEW)
    task_id, key = request.query_params.get("id", ""), request.query_params.get("part", "")
    steps, parts = run.steps.filter(task_id=task_id), run.parts.filter(task_id=task_id, parent=key)
    item_count = first.details.get("count", 0) if (first := parts.first()) else 0
    rows: QuerySet[Any] = run.parts.filter(key=key) if key else run.tasks.all()
    if item_count and request.query_params.get("joined") == "false":
        rows = rows.defer("summary", "data")
    row = get_object_or_404(rows, task_id=task_id)
    counted = parts.exclude(kind=PartKind.CONDENSED).order_by().values_list("status")
    statuses = dict(counted.annotate(Count("id")))
    status = request.query_params.get("status")
    wanted = parts.filter(status=status) if status else parts
    listed = list(wanted[page(request)])
    written = run.artifacts.exclude(form__in=[Form.FOLDER, Form.DELETED])
    questions = waiting_steps(Run.objects.filter(id=run_id)).filter(task_id=task_id)
    inside = {
        "usage": row,
        "steps": steps.filter(part=key),
        "parts": with_last_steps(listed, steps),
        "part_count": wanted.count(),
        "part_statuses": statuses,
        "item_count": item_count,
        "split": split_of(listed),
        "trail": trail_to(key, run.parts.filter(task_id=task_id)) if key else [],
        "read": [] if key else used_by(task_id, run.readings.all()),
        "wrote": [] if key else used_by(task_id, written),
        "questions": map(described, questions.filter(key__startswith=key and f"{key}/")[:PAGE_SIZE]),
    }
    return Response(TaskDetail.model_validate({"data": None} | vars(row) | inside).model_dump(mode="json"))


@extend_schema(responses=StepDetail)
@api_view(["GET"])
def step(request: Request, run_id: UUID, step_id: int) -> Response:
    """One step, with exactly what it sent."""
    row = get_object_or_404(run_for(request, run_id, Access.VIEW).steps, id=step_id)
    fields = {**vars(row), "usage": row, "messages": row.conversation()}
    return Response(StepDetail.model_validate(fields).model_dump(mode="json"))


@extend_schema(responses=Document)
@api_view(["GET"])
def final_graph(request: Request, run_id: UUID) -> Response:
    """The graph as its planners left it, fit to be saved and run again with no more planning."""
    run = run_for(request, run_id, Access.VIEW)
    original = Document.model_validate(run.version.document)
    changes = recorded_changes(original, lambda task: run.tasks.get(task_id=task.id))
    reasons = dict(run.tasks.filter(task_id__in=changes).values_list("task_id", "summary"))
    return Response(frozen(original, changes, reasons).as_json())


@extend_schema(parameters=PAGING, responses=Inbox)
@api_view(["GET"])
def inbox(request: Request) -> Response:
    """Every approval and question that you may answer, oldest first."""
    steps = waiting_steps(Run.objects.visible_to(request.user, Access.RUN))
    questions = [described(step) for step in steps[page(request)]]
    return Response(Inbox(count=steps.count(), questions=questions).model_dump(mode="json"))


@extend_schema(
    request=PersonReply, parameters=[SUMMARIES], responses={200: RunDetail, 400: Error, 409: Error}
)
@api_view(["POST"])
def answer(request: Request, run_id: UUID, step_id: int) -> Response:
    """Answer a question that a task is waiting on."""
    reply = parse_body(request, PersonReply)
    return steer(request, run_id, lambda run_id, user: controls.answer(run_id, step_id, reply, user))
