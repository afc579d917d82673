"""Builds the text that models are given. Runs, checks and the editor's preview all come through here."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from editor.graph.algorithms import Parents, ancestors, parents_of
from editor.graph.files import InputFile
from editor.graph.problems import GraphError, Problem, quoted
from editor.graph.schema import Agent, Document, Task
from editor.graph.templates.compiler import TABLES, Template, compile_template
from editor.graph.templates.errors import TemplateError
from editor.graph.templates.sandbox import FUNCTIONS
from editor.graph.templates.values import NOTHING, Answer

ALIASED_RESULTS = "upstream_context"
BUILT_IN_NAMES = (*TABLES, ALIASED_RESULTS, *FUNCTIONS)


@dataclass(frozen=True, slots=True)
class TaskResult:
    summary: str
    data: Any = None


class Site(NamedTuple):
    """A template, and where it is used. With no task it is the graph's output, or an idle agent's."""

    source: str
    field: str
    task: Task | None = None
    agent: Agent | None = None

    def problem(self, complaint: str, code: str, **details: Any) -> Problem:
        if self.agent:
            user = f" in task {quoted(self.task.id)}" if self.task else ""
            subject = f"The system prompt of agent {quoted(self.agent.id)}{user}"
        else:
            subject = f"The prompt of task {quoted(self.task.id)}" if self.task else "The graph's output"
        return Problem(
            message=f"{subject} {complaint}",
            code=code,
            task_id=self.task.id if self.task else None,
            agent_id=self.agent.id if self.agent else None,
            field=self.field,
            **details,
        )

    def failure(self, error: TemplateError) -> Problem:
        return self.problem(str(error), error.code, line=error.line)


def sites(document: Document) -> Iterator[Site]:
    """Every template that a run fills in. A system prompt comes once for each task that uses it."""
    agents = {agent.id: agent for agent in document.agents}
    for task in document.tasks:
        yield Site(task.prompt_template, "prompt_template", task)
        if agent := agents.get(task.agent_id):
            yield Site(agent.system_prompt, "system_prompt", task, agent)
    yield Site(document.output, "output")


class Prompter:
    """Fills in the templates of a valid document. A task with no entry in `results` reads as empty."""

    def __init__(
        self,
        document: Document,
        inputs: Mapping[str, Any],
        results: Mapping[str, TaskResult],
        on_file_read: Callable[[str, str], None] = lambda task_id, path: None,
    ) -> None:
        self.document, self.inputs, self.results = document, inputs, results
        self.tasks = {task.id: task for task in document.tasks}
        self._templates: dict[str, Template] = {}
        self._files = {variable.name for variable in document.variables if variable.type == "file"}
        self._on_file_read = on_file_read

    def prompt(self, task: Task, template: str) -> str:
        """The template, then each parent that it does not mention, under that parent's title."""
        text = self.text(task, template)
        if not task.include_upstream or not task.depends_on:
            return text
        mentioned = self._mentioned(task, template)
        unmentioned = (parent for parent in dict.fromkeys(task.depends_on) if parent not in mentioned)
        return _paragraphs(text, self._sections((self._title(parent), parent) for parent in unmentioned))

    def system(self, task: Task, agent: Agent) -> str:
        role = f"Your role: {agent.role}" if agent.role.strip() else ""
        return _paragraphs(role, self.fill(Site(agent.system_prompt, "system_prompt", task, agent)))

    def text(self, task: Task, template: str) -> str:
        return self.fill(Site(template, "prompt_template", task))

    def output(self) -> str:
        if self.document.output.strip():
            return self.fill(Site(self.document.output, "output"))
        with_children = {parent for task in self.document.tasks for parent in task.depends_on}
        last = [task for task in self.tasks if task not in with_children and task in self.results]
        if len(last) == 1:
            return self.results[last[0]].summary
        return self._sections((self._title(task), task) for task in last)

    def fill(self, site: Site) -> str:
        try:
            template = self._template(site.source)
            return template.render({name: self._value(site.task, name) for name in template.names})
        except TemplateError as error:
            raise GraphError([site.failure(error)]) from error

    def _template(self, source: str) -> Template:
        if source not in self._templates:
            self._templates[source] = compile_template(source)
        return self._templates[source]

    def _value(self, task: Task | None, name: str) -> Any:
        aliases = task.input_from if task else {}
        if name in aliases or name in self.tasks:
            return self._answer(aliases.get(name, name))
        if name in self.inputs:
            return self._input(task, name)
        if name == ALIASED_RESULTS:
            return self._sections(aliases.items())
        if name == "inputs":
            return {other: self._input(task, other) for other in self.inputs}
        if name == "tasks":
            return {other: self._answer(other) for other in self.visible_tasks(task)}
        if name in FUNCTIONS:
            return FUNCTIONS[name]
        raise TemplateError(f"uses the unknown name {quoted(name)}.")

    def _input(self, task: Task | None, name: str) -> Any:
        value = self.inputs[name]
        if not isinstance(value, InputFile):
            return NOTHING if name in self._files else value
        if task and value.text and value.kind != "archive":
            self._on_file_read(task.id, value.path)
        agents = set(task.agent_ids() if task and not value.text else ())
        readers = (
            {agent.id for agent in self.document.agents if "read_file" in agent.tools} if agents else set()
        )
        return value.in_template(readable=bool(agents) and agents <= readers)

    def visible_tasks(self, task: Task | None) -> Iterable[str]:
        return ancestors(self._parents, task.id) if task else self.tasks

    @cached_property
    def _parents(self) -> Parents:
        return parents_of(self.document.tasks)

    def _mentioned(self, task: Task, source: str) -> set[str]:
        names = self._template(source).names
        mentioned = {task.input_from.get(name, name) for name in names}
        if ALIASED_RESULTS in mentioned and ALIASED_RESULTS not in self.inputs:
            mentioned.update(task.input_from.values())
        return mentioned

    def _answer(self, task_id: str) -> str:
        result = self.results.get(task_id)
        return Answer(result.summary, result.data) if result else NOTHING

    def _title(self, task_id: str) -> str:
        return self.tasks[task_id].title or task_id

    def _sections(self, headed_tasks: Iterable[tuple[str, str]]) -> str:
        return "\n\n".join(
            f"## {heading}\n\n{self.results[task].summary}"
            for heading, task in headed_tasks
            if task in self.results
        )


def _paragraphs(first: str, second: str) -> str:
    return f"{first.rstrip()}\n\n{second}" if first.strip() and second else second or first
