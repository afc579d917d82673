"""What a document must satisfy to be stored, and what more it must satisfy to run."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from editor.graph.algorithms import Parents, find_cycle, parents_of
from editor.graph.fallbacks import as_seen
from editor.graph.inputs import sample_inputs, typed
from editor.graph.nesting import inner_graphs, nesting_problem
from editor.graph.problems import MAX_PROBLEMS, GraphError, Problem, Suggestions, quoted
from editor.graph.references import References
from editor.graph.routing import routing_problems
from editor.graph.schema import Document
from editor.graph.task_checks import TaskChecks
from editor.graph.task_types import ToolTask
from editor.graph.trial import trial_problems

REPEAT_HINT = "To do work again until it is good, use repeat."


def require_storable(document: Document) -> None:
    """Drafts may be incomplete, but never have a cycle, a repeated id or a connection to nothing."""
    if problems := _first(_structure(document, parents_of(document.tasks), Suggestions())):
        raise GraphError(problems)


def find_problems(document: Document, known_tools: Collection[str] = ()) -> list[Problem]:
    """Everything that must be mended before a run."""
    return _first(_problems(document, known_tools))


def _first(problems: Iterator[Problem]) -> list[Problem]:
    found = list(islice(problems, MAX_PROBLEMS))
    if next(problems, None):
        found.append(Problem(message=f"There are more problems than these {MAX_PROBLEMS:,}.", code="more"))
    return found


def _problems(document: Document, known_tools: Collection[str]) -> Iterator[Problem]:
    parents, suggestions = parents_of(document.tasks), Suggestions()
    structure = list(_structure(document, parents, suggestions))
    yield from structure
    if not document.tasks:
        yield Problem(message="The graph has no tasks. Add one.", code="no_tasks", field="tasks")
    parents = parents_of(as_seen(document.tasks))
    yield from TaskChecks(document, parents, suggestions).problems()
    yield from routing_problems(document, suggestions)
    yield from _subgraphs(document, known_tools)
    yield from _tools(document, known_tools, suggestions)
    yield from _variables(document, parents)
    references = References(document, parents, suggestions)
    yield from references.problems(acyclic=not any(problem.cycle for problem in structure))
    yield from trial_problems(
        document, references.sound_sites, sample_inputs(document, {}), real_inputs=False
    )


def _structure(document: Document, parents: Parents, suggestions: Suggestions) -> Iterator[Problem]:
    for noun, key, names in (
        ("tasks", "task_id", [task.id for task in document.tasks]),
        ("agents", "agent_id", [agent.id for agent in document.agents]),
        ("variables", "variable", [variable.name for variable in document.variables]),
        ("notes", "name", [note.id for note in document.notes]),
        ("subgraphs", "name", [subgraph.document.name for subgraph in document.subgraphs]),
    ):
        for name, count in Counter(names).items():
            if count > 1:
                message = f"{count} {noun} are called {quoted(name)}. Rename the duplicate."
                yield Problem.model_validate({"message": message, "code": "duplicate_id", key: name})
    for task in document.tasks:
        for parent in task.depends_on:
            if parent not in parents:
                hint = suggestions.nearest(parent, parents.keys() - {task.id}) if suggestions else ""
                message = f"Task {quoted(task.id)} depends on {quoted(parent)}, which is not a task.{hint}"
                yield Problem(message=message, code="unknown_dependency", task_id=task.id, field="depends_on")
    if cycle := find_cycle(parents):
        message = (
            f"These tasks form a cycle: {' → '.join(cycle)}. Remove one of its connections. {REPEAT_HINT}"
        )
        yield Problem(message=message, code="cycle", task_id=cycle[0], field="depends_on", cycle=cycle)


def _subgraphs(document: Document, known_tools: Collection[str]) -> Iterator[Problem]:
    if problem := nesting_problem(document):
        yield problem
        return
    for task, inner in inner_graphs(document):
        for problem in _problems(inner, known_tools):
            message = (
                f"Task {quoted(task.id)} runs {quoted(inner.name)}, which has a problem. {problem.message}"
            )
            yield Problem(message=message, code=problem.code, task_id=task.id, field="graph")


def _tools(document: Document, known_tools: Collection[str], suggestions: Suggestions) -> Iterator[Problem]:
    for agent in document.agents:
        for tool in agent.tools:
            # "server/*" stands for whatever that server offers, which is nothing if it is not set up.
            if tool not in known_tools and not tool.endswith("/*"):
                hint = suggestions.nearest(tool, known_tools)
                message = f"Agent {quoted(agent.id)} uses the unknown tool {quoted(tool)}.{hint}"
                yield Problem(message=message, code="unknown_tool", agent_id=agent.id, field="tools")
    for task in document.tasks:
        if isinstance(task, ToolTask) and task.tool and task.tool not in known_tools:
            hint = suggestions.nearest(task.tool, known_tools)
            message = f"Task {quoted(task.id)} uses the unknown tool {quoted(task.tool)}.{hint}"
            yield Problem(message=message, code="unknown_tool", task_id=task.id, field="tool")


def _variables(document: Document, tasks: Collection[str]) -> Iterator[Problem]:
    for variable in document.variables:
        name = variable.name
        if name in tasks:
            message = f"Task {quoted(name)} has the same name as a variable. Rename one of them."
            yield Problem(message=message, code="name_clash", task_id=name, variable=name, field="id")
        if variable.type == "choice" and not variable.choices:
            message = f"Variable {quoted(name)} is a choice with nothing to choose from. Add its choices."
            yield Problem(message=message, code="no_choices", variable=name, field="choices")
            continue
        try:
            typed(variable, variable.default_value)
        except ValueError as error:
            message = f"The default of variable {quoted(name)} {error}"
            yield Problem(message=message, code="bad_default", variable=name, field="default_value")
