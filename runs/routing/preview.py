"""Routing tried on a draft."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from editor.graph.preview import staged
from editor.graph.problems import GraphError, Suggestions
from editor.graph.prompts import sites
from editor.graph.routing import routing_problems
from editor.graph.schema import Document
from editor.graph.templates.errors import TemplateError
from runs.routing.router import Router
from runs.routing.weights import History, past_outcomes
from runs.search.brief import Brief


def routing_trial(
    graph_id: UUID, document: Document, task_id: str, inputs: Mapping[str, Any], summaries: Mapping[str, str]
) -> tuple[Router, Brief, dict[str, str]]:
    """The router that a run would have, with what it would be asked."""
    if not document.agents:
        raise GraphError.because("The graph has no agents to choose from. Add one.", "no_agent")
    if problems := list(routing_problems(document, Suggestions())):
        raise GraphError(problems)
    prompter, task = staged(document, task_id, inputs, summaries)
    site = next(site for site in sites(document) if site.task and site.task.id == task_id)
    try:
        brief = Brief.of(prompter, task, site.names)
    except TemplateError as error:
        raise GraphError([site.failure(error)]) from None
    router = Router(prompter, History(past_outcomes(graph_id, [agent.id for agent in document.agents])))
    return router, brief, router.obstacles(prompter, task, site.names)
