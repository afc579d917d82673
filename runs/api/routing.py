"""Previewing routing, seeing and resetting what it has learned, thumbs, and agents' records."""

from collections import defaultdict
from typing import Any, Literal
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, RootModel
from rest_framework.decorators import api_view
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor.access import Access
from editor.api.access import graph_for
from editor.api.documents import PreviewTask
from editor.api.errors import Error, Refusal, parse_body
from editor.graph.problems import quoted
from editor.graph.routing import is_routed
from runs.api.access import run_for
from runs.api.memories import add_meaning
from runs.engine.status import TaskStatus
from runs.models import Outcome, OutcomeKind, Run
from runs.replies import Reply
from runs.routing import outcomes
from runs.routing.choices import Choice
from runs.routing.records import AgentRecord, records_of

TASK = OpenApiParameter("task", str, required=True)


class LearnedWeight(Reply):
    task_id: str
    agent_id: str
    weight: float
    outcomes: dict[str, int]


class LearnedWeights(RootModel[list[LearnedWeight]]):
    pass


class AgentRecords(RootModel[list[AgentRecord]]):
    pass


class Thumb(BaseModel):
    thumb: Literal["liked", "disliked"] | None


@extend_schema(request=PreviewTask, responses={200: Choice, 400: Error})
@api_view(["POST"])
def preview(request: Request, graph_id: UUID) -> Response:
    """The agent that a task of this document would get, given these inputs and the graph's history."""
    from runs.routing.preview import routing_trial

    graph, body = graph_for(request, graph_id, Access.VIEW), parse_body(request, PreviewTask)
    if not any(task.id == body.task_id and is_routed(task) for task in body.document.tasks):
        raise Refusal(f"There is no routed task called {quoted(body.task_id)}.", "unknown_name")
    router, brief, obstacles = routing_trial(
        graph.id, body.document, body.task_id, body.inputs, body.summaries
    )
    note = add_meaning(query := router.query(brief), brief.titled, router)
    return Response(router.choose(brief, query, obstacles).model_dump(mode="json") | {"note": note})


class WeightsView(APIView):
    @extend_schema(responses=LearnedWeights)
    def get(self, request: Request, graph_id: UUID) -> Response:
        """Each agent's weight for each task that it has done, as that task was last asked."""
        from runs.routing.weights import History, past_outcomes

        counted = Outcome.objects.filter(graph=graph_for(request, graph_id, Access.VIEW), counts=True)
        past = past_outcomes(graph_id, counted.values_list("agent_id", flat=True).distinct())
        subjects: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for row in past:
            subjects[row.task_id].setdefault(row.agent_id, row.subject)
        history = History(past)
        return Response(
            [
                {
                    "task_id": task_id,
                    "agent_id": agent_id,
                    "weight": weight.value,
                    "outcomes": weight.outcomes,
                }
                for task_id in sorted(subjects)
                for agent_id, subject in subjects[task_id].items()
                for weight in [history.weights(task_id, subject, [agent_id])[agent_id]]
            ]
        )

    @extend_schema(parameters=[OpenApiParameter("agent", str)], responses={204: None})
    def delete(self, request: Request, graph_id: UUID) -> Response:
        """Set the weights of one agent, or of all, back to 1."""
        counted = Outcome.objects.filter(graph=graph_for(request, graph_id, Access.EDIT), counts=True)
        agent_id = request.query_params.get("agent")
        (counted.filter(agent_id=agent_id) if agent_id else counted).update(counts=False)
        return Response(status=204)


class ThumbView(APIView):
    @extend_schema(parameters=[TASK], responses=Thumb)
    def get(self, request: Request, run_id: UUID) -> Response:
        given = outcomes.thumbs_of(
            run_for(request, run_id, Access.VIEW), request.query_params.get("task", ""), request.user
        )
        return Response({"thumb": given.values_list("kind", flat=True).first()})

    @extend_schema(parameters=[TASK], request=Thumb, responses={200: Thumb, 409: Error})
    def put(self, request: Request, run_id: UUID) -> Response:
        """Say whether a task's answer was good. Null takes that back."""
        run, thumb = run_for(request, run_id, Access.RUN), parse_body(request, Thumb).thumb
        row = get_object_or_404(run.tasks, task_id=request.query_params.get("task", ""))
        if run.rehearsal or row.status != TaskStatus.COMPLETED or not row.agent_id:
            raise Refusal("Only an agent's finished answer in a real run can be rated.", "wrong_status", 409)
        outcomes.set_thumb(run, row, request.user, OutcomeKind(thumb) if thumb else None)
        return self.get(request, run_id)


@extend_schema(parameters=[OpenApiParameter("graph", UUID)], responses=AgentRecords)
@api_view(["GET"])
def records(request: Request) -> Response:
    """How each agent has done lately, in one graph or, by its id, in all of yours."""
    runs: Any = Run.objects.filter(graph__owner_id=request.user.pk)
    if given := request.query_params.get("graph"):
        try:
            runs = Run.objects.filter(graph=graph_for(request, UUID(given), Access.VIEW))
        except ValueError:
            raise ValidationError({"graph": "This is not a graph's id."}) from None
    return Response([record.model_dump() for record in records_of(runs)])
