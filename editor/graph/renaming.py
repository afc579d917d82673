"""Renames a task, agent, variable or alias together with its references. Prose is left alone."""

import json
import re
from collections.abc import Callable, Container, Mapping
from functools import partial
from typing import Literal

from editor.graph.problems import GraphError, quoted
from editor.graph.schema import Document
from editor.graph.task_types import Task
from editor.graph.templates.compiler import TABLES, Program, compile_template, is_entry
from editor.graph.templates.errors import TemplateError
from editor.graph.templates.syntax import STRING, bare_expression, is_bare, pieces, subscript

Kind = Literal["task", "agent", "variable", "alias"]

_TOKEN = re.compile(
    rf"""(?P<table>{"|".join(TABLES)})\s*+(?:(?:\[|\.get\()\s*+(?P<key>{STRING})|\.\s*+(?P<entry>\w++))
    |{STRING}
    |(?:[.|]|\bis(?:\s++not)?\s|\A\{{%[-+]?)\s*+\w++  # An attribute, a filter, a test or a statement.
    |(?P<name>[^\x00-/:-@\[-^`{{-\x7f\s]++)(?P<assigned>\s*+=(?!=))?""",
    re.VERBOSE | re.DOTALL,
)


def rename(document: Document, kind: Kind, old: str, new: str, task_id: str | None = None) -> Document:
    """An alias belongs to a task, which `task_id` names."""
    renamed = document.model_copy(deep=True)
    owners = _owners(renamed, kind, task_id)
    if kind not in owners.get(old, ()):
        raise GraphError.because(f"There is no {kind} called {quoted(old)}.", "unknown_name")
    if new == old:
        return renamed
    require_usable(new)
    if new in owners:
        raise GraphError.because(f"The {owners[new][0]} {quoted(new)} already has that name.", "name_clash")

    def swap(name: str) -> str:
        return new if name == old else name

    # Where two things shared the name, templates go on meaning the one that keeps it.
    shared = {"task", "variable"} <= set(owners[old])
    table = "inputs" if kind == "variable" else "tasks"
    rewrite = (lambda source: source) if shared else (lambda source: rewrite_name(source, old, new, table))
    match kind:
        case "agent":
            for agent in renamed.agents:
                agent.id, agent.hand_off_to = swap(agent.id), swap(agent.hand_off_to)
            renamed.routing.default_agent = swap(renamed.routing.default_agent)
            for rule in renamed.routing.rules:
                rule.agent_id = swap(rule.agent_id)
            for task in renamed.tasks:
                for place in task.places(task.AGENTS):
                    place.put(swap(place.text))
        case "alias":
            _rename_alias(renamed, task_id, swap, rewrite if owners[old] == ["alias"] else None)
        case "variable":
            for variable in renamed.variables:
                variable.name = swap(variable.name)
            _rewrite_everywhere(renamed, old, rewrite)
        case "task":
            for task in renamed.tasks:
                _relink(task, swap)
            _rewrite_everywhere(renamed, old, rewrite)
    return renamed


def require_usable(name: str) -> None:
    if not 0 < len(name) <= 200 or name.isspace():
        raise GraphError.because("A name needs between 1 and 200 characters.", "shape")


def rename_tasks(document: Document, ids: Mapping[str, str]) -> Document:
    """Many at once, in one pass over the templates."""
    renamed = document.model_copy(deep=True)
    taken = set(_owners(renamed, "task", None))
    for new in ids.values():
        if new in taken:
            raise GraphError.because(f"The name {quoted(new)} is taken.", "name_clash")
        taken.add(new)

    def rewrite(source: str, aliases: Container[str] = ()) -> str:
        try:
            named = compile_template(source).names
        except TemplateError:
            named = tuple(old for old in ids if old in source)
        for old in named:
            if old in ids and old not in aliases:
                source = rewrite_name(source, old, ids[old])
        return source

    for task in renamed.tasks:
        _relink(task, lambda name: ids.get(name, name))
        rewrite_task(task, partial(rewrite, aliases=task.input_from))
    for agent in renamed.agents:
        agent.system_prompt = rewrite(agent.system_prompt)
    renamed.output = rewrite(renamed.output)
    return renamed


def _relink(task: Task, swap: Callable[[str], str]) -> None:
    task.id = swap(task.id)
    task.depends_on = [swap(parent) for parent in task.depends_on]
    task.input_from = {alias: swap(target) for alias, target in task.input_from.items()}
    task.when = {swap(condition): outcome for condition, outcome in task.when.items()}
    task.fallback = swap(task.fallback)


def _owners(document: Document, kind: Kind, task_id: str | None) -> dict[str, list[str]]:
    """The names that the new one must differ from, and what kinds of thing hold each."""
    if kind == "agent":
        return {agent.id: ["agent"] for agent in document.agents}
    tasks = [task for task in document.tasks if kind != "alias" or task.id == task_id]
    owners: dict[str, list[str]] = {}
    for holder, names in (
        ("task", {task.id for task in document.tasks}),
        ("variable", {variable.name for variable in document.variables}),
        ("alias", {alias for task in tasks for alias in task.input_from}),
    ):
        for name in names:
            owners.setdefault(name, []).append(holder)
    return owners


def _rewrite_everywhere(document: Document, old: str, rewrite: Callable[[str], str]) -> None:
    for task in document.tasks:
        if old not in task.input_from:
            rewrite_task(task, rewrite)
    for agent in document.agents:
        agent.system_prompt = rewrite(agent.system_prompt)
    document.output = rewrite(document.output)


def _rename_alias(
    document: Document, task_id: str | None, swap: Callable[[str], str], rewrite: Callable[[str], str] | None
) -> None:
    task = next(task for task in document.tasks if task.id == task_id)
    task.input_from = {swap(alias): target for alias, target in task.input_from.items()}
    if not rewrite:
        return
    rewrite_task(task, rewrite)
    # A system prompt that other tasks share must go on working for them.
    shared = {agent_id for other in document.tasks if other is not task for agent_id in other.agent_ids()}
    for agent in document.agents:
        if agent.id in task.agent_ids() and agent.id not in shared:
            agent.system_prompt = rewrite(agent.system_prompt)


def rewrite_task(task: Task, rewrite: Callable[[str], str]) -> None:
    for place in task.templates():
        place.put(rewrite(place.text))
    for place in task.expressions():
        tag = f"{{{{ {bare_expression(place.text)} }}}}"
        if (rewritten := rewrite(tag)) != tag:
            place.put(rewritten[2:-2].strip())


def rewrite_name(source: str, old: str, new: str, table: str = "tasks") -> str:
    """Works on tokens, so it keeps the author's spacing, and mends a template that has other mistakes."""
    if old not in source and "\\" not in source:
        return source
    try:
        template = compile_template(source)
    except TemplateError:
        local: frozenset[str] = frozenset()
    else:
        if old not in template.names:
            return source
        local = template.local_names if isinstance(template, Program) else frozenset()
    bare = is_bare(new) and new not in local
    spelling = new if bare else subscript(new, table)

    def replace(token: re.Match[str]) -> str:
        if token["key"] and unquoted(token["key"]) == old:
            return token[0].removesuffix(token["key"]) + json.dumps(new, ensure_ascii=False)
        if token["entry"] == old and is_entry(old):
            dotted = is_bare(new) and is_entry(new)
            return f"{token['table']}.{new}" if dotted else subscript(new, token["table"])
        if token["name"] != old or (token["assigned"] and _is_keyword_argument(token)):
            return token[0]
        return spelling + (token["assigned"] or "") if bare or old not in local else token[0]

    rewritten = "".join(
        _TOKEN.sub(replace, piece.source) if piece.kind == "tag" else piece.source for piece in pieces(source)
    )
    # The template also assigns the old name, and `tasks["new"]` cannot be assigned to.
    return f"{{% set {old} = {spelling} %}}{rewritten}" if old in local and not bare else rewritten


def _is_keyword_argument(token: re.Match[str]) -> bool:
    return token.string[: token.start()].rstrip().endswith(("(", ","))


def unquoted(string: str) -> str:
    return string[1:-1].encode("ascii", "backslashreplace").decode("unicode-escape", "replace")
