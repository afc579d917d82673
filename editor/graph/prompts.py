"""Builds the text that models are given. Runs, checks and the editor's preview all come through here."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

from editor.graph.algorithms import Parents, ancestors, parents_of
from editor.graph.fallbacks import as_seen, fallback_owners
from editor.graph.files import InputFile
from editor.graph.output_schemas import parse_json
from editor.graph.problems import GraphError, Problem, quoted
from editor.graph.routing import with_stronger
from editor.graph.schema import Agent, Document
from editor.graph.task_types import AUTO, Task
from editor.graph.templates.compiler import TABLES, Template, compile_template
from editor.graph.templates.errors import TemplateError
from editor.graph.templates.sandbox import FUNCTIONS
from editor.graph.templates.syntax import expression_template
from editor.graph.templates.values import NOTHING, Answer, Nothing

ALIASED_RESULTS = "upstream_context"
BUILT_IN_NAMES = (*TABLES, ALIASED_RESULTS, *FUNCTIONS)

Names = Mapping[str, Any]  # What a task sees besides tasks and variables, such as `item`.
NO_NAMES: Names = MappingProxyType({})
ANYTHING = Nothing("[a value from the run]")
SAMPLE_NAMES: dict[str, dict[str, Any]] = {
    "for_each": {"item": Nothing("[each item]"), "index": 0},
    "repeat": {"previous": NOTHING},
    "fallback": {"error": "[the error]"},
}
FIELD_NOUNS = {
    "prompt_template": "prompt",
    "deliberation.context_template": "context",
    "team.context_template": "goal",
    "for_each": "for_each expression",
    "repeat.until": "repeat expression",
    "arguments": "tool call",
    "inputs": "subgraph input",
}


@dataclass(frozen=True, slots=True)
class TaskResult:
    summary: str
    data: Any = None

    def as_value(self) -> Any:
        """What its name stands for in a template. Numbers and truth values must compare as what they are."""
        if isinstance(self.data, bool | int | float):
            return self.data
        return self.summary if isinstance(self.summary, Nothing) else Answer(self.summary, self.data)


class Site(NamedTuple):
    """A template, and where it is used. With no task it is the graph's output, or an idle agent's."""

    source: str
    field: str
    task: Task | None = None
    agent: Agent | None = None
    names: Names = NO_NAMES

    def problem(self, complaint: str, code: str, **details: Any) -> Problem:
        if self.agent:
            user = f" in task {quoted(self.task.id)}" if self.task else ""
            subject = f"The system prompt of agent {quoted(self.agent.id)}{user}"
        else:
            noun = FIELD_NOUNS.get(self.field, self.field)
            subject = f"The {noun} of task {quoted(self.task.id)}" if self.task else "The graph's output"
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
    agents, owners = {agent.id: agent for agent in document.agents}, fallback_owners(document.tasks)
    for task in as_seen(document.tasks):
        outer = SAMPLE_NAMES["fallback"] if task.id in owners else {}
        inner = outer | (SAMPLE_NAMES["for_each"] if task.for_each.strip() else {})
        inner |= SAMPLE_NAMES["repeat"] if task.repeat else {}
        for place in task.templates():
            yield Site(place.text, place.field, task, names=inner)
        for place in task.expressions():
            names = {"for_each": outer, "repeat.until": inner | {"result": ANYTHING}}.get(place.field, inner)
            yield Site(expression_template(place.text), place.field, task, names=names)
        for agent_id in with_stronger(task, agents):
            if agent := agents.get(agent_id):
                yield Site(agent.system_prompt, "system_prompt", task, agent, inner)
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
        self.tasks = {task.id: task for task in as_seen(document.tasks)}
        self._templates: dict[str, Template] = {}
        self._files = document.file_variables()
        self._on_file_read = on_file_read

    def prompt(self, task: Task, template: str, names: Names = NO_NAMES) -> str:
        """The template, then each parent that it does not mention, under that parent's title."""
        text = self.text(task, template, task.PROMPTS[0], names)
        return paragraphs(text, self.sections(self.unmentioned_parents(task, template)))

    def text(self, task: Task, template: str, field: str = "prompt_template", names: Names = NO_NAMES) -> str:
        return self.fill(Site(template, field, task, names=names))

    def unmentioned_parents(self, task: Task, template: str) -> list[str]:
        if not task.include_upstream or not task.depends_on:
            return []
        mentioned = self._mentioned(task, template)
        if task.for_each.strip():  # Each item would otherwise be sent the whole list that it came from.
            mentioned |= self._mentioned(task, expression_template(task.for_each))
        return [parent for parent in dict.fromkeys(task.depends_on) if parent not in mentioned]

    def quotes_results(self, task: Task, template: str) -> bool:
        return any(name in self.tasks or name == "item" for name in self._mentioned(task, template))

    def system(self, task: Task, agent: Agent, names: Names = NO_NAMES) -> str:
        role = f"Your role: {agent.role}" if agent.role.strip() else ""
        return paragraphs(role, self.fill(Site(agent.system_prompt, "system_prompt", task, agent, names)))

    def value(self, task: Task, expression: str, field: str, names: Names = NO_NAMES) -> Any:
        site = Site(expression_template(expression), field, task, names=names)
        try:
            return parse_json(self.fill(site))
        except ValueError:
            raise GraphError([site.problem("does not give one plain value.", TemplateError.code)]) from None

    def output(self) -> str:
        if self.document.output.strip():
            return self.fill(Site(self.document.output, "output"))
        last = self.last_tasks()
        return self.results[last[0]].summary if len(last) == 1 else self.sections(last)

    def last_tasks(self) -> list[str]:
        """The tasks with a result and no children. A fallback's result counts as its task's."""
        inner = {parent for task in self.document.tasks for parent in (*task.depends_on, task.fallback)}
        return [task for task in self.tasks if task not in inner and task in self.results]

    def sections(self, tasks: Iterable[str]) -> str:
        return self._sections((self.tasks[task].title or task, task) for task in tasks)

    def fill(self, site: Site) -> str:
        try:
            template = self._template(site.source)
            values = {
                name: site.names[name] if name in site.names else self._value(site.task, name)
                for name in template.names
            }
            return template.render(values)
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
        agents = {agent.id for agent in self.document.agents} if AUTO in agents else agents
        readers = (
            {agent.id for agent in self.document.agents if "read_file" in agent.tools} if agents else set()
        )
        return value.in_template(readable=bool(agents) and agents <= readers)

    def visible_tasks(self, task: Task | None) -> Iterable[str]:
        return ancestors(self._parents, task.id) if task else self.tasks

    @cached_property
    def _parents(self) -> Parents:
        return parents_of(list(self.tasks.values()))

    def _mentioned(self, task: Task, source: str) -> set[str]:
        names = self._template(source).names
        mentioned = {task.input_from.get(name, name) for name in names}
        if ALIASED_RESULTS in mentioned and ALIASED_RESULTS not in self.inputs:
            mentioned.update(task.input_from.values())
        return mentioned

    def _answer(self, task_id: str) -> Any:
        result = self.results.get(task_id)
        return result.as_value() if result else NOTHING

    def _sections(self, headed_tasks: Iterable[tuple[str, str]]) -> str:
        return "\n\n".join(
            f"## {heading}\n\n{self.results[task].summary}"
            for heading, task in headed_tasks
            if task in self.results
        )


def paragraphs(*texts: str) -> str:
    filled = [text for text in texts if text.strip()]
    return "\n\n".join([*map(str.rstrip, filled[:-1]), *filled[-1:]])
