"""A model's changes to a graph. It sends only what changes, so it cannot lose the rest by forgetting it."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, JsonValue

from editor.graph.formats.shaping import shape
from editor.graph.output_schemas import Schema
from editor.graph.parts import Part
from editor.graph.placing import place_new_tasks
from editor.graph.problems import GraphError, Suggestions, quoted
from editor.graph.renaming import rename
from editor.graph.schema import Agent, Document, Variable
from editor.graph.task_types import TASK_TYPES, ToolTask
from editor.graph.validation import find_problems, require_storable

Fields = dict[str, Any]

MAX_CHANGES = 200
NAME_KEYS = {"variables": "name", "agents": "id", "tasks": "id"}
SETTINGS = ("title", "description", "output", "max_concurrency")
MERGED_KEYS = ("deliberation", "team", "repeat")


class Renaming(Part):
    kind: Literal["task", "agent", "variable"]
    old: str
    new: str


class Removal(Part):
    kind: Literal["task", "agent", "variable"]
    name: str


class Revision(Part):
    summary: str = ""
    title: str | None = None
    description: str | None = None
    variables: list[dict[str, JsonValue]] = []
    agents: list[dict[str, JsonValue]] = []
    tasks: list[dict[str, JsonValue]] = []
    output: str | None = None
    max_concurrency: int | None = None
    rename: list[Renaming] = []
    remove: list[Removal] = []


class Revised(BaseModel):
    document: Document
    summary: str
    notes: list[str]


def revise(document: Document, reply: Any, request: str, known_tools: Collection[str]) -> Revised:
    """Raises GraphError with what the model must mend. Faults that the draft already had are not its own."""
    if isinstance(reply, dict):  # Models like to add these, and they mean nothing here.
        reply = {key: value for key, value in reply.items() if key not in ("name", "format_version")}
    revision = shape(Revision, reply)
    if sum(len(getattr(revision, key)) for key in (*NAME_KEYS, "rename", "remove")) > MAX_CHANGES:
        raise _fault(f"One reply may change at most {MAX_CHANGES} tasks, agents and variables.")
    for each in revision.rename:
        document = rename(document, each.kind, each.old, each.new)
    revised = shape(Document, _applied(document.as_json(), revision))
    notes = _withhold(revised, document, request, known_tools)
    old = {problem.message for problem in find_problems(document, known_tools) if problem.code != "no_tasks"}
    if problems := [each for each in find_problems(revised, known_tools) if each.message not in old]:
        raise GraphError(problems)
    require_storable(revised)
    place_new_tasks(revised, document)
    return Revised(document=revised, summary=revision.summary, notes=notes)


def _fault(message: str) -> GraphError:
    return GraphError.because(message, "revision")


def _applied(data: Fields, revision: Revision) -> Fields:
    data |= revision.model_dump(include=set(SETTINGS), exclude_none=True)
    for key, name_key in NAME_KEYS.items():
        noun, parts = key[:-1], {part[name_key]: part for part in data.get(key, [])}
        changed = set()
        for change in getattr(revision, key):
            if not isinstance(name := change.get(name_key), str):
                raise _fault(f"Every {noun} needs its {quoted(name_key)}, as text.")
            if name in changed:
                raise _fault(f"The {noun} {quoted(name)} is given twice.")
            changed.add(name)
            parts[name] = (_merged_task if key == "tasks" else _merged)(parts.get(name, {}), change)
        for name in dict.fromkeys(each.name for each in revision.remove if each.kind == noun):
            if name in changed:
                raise _fault(f"The {noun} {quoted(name)} is both changed and removed. Choose one.")
            if not parts.pop(name, None):
                raise _fault(
                    f"There is no {noun} {quoted(name)} to remove.{Suggestions().nearest(name, parts)}"
                )
        data[key] = list(parts.values())
    return data


def _merged(old: Fields, change: Fields) -> Fields:
    """Null changes nothing, because models send it for keys that they have nothing to say about."""
    unset = change.get("unset") or []
    if not isinstance(unset, list):
        raise _fault('"unset" must be a list of keys.')
    merged = {
        key: value for key, value in old.items() if key not in unset or key in ("id", "name", "position")
    }
    for key, value in change.items():
        if value is not None and key not in ("unset", "position"):
            nested = key in MERGED_KEYS and isinstance(value, dict)
            merged[key] = _merged(merged.get(key, {}), value) if nested else value
    return merged


def _merged_task(old: Fields, change: Fields) -> Fields:
    """Drops what a change of type leaves behind, and other types' keys that came empty."""
    merged = _merged(old, change)
    model = TASK_TYPES.get(str(merged.get("type", "SINGLE")).upper())
    return {
        key: value
        for key, value in merged.items()
        if not model or key in model.model_fields or change.get(key)
    }


def _withhold(revised: Document, before: Document, request: str, known_tools: Collection[str]) -> list[str]:
    """Takes back what only a person may choose, and says so.

    A grant covers a whole graph, so a tool that is merely named somewhere new could already be used there.
    """
    called = {(task.id, task.tool) for task in before.tasks if isinstance(task, ToolTask)}
    for task in revised.tasks:
        if isinstance(task, ToolTask) and (task.id, task.tool) not in called:
            raise _fault(f"Task {quoted(task.id)} would call a tool, and only a person can add such a task.")
    notes, agents = [], {agent.id: agent for agent in before.agents}
    models = {"", *(model for agent in before.agents for model in (agent.model, *agent.fallback_models))}
    models |= {word.rstrip(".:") for word in re.findall(r"[\w.:/@+-]+", request, re.ASCII)}
    for agent in revised.agents:
        old = agents.get(agent.id, Agent(id=agent.id))
        if wished := [tool for tool in agent.tools if tool not in old.tools]:
            agent.tools = old.tools
            if real := ", ".join(tool for tool in wished if tool in known_tools):
                notes.append(
                    f"Agent {quoted(agent.id)} may need {real}. Only you can give it tools, in its form."
                )
        if unasked := {agent.model, *agent.fallback_models} - models:
            agent.model, agent.fallback_models = old.model, old.fallback_models
            notes.append(
                f"Agent {quoted(agent.id)} keeps its model, since you did not name {quoted(min(unasked))}."
            )
    return notes


@cache
def revision_schema(*, first: bool) -> Schema:
    """One flat list of keys serves all types of task, since servers differ in how they take unions."""
    schema = _flat(Revision)
    unset = {} if first else {"unset": {"type": "array", "items": {"type": "string"}}}
    task = {key: value for model in TASK_TYPES.values() for key, value in _flat(model)["properties"].items()}
    task["type"] = {
        "type": "string",
        "enum": [name for name in TASK_TYPES if not first or name not in ("TOOL", "SUBGRAPH")],
    }
    leading = ("id", "type", "title", "depends_on", "agent_id", "prompt_template")
    hidden = ("position", "tool", *(("arguments", "graph", "inputs") if first else ()))
    task = {key: task[key] for key in (*leading, *task) if key not in hidden}
    parts = {"variables": _flat(Variable)["properties"], "agents": _flat(Agent)["properties"], "tasks": task}
    for key, keys in parts.items():
        schema["properties"][key]["items"] = _closed(keys | unset, [NAME_KEYS[key]])
    wanted = {
        key: value
        for key, value in schema["properties"].items()
        if not first or key not in ("rename", "remove")
    }
    return _closed(wanted, ["summary", "title", "agents", "tasks"] if first else ["summary"])


def _closed(properties: Schema, required: list[str]) -> Schema:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _flat(model: type[BaseModel]) -> Schema:
    """Without references, nulls, bounds or prose, which cost tokens and which some servers refuse."""
    root = model.model_json_schema()

    def plain(part: Any) -> Schema:
        if "$ref" in part:
            return plain(root["$defs"][part["$ref"].rpartition("/")[2]])
        if "anyOf" in part:
            options = [plain(option) for option in part["anyOf"] if option.get("type") != "null"]
            return options[0] if len(options) == 1 else {"anyOf": options}
        if "properties" in part:
            return _closed(
                {key: plain(value) for key, value in part["properties"].items()}, part.get("required", [])
            )
        kept = {key: part[key] for key in ("type", "enum") if key in part}
        if part.get("type") == "object":
            return kept | {"additionalProperties": True}
        return kept | ({"items": plain(part["items"])} if "items" in part else {})

    return plain(root)
