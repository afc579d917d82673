"""Checks that every template can be read, and names only what its task can see."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from editor.graph.algorithms import Parents, among_ancestors
from editor.graph.fallbacks import as_seen
from editor.graph.problems import Connection, Problem, Suggestions, quoted
from editor.graph.prompts import BUILT_IN_NAMES, Site, sites
from editor.graph.schema import Document
from editor.graph.task_types import Task
from editor.graph.templates.compiler import Template, compile_template
from editor.graph.templates.errors import TemplateError
from editor.graph.templates.syntax import is_bare, subscript


class References:
    """After `problems` has been read, `sound_sites` holds the templates that are worth a trial."""

    def __init__(self, document: Document, parents: Parents, suggestions: Suggestions) -> None:
        self.document, self.parents, self.suggestions = document, parents, suggestions
        self.variables = {variable.name for variable in document.variables}
        self.sound_sites: list[Site] = []
        self._templates: dict[str, Template | TemplateError] = {}

    def problems(self, *, acyclic: bool) -> Iterator[Problem]:
        """In a graph with a cycle, "ancestor" means little, so that check waits."""
        asked: dict[str, set[str]] = defaultdict(set)
        for site in sites(self.document):
            template = self._template(site.source)
            if site.task and not isinstance(template, TemplateError):
                names = (name for name in template.names if name not in site.names)
                asked[site.task.id].update(name for name in names if name in self.parents)
        for task in as_seen(self.document.tasks):
            asked[task.id].update(target for target in task.input_from.values() if target in self.parents)
            asked[task.id].difference_update(task.depends_on)
        reached = among_ancestors(self.parents, asked) if acyclic else set()
        self._unreached = {
            (task, other)
            for task in asked
            for other in asked[task]
            if acyclic and (task, other) not in reached
        }
        for task in self.document.tasks:
            yield from self._alias_problems(task)
        reported = set()
        for site in sites(self.document):
            found = list(self._site_problems(site))
            if not found:
                self.sound_sites.append(site)
            for problem in found:
                # A mistake in an agent's own text is one problem, however many tasks use the agent.
                if not problem.task_id and problem.message in reported:
                    continue
                reported.add(problem.message)
                yield problem

    def _template(self, source: str) -> Template | TemplateError:
        if source not in self._templates:
            try:
                self._templates[source] = compile_template(source)
            except TemplateError as error:
                self._templates[source] = error
        return self._templates[source]

    def _site_problems(self, site: Site) -> Iterator[Problem]:
        template = self._template(site.source)
        if isinstance(template, TemplateError):
            yield (site._replace(task=None) if site.agent else site).failure(template)
            return
        aliases = site.task.input_from if site.task else {}
        for name in template.names:
            if name in site.names and (name in aliases or name in self.variables or name in self.parents):
                complaint = f"uses {quoted(name)}, which a run fills in here. Rename what else has that name."
                yield site.problem(complaint, "name_clash", name=name)
            if name in aliases or name in self.variables or name in site.names:
                continue
            if site.task and (site.task.id, name) in self._unreached:
                if name in BUILT_IN_NAMES and f"{name}(" in site.source:
                    yield site.problem(
                        f"calls {name}(), but a task has that name. Rename the task.", "name_clash"
                    )
                    continue
                complaint, connect = self._not_an_ancestor(site.task, name)
                yield site.problem(complaint, "not_ancestor", name=name, connect=connect)
            elif name not in self.parents and name not in BUILT_IN_NAMES:
                complaint = f"uses the unknown name {quoted(name)}.{self._hint(site, name)}"
                yield site.problem(complaint, "unknown_name", name=name)

    def _alias_problems(self, task: Task) -> Iterator[Problem]:
        for alias, target in task.input_from.items():
            connect = None
            if alias in self.variables or (alias in self.parents and alias != target):
                owner = "variable" if alias in self.variables else "task"
                complaint, code = f"has the same name as a {owner}. Rename one of them.", "name_clash"
            elif target not in self.parents:
                hint = self.suggestions.nearest(target, self.parents)
                complaint, code = f"names {quoted(target)}, which is not a task.{hint}", "unknown_name"
            elif (task.id, target) in self._unreached:
                (complaint, connect), code = self._not_an_ancestor(task, target), "not_ancestor"
            else:
                continue
            message = f"The alias {quoted(alias)} of task {quoted(task.id)} {complaint}"
            yield Problem(message=message, code=code, task_id=task.id, field="input_from", connect=connect)

    def _not_an_ancestor(self, task: Task, other: str) -> tuple[str, Connection | None]:
        if other == task.id:
            return "uses the task's own answer, which does not exist yet.", None
        if (other, task.id) in self._reversed:
            return f"uses {quoted(other)}, which runs after it.", None
        complaint = f"uses {quoted(other)}, which is not an ancestor. Connect {other} → {task.id}."
        return complaint, Connection(source=other, target=task.id)

    @cached_property
    def _reversed(self) -> set[tuple[str, str]]:
        asked = defaultdict(list)
        for task, other in self._unreached:
            asked[other].append(task)
        return among_ancestors(self.parents, asked)

    @cached_property
    def _not_bare(self) -> dict[str, str]:
        tables = dict.fromkeys(self.parents, "tasks") | dict.fromkeys(self.variables, "inputs")
        return {name: table for name, table in tables.items() if not is_bare(name)}

    def _hint(self, site: Site, name: str) -> str:
        if not self.suggestions:
            return ""
        # Jinja reads `task-1` as a subtraction.
        written = [other for other in self._not_bare if name in other and other in site.source]
        if meant := max(written, key=len, default=None):
            self.suggestions.comparisons_left -= len(self._not_bare)
            return f" For {quoted(meant)}, write {subscript(meant, self._not_bare[meant])}."
        aliases = site.task.input_from if site.task else {}
        nearest = self.suggestions.nearest(name, [*self.parents, *self.variables, *aliases, *site.names])
        return nearest or " Add it to the graph's inputs (its variables), or correct it."
