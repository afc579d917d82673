"""Waiting for a run, and following it by server-sent events."""

from collections.abc import AsyncGenerator, Callable
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.views import APIView

from editor.access import Access
from editor.api.errors import validated
from runs.api.access import run_for
from runs.api.later import EVENT_STREAM, SERVER_EVENT, AlwaysJson, Later, send_events, send_json, server_event
from runs.following import Follower, event_number
from runs.models import Run
from runs.replies import RunDetail, RunState
from runs.serving.caller import Caller
from runs.serving.outcomes import RunOutcome

LONGEST_WAIT_SECONDS = 3600
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key", str, "header", description="The same request with the same key gets the same run."
)
WAIT = OpenApiParameter(
    "wait",
    {"type": "number", "minimum": 0, "maximum": LONGEST_WAIT_SECONDS},
    description="Reply once the run has stopped, or else after this many seconds.",
)


class Patience(BaseModel):
    wait: float | None = Field(default=None, ge=0, le=LONGEST_WAIT_SECONDS)


class WaitedRun(RunDetail):
    outcome: RunOutcome | None = Field(default=None, description="Only with `wait`.")

    model_config = {"json_schema_serialization_defaults_required": False}


def seconds_to_wait(request: Request) -> float | None:
    return validated(request.query_params.dict(), Patience).wait


def reply_once_stopped(
    request: Request, run: Run, seconds: float, describe: Callable[[Run], dict[str, Any]], status: int
) -> Later:
    caller = Caller(request)

    async def reply(_: Any, send: Any) -> None:
        async for _ in caller.follow(run).until_stopped(seconds):
            pass
        latest, outcome = await caller.outcome(run)
        body = await database_sync_to_async(describe)(latest)
        await send_json(send, body | {"outcome": outcome.model_dump()}, status)

    return Later(reply)


class EventsView(APIView):
    content_negotiation_class = AlwaysJson

    @extend_schema(
        parameters=[
            OpenApiParameter("Last-Event-ID", int, "header", description="Go on after this event."),
            OpenApiParameter("after", int, description="The same, for a first connection."),
            OpenApiParameter("watch", str, description="A task whose answer to stream as `delta` events."),
        ],
        responses={(200, EVENT_STREAM): SERVER_EVENT},
    )
    def get(self, request: Request, run_id: UUID) -> Later:
        """The run's events, in order and with no gaps. When it stops, an `end` event says how."""
        run, caller, query = run_for(request, run_id, Access.VIEW), Caller(request), request.query_params
        after = event_number(request.headers.get("Last-Event-ID") or query.get("after", ""))
        follower = caller.follow(run, after, query.get("watch"))
        return Later(lambda _, send: send_events(send, events(follower, caller, run)))


async def events(follower: Follower, caller: Caller, run: Run) -> AsyncGenerator[str]:
    async for kind, text, number in follower.until_stopped():
        yield text and server_event(text, "" if kind == "event" else kind, number)
    run, outcome = await caller.outcome(run)
    state = RunState.model_validate(run).model_dump(mode="json")
    yield server_event(
        {"type": "end", "run": state, "output": run.output, "outcome": outcome.model_dump()}, "end"
    )
