"""Carries out a run's steering in the worker: what may start, and what stands in for a task's own result."""

from collections.abc import Awaitable, Callable

from editor.graph.fallbacks import needed_for
from editor.graph.problems import quoted
from editor.graph.prompts import TaskResult
from editor.graph.schema import Document
from editor.graph.task_types import ApprovalTask
from runs.engine.plan import Node
from runs.engine.scheduler import Scheduler
from runs.engine.status import TaskStatus
from runs.journal.journal import Journal
from runs.limits.throttle import provider_key
from runs.models import ByHand
from runs.reuse.precedent import Precedent
from runs.steering.hand_written import hand_written
from runs.steering.wishes import Steering
from runs.tasks.scope import Scope


class Course:
    """Only a run's outermost graph has one."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self.wishes = journal, Steering.of(journal.run)

    def nodes(self, document: Document, nodes: dict[str, Node]) -> dict[str, Node]:
        wishes = self.wishes
        passed = {*wishes.passed, *(wishes.only or ())}
        for task in document.tasks:
            if task.breakpoint and task.id not in passed and not self._journal.task(task.id).started_at:
                nodes[task.id].breakpoint = True
        self._name_providers(document, nodes)
        for task_id in wishes.pins:
            nodes[task_id].needs_slot = False
        if not wishes.alone:
            return nodes
        for task_id, row in self._journal.tasks.items():
            if task_id != wishes.alone and row.status == TaskStatus.PENDING:
                self._journal.move(row, TaskStatus.SKIPPED, f"Left out, since {wishes.alone} runs alone.")
        return {wishes.alone: Node(needs_slot=nodes[wishes.alone].needs_slot)}

    def _name_providers(self, document: Document, nodes: dict[str, Node]) -> None:
        keys = {agent: provider_key(pin["provider"]) for agent, pin in self._journal.run.agent_models.items()}
        for task in document.tasks:
            if (
                nodes[task.id].needs_slot
                and len(used := {keys.get(agent, "") for agent in task.agent_ids()}) == 1
            ):
                nodes[task.id].resource = used.pop()

    def allowed(self, document: Document) -> set[str] | None:
        """The tasks that may start before the run pauses, if not all."""
        if not self.wishes.up_to:
            return None if self.wishes.only is None else set(self.wishes.only)
        return needed_for(document.tasks, self.wishes.up_to)

    def why_paused(self, scheduler: Scheduler) -> str:
        """Empty if something other than the steering has stopped the run."""
        if scheduler.breakpoints:
            return f"Paused at the breakpoint before {', '.join(map(quoted, scheduler.breakpoints[:5]))}."
        if scheduler.paused:
            return ""
        if self.wishes.up_to:
            return f"Ran up to {quoted(self.wishes.up_to)}."
        return "Paused after one step." if self.wishes.only else "Paused before the first task."

    async def perform(self, scope: Scope, work: Callable[[Scope], Awaitable[TaskResult]]) -> TaskResult:
        row = self._journal.tasks[scope.task.id]
        if row.task_id in self.wishes.pins:
            row.by_hand, row.reason = ByHand.PINNED, "Its pinned result stands in. The task did not run."
            return hand_written(scope.task, self.wishes.pins[row.task_id])
        precedent, correction = self._journal.precedent, self.wishes.corrections.get(row.task_id)
        earlier = precedent.rows.get(row.task_id) if precedent else None
        if correction is not None and (not earlier or isinstance(scope.task, ApprovalTask)):
            row.by_hand, row.reason = ByHand.GIVEN, "A person wrote this result. The task did not run."
            return hand_written(scope.task, correction)
        result = await work(scope)
        row.reused = bool(precedent and was_reused(precedent, scope, result))
        if correction is not None:
            corrected = hand_written(scope.task, correction)
        elif row.reused and earlier and earlier.by_hand and earlier.original == result.summary:
            corrected = TaskResult(earlier.summary, earlier.data)
        else:
            return result
        row.by_hand, row.original = ByHand.CORRECTED, result.summary
        return corrected


def was_reused(precedent: Precedent, scope: Scope, result: TaskResult) -> bool:
    task_id, results = scope.task.id, scope.graph.results
    if steps := precedent.reused_steps(task_id):
        return all(steps)
    # It has no steps to tell by, and took no time to work out again.
    earlier = precedent.rows.get(task_id)
    if not earlier or task_id in precedent.changed or task_id in precedent.fresh:
        return False
    return result.summary in (earlier.summary, earlier.original) and all(
        parent in precedent.rows and results[parent].summary == precedent.rows[parent].summary
        for parent in scope.task.depends_on
        if parent in results
    )
