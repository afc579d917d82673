"""Graphs and their versions."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import F, OuterRef, Q, Subquery, Value
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field, RootModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor import models
from editor.access import Access
from editor.api.access import graph_for
from editor.api.bodies import DocumentBody, Row
from editor.api.errors import Error, Refusal, parse_body
from editor.graph.schema import Document, Subgraph
from editor.saved_graphs import completed_for, newer_version, pin, with_saved_subgraphs


class SeenGraph(Row):
    id: UUID
    owner_name: str
    access: Access = Field(description="Yours.")


class GraphSummary(SeenGraph):
    name: str
    title: str
    description: str
    task_count: int
    updated_at: datetime
    deleted_at: datetime | None


class GraphList(RootModel[list[GraphSummary]]):
    pass


class Graph(SeenGraph):
    document: Document
    revision: int
    updated_at: datetime
    deleted_at: datetime | None


class Stale(Error):
    current: Graph


class BaseRevision(BaseModel):
    base_revision: int


class GraphUpdate(DocumentBody, BaseRevision):
    pass


class VersionSummary(Row):
    number: int
    name: str
    created_at: datetime
    task_count: int


class VersionList(RootModel[list[VersionSummary]]):
    pass


class Version(VersionSummary):
    document: Document


class VersionName(BaseModel):
    name: str = Field("", max_length=200)


def _seen(request: Request, graph: models.Graph) -> dict[str, Any]:
    vars(graph).update(owner_name=graph.owner.username, access=graph.access_of(request.user))
    return Graph.of(graph)


def _version(request: Request, graph_id: UUID, number: int, access: Access) -> models.GraphVersion:
    return get_object_or_404(graph_for(request, graph_id, access).versions, number=number)


def _revised(
    request: Request, graph: models.Graph, document: Document, base_revision: int, *, keep_draft: bool
) -> Response:
    try:
        graph.revise(document, base_revision, keep_draft=keep_draft)
    except models.StaleRevision:
        detail = "This graph was changed elsewhere after you loaded it."
        raise Refusal(detail, "stale", 409, current=_seen(request, graph)) from None
    return Response(_seen(request, graph))


class GraphsView(APIView):
    @extend_schema(
        operation_id="graphs_list",
        parameters=[OpenApiParameter("deleted", bool, description="List the bin instead.")],
        responses=GraphList,
    )
    def get(self, request: Request) -> Response:
        in_bin = request.query_params.get("deleted", "").lower() in ("true", "1")
        graphs = models.Graph.objects.visible_to(request.user, Access.OWN if in_bin else Access.VIEW)
        shared = models.Share.objects.filter(Q(user=request.user), graph=OuterRef("id")).values("access")
        own = Value(Access.OWN.value)
        access = own if request.user.is_superuser else Coalesce(Subquery(shared), own)
        rows = graphs.filter(deleted_at__isnull=not in_bin).annotate(
            owner_name=F("owner__username"), access=access
        )
        return Response([GraphSummary.of(graph) for graph in rows.defer("document")])

    @extend_schema(request=DocumentBody, responses={201: Graph, 400: Error})
    def post(self, request: Request) -> Response:
        document = with_saved_subgraphs(parse_body(request, DocumentBody).document, request.user)
        graph = models.Graph.objects.add(request.user, document)
        return Response(_seen(request, graph), 201)


class GraphView(APIView):
    @extend_schema(responses=Graph)
    def get(self, request: Request, graph_id: UUID) -> Response:
        return Response(_seen(request, graph_for(request, graph_id, Access.VIEW)))

    @extend_schema(request=GraphUpdate, responses={200: Graph, 400: Error, 409: Stale})
    def put(self, request: Request, graph_id: UUID) -> Response:
        graph, body = graph_for(request, graph_id, Access.EDIT), parse_body(request, GraphUpdate)
        return _revised(request, graph, body.document, body.base_revision, keep_draft=False)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, graph_id: UUID) -> Response:
        """Move the graph to the bin. Its versions and runs stay."""
        graph = graph_for(request, graph_id, Access.OWN)
        graph.deleted_at = graph.deleted_at or timezone.now()
        graph.save(update_fields=["deleted_at"])
        return Response(status=204)


class GraphRestoreView(APIView):
    @extend_schema(request=None, responses=Graph)
    def post(self, request: Request, graph_id: UUID) -> Response:
        graph = graph_for(request, graph_id, Access.OWN)
        graph.deleted_at = None
        graph.save(update_fields=["deleted_at"])
        return Response(_seen(request, graph))


class PinView(APIView):
    @extend_schema(responses=DocumentBody)
    def get(self, request: Request, graph_id: UUID) -> Response:
        """What a pin made now would hold."""
        graph = graph_for(request, graph_id, Access.VIEW)
        return Response({"document": (newer_version(graph) or graph).document})

    @extend_schema(request=None, responses=Subgraph)
    def post(self, request: Request, graph_id: UUID) -> Response:
        """Keep the graph as a version, and give the copy that goes in another graph's `subgraphs`."""
        pinned = pin(graph := graph_for(request, graph_id, Access.RUN))
        document = completed_for(graph, pinned.document)
        return Response({"version": pinned.version, "document": document.as_json()})


class VersionsView(APIView):
    @extend_schema(operation_id="graphs_versions_list", responses=VersionList)
    def get(self, request: Request, graph_id: UUID) -> Response:
        versions = graph_for(request, graph_id, Access.VIEW).versions.defer("document")
        return Response([VersionSummary.of(version) for version in versions])

    @extend_schema(request=VersionName, responses={201: VersionSummary})
    def post(self, request: Request, graph_id: UUID) -> Response:
        """Keep the current draft as a named version."""
        graph, name = graph_for(request, graph_id, Access.EDIT), parse_body(request, VersionName).name
        return Response(VersionSummary.of(graph.snapshot(name=name)), 201)


class VersionView(APIView):
    @extend_schema(responses=Version)
    def get(self, request: Request, graph_id: UUID, number: int) -> Response:
        return Response(Version.of(_version(request, graph_id, number, Access.VIEW)))

    @extend_schema(request=VersionName, responses=VersionSummary)
    def patch(self, request: Request, graph_id: UUID, number: int) -> Response:
        version = _version(request, graph_id, number, Access.EDIT)
        version.name = parse_body(request, VersionName).name
        version.save(update_fields=["name"])
        return Response(VersionSummary.of(version))


class VersionRestoreView(APIView):
    @extend_schema(request=BaseRevision, responses={200: Graph, 409: Stale})
    def post(self, request: Request, graph_id: UUID, number: int) -> Response:
        """Make this version the draft. The draft that it replaces is kept as a version."""
        version, body = _version(request, graph_id, number, Access.EDIT), parse_body(request, BaseRevision)
        document = Document.model_validate(version.document)
        return _revised(request, version.graph, document, body.base_revision, keep_draft=True)
