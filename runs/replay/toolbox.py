"""The toolbox of a replay. It calls no tool: each call gets its recorded result, and writes its recorded files."""

from functools import partial
from typing import Any, cast

from editor.graph.schema import Agent
from editor.graph.task_types import BaseTask
from runs.journal.request import StepRequest
from runs.llm.gateway import Allowance
from runs.models import StepKind
from runs.replay.journal import ReplayJournal
from runs.replay.stored_files import stored_files
from runs.tools.calls import ToolResult, read_json, result_of
from runs.tools.context import ToolContext
from runs.tools.toolbox import Toolbox
from runs.tools.workspace import Workspace


class ReplayToolbox(Toolbox):
    _journal: ReplayJournal

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        recording = self._journal.precedent.recording
        self._declared = {tuple(toolset.names): toolset.definitions for toolset in recording.toolsets}
        called = {step.request["tool"] for step in recording.steps if step.kind == StepKind.TOOL}
        self._names = {self.wire_name(name): name for name in called} | {name: name for name in called}

    async def definitions(self, agent: Agent) -> list[dict[str, Any]]:
        recorded = self._declared.get(tuple(agent.tools))
        return await super().definitions(agent) if recorded is None else recorded

    async def use(
        self, task: BaseTask, key: str, agent: Agent, name: str, arguments: str, allowance: Allowance
    ) -> ToolResult:
        journal = self._journal
        self._driver.return_unused_slot(task.id)
        details = {"tool": self._names.get(name, name), "arguments": read_json(arguments)[0]}
        request = StepRequest(task.id, key, StepKind.TOOL, agent.id, details)
        if step := journal.finished(request):
            return cast(ToolResult, step.result)
        async with self._loading:
            self._workspace = self._workspace or await self._query(partial(Workspace.load, journal.run))
        earlier = await journal.in_turn(request)
        step, context = journal.play(request, earlier), ToolContext(self._workspace, self._resources)
        files: Any = earlier and earlier.footprint
        context.read_paths = context.snapshot.keys() & files["read"]
        context.changes = stored_files(files["wrote"], journal.precedent.blobs)
        recorded = cast(ToolResult, step.result)
        step.result = result = self._keep(
            result_of(request, recorded["text"], failed=recorded["failed"]), context, step
        )
        return result
