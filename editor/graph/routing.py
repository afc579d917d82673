"""Which agents a task can end up with, through `agent_id: auto` or a hand-off, and what that needs."""

from collections.abc import Iterable, Iterator, Mapping

from editor.graph.problems import Problem, Suggestions, quoted
from editor.graph.schema import Agent, Document
from editor.graph.task_types import AUTO, AgentTask, BaseTask, SingleTask
from editor.graph.templates.compiler import compile_template
from editor.graph.templates.errors import TemplateError

MAX_HANDOFFS = 3


def is_routed(task: BaseTask) -> bool:
    return isinstance(task, AgentTask) and task.agent_id == AUTO


def hand_offs(agent_id: str, agents: Mapping[str, Agent]) -> list[str]:
    """Whom an agent's task may pass to, in turn, up to one past the limit. An empty id is a person."""
    chain: list[str] = []
    while len(chain) <= MAX_HANDOFFS and agent_id in agents and agents[agent_id].min_confidence:
        chain.append(agent_id := agents[agent_id].hand_off_to)
    return chain


def with_stronger(task: BaseTask, agents: Mapping[str, Agent]) -> Iterable[str]:
    """The agents that a task names, and those that it may be handed to."""
    if isinstance(task, SingleTask):
        return dict.fromkeys([task.agent_id, *hand_offs(task.agent_id, agents)])
    return task.agent_ids()


def routing_problems(document: Document, suggestions: Suggestions) -> Iterator[Problem]:
    agents = {agent.id: agent for agent in document.agents}
    routes = any(map(is_routed, document.tasks))
    for agent in document.agents:
        for field, code, complaint in _agent_faults(agent, agents, suggestions, routes=routes):
            message = f"Agent {quoted(agent.id)} {complaint}"
            yield Problem(message=message, code=code, agent_id=agent.id, field=field)
    named = [("The default agent", document.routing.default_agent)] if document.routing.default_agent else []
    for number, rule in enumerate(document.routing.rules, 1):
        named.append((f"The agent of routing rule {number}", rule.agent_id))
        if not any(character.isalnum() for keyword in rule.keywords for character in keyword):
            message = f"Routing rule {number} has no keywords. Add one, or remove the rule."
            yield Problem(message=message, code="no_keywords", field="routing")
    for subject, agent_id in named:
        if agent_id not in agents:
            fault = (
                f"is {quoted(agent_id)}, which is not an agent." if agent_id else "is missing. Choose one."
            )
            message = f"{subject} {fault}{suggestions.nearest(agent_id, agents)}"
            yield Problem(message=message, code="unknown_agent", field="routing")


def _agent_faults(
    agent: Agent, agents: Mapping[str, Agent], suggestions: Suggestions, *, routes: bool
) -> Iterator[tuple[str, str, str]]:
    if agent.id == AUTO:
        yield "id", "name_clash", "has the name that asks for routing. Rename it."
    if agent.hand_off_to and agent.hand_off_to not in agents:
        hint = suggestions.nearest(agent.hand_off_to, agents)
        yield (
            "hand_off_to",
            "unknown_agent",
            f"hands off to the unknown agent {quoted(agent.hand_off_to)}.{hint}",
        )
    elif agent.hand_off_to and not agent.min_confidence:
        yield (
            "min_confidence",
            "bad_hand_off",
            "has an agent to hand off to, but no min_confidence to say when.",
        )
    elif len(chain := hand_offs(agent.id, agents)) > MAX_HANDOFFS:
        path = " → ".join(name or "a person" for name in [agent.id, *chain])
        yield "hand_off_to", "bad_hand_off", f"could hand a task on more than {MAX_HANDOFFS} times: {path}."
    if routes:
        try:
            compile_template(agent.system_prompt)
        except TemplateError as error:
            yield "system_prompt", error.code, f"cannot be routed to, because its system prompt {error}"
