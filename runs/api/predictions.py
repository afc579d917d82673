"""A draft's critical path and simulation, and the time that a run has left."""

from typing import Annotated
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editor.access import Access
from editor.api.access import graph_for
from editor.api.bodies import DocumentBody
from editor.api.errors import Error, parse_body
from editor.graph.validation import require_storable
from editor.saved_graphs import completed_for
from runs.api.access import run_for
from runs.prediction.comparison import CriticalPath, SimulationReport, compare, critical_path_of
from runs.prediction.remaining import Remaining, time_remaining


class SimulationRequest(DocumentBody):
    limits: list[Annotated[int, Field(ge=1, le=1000)]] = Field(
        default=[], max_length=20, description="Values of max_concurrency to try besides the document's own."
    )
    seed: int = Field(default=0, ge=0, le=10**9)


@extend_schema(request=DocumentBody, responses={200: CriticalPath, 400: Error})
@api_view(["POST"])
def critical_path(request: Request, graph_id: UUID) -> Response:
    """The longest chain of this document's tasks, going by the graph's history."""
    graph, document = graph_for(request, graph_id, Access.VIEW), parse_body(request, DocumentBody).document
    require_storable(document)
    return Response(critical_path_of(graph.id, document).model_dump())


@extend_schema(request=SimulationRequest, responses={200: SimulationReport, 400: Error})
@api_view(["POST"])
def simulation(request: Request, graph_id: UUID) -> Response:
    """How this document would run under each policy and limit, going by the graph's history."""
    graph, body = graph_for(request, graph_id, Access.VIEW), parse_body(request, SimulationRequest)
    document = completed_for(graph, body.document)
    return Response(compare(graph.id, document, body.limits, body.seed).model_dump())


@extend_schema(responses=Remaining)
@api_view(["GET"])
def remaining(request: Request, run_id: UUID) -> Response:
    return Response(time_remaining(run_for(request, run_id, Access.VIEW)).model_dump())
