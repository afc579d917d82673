"""Vibe-Trading's swarm presets, whose prompts have `{name}` placeholders."""

import re
from collections.abc import Collection
from typing import Any

from editor.graph.formats.foreign import Import, entries, names
from editor.graph.prompts import ALIASED_RESULTS
from editor.graph.schema import Document
from editor.graph.task_types import SingleTask
from editor.graph.templates.syntax import literal, spelled

OUR_TOOLS = {
    "bash": "shell",
    "read_url": "web_fetch",
}  # Its file tools and web_search have our names already.


def recognises(data: Any) -> bool:
    return any("skills" in agent for agent in entries(data, "agents"))


def convert(data: dict[str, Any], known_tools: Collection[str]) -> tuple[Document, list[str]]:
    preset = Import(data, known_tools)
    if isinstance(variables := preset.data.get("variables"), list):
        preset.data["variables"] = [{"name": item} if isinstance(item, str) else item for item in variables]
    for entry in entries(preset.data, "agents"):
        preset.keep_tools(entry, entry.get("tools"), OUR_TOOLS)
        preset.note("Skills have no counterpart here and were left out", *names(entry.pop("skills", None)))
        if "model_name" in entry:
            entry["model"] = entry.pop("model_name")
    preset.move_to_tasks("agent_id", "timeout_seconds", "max_retries")
    document = preset.document()

    placeholders = {ALIASED_RESULTS, *(variable.name for variable in document.variables)}
    given_results = {agent.id for agent in document.agents if f"{{{ALIASED_RESULTS}}}" in agent.system_prompt}
    taken = placeholders | {task.id for task in document.tasks}
    for agent in document.agents:
        agent.system_prompt = _template(agent.system_prompt, placeholders)
    for task in [task for task in document.tasks if isinstance(task, SingleTask)]:
        task.prompt_template = _template(task.prompt_template, placeholders)
        preset.renamed_aliases(task, taken)
        if task.agent_id in given_results and task.depends_on and task.prompt_template.strip():
            # Parents that the system prompt already holds would otherwise be paid for twice.
            task.include_upstream = not set(task.depends_on) <= set(task.input_from.values())
    return preset.without_task_clashes(document), preset.notes


def _template(text: str, placeholders: Collection[str]) -> str:
    parts: list[str] = []
    done = 0
    for match in re.finditer(r"\{([^{}]++)\}", text):
        if match[1] in placeholders:
            parts += (literal(text[done : match.start()]), f"{{{{ {spelled(match[1], 'inputs')} }}}}")
            done = match.end()
    return "".join(parts) + literal(text[done:])
