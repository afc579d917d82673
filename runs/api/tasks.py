"""Looking inside one task of a run, and answering what tasks ask."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editor.api.errors import Error, parse_body
from runs import controls
from runs.api.runs import SUMMARIES, steer, visible_run
from runs.inbox import described, waiting_steps
from runs.models import Run
from runs.replies import OpenQuestion, PersonReply, RunDetail, StepDetail, TaskDetail

PAGE_SIZE = 200
OFFSET = OpenApiParameter("offset", int, description=f"Lists come {PAGE_SIZE} at a time.")


class Inbox(BaseModel):
    count: int
    questions: list[OpenQuestion]


def page(request: Request) -> slice:
    offset = request.query_params.get("offset", "")
    start = int(offset) if offset.isdecimal() and len(offset) < 10 else 0
    return slice(start, start + PAGE_SIZE)


@extend_schema(
    parameters=[
        OpenApiParameter("id", str, required=True),
        OpenApiParameter("part", str, description="The key of a part, to look inside that instead."),
        OFFSET,
    ],
    responses=TaskDetail,
)
@api_view(["GET"])
def task(request: Request, run_id: UUID) -> Response:
    """One task, with every attempt at its steps. Its id is a parameter, since ids may hold slashes."""
    run = visible_run(request, run_id)
    task_id, key = request.query_params.get("id", ""), request.query_params.get("part", "")
    row = get_object_or_404(run.parts.filter(key=key) if key else run.tasks, task_id=task_id)
    parts = run.parts.filter(task_id=task_id, parent=key)
    questions = waiting_steps(Run.objects.filter(id=run_id)).filter(task_id=task_id)
    inside = {
        "usage": row,
        "steps": run.steps.filter(task_id=task_id, part=key),
        "parts": parts[page(request)],
        "part_count": parts.count(),
        "questions": map(described, questions.filter(key__startswith=key and f"{key}/")[:PAGE_SIZE]),
    }
    return Response(TaskDetail.model_validate(vars(row) | inside).model_dump(mode="json"))


@extend_schema(responses=StepDetail)
@api_view(["GET"])
def step(request: Request, run_id: UUID, step_id: int) -> Response:
    """One step, with exactly what it sent."""
    row = get_object_or_404(visible_run(request, run_id).steps, id=step_id)
    fields = {**vars(row), "usage": row, "messages": row.conversation()}
    return Response(StepDetail.model_validate(fields).model_dump(mode="json"))


@extend_schema(parameters=[OFFSET], responses=Inbox)
@api_view(["GET"])
def inbox(request: Request) -> Response:
    """Every approval and question that waits for a person, oldest first."""
    steps = waiting_steps(Run.objects.visible_to(request.user))
    questions = [described(step) for step in steps[page(request)]]
    return Response(Inbox(count=steps.count(), questions=questions).model_dump(mode="json"))


@extend_schema(
    request=PersonReply, parameters=[SUMMARIES], responses={200: RunDetail, 400: Error, 409: Error}
)
@api_view(["POST"])
def answer(request: Request, run_id: UUID, step_id: int) -> Response:
    """Answer a question that a task is waiting on."""
    reply = parse_body(request, PersonReply)
    return steer(request, run_id, lambda run_id: controls.answer(run_id, step_id, reply, request.user))
