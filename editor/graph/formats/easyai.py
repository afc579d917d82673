"""EasyAI's `.swarm.json` exports, whose prompts are already Jinja."""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NamedTuple

from editor.graph.formats.foreign import Import, entries, names, unused_name
from editor.graph.prompts import BUILT_IN_NAMES
from editor.graph.renaming import rewrite_name, rewrite_task
from editor.graph.schema import Document, Variable
from editor.graph.task_types import Deliberation, Team
from editor.graph.templates.compiler import compile_template
from editor.graph.templates.errors import TemplateError
from editor.graph.templates.syntax import spelled

MAIN_INPUT = "user_input"
MAIN_PROMPT = f"{{{{ {MAIN_INPUT} }}}}"
OUR_TOOLS = {
    "bash": "shell",
    "edit": "edit_file",
    "glob": "list_files",
    "ls": "list_files",
    "read": "read_file",
    "webfetch": "web_fetch",
    "websearch": "web_search",
    "write": "write_file",
}


class Group(NamedTuple):
    """The keys of a task that several agents share."""

    key: str
    head: str
    body: str
    model: type[Deliberation | Team]


GROUPS = {
    "DELIBERATION": Group("deliberation", "judge", "participants", Deliberation),
    "TEAM": Group("team", "leader", "members", Team),
}


def recognises(data: Any) -> bool:
    return any("toolNames" in agent or "agentDefinitionId" in agent for agent in entries(data, "agents"))


def convert(data: dict[str, Any], known_tools: Collection[str]) -> tuple[Document, list[str]]:
    export = Import(data, known_tools)
    for entry in entries(export.data, "tasks"):
        # A debate takes its timeout and retries from its judge, and a team from its leader.
        group = GROUPS.get(str(entry.get("type")).upper())
        if group and isinstance(entry.get(group.key), dict):
            entry["agentId"] = entry[group.key].get(group.head)
    export.move_to_tasks("agentId", "timeoutSeconds", "maxRetries")
    for agent in entries(export.data, "agents"):
        _convert_agent(export, agent)
    agents = {str(agent.get("id")): agent for agent in entries(export.data, "agents")}
    for entry in entries(export.data, "tasks"):
        _convert_task(export, entry, agents)
    document = export.document()

    ids = {task.id for task in document.tasks}
    taken = ids | {variable.name for variable in document.variables}
    for task in document.tasks:
        rewrite_task(task, partial(_spell_ids, ids=ids | task.input_from.keys()))
        for old, new in export.renamed_aliases(task, taken).items():
            rewrite_task(task, partial(rewrite_name, old=old, new=new))
    for converted in document.agents:
        converted.system_prompt = _spell_ids(converted.system_prompt, ids)
    _declare_supplied_names(export, document, taken)
    return export.without_task_clashes(document), export.notes


def _convert_agent(export: Import, agent: dict[str, Any]) -> None:
    export.keep_tools(agent, agent.pop("toolNames", None), OUR_TOOLS)
    for binding in entries(agent, "mcpConfigs"):
        agent["tools"] += _server_tools(
            export, str(binding.get("serverName")), names(binding.get("toolNames"))
        )
    if definition := agent.pop("agentDefinitionId", None):
        heading = "These agents are defined inside EasyAI, so the file lacks their prompts and tools"
        export.note(heading, f"{agent.get('id')} ({definition})")
    name, description = agent.pop("name", None), agent.pop("description", None)
    agent |= {"role": agent.get("role") or name or description, "model": agent.pop("modelName", None)}
    for key in ("mcpConfigs", "inline", "isInline", "cacheKey"):
        agent.pop(key, None)


def _server_tools(export: Import, server: str, chosen: list[str]) -> list[str]:
    """An empty choice means all. A narrower one is never widened to that."""
    if not chosen:
        if not any(tool.startswith(f"{server}/") for tool in export.known_tools):
            export.note("Agents get the tools of these MCP servers once staff set them up here", server)
        return [f"{server}/*"]
    wanted = [f"{server}/{tool}" for tool in chosen]
    missing = (tool for tool in wanted if tool not in export.known_tools)
    export.note("MCP tools that no server here offers were left out", *missing)
    return [tool for tool in wanted if tool in export.known_tools]


def _convert_task(export: Import, task: dict[str, Any], agents: dict[str, dict[str, Any]]) -> None:
    own_prompt, with_agents = task.pop("systemPromptTemplate", ""), task.pop("agentPromptEnabled", True)

    def cast(agent_id: Any) -> Any:
        """Here a system prompt belongs to an agent, so a task with its own gets a variant of each agent."""
        agent = agents.get(str(agent_id))
        if not agent or (with_agents and not own_prompt):
            return agent_id
        prompts = [agent.get("systemPrompt") if with_agents else "", own_prompt]
        variant = unused_name(f"{agent_id}-{task.get('id')}", agents)
        prompt = "\n\n".join(str(text) for text in prompts if text)
        agents[variant] = agent | {"id": variant, "systemPrompt": prompt}
        export.data["agents"].append(agents[variant])
        return variant

    if group := GROUPS.get(str(task.get("type")).upper()):
        _convert_group(export, task, group, cast)
    else:
        task["promptTemplate"] = task.get("promptTemplate") or MAIN_PROMPT
        if "agentId" in task:
            task["agentId"] = cast(task["agentId"])


def _convert_group(export: Import, task: dict[str, Any], group: Group, cast: Callable[[Any], Any]) -> None:
    if not isinstance(task.get(group.key), dict):
        return  # The loader or validation says what is missing.
    spec = task[group.key] = dict(task[group.key])
    task.pop("agentId", None)
    spec["contextTemplate"] = spec.get("contextTemplate") or task.pop("promptTemplate", None) or MAIN_PROMPT
    head, body = names(spec.get(group.head)), names(spec.get(group.body))
    parts = {name: cast(name) for name in dict.fromkeys(head + body)}
    spec[group.head] = parts.get(str(spec.get(group.head)))
    spec[group.body] = [parts[name] for name in body]
    if group.model is Team:
        # Its specification and its exports name the limit on rounds differently.
        if "maxRounds" in spec:
            spec.setdefault("maxIterations", spec.pop("maxRounds"))
        spec.setdefault("maxDynamicTasks", 10)
        if seconds := spec.pop("memberTimeoutSeconds", None):
            task["timeoutSeconds"] = seconds
    export.drop_unknown_keys([spec], group.model)


def _spell_ids(source: str, ids: Collection[str]) -> str:
    """`{{ write-tests }}` would be a subtraction."""
    return re.sub(
        r"(?<=\{\{)\s*+([\w-]++)\s*+(?=\}\}|\|)",
        lambda match: f" {spelled(match[1])} " if match[1] in ids and "-" in match[1] else match[0],
        source,
    )


def _declare_supplied_names(export: Import, document: Document, taken: set[str]) -> None:
    """EasyAI fills in names of its own in system prompts, and gives every graph a `user_input`."""
    known = {*taken, *BUILT_IN_NAMES, *(alias for task in document.tasks for alias in task.input_from)}
    wanted = [name for agent in document.agents for name in _names(agent.system_prompt)]
    if any(MAIN_INPUT in place.text for task in document.tasks for place in task.templates()):
        wanted.append(MAIN_INPUT)
    for name in dict.fromkeys(wanted):
        if name not in known:
            document.variables.append(Variable(name=name[:200], required=name == MAIN_INPUT))
            export.note("Names that EasyAI would have filled in became variables", name)


def _names(source: str) -> tuple[str, ...]:
    try:
        return compile_template(source).names
    except TemplateError:
        return ()  # Validation reports it.
