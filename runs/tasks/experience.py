"""Wraps a task's work in what earlier runs have taught. Only graphs that route or remember import this."""

from dataclasses import replace

from editor.graph.prompts import Prompter, TaskResult
from editor.graph.routing import is_routed
from editor.graph.schema import MemorySettings
from editor.graph.task_types import CheckTask
from runs.engine.status import RunStatus
from runs.journal.journal import Journal
from runs.memory.run_memory import RunMemory
from runs.routing.run_routing import RunRouting, Work
from runs.search.brief import Brief
from runs.search.run_search import RunSearch
from runs.tasks.scope import Scope


class Experience:
    def __init__(self, journal: Journal, settings: MemorySettings) -> None:
        self._search = RunSearch(journal)
        self._routing = RunRouting(self._search)
        self._memory = RunMemory(journal, self._search, settings) if settings.enabled else None

    async def execute(self, scope: Scope, work: Work) -> TaskResult:
        task = scope.task
        if isinstance(task, CheckTask):
            return await self._routing.run_check(scope, work)
        memory = self._memory if task.recall and task.agent_ids() else None
        if not (memory or is_routed(task)):
            return await work(scope)
        brief = Brief.of(scope.graph.prompter, task, scope.names)
        if memory:
            scope = replace(scope, recalled=await memory.recalled(scope, brief))
        return await (self._routing.run_routed(scope, brief, work) if is_routed(task) else work(scope))

    async def finish(self, outcome: RunStatus, prompter: Prompter) -> None:
        try:
            if self._memory and outcome in (RunStatus.COMPLETED, RunStatus.FAILED):
                await self._memory.learn(prompter)
        finally:
            await self._search.close()
