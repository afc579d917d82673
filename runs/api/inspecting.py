"""Looking back at runs: their timelines, comparisons, exports and replays."""

import io
from uuid import UUID

from django.db.models import Max, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce
from django.http import Http404, StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editor.access import Access
from runs.api.access import run_for
from runs.api.artifacts import CONTENT, attachment
from runs.comparing.comparison import Comparison, TaskComparison, compare, compare_task
from runs.models import Step, StepKind, StepStatus
from runs.replay.verdict import Verdict, verdict_on
from runs.replies import Reply, Time

MOST_STEPS = 10_000
TASK = OpenApiParameter("id", str, required=True)
MEDIA_TYPES = {"md": "text/markdown", "html": "text/html", "json": "application/json"}


class TimedStep(Reply):
    task_id: str
    key: str
    part: str
    attempt: int
    kind: StepKind
    status: StepStatus
    name: str | None = Field(description="Of the model or the tool.")
    reused: bool
    started_at: Time | None
    finished_at: Time | None


class Timeline(Reply):
    """What a run's task rows do not say about its time."""

    holdups: list[TimedStep] = Field(description="Attempts that failed or were cut off, and questions.")
    last_active: dict[str, Time] = Field(description="For each unfinished task, when its last step ended.")


class TaskTimeline(Reply):
    steps: list[TimedStep] = Field(description=f"The first {MOST_STEPS:,}.")
    count: int


def timed(steps: QuerySet[Step]) -> list[object]:
    columns = [name for name in TimedStep.model_fields if name != "name"]
    return list(steps.values(*columns, name=Coalesce(KT("request__model"), KT("request__tool")))[:MOST_STEPS])


@extend_schema(responses=Timeline)
@api_view(["GET"])
def timeline(request: Request, run_id: UUID) -> Response:
    run = run_for(request, run_id, Access.VIEW)
    setbacks = run.steps.filter(status__in=[StepStatus.FAILED, StepStatus.INTERRUPTED])
    unfinished = run.tasks.filter(started_at__isnull=False, finished_at=None).values("task_id")
    ended = run.steps.filter(task_id__in=unfinished, finished_at__isnull=False).order_by()
    found = {
        "holdups": timed(setbacks | run.steps.filter(kind=StepKind.QUESTION)),
        "last_active": dict(ended.values_list("task_id").annotate(Max("finished_at"))),
    }
    return Response(Timeline.model_validate(found).model_dump(mode="json"))


@extend_schema(parameters=[TASK], responses=TaskTimeline)
@api_view(["GET"])
def task_timeline(request: Request, run_id: UUID) -> Response:
    """Every attempt at a task's steps, those inside its parts too."""
    steps = run_for(request, run_id, Access.VIEW).steps.filter(task_id=request.query_params.get("id", ""))
    return Response(
        TaskTimeline.model_validate({"steps": timed(steps), "count": steps.count()}).model_dump(mode="json")
    )


@extend_schema(responses=Comparison)
@api_view(["GET"])
def comparison(request: Request, run_id: UUID, other_id: UUID) -> Response:
    """The first run is `before`, and the other `after`."""
    return Response(
        compare(run_for(request, run_id, Access.VIEW), run_for(request, other_id, Access.VIEW)).model_dump(
            mode="json"
        )
    )


@extend_schema(parameters=[TASK], responses=TaskComparison)
@api_view(["GET"])
def task_comparison(request: Request, run_id: UUID, other_id: UUID) -> Response:
    runs = run_for(request, run_id, Access.VIEW), run_for(request, other_id, Access.VIEW)
    return Response(compare_task(*runs, request.query_params.get("id", "")).model_dump(mode="json"))


@extend_schema(responses={(200, "application/json"): dict, **CONTENT})
@api_view(["GET"])
def export(request: Request, run_id: UUID, suffix: str) -> StreamingHttpResponse:
    """The run as `md`, as `html`, or as `json` that can be replayed."""
    from runs.recording.export import exported  # With a Markdown parser, which nothing else needs.

    run = run_for(request, run_id, Access.VIEW)
    if suffix not in MEDIA_TYPES:
        raise Http404(f"A run is exported as one of: {', '.join(MEDIA_TYPES)}.")
    content = io.BytesIO(exported(run, suffix).encode(errors="replace"))
    return attachment(content, f"run-{str(run_id)[:8]}.{suffix}", f"{MEDIA_TYPES[suffix]}; charset=utf-8")


@extend_schema(responses=Verdict)
@api_view(["GET"])
def replay_verdict(request: Request, run_id: UUID) -> Response:
    """How a replay differs from its recording."""
    if not (run := run_for(request, run_id, Access.VIEW)).replay:
        raise Http404("This run is not a replay.")
    return Response(verdict_on(run).model_dump(mode="json"))
