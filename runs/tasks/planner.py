"""An agent adds tasks to the running graph, or drops some.

It sees only its ancestors and touches only its descendants. None of those can have started, so what it may
do never depends on how fast other branches happen to run.
"""

from typing import Any

from editor.graph.algorithms import ancestors, children_of, parents_of
from editor.graph.growth import Change, grown
from editor.graph.problems import quoted
from editor.graph.prompts import TaskResult, paragraphs
from editor.graph.schema import MAX_TASKS
from editor.graph.task_types import PlannerTask, SingleTask, Task
from editor.graph.templates.syntax import literal
from editor.graph.validation import find_problems
from runs.tasks.conversation import Conversation
from runs.tasks.scope import Scope
from runs.tasks.shape import TEXT, Shape, list_of, one_of, record

MAX_DEPTH = 3
MAX_ADDED_TASKS = 500
BRIEF = (
    "Plan the rest of this work by adding up to {limit} tasks, or none if none is needed. An added task is "
    "given its prompt, your reason, and the results of the tasks that it depends on. The tasks that come "
    "straight after you will wait for those that you add, and be given their results."
)


class Planning:
    def __init__(self, scope: Scope, task: PlannerTask) -> None:
        self.scope, self.task, self.graph = scope, task, scope.graph
        parents = parents_of(self.graph.document.tasks)
        children = children_of(parents)
        self.done = [name for name in ancestors(parents, task.id)[::-1] if name in self.graph.results]
        self.later, self.children = ancestors(children, task.id), children[task.id]

    async def run(self) -> TaskResult:
        prompter, task = self.graph.prompter, self.task
        agents = "\n".join(f"- {name}: {agent.role}" for name, agent in self.graph.agents.items())
        later = "\n".join(f"- {name}: {prompter.tasks[name].title}".rstrip(": ") for name in self.later)
        results = "\n\n".join(f"## {name}\n\n{self.graph.results[name].summary}" for name in self.done)
        conversation = Conversation(
            self.scope, task.agent_id, self.scope.text(task.prompt_template, "prompt_template")
        )
        request = paragraphs(
            BRIEF.format(limit=task.max_new_tasks),
            f"# Agents\n\n{agents}",
            later and f"# Tasks still to come\n\n{later}",
        )
        shape = Shape(self._schema(), self._change, self._rehearsed())
        decision = (
            await conversation.ask(self.scope, results and f"# Results so far\n\n{results}", request, shape)
        ).data
        change = self._change(decision)
        self.graph.grow(task.id, change)
        added, dropped = ", ".join(each.id for each in change.added), ", ".join(change.dropped)
        self.scope.explain(f"Added {added or 'no tasks'}." + (f" Dropped {dropped}." if dropped else ""))
        return TaskResult(decision["reason"], change.model_dump(mode="json", exclude_defaults=True))

    def _schema(self) -> dict[str, Any]:
        keys = {
            "id": TEXT | {"minLength": 1, "maxLength": 60},
            "agent_id": one_of(list(self.graph.agents)),
            "prompt": TEXT,
        }
        optional = {"depends_on": list_of(TEXT)}
        if self.graph.planning_depth(self.task.id) < MAX_DEPTH:
            optional["plans"] = {"type": "boolean", "description": "Whether it plans further, as you do."}
        changes = {}
        if self.later:
            changes = {
                "connect": list_of(record({"source": TEXT, "target": one_of(self.later)})),
                "drop": list_of(one_of(self.later)),
            }
        added = list_of(
            record(keys, **optional) | {"additionalProperties": False}, maxItems=self.task.max_new_tasks
        )
        return record({"reason": TEXT, "add": added}, **changes) | {"additionalProperties": False}

    def _rehearsed(self) -> dict[str, Any]:
        ids = [f"{self.task.id[:50]} {n}" for n in (1, 2)][: self.task.max_new_tasks]
        added = [{"id": name, "agent_id": self.task.agent_id, "prompt": "A rehearsed task."} for name in ids]
        return {
            "reason": "A rehearsed planner adds two tasks.",
            "add": [each for each in added if each["id"] not in self.graph.prompter.tasks],
        }

    def _change(self, decision: dict[str, Any]) -> Change:
        added = [self._new_task(each) for each in decision["add"]]
        new_ids = [task.id for task in added]
        if taken := next(
            (name for name in new_ids if name in self.graph.prompter.tasks or new_ids.count(name) > 1), None
        ):
            raise ValueError(f"the id {quoted(taken)} is taken")
        if len(added) > min(
            MAX_ADDED_TASKS - len(self.graph.added_by), MAX_TASKS - len(self.graph.document.tasks)
        ):
            raise ValueError("the graph cannot grow by that many tasks")
        connections = [(each["source"], each["target"]) for each in decision.get("connect", [])]
        named = {
            *(source for source, _ in connections),
            *(parent for task in added for parent in task.depends_on),
        }
        if unknown := named - {self.task.id, *self.done, *self.later, *new_ids}:
            raise ValueError(f"{quoted(min(unknown))} is not a task that you were shown or have added")
        change = Change(added=added, connections=connections, dropped=decision.get("drop", []))
        change.connections += self._joins(change)
        problems = find_problems(grown(self.graph.document, [change]))
        if faults := [problem.message for problem in problems if problem.code != "unknown_tool"]:
            raise ValueError(" ".join(faults[:5]).rstrip("."))
        return change

    def _new_task(self, wanted: dict[str, Any]) -> Task:
        keys = {
            "id": wanted["id"],
            "agent_id": wanted["agent_id"],
            "prompt_template": literal(wanted["prompt"]),  # A model's words are never a template.
            "depends_on": list(dict.fromkeys([self.task.id, *wanted.get("depends_on", [])])),
            "max_retries": self.task.max_retries,
            "timeout_seconds": self.task.timeout_seconds,
        }
        if wanted.get("plans"):
            return PlannerTask(type="PLANNER", max_new_tasks=self.task.max_new_tasks, **keys)
        return SingleTask(**keys)

    def _joins(self, change: Change) -> list[tuple[str, str]]:
        """Make the planner's children wait for the last of the added tasks, except those that come after a child."""
        parents = parents_of(grown(self.graph.document, [change]).tasks)
        before = [task for task in change.added if not set(ancestors(parents, task.id)) & set(self.later)]
        last = {task.id for task in before} - {parent for task in before for parent in task.depends_on}
        return [(task.id, child) for task in before if task.id in last for child in self.children]


async def run_planner(scope: Scope, task: PlannerTask) -> TaskResult:
    return await Planning(scope, task).run()
