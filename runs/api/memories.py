"""Long-term memory, and the embedding model that search uses.

Search is imported where it is used, so that NumPy is no part of starting the server.
"""

import asyncio
from typing import TYPE_CHECKING, Annotated, Any
from uuid import UUID

from django.db.models import Count, Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, ConfigDict, Field, RootModel, StringConstraints
from rest_framework.decorators import api_view
from rest_framework.permissions import BasePermission, IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor.access import Access
from editor.api.access import graph_for
from editor.api.errors import Error, Refusal, parse_body
from editor.models import Graph
from runs.api.access import run_for
from runs.api.paging import PAGING, page
from runs.llm.errors import ProviderError
from runs.models import EmbeddingModel, Memory, Shelf
from runs.replies import Reply, Time

if TYPE_CHECKING:
    from runs.search.index import Query

MOST_FOUND = 50


class ShelfSummary(Reply):
    graph_id: UUID
    graph_title: str
    count: int


class ShelfList(RootModel[list[ShelfSummary]]):
    pass


class MemoryReply(Reply):
    id: int
    run_id: UUID
    task_id: str
    title: str
    about: str
    text: str = Field(validation_alias="content")
    created_at: Time
    edited: bool
    compacted: bool
    times_seen: int = 1


class MemoryPage(Reply):
    count: int
    memories: list[MemoryReply]
    note: str = ""


class MemoryEdit(BaseModel):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=5000)]


class EmbeddingChoice(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    provider: str = Field(default="", max_length=50, description="Empty for a local model.")
    model: str = Field(min_length=1, max_length=500)


class EmbeddingState(Reply):
    provider: str = ""
    model: str = Field(default="", description="Empty if search goes by keywords alone.")
    pending: bool = False
    error: str = ""
    indexed: int = Field(default=0, description="Of your own memories, while it is pending.")
    total: int = 0


class BoardVersion(Reply):
    name: str
    version: int
    text: str
    task_id: str
    agent_id: str
    created_at: Time


class BoardPage(Reply):
    count: int
    entries: list[BoardVersion]


def own_shelves(request: Request) -> QuerySet[Shelf]:
    """Not even a superuser is shown another's. Those of a graph that is no longer shared are out of reach."""
    return Shelf.objects.filter(owner_id=request.user.pk, graph__in=Graph.objects.visible_to(request.user))


def own_memories(request: Request) -> QuerySet[Memory]:
    return Memory.objects.filter(shelf__in=own_shelves(request))


def described(memories: list[Memory]) -> list[MemoryReply]:
    groups = Memory.objects.filter(group__in=[memory.group for memory in memories])
    counts = dict(groups.values_list("group").annotate(Count("id")))
    return [
        MemoryReply.model_validate(memory).model_copy(update={"times_seen": counts.get(memory.group, 1)})
        for memory in memories
    ]


def add_meaning(query: "Query", text: str, router: Any = None) -> str:
    """Says why not, if the chosen model fails."""
    from runs.search.embedder import Embedder, only_keywords

    async def embed(embedder: Embedder) -> None:
        async with embedder:
            if router:
                await router.read_profiles(embedder)
            await embedder.add_meaning(query, text)

    try:
        if embedder := Embedder.chosen():
            asyncio.run(embed(embedder))
    except ProviderError as error:
        return only_keywords(error)
    return ""


@extend_schema(operation_id="memories_shelves", responses=ShelfList)
@api_view(["GET"])
def shelves(request: Request) -> Response:
    """The graphs of which you have memories."""
    rows = (
        own_shelves(request).select_related("graph").defer("graph__document").order_by("-graph__updated_at")
    )
    return Response(
        [
            {"graph_id": shelf.graph_id, "graph_title": str(shelf.graph), "count": count}
            for shelf in rows
            if (count := shelf.memories.filter(current=True).count())
        ]
    )


class ShelfView(APIView):
    @extend_schema(parameters=[OpenApiParameter("search", str), *PAGING], responses=MemoryPage)
    def get(self, request: Request, graph_id: UUID) -> Response:
        """Your memories of a graph: the newest first, or the best matches for a search."""
        shelf = own_shelves(request).filter(graph=graph_for(request, graph_id, Access.VIEW)).first()
        listing = MemoryPage(count=0, memories=[])
        if shelf and (text := request.query_params.get("search", "").strip()):
            from runs.memory.finding import find
            from runs.search.index import Query

            listing.note = add_meaning(query := Query.of(text), text)
            listing.memories = described([found.memory for found in find(shelf, query, MOST_FOUND)])
            listing.count = len(listing.memories)
        elif shelf:
            current = Memory.objects.filter(shelf=shelf, current=True).defer("terms", "signs", "vector")
            listing.memories, listing.count = (
                described(list(current.order_by("-id")[page(request)])),
                current.count(),
            )
        return Response(listing.model_dump(mode="json"))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, graph_id: UUID) -> Response:
        """Forget all your memories of a graph."""
        own_shelves(request).filter(graph=graph_for(request, graph_id, Access.VIEW)).delete()
        return Response(status=204)


class MemoryView(APIView):
    @extend_schema(request=MemoryEdit, responses={200: MemoryReply, 400: Error})
    def patch(self, request: Request, memory_id: int) -> Response:
        from runs.memory import store

        memory = get_object_or_404(own_memories(request), id=memory_id)
        store.edit(memory, parse_body(request, MemoryEdit).text)
        return Response(described([memory])[0].model_dump(mode="json"))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, memory_id: int) -> Response:
        """Forget it, with the near-duplicates that it had absorbed."""
        Memory.objects.filter(group=get_object_or_404(own_memories(request), id=memory_id).group).delete()
        return Response(status=204)


class EmbeddingView(APIView):
    def get_permissions(self) -> list[BasePermission]:
        return [*super().get_permissions(), *[IsAdminUser()] * (self.request.method != "GET")]  # type: ignore[list-item]

    @extend_schema(responses=EmbeddingState)
    def get(self, request: Request) -> Response:
        choice = EmbeddingModel.objects.last()
        state = EmbeddingState.model_validate(choice or {})
        if choice and choice.pending:
            counts = {"total": Count("id"), "indexed": Count("id", filter=Q(embedded_by=choice.id))}
            state = state.model_copy(update=own_memories(request).filter(current=True).aggregate(**counts))
        return Response(state.model_dump())

    @extend_schema(request=EmbeddingChoice, responses={200: EmbeddingState, 400: Error})
    def put(self, request: Request) -> Response:
        """Try a model, downloading it if it is local, and have every memory indexed with it."""
        from runs.memory.indexing import choose

        try:
            choose(**parse_body(request, EmbeddingChoice).model_dump())
        except ProviderError as error:
            raise Refusal(str(error), "provider") from None
        return self.get(request)

    @extend_schema(responses={204: None})
    def delete(self, _: Request) -> Response:
        """Search by keywords alone."""
        EmbeddingModel.objects.all().delete()
        return Response(status=204)


@extend_schema(
    parameters=[OpenApiParameter("name", str, description="Gives its versions."), *PAGING],
    responses=BoardPage,
)
@api_view(["GET"])
def board(request: Request, run_id: UUID) -> Response:
    """The latest version of each entry on a run's shared board."""
    rows = run_for(request, run_id, Access.VIEW).board.order_by("name", "-version")
    if name := request.query_params.get("name"):
        ids = list(rows.filter(name=name).values_list("id", flat=True))
    else:
        ids = list(dict(rows.reverse().values_list("name", "id")).values())[::-1]
    shown = {"count": len(ids), "entries": rows.filter(id__in=ids[page(request)])}
    return Response(BoardPage.model_validate(shown).model_dump(mode="json"))
