"""Publishing fixes the version that callers get, whatever then happens to the draft."""

import itertools
import re
from collections.abc import Callable, Mapping
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.text import slugify

from editor.access import Access
from editor.api.access import require
from editor.api.errors import Refusal
from editor.graph.nesting import with_subgraphs
from editor.graph.problems import GraphError, Suggestions, quoted
from editor.graph.schema import Document, Subgraph
from editor.graph.validation import find_problems
from editor.models import Graph
from editor.saved_graphs import completed_for, newer_version
from runs.models import Publication, Run
from runs.starting import plan_run, queue_run
from runs.steering.wishes import steer
from runs.tools import grants
from runs.tools.inputs import InputFiles
from runs.tools.registry import known_names

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")  # What every model provider accepts as a tool's name.

Launch = Callable[[], Run]
"""Queues a run that has been planned. It is called in a transaction."""


def publish(graph: Graph, user: Any, name: str = "", number: int | None = None) -> None:
    """The draft, or the version of that number."""
    source = graph if number is None else graph.versions.filter(number=number).first()
    if source is None:
        raise Refusal(f"This graph has no version {number}.", "unknown_version")
    document = completed_for(graph, Document.model_validate(source.document))
    if problems := find_problems(document, known_names()):
        raise GraphError(problems)
    name, content = name or name_for(graph), document.as_json()
    try:
        with transaction.atomic():
            is_whole = not isinstance(source, Graph) and source.document == content
            fields = {
                "version": source if is_whole else graph.snapshot(document),
                "name": name,
                "title": document.title or document.name,
                "description": document.description,
                "variables": content.get("variables", []),
                "published_by": user.get_username(),
                "published_at": timezone.now(),
            }
            Publication.objects.update_or_create(graph=graph, defaults=fields)
    except IntegrityError:
        raise Refusal(
            f"Another graph, which may be in the bin, is published as {quoted(name)}. Choose another name.",
            "name_taken",
            409,
        ) from None


def name_for(graph: Graph) -> str:
    """The name that it is published under, or else a free one."""
    if own := Publication.objects.filter(graph=graph).values_list("name", flat=True).first():
        return own
    stem = (slugify(graph.name) or slugify(graph.title) or "graph")[:56]
    taken = set(Publication.objects.filter(name__startswith=stem).values_list("name", flat=True))
    names = (stem + f"-{number}" * (number > 1) for number in itertools.count(1))
    return next(name for name in names if name not in taken)


def draft_differs(publication: Publication, graph: Graph) -> bool:
    """Whether publishing now would change what callers get."""
    published = Document.model_validate(publication.version.document)

    def find(name: str) -> Subgraph | None:
        # Publishing checked that those who may see this graph may see that one.
        inner = Graph.objects.named(graph.owner, name) if carries(published, name) else None
        return Subgraph(document=(newer_version(inner) or inner).document) if inner else None

    draft = with_subgraphs(Document.model_validate(graph.document), find)
    return meaning(draft.as_json()) != meaning(published.as_json())


def carries(document: Document, name: str) -> bool:
    return any(each.document.name == name or carries(each.document, name) for each in document.subgraphs)


def meaning(document: dict[str, Any]) -> dict[str, Any]:
    return document | {
        "notes": None,
        "tasks": [task | {"position": None, "breakpoint": None} for task in document["tasks"]],
        "subgraphs": [meaning(each["document"]) for each in document.get("subgraphs", [])],
    }


def publication_of(graph: Graph) -> Publication:
    if publication := Publication.objects.filter(graph=graph).first():
        return publication
    raise Refusal("This graph is not published. Publish it under Use, in the editor.", "not_published", 409)


def publication_named(name: str, user: Any) -> Publication:
    visible = Publication.objects.filter(graph__in=Graph.objects.visible_to(user), graph__deleted_at=None)
    if publication := visible.filter(name=name).select_related("graph").defer("graph__document").first():
        require(publication.graph, user, Access.RUN, "call it")
        return publication
    offered = Publication.objects.callable_by(user)
    hint = Suggestions().nearest(name, list(offered.values_list("name", flat=True)))
    raise Refusal(f"No graph that you may run is published as {quoted(name)}.{hint}", "model_not_found", 404)


def plan_published(
    publication: Publication,
    inputs: Mapping[str, Any],
    user: Any,
    *,
    rehearsal: bool = False,
    token_budget: int | None = None,
    usd_budget: float | None = None,
) -> Launch:
    document = Document.model_validate(publication.version.document)
    files = InputFiles.gather(document, inputs, user)
    run = plan_run(
        document, inputs, rehearsal=rehearsal, token_budget=token_budget, usd_budget=usd_budget, files=files
    )
    steer(run, passed=[task.id for task in document.tasks if task.breakpoint])

    def launch() -> Run:
        if not rehearsal:
            grants.require(
                document, grants.modes_of(publication.graph), "Its owner can grant them under Use."
            )
        queue_run(run, document, publication.version, user, files)
        return run

    return launch
