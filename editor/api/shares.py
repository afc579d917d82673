"""Whom a graph is shared with."""

from typing import Literal
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, ConfigDict, Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editor.access import Access
from editor.account_names import account_called
from editor.api.access import graph_for
from editor.api.errors import Error, Refusal, parse_body
from editor.graph.problems import quoted
from editor.models import Graph, Share


class ShareChange(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    user: str = Field(max_length=150, description="An account's name.")
    access: Literal["view", "run", "edit"] | None = Field(description="Null takes it away.")


class Shares(BaseModel):
    owner: str
    shares: dict[str, Access]


def change(graph: Graph, wish: ShareChange) -> None:
    if not (person := account_called(wish.user)):
        raise Refusal(f"There is no account called {quoted(wish.user)}. Staff can add one.", "unknown_user")
    if person.pk == graph.owner_id:
        raise Refusal(f"{person.username} owns this graph.", "invalid")
    if wish.access:
        Share.objects.update_or_create(graph=graph, user=person, defaults={"access": wish.access})
    else:
        graph.shares.filter(user=person).delete()


@extend_schema(methods=["GET"], responses=Shares)
@extend_schema(methods=["POST"], request=ShareChange, responses={200: Shares, 400: Error})
@api_view(["GET", "POST"])
def shares(request: Request, graph_id: UUID) -> Response:
    """For the graph's owner. A change holds at once, even for pages that are open."""
    graph = graph_for(request, graph_id, Access.OWN)
    if request.method == "POST":
        change(graph, parse_body(request, ShareChange))
    given = graph.shares.order_by("id").values_list("user__username", "access")
    return Response({"owner": graph.owner.username, "shares": dict(given)})
