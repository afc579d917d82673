"""What the importers share. They rewrite plain data into our keys, and the loader then checks it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from editor.graph.formats.shaping import is_null, shape
from editor.graph.problems import quoted
from editor.graph.renaming import rename
from editor.graph.schema import Agent, Document, Variable
from editor.graph.task_types import TASK_TYPES, SingleTask, Task


def entries(data: Any, key: str) -> list[dict[str, Any]]:
    """The mappings in a list. Anything else stays in place, for the loader to complain of."""
    items = data.get(key) if isinstance(data, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def names(value: Any) -> list[str]:
    return (
        [str(name) for name in value] if isinstance(value, list) else [] if is_null(value) else [str(value)]
    )


def with_own_entries(data: dict[str, Any]) -> dict[str, Any]:
    """A copy that is safe to change: YAML aliases make entries share objects."""
    copy = dict(data)
    for key in ("agents", "tasks", "variables"):
        if isinstance(data.get(key), list):
            copy[key] = [dict(item) if isinstance(item, dict) else item for item in data[key]]
    return copy


def unused_name(wanted: str, taken: Collection[str]) -> str:
    name, number = wanted, 2
    while name in taken:
        name, number = f"{wanted}_{number}", number + 1
    return name


class Import:
    """Gathers what could not be carried over, a sentence for each kind of thing."""

    def __init__(self, data: dict[str, Any], known_tools: Collection[str]) -> None:
        self.data, self.known_tools = with_own_entries(data), known_tools
        self._notes: dict[str, dict[str, None]] = defaultdict(dict)

    def note(self, heading: str, *subjects: str) -> None:
        for subject in subjects:
            self._notes[heading][subject] = None

    @property
    def notes(self) -> list[str]:
        return [f"{heading}: {', '.join(subjects)}." for heading, subjects in self._notes.items()]

    def keep_tools(self, agent: dict[str, Any], tools: Any, our_names: Mapping[str, str]) -> None:
        wanted = {theirs: our_names.get(theirs, theirs) for theirs in names(tools)}
        agent["tools"] = list(dict.fromkeys(ours for ours in wanted.values() if ours in self.known_tools))
        unknown = (theirs for theirs, ours in wanted.items() if ours not in self.known_tools)
        self.note("Tools that are not available here were left out", *unknown)

    def move_to_tasks(self, agent_key: str, *keys: str) -> None:
        """Both formats give timeouts and retries to agents, where we give them to tasks."""
        settings = {
            str(agent.get("id")): {key: agent.pop(key) for key in keys if key in agent}
            for agent in entries(self.data, "agents")
        }
        for task in entries(self.data, "tasks"):
            for key, value in settings.get(str(task.get(agent_key)), {}).items():
                task.setdefault(key, value)

    def document(self) -> Document:
        """These formats keep gaining keys, so one that we do not know is noted and not refused."""
        self.drop_unknown_keys([self.data], Document)
        for key, model in (("agents", Agent), ("variables", Variable)):
            self.drop_unknown_keys(entries(self.data, key), model)
        for task in entries(self.data, "tasks"):
            self.drop_unknown_keys([task], TASK_TYPES.get(str(task.get("type")).upper(), SingleTask))
        return shape(Document, self.data)

    def drop_unknown_keys(self, items: list[dict[str, Any]], model: type[BaseModel]) -> None:
        known = {*model.model_fields, *map(to_camel, model.model_fields)}
        for item in items:
            for key in [key for key in item if key not in known]:
                if (value := item.pop(key)) and not is_null(value):
                    self.note("Settings with no counterpart here were left out", quoted(key))

    def without_task_clashes(self, document: Document) -> Document:
        """Here variables and tasks share one namespace. The variable keeps its name."""
        tasks, variables = {task.id for task in document.tasks}, [item.name for item in document.variables]
        for name in [name for name in dict.fromkeys(variables) if name in tasks][:20]:
            new = unused_name(f"{name[:180]}_task", tasks | set(variables))
            document = rename(document, "task", name, new)
            self.note("Tasks that shared a variable's name were renamed", f"{name} to {new}")
        return document

    def renamed_aliases(self, task: Task, taken: Collection[str]) -> dict[str, str]:
        """Moves the task's aliases off the names of tasks and variables, and says which became which."""
        changes = {}
        for alias, target in list(task.input_from.items()):
            if alias in taken and alias != target:
                changes[alias] = unused_name(f"{alias}_result", task.input_from)
                self.note("Aliases that shared another name were renamed", f"{alias} to {changes[alias]}")
        task.input_from = {changes.get(alias, alias): target for alias, target in task.input_from.items()}
        return changes
