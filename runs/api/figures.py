"""What runs have cost, what the next may cost, and how a graph has been doing."""

from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editor.access import Access
from editor.api.access import graph_for
from editor.api.errors import validated
from runs.api.access import run_for
from runs.cost.breakdown import Breakdown, breakdown
from runs.cost.dashboard import Dashboard, dashboard_of
from runs.cost.estimate import Estimate, estimate_for


class DashboardQuery(BaseModel):
    runs: int = Field(default=200, ge=1, le=1000)


@extend_schema(responses=Breakdown)
@api_view(["GET"])
def run_cost(request: Request, run_id: UUID) -> Response:
    """Tokens and money by task, agent and model, failed attempts included."""
    return Response(breakdown(run_for(request, run_id, Access.VIEW)).model_dump())


@extend_schema(responses=Estimate)
@api_view(["GET"])
def estimate(request: Request, graph_id: UUID) -> Response:
    graph = graph_for(request, graph_id, Access.VIEW)
    return Response(estimate_for(graph).model_dump())


@extend_schema(
    parameters=[
        OpenApiParameter("runs", int, default=200, description="How many of the latest, up to 1,000.")
    ],
    responses=Dashboard,
)
@api_view(["GET"])
def dashboard(request: Request, graph_id: UUID) -> Response:
    """Success rate, duration and cost of the latest runs. Rehearsals are left out."""
    graph = graph_for(request, graph_id, Access.VIEW)
    count = validated(request.query_params.dict(), DashboardQuery).runs
    return Response(dashboard_of(graph, count).model_dump(mode="json"))
