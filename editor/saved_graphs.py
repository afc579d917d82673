"""Finds the saved graphs that a document's SUBGRAPH tasks name but that it does not carry."""

from collections.abc import Collection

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


def with_saved_subgraphs(
    document: Document, owner: AbstractBaseUser | AnonymousUser, audience: Collection[int] = ()
) -> Document:
    """Each is one of the owner's, pinned as it is now, that every user in the audience may see."""

    def find(name: str) -> Subgraph | None:
        graph = Graph.objects.named(owner, name)
        if graph is None or set(audience) - set(graph.shares.values_list("user", flat=True)):
            return None
        return pin(graph)

    return with_subgraphs(document, find)


def completed_for(graph: Graph, document: Document) -> Document:
    """The copies end up in this graph's versions. An editor must not get at a private graph by naming it."""
    if not any(task.type == "SUBGRAPH" for task in document.tasks):
        return document
    return with_saved_subgraphs(document, graph.owner, list(graph.shares.values_list("user", flat=True)))
