"""EasyAI's `.swarm.json` exports, whose prompts are already Jinja."""

import re
from collections.abc import Collection
from functools import partial
from typing import Any

from editor.graph.formats.foreign import Import, entries, names, unused_name
from editor.graph.problems import GraphError, quoted
from editor.graph.prompts import BUILT_IN_NAMES
from editor.graph.renaming import rewrite_name, rewrite_task
from editor.graph.schema import Document, Variable
from editor.graph.templates.compiler import compile_template
from editor.graph.templates.errors import TemplateError
from editor.graph.templates.syntax import spelled

MAIN_INPUT = "user_input"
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


def recognises(data: Any) -> bool:
    return any("toolNames" in agent or "agentDefinitionId" in agent for agent in entries(data, "agents"))


def convert(data: dict[str, Any], known_tools: Collection[str]) -> tuple[Document, list[str]]:
    export = Import(data, known_tools)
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
    kind = str(task.get("type") or "SINGLE").upper()
    if kind in ("DELIBERATION", "TEAM"):
        message = f"Task {quoted(task.get('id'))} is a {kind} task, and only SINGLE tasks can be imported."
        raise GraphError.because(message, "unsupported_type")
    task["promptTemplate"] = task.get("promptTemplate") or f"{{{{ {MAIN_INPUT} }}}}"
    own_prompt, with_agents = task.pop("systemPromptTemplate", ""), task.pop("agentPromptEnabled", True)
    agent = agents.get(str(task.get("agentId")))
    if agent and (own_prompt or not with_agents):
        # Here a system prompt belongs to an agent, so the task gets a variant of its agent.
        prompts = [agent.get("systemPrompt") if with_agents else "", own_prompt]
        task["agentId"] = unused_name(f"{task['agentId']}-{task.get('id')}", agents)
        prompt = "\n\n".join(str(text) for text in prompts if text)
        agents[task["agentId"]] = agent | {"id": task["agentId"], "systemPrompt": prompt}
        export.data["agents"].append(agents[task["agentId"]])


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
