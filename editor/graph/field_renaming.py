"""Renames a field of a task's answer, together with the templates that read it."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from editor.graph.fallbacks import as_seen
from editor.graph.problems import GraphError, quoted
from editor.graph.renaming import require_usable, rewrite_task, unquoted
from editor.graph.schema import Document
from editor.graph.task_types import SingleTask
from editor.graph.templates.syntax import STRING, bare_expression, is_bare, pieces

Path = tuple[str, ...]  # From `tasks` down. Indexes are left out, so a list and its items share a path.
Meanings = dict[str, Path | None]

_ROOT = re.compile(rf"{STRING}|(?:[.|]|\bis\s)\s*+\w++|(?P<name>\w++)(?!\s*+=(?!=))", re.DOTALL)
_BINDING = re.compile(
    r"\{%[-+]?\s*+(?:for\s++(?P<item>\w++)\s++in\b|(?:set|with)\s++(?P<name>\w++)\s*+=)\s*+"
)
_END_OF_LOOP = re.compile(r"\{%[-+]?\s*+endfor\b")
_ACCESS = re.compile(
    rf"""\s*+(?:(?:\[|\.get\()\s*+(?P<key>{STRING})(?:\s*+[\])]|\s*+,[^()]*+\))?
    |\.\d++|\[[^\[\]"']*+\]
    |\.\s*+(?P<field>\w++)
    |\|\s*+(?P<filter>\w++)(?:\((?P<arguments>(?:{STRING}|[^()"'])*+)\))?
    |(?P<closed>\)))""",
    re.VERBOSE | re.DOTALL,
)
_KEEP_ITEMS = {"list", "first", "last", "reverse", "sort", "unique", "selectattr", "rejectattr", "min", "max"}
_NAMED_ATTRIBUTE = re.compile(rf"\battribute\s*+=\s*+({STRING})")
_FIRST_ATTRIBUTE = re.compile(rf"^\s*+({STRING})")


def rename_field(document: Document, task_id: str, inside: Sequence[str], old: str, new: str) -> Document:
    """`inside` names the groups that hold the field, from the outermost."""
    renamed = document.model_copy(deep=True)
    owner = next((task for task in renamed.tasks if task.id == task_id), None)
    group = _fields_holder(owner.output_schema if isinstance(owner, SingleTask) else None)
    for name in inside:
        group = _fields_holder(group["properties"].get(name))
    if old not in group["properties"]:
        raise GraphError.because(f"There is no field called {quoted(old)}.", "unknown_name")
    require_usable(new)
    if new != old and new in group["properties"]:
        raise GraphError.because("Another field has that name.", "name_clash")
    group["properties"] = {new if name == old else name: kind for name, kind in group["properties"].items()}
    if isinstance(group.get("required"), list):
        group["required"] = [new if name == old else name for name in group["required"]]

    answer = ("tasks", task_id)
    rewriter = Rewriter((*answer, *inside, old), new)
    everywhere: Meanings = {"tasks": ("tasks",), task_id: answer}
    for_agents = {agent.id: dict(everywhere) for agent in renamed.agents}
    aliases = {task.id: task.input_from for task in as_seen(renamed.tasks)}
    for task in renamed.tasks:
        names = everywhere | {alias: ("tasks", target) for alias, target in aliases[task.id].items()}
        if task.for_each.strip():
            names["item"] = rewriter.path_of(bare_expression(task.for_each).strip(), names)
        if task is owner and task.repeat:
            names |= {"result": answer, "previous": answer}
        for agent_id in for_agents.keys() & task.agent_ids():
            for_agents[agent_id] |= names
        rewrite_task(task, partial(rewriter.rewrite, names))
    for agent in renamed.agents:
        agent.system_prompt = rewriter.rewrite(for_agents[agent.id], agent.system_prompt)
    renamed.output = rewriter.rewrite(everywhere, renamed.output)
    return renamed


def _fields_holder(schema: Any) -> dict[str, Any]:
    while isinstance(schema, dict) and schema.get("type") == "array":
        schema = schema.get("items")
    has_fields = isinstance(schema, dict) and isinstance(schema.get("properties"), dict)
    return schema if has_fields else {"properties": {}}


class Rewriter:
    """Follows each chain such as `Plan.stops[0].city`, through loops, `set` and filters that name an attribute."""

    def __init__(self, field: Path, new: str) -> None:
        self._field, self._new = field, new
        self._edits: list[tuple[int, int, str]] = []

    def rewrite(self, outer: Meanings, source: str) -> str:
        if self._field[-1] not in source and "\\" not in source:
            return source
        scopes, rewritten = [dict(outer)], []
        for kind, text in pieces(source):
            rewritten.append(self._rewrite_tag(text, scopes) if kind == "tag" else text)
        return "".join(rewritten)

    def path_of(self, expression: str, names: Mapping[str, Path | None]) -> Path | None:
        root = _ROOT.match(expression := expression.lstrip("( "))
        return root and self._follow(expression, root.end(), names.get(root["name"]))

    def _rewrite_tag(self, tag: str, scopes: list[Meanings]) -> str:
        if binding := _BINDING.match(tag):
            bound = {binding["item"] or binding["name"]: self.path_of(tag[binding.end() :], scopes[-1])}
            if binding["item"]:
                scopes.append(scopes[-1] | bound)
        elif _END_OF_LOOP.match(tag) and scopes[1:]:
            scopes.pop()
        elif re.match(r"\{%[-+]?\s*+for\b", tag):
            scopes.append(dict(scopes[-1]))
        self._edits = []
        for root in _ROOT.finditer(tag):
            self._follow(tag, root.end(), scopes[-1].get(root["name"]))
        if binding:
            scopes[-1] |= bound
        for start, end, text in sorted(set(self._edits), reverse=True):
            tag = tag[:start] + text + tag[end:]
        return tag

    def _follow(self, tag: str, position: int, path: Path | None) -> Path | None:
        filtered = False
        while path and (access := _ACCESS.match(tag, position)):
            position = access.end()
            if access["key"]:
                path = self._enter(path, access["key"], access.start("key"), dotted=False)
            elif access["field"] and (path := (*path, access["field"])) == self._field:
                spelling = f".{self._new}" if is_bare(self._new) else f"[{self._quoted(self._new)}]"
                self._edits.append((access.start(), access.end(), spelling))
            elif access["filter"]:
                path, filtered = self._through_filter(path, access), True
            elif access["closed"] and not filtered:  # As in `(stops | first).city`, but not `f(stops).city`.
                break
        return path

    def _through_filter(self, path: Path, access: re.Match[str]) -> Path | None:
        name, inner = access["filter"], None
        pattern = _FIRST_ATTRIBUTE if name in ("selectattr", "rejectattr", "groupby") else _NAMED_ATTRIBUTE
        if named := pattern.search(access["arguments"] or ""):
            inner = self._enter(path, named[1], access.start("arguments") + named.start(1), dotted=True)
        return inner if name == "map" else path if name in _KEEP_ITEMS else None

    def _enter(self, path: Path, string: str, start: int, *, dotted: bool) -> Path:
        names = unquoted(string).split(".") if dotted else [unquoted(string)]
        whole, depth = (*path, *names), len(self._field)
        if len(path) < depth and whole[:depth] == self._field:
            names[depth - len(path) - 1] = self._new
            self._edits.append((start, start + len(string), self._quoted(".".join(names))))
        return whole

    @staticmethod
    def _quoted(name: str) -> str:
        return json.dumps(name, ensure_ascii=False)
