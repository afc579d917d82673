"""What each kind of task needs before it can run, apart from its templates."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from editor.graph.algorithms import Parents, among_ancestors
from editor.graph.fallbacks import fallback_owners
from editor.graph.output_schemas import schema_fault
from editor.graph.problems import Problem, Suggestions, quoted
from editor.graph.routing import is_routed
from editor.graph.schema import Document
from editor.graph.task_types import (
    AgentTask,
    CheckTask,
    ConditionTask,
    DebateTask,
    PlannerTask,
    SingleTask,
    SubgraphTask,
    Task,
    TeamTask,
    TemplateTask,
    ToolTask,
    wanted_outcomes,
)
from editor.graph.templates.syntax import bare_expression

Fault = tuple[str, str, str]  # The field, a code, and the end of a sentence about the task.


class TaskChecks:
    def __init__(self, document: Document, parents: Parents, suggestions: Suggestions) -> None:
        self.document, self.parents, self.suggestions = document, parents, suggestions
        self.tasks = {task.id: task for task in document.tasks}
        self.agents = {agent.id for agent in document.agents}
        self.owners = fallback_owners(document.tasks)

    def problems(self) -> Iterator[Problem]:
        for task in self.document.tasks:
            for check in (self._own_keys, self._agents, self._loops, self._guards, self._fallback):
                for field, code, complaint in check(task):
                    message = f"Task {quoted(task.id)} {complaint}"
                    yield Problem(message=message, code=code, task_id=task.id, field=field)

    def _own_keys(self, task: Task) -> Iterator[Fault]:
        match task:
            case SingleTask(output_schema=dict(schema)) if fault := schema_fault(schema):
                yield "output_schema", "bad_schema", f"has an output schema that cannot be used: {fault}."
            case DebateTask(deliberation=debate):
                if len(set(debate.participants)) < max(2, len(debate.participants)):
                    yield (
                        "deliberation.participants",
                        "no_agent",
                        "needs two or more speakers (participants).",
                    )
            case TeamTask(team=team) if not team.members:
                yield "team.members", "no_agent", "has no members. Choose at least one."
            case TemplateTask() if not task.template.strip():
                yield "template", "no_template", "has no template. Write what it should give."
            case ToolTask(tool=""):
                yield "tool", "no_tool", "has no tool. Choose one."
            case CheckTask() if not task.expression.strip():
                yield "expression", "no_expression", "has no expression. Write what must hold."
            case ConditionTask():
                if bool(task.expression.strip()) == bool(task.agent_id):
                    yield (
                        "expression",
                        "no_expression",
                        "needs either an expression or an agent, but not both.",
                    )
                if task.choices and len(set(task.choices)) < max(2, len(task.choices)):
                    yield "choices", "no_choices", "needs two or more different choices."
            case SubgraphTask():
                yield from self._subgraph(task)
        if isinstance(task, ConditionTask) and not task.agent_id:
            return
        for place in task.places(task.PROMPTS):
            if not place.text.strip() and not (self.parents[task.id] and task.include_upstream):
                yield place.field, "no_prompt", "has no prompt. Write what it should do."

    def _subgraph(self, task: SubgraphTask) -> Iterator[Fault]:
        inner = self.document.subgraph(task.graph)
        if inner is None:
            complaint = f"runs the graph {quoted(task.graph)}, which is neither saved nor in this file."
            yield "graph", "unknown_graph", complaint if task.graph else "has no graph. Choose one."
            return
        names = [variable.name for variable in inner.variables]
        for name in task.inputs:
            if name not in names:
                hint = self.suggestions.nearest(name, names)
                yield (
                    "inputs",
                    "unknown_input",
                    f"gives {quoted(name)}, which {quoted(task.graph)} does not take.{hint}",
                )
        files = self.document.file_variables()
        for variable in inner.variables:
            given = str(task.inputs.get(variable.name, ""))
            if variable.type == "file" and (given or variable.default_value):
                if bare_expression(given).strip() not in files:
                    complaint = f"must give {quoted(variable.name)} one of this graph's file variables, as {{{{ name }}}}."
                    yield "inputs", "missing_input", complaint
            elif (
                variable.required
                and variable.default_value is None
                and task.inputs.get(variable.name, "") == ""
            ):
                yield "inputs", "missing_input", f"must give the input {quoted(variable.name)}."

    def _agents(self, task: Task) -> Iterator[Fault]:
        for place in task.places(task.AGENTS):
            if is_routed(task):
                if not self.agents:
                    yield place.field, "no_agent", "is routed, but the graph has no agents. Add one."
            elif place.text and place.text not in self.agents:
                hint = self.suggestions.nearest(place.text, self.agents)
                yield place.field, "unknown_agent", f"uses the unknown agent {quoted(place.text)}.{hint}"
            elif not place.text and not isinstance(task, ConditionTask):
                role = "agent" if isinstance(task, AgentTask) else place.field.partition(".")[2]
                yield place.field, "no_agent", f"has no {role}. Choose one."
        if task.summary_limit and not task.agent_ids():
            yield "summary_limit", "no_agent", "has a summary limit, but no agent to condense its result."

    def _loops(self, task: Task) -> Iterator[Fault]:
        if task.repeat and not task.repeat.until.strip():
            yield "repeat.until", "no_expression", "repeats, but has no expression that says until when."
        if isinstance(task, PlannerTask) and (task.for_each or task.repeat or task.id in self.owners):
            yield "for_each", "bad_planner", "is a planner, so it cannot be mapped, repeated or a fallback."

        if task.summary_limit and isinstance(task, PlannerTask | ConditionTask):
            yield (
                "summary_limit",
                "bad_limit",
                "gives a decision, which cannot be condensed. Remove its summary limit.",
            )

    def _guards(self, task: Task) -> Iterator[Fault]:
        for name, wanted in wanted_outcomes(task).items():
            condition = self.tasks.get(name)
            if not isinstance(condition, ConditionTask):
                yield (
                    "when",
                    "bad_guard",
                    f"waits for an outcome of {quoted(name)}, which is not a condition.",
                )
            elif condition.for_each:
                yield (
                    "when",
                    "bad_guard",
                    f"waits for an outcome of {quoted(name)}, which has one for each item.",
                )
            elif name not in task.depends_on and (task.id, name) not in self._guards_reached:
                yield (
                    "when",
                    "bad_guard",
                    f"waits for an outcome of {quoted(name)}. Connect {name} → {task.id}.",
                )
            elif not wanted or not set(wanted) <= set(condition.outcomes()):
                outcomes = ", ".join(map(quoted, condition.outcomes()))
                yield (
                    "when",
                    "bad_guard",
                    f"waits for {quoted(name)} to be {quoted(' or '.join(wanted))}, but it can only be {outcomes}.",
                )

    @cached_property
    def _guards_reached(self) -> set[tuple[str, str]]:
        return among_ancestors(self.parents, {task.id: task.when for task in self.document.tasks})

    def _fallback(self, task: Task) -> Iterator[Fault]:
        if not task.fallback:
            return
        named = f"falls back on {quoted(task.fallback)}"
        if (spare := self.tasks.get(task.fallback)) is None:
            hint = self.suggestions.nearest(task.fallback, self.tasks)
            yield "fallback", "bad_fallback", f"{named}, which is not a task.{hint}"
        elif self._fallback_uses[spare.id] > 1:
            yield "fallback", "bad_fallback", f"{named}, and so does another task. Give each its own."
        elif spare.depends_on or spare.when or spare.id in self._with_children:
            yield "fallback", "bad_fallback", f"{named}, which has connections. A fallback may have none."
        elif task.id not in self._startable:
            yield "fallback", "bad_fallback", f"{named}, which leads back to it."

    @cached_property
    def _fallback_uses(self) -> Counter[str]:
        return Counter(task.fallback for task in self.document.tasks)

    @cached_property
    def _with_children(self) -> set[str]:
        return {parent for task in self.document.tasks for parent in task.depends_on}

    @cached_property
    def _startable(self) -> set[str]:
        found = {task_id for task_id in self.tasks if task_id not in self.owners}
        for task_id in list(found):
            while (task_id := self.tasks[task_id].fallback) in self.tasks and task_id not in found:
                found.add(task_id)
        return found
