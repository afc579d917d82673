"""A graph's schedules."""

from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, ConfigDict, Field, RootModel
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor.access import Access
from editor.api.access import graph_for
from editor.api.errors import Refusal, parse_body
from editor.graph.inputs import resolve_inputs
from editor.graph.schema import Document
from runs.engine.status import RunStatus
from runs.models import Schedule
from runs.replies import Reply, Time
from runs.serving.cron import Timetable
from runs.serving.publishing import publication_of
from runs.tools.inputs import InputFiles

MOST_SCHEDULES = 100
TIMES_PREVIEWED = 5


class Timing(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cron: str = Field(max_length=200, examples=["0 9 * * 1-5"])
    time_zone: str = Field(default="UTC", max_length=64, examples=["Europe/Paris"])


class ScheduleSettings(Timing):
    inputs: dict[str, Any] = {}
    enabled: bool = True
    overlap: bool = Field(default=False, description="Fire even if its last run has not ended.")


class Firings(Reply):
    in_words: str
    time_zone: str
    times: list[Time]


class ScheduledRun(Reply):
    id: UUID
    status: RunStatus
    reason: str


class ScheduleDetail(Reply):
    id: int
    cron: str
    time_zone: str
    in_words: str
    inputs: dict[str, Any]
    enabled: bool
    overlap: bool
    runs_as: str | None
    next_at: Time | None
    last_at: Time | None
    last_run: ScheduledRun | None
    skipped: str = Field(description="Why the last firing started no run.")


class ScheduleList(RootModel[list[ScheduleDetail]]):
    pass


def described(schedule: Schedule) -> dict[str, Any]:
    derived = {
        "in_words": Timetable(schedule.cron, ZoneInfo(schedule.time_zone)).in_words(),
        "enabled": schedule.next_at is not None,
        "runs_as": schedule.user and schedule.user.get_username(),
        "last_run": schedule.last_run,
    }
    return ScheduleDetail.model_validate(vars(schedule) | derived).model_dump(mode="json")


def save(schedule: Schedule, request: Request) -> dict[str, Any]:
    body = parse_body(request, ScheduleSettings)
    timetable, files = Timetable.read(body.cron, body.time_zone), None
    # Switching off must work even when the published version no longer takes these inputs.
    if body.enabled or body.inputs != schedule.inputs:
        document = Document.model_validate(publication_of(schedule.graph).version.document)
        files = InputFiles.gather(document, body.inputs, request.user)
        resolve_inputs(document, body.inputs | files.values())
    settings = {
        "cron": timetable.cron,
        "time_zone": timetable.zone.key,
        "inputs": body.inputs,
        "overlap": body.overlap,
        "user": request.user,
        "next_at": timetable.after(timezone.now(), 1)[0] if body.enabled else None,
    }
    for name, value in settings.items():
        setattr(schedule, name, value)
    with transaction.atomic():
        schedule.save(update_fields=settings if schedule.pk else None)  # A worker may just have fired it.
        if files:
            schedule.uploads.set(files.uploads.values())
    return described(schedule)


class SchedulesView(APIView):
    @extend_schema(operation_id="graphs_schedules_list", responses=ScheduleList)
    def get(self, request: Request, graph_id: UUID) -> Response:
        schedules = graph_for(request, graph_id, Access.VIEW).schedules.select_related("user", "last_run")
        return Response([described(each) for each in schedules])

    @extend_schema(request=ScheduleSettings, responses={201: ScheduleDetail})
    def post(self, request: Request, graph_id: UUID) -> Response:
        """Run the published version at set times, as you."""
        graph = graph_for(request, graph_id, Access.EDIT)
        if graph.schedules.count() >= MOST_SCHEDULES:
            raise Refusal(f"A graph has at most {MOST_SCHEDULES} schedules.", "too_many")
        return Response(save(Schedule(graph=graph), request), 201)


def editable(request: Request, graph_id: UUID, schedule_id: int) -> Schedule:
    return get_object_or_404(graph_for(request, graph_id, Access.EDIT).schedules, id=schedule_id)


class ScheduleView(APIView):
    @extend_schema(request=ScheduleSettings, responses=ScheduleDetail)
    def put(self, request: Request, graph_id: UUID, schedule_id: int) -> Response:
        return Response(save(editable(request, graph_id, schedule_id), request))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, graph_id: UUID, schedule_id: int) -> Response:
        editable(request, graph_id, schedule_id).delete()
        return Response(status=204)


@extend_schema(request=Timing, responses=Firings)
@api_view(["POST"])
def preview(request: Request) -> Response:
    """When such a schedule would next fire."""
    body = parse_body(request, Timing)
    timetable = Timetable.read(body.cron, body.time_zone)
    times = timetable.after(timezone.now(), TIMES_PREVIEWED)
    return Response(
        Firings(in_words=timetable.in_words(), time_zone=timetable.zone.key, times=times).model_dump(
            mode="json"
        )
    )
