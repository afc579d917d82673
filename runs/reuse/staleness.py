"""Says before a run which tasks will be reused, and why the others will not.

It errs towards "stale": the run itself compares the very requests, and may reuse more.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from editor.graph.fallbacks import as_seen
from editor.graph.nesting import agent_prefix
from editor.graph.problems import quoted
from editor.graph.prompts import FIELD_NOUNS, sites
from editor.graph.routing import with_stronger
from editor.graph.schema import Agent, Document
from editor.graph.task_types import PlannerTask, SubgraphTask, Task
from editor.graph.templates.compiler import compile_template
from editor.graph.templates.errors import TemplateError

# These decide whether and when a task runs, never what it answers.
NO_BEARING = {
    *("position", "title", "breakpoint", "priority", "speculate", "when", "join"),
    *("max_retries", "timeout_seconds", "on_failure", "fallback", "remember"),
}
NOUNS = FIELD_NOUNS | {
    "depends_on": "connections",
    "input_from": "aliases",
    "agent_id": "agent",
    "deliberation": "debate settings",
    "team": "team settings",
    "include_upstream": "use of its parents",
}


def bearing(task: Task) -> dict[str, Any]:
    return {name: value for name, value in vars(task).items() if name not in NO_BEARING}


def differing(before: Mapping[str, Any], after: Mapping[str, Any]) -> str:
    names = (name for name in after if before.get(name) != after[name])
    return " and ".join(NOUNS.get(name, name.replace("_", " ")) for name in names)


@dataclass
class Setting:
    """All that a run's tasks are given from outside."""

    document: Document
    inputs: Mapping[str, Any]  # For a file, something that stands for its content.
    models: Mapping[str, Any]

    @cached_property
    def tasks(self) -> dict[str, Task]:
        return {task.id: task for task in as_seen(self.document.tasks)}

    @cached_property
    def drawn_agents(self) -> dict[str, Agent]:
        return {agent.id: agent for agent in self.document.agents}

    @cached_property
    def agents(self) -> dict[str, dict[str, Any]]:
        return {agent.id: vars(agent) | {"fallback_models": None} for agent in self.document.agents}

    @cached_property
    def names_used(self) -> dict[str, set[str]]:
        used: dict[str, set[str]] = {task_id: set() for task_id in self.tasks}
        for site in sites(self.document):
            try:
                if site.task:
                    used[site.task.id].update(compile_template(site.source).names)
            except TemplateError:
                continue  # A draft's. The editor reports it.
        return used


class Edits:
    def __init__(self, before: Setting, after: Setting) -> None:
        self._before, self._after = before, after
        self.inputs = [name for name, value in after.inputs.items() if before.inputs.get(name) != value]

    def reason(self, task_id: str) -> str:
        """What has changed for this task, apart from its parents' results. Empty if nothing has."""
        return next(self._reasons(self._after.tasks[task_id]), "")

    def _reasons(self, task: Task) -> Iterator[str]:
        before, after = self._before, self._after
        if task.id not in before.tasks:
            yield "It is new."
        old = before.tasks[task.id]
        if old.type != task.type:
            yield "Its type changed."
        if nouns := differing(bearing(old), bearing(task)):
            yield f"Its {nouns} changed."
        yield from self._agent_reasons(task)
        if isinstance(task, SubgraphTask):
            yield from self._subgraph_reasons(task)
        for parent in task.depends_on if task.PROMPTS and task.include_upstream else ():
            retitled = parent in after.tasks and before.tasks[parent].title != after.tasks[parent].title
            if retitled and parent not in after.names_used[task.id]:
                yield f"The title of {parent}, which heads that result in its prompt, changed."
        for name in self.inputs:
            if after.names_used[task.id] & {name, "inputs"}:
                yield f"The input {quoted(name)} changed."

    def _agent_reasons(self, task: Task) -> Iterator[str]:
        before, after = self._before, self._after
        for agent_id in (
            after.agents if isinstance(task, PlannerTask) else with_stronger(task, after.drawn_agents)
        ):
            if nouns := differing(before.agents.get(agent_id, {}), after.agents.get(agent_id, {})):
                yield (
                    f"The {nouns} of agent {quoted(agent_id)} changed."
                    if agent_id in before.agents
                    else f"Agent {quoted(agent_id)} is new."
                )
            if before.models.get(agent_id) != after.models.get(agent_id):
                yield f"The model of agent {quoted(agent_id)} changed."

    def _subgraph_reasons(self, task: SubgraphTask) -> Iterator[str]:
        old, new = (each.document.subgraph(task.graph) for each in (self._before, self._after))
        if not (old and new) or without_layout(old) != without_layout(new):
            yield f"The graph {quoted(task.graph)} changed."
            return
        inside = (name for name in self._after.models if name.startswith(agent_prefix("", new)))
        if any(self._before.models.get(name) != self._after.models[name] for name in inside):
            yield f"A model inside {quoted(task.graph)} changed."


def without_layout(document: Document) -> dict[str, Any]:
    layout: Any = {"notes": True, "title": True, "description": True, "tasks": {"__all__": {"position"}}}
    return document.model_dump(exclude=layout)
