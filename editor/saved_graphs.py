"""Finds the saved graphs that a document's SUBGRAPH tasks name but that it does not carry."""

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser

from editor.graph.nesting import with_subgraphs
from editor.graph.schema import Document, Subgraph
from editor.models import Graph, GraphVersion


def newer_version(graph: Graph) -> GraphVersion | None:
    """`swarm run` files new versions and leaves the draft alone, so a version can be the newer of the two."""
    return graph.versions.filter(created_at__gt=graph.updated_at).first()


def pin(graph: Graph) -> Subgraph:
    version = newer_version(graph) or graph.snapshot()
    return Subgraph(version=version.number, document=Document.model_validate(version.document))


def with_saved_subgraphs(document: Document, user: AbstractBaseUser | AnonymousUser) -> Document:
    """Each is pinned as it is now."""

    def find(name: str) -> Subgraph | None:
        graph = Graph.objects.named(user, name)
        return pin(graph) if graph else None

    return with_subgraphs(document, find)
