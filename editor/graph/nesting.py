"""Graphs inside graphs. A document carries a copy of each graph that it runs, which is what pins its version."""

from collections.abc import Callable, Iterator

from editor.graph.problems import GraphError, Problem, quoted
from editor.graph.routing import with_stronger
from editor.graph.schema import Agent, Document, Subgraph
from editor.graph.task_types import AUTO, PlannerTask, SubgraphTask, ToolTask

MAX_DEPTH = 5
MAX_NESTED_TASKS = 100_000


def inner_graphs(document: Document) -> Iterator[tuple[SubgraphTask, Document]]:
    """Each subgraph that a task runs, once, with the first such task."""
    met = set()
    for task in document.tasks:
        if (
            isinstance(task, SubgraphTask)
            and task.graph not in met
            and (inner := document.subgraph(task.graph))
        ):
            met.add(task.graph)
            yield task, inner


def every_graph(document: Document, prefix: str = "") -> Iterator[tuple[str, Document]]:
    """The document and all that it runs, each with the prefix that tells its agents from their namesakes."""
    yield prefix, document
    for _, inner in inner_graphs(document):
        yield from every_graph(inner, agent_prefix(prefix, inner))


def agent_prefix(outer_prefix: str, inner: Document) -> str:
    return f"{outer_prefix}{inner.name} › "


def qualified_agents(prefix: str, document: Document) -> dict[str, Agent]:
    return {agent.id: agent.model_copy(update={"id": prefix + agent.id}) for agent in document.agents}


def working_agents(document: Document) -> list[Agent]:
    """Every agent that a run may call, at any depth. Planners and routing may pick any agent of their graph."""
    found = []
    for prefix, graph in every_graph(document):
        agents = qualified_agents(prefix, graph)
        used = {agent_id for task in graph.tasks for agent_id in with_stronger(task, agents)}
        all_work = AUTO in used or any(isinstance(task, PlannerTask) for task in graph.tasks)
        found += [agent for name, agent in agents.items() if all_work or name in used]
    return found


def named_tools(document: Document) -> list[str]:
    """Every tool that a run may call, through an agent or as a task, at any depth."""
    tasks = (task for _, graph in every_graph(document) for task in graph.tasks)
    own = [task.tool for task in tasks if isinstance(task, ToolTask) and task.tool]
    return list(dict.fromkeys([*(tool for agent in working_agents(document) for tool in agent.tools), *own]))


def nesting_problem(document: Document) -> Problem | None:
    try:
        _count_tasks(document, [document.name], None)
    except GraphError as error:
        return error.problems[0]
    return None


def _count_tasks(document: Document, path: list[str], culprit: str | None) -> int:
    sizes: dict[str, int] = {}
    for task in document.tasks:
        if not isinstance(task, SubgraphTask) or task.graph in sizes:
            continue
        trail, task_id = [*path, task.graph], culprit or task.id
        if task.graph in path:
            raise _refusal(task_id, "recursion", f"would make a graph run itself: {' → '.join(trail)}.")
        if len(path) > MAX_DEPTH:
            raise _refusal(
                task_id, "too_large", f"nests graphs more than {MAX_DEPTH} deep: {' → '.join(trail)}."
            )
        inner = document.subgraph(task.graph)
        sizes[task.graph] = _count_tasks(inner, trail, task_id) if inner else 0
    count = sum(1 + (sizes[task.graph] if isinstance(task, SubgraphTask) else 0) for task in document.tasks)
    if count > MAX_NESTED_TASKS:
        raise GraphError.because(
            f"With its subgraphs, the graph has over {MAX_NESTED_TASKS:,} tasks.", "too_large"
        )
    return count


def _refusal(task_id: str, code: str, complaint: str) -> GraphError:
    message = f"Task {quoted(task_id)} {complaint}"
    return GraphError([Problem(message=message, code=code, task_id=task_id, field="graph")])


def missing_graphs(document: Document) -> list[str]:
    names = (task.graph for task in document.tasks if isinstance(task, SubgraphTask) and task.graph)
    return [name for name in dict.fromkeys(names) if not document.subgraph(name)]


def with_subgraphs(document: Document, find: Callable[[str], Subgraph | None], depth: int = 0) -> Document:
    """A copy that carries each graph which the document only names, wherever `find` knows it."""
    found = filter(None, (find(name) for name in missing_graphs(document) if name != document.name))
    carried = [*document.subgraphs, *found] if depth < MAX_DEPTH else []
    if not carried:
        return document
    whole = [
        Subgraph(version=each.version, document=with_subgraphs(each.document, find, depth + 1))
        for each in carried
    ]
    return document.model_copy(update={"subgraphs": whole})
