"""How a route gets a graph: by naming the access that it needs. Runs and batches follow their graph."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from editor.access import Access
from editor.api.errors import Refusal
from editor.models import Graph


def graph_for(request: Request, graph_id: UUID, access: Access) -> Graph:
    """404 for someone who may not know of the graph, and 403 for someone with too little access."""
    # The document can be megabytes, so it is loaded only if the route reads it.
    graph = get_object_or_404(Graph.objects.visible_to(request.user).defer("document"), id=graph_id)
    if access != Access.VIEW:
        require(graph, request.user, access)
    return graph


def require(graph: Graph, user: Any, access: Access, deed: str = "do that") -> None:
    if graph.access_of(user) not in access.and_above():
        owner = graph.owner.get_username()
        if access == Access.OWN:
            raise Refusal(f"Only this graph's owner, {owner}, may {deed}.", "no_access", 403)
        raise Refusal(f"To {deed}, ask {owner} to let you {access} this graph.", "no_access", 403)
