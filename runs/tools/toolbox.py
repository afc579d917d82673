"""The one way to a tool. An agent's list, grants, approvals and limits are enforced here, never by the model."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import partial
from typing import Any, cast

from django.conf import settings

from editor.graph.problems import Suggestions, quoted
from editor.graph.schema import Agent
from editor.graph.task_types import BaseTask
from runs.disk import FILES_FULL, is_disk_full
from runs.engine.driver import Driver
from runs.engine.stops import TaskError
from runs.journal.journal import Journal
from runs.journal.request import StepRequest
from runs.limits.passage import Passage
from runs.limits.quota import Permit
from runs.limits.throttle import server_key
from runs.llm.gateway import Allowance
from runs.memory.board import Board
from runs.models import Artifact, Form, Grant, Reading, Step, StepKind, StepStatus
from runs.reuse.tool_steps import FileOrder, footprint_of, restore
from runs.tools import catalog
from runs.tools.calls import Call, ToolResult, output_of, read_json, result_of
from runs.tools.consent import require_consent
from runs.tools.context import ToolContext
from runs.tools.lanes import Lanes
from runs.tools.output import bounded_text
from runs.tools.registry import Permission, Tool, ToolError
from runs.tools.resources import Resources
from runs.tools.workspace import Workspace

MAX_LISTED_FILES = 100  # In a step's result. The run's artifacts and readings have them all.


class Toolbox:
    wire_name = staticmethod(catalog.wire_name)

    def __init__(
        self,
        journal: Journal,
        driver: Driver,
        passage: Passage,
        query: Callable[[Callable[[], Any]], Awaitable[Any]],
    ) -> None:
        self._journal, self._driver, self._query = journal, driver, query
        self._tools: dict[tuple[str, ...], dict[str, Tool]] = {}
        self._workspace: Workspace | None = None
        self._resources = Resources(journal.run)
        self._lanes, self._board = Lanes(), Board(journal, query)
        self._file_order = FileOrder(journal.precedent.steps if journal.precedent else ())
        self._passage = passage
        self._places = asyncio.Semaphore(settings.SWARM_TOOL_CONCURRENCY)
        self._loading, self._writing = asyncio.Lock(), asyncio.Lock()

    async def definitions(self, agent: Agent) -> list[dict[str, Any]]:
        """The agent's tools, as a provider takes them."""
        return catalog.definitions((await self._tools_of(agent)).values())

    async def call(
        self, task: BaseTask, key: str, agent: Agent, name: str, arguments: str, allowance: Allowance
    ) -> str:
        """The text for the model. Whatever the model could mend comes back as text too."""
        result = await self.use(task, key, agent, name, arguments, allowance)
        return f"Error: {result['text']}" if result["failed"] else result["text"]

    async def use(
        self, task: BaseTask, key: str, agent: Agent, name: str, arguments: str, allowance: Allowance
    ) -> ToolResult:
        """One step. `name` is the tool's name in the graph or on the wire. May raise Suspended or AwaitingPerson."""
        self._driver.return_unused_slot(task.id)
        tools = await self._tools_of(agent)
        tool = tools.get(name) or tools.get(catalog.wire_name(name))
        given, fault = read_json(arguments)
        details = {"tool": tool.name if tool else name, "arguments": given}
        request = StepRequest(task.id, key, StepKind.TOOL, agent.id, details)
        async with self._lanes.turn(task.id, key, exclusive=bool(tool and tool.side_effects)):
            if (step := self._journal.recall(request)) and step.status == StepStatus.COMPLETED:
                return cast(ToolResult, step.result)
            self._driver.stop_if_pausing()
            try:
                if not tool:
                    hint = Suggestions().nearest(name, tools) or f" Your tools: {', '.join(tools) or 'none'}."
                    raise ToolError(f"You have no tool {quoted(name)}.{hint}")
                if fault:
                    raise ToolError(fault)
                call = Call(task, request, tool, tool.parse(given), allowance)
                return await self._reuse(call) or await self._use(call)
            except ToolError as error:
                return await self._record(request, str(error), failed=True)

    def note_reading(self, task_id: str, path: str, version: int = 1) -> None:
        """A prompt takes an input as it was given, which is version 1."""
        self._journal.attach(
            Reading(run_id=self._journal.run.id, task_id=task_id, path=path, version=version)
        )

    async def close(self, *, at_once: bool) -> None:
        if self._workspace:
            await self._resources.close(at_once=at_once)

    async def _tools_of(self, agent: Agent) -> dict[str, Tool]:
        names = tuple(agent.tools)
        if names and names not in self._tools:
            async with self._loading:
                try:
                    found = await self._query(partial(catalog.resolve, names))
                except ToolError as error:
                    raise TaskError(f"Agent {quoted(agent.id)} cannot work. {error}") from None
                self._workspace = self._workspace or await self._query(
                    partial(Workspace.load, self._journal.run)
                )
                self._tools[names] = {catalog.wire_name(name): tool for name, tool in found.items()}
        return self._tools.get(names, {})

    async def _reuse(self, call: Call) -> ToolResult | None:
        journal, request, workspace = self._journal, call.request, self._workspace
        if not (journal.precedent and workspace and call.tool.reusable) or journal.recall(request):
            return None
        if journal.precedent.follows_fresh_answer(request.task_id, request.key):
            return None
        earlier = journal.precedent.take(request.task_id, request.key, request.digest)
        context = earlier and await restore(
            earlier, partial(ToolContext, workspace, self._resources), self._file_order
        )
        if not (earlier and context):
            return None
        step, recorded = journal.copy(request, earlier), cast(ToolResult, earlier.result)
        step.result = result = self._keep(
            result_of(request, recorded["text"], failed=recorded["failed"]), context, step
        )
        return result

    async def _use(self, call: Call) -> ToolResult:
        run, tool = self._journal.run, call.tool
        if run.rehearsal and (tool.needs_grant or tool.side_effects):
            return await self._record(
                call.request, f"This is a rehearsal, so {tool.name} was not called.", failed=False
            )
        if not run.rehearsal:
            # Read for each call, so that revoking a grant holds at once.
            grant = await self._query(Grant.objects.filter(graph=run.graph_id, tool=tool.name).first)
            require_consent(self._journal, call.request, tool, grant, await asyncio.to_thread(tool.caution))
        result: ToolResult = await self._journal.step(
            call.request, partial(self._work, call), self._admit(call.task.id, tool)
        )
        return result

    async def _record(self, request: StepRequest, text: str, *, failed: bool) -> ToolResult:
        result = result_of(request, text, failed=failed)
        await self._journal.step(request, lambda _: asyncio.sleep(0, result), nullcontext())
        return result

    def _admit(self, task_id: str, tool: Tool) -> AbstractAsyncContextManager[None]:
        if tool.server or tool.name == "web_search":
            return self._passage.through(
                server_key(tool.server), task_id, partial(self._place, tool), Permit()
            )
        return self._place(tool)

    @asynccontextmanager
    async def _place(self, tool: Tool) -> AsyncIterator[None]:
        # Edits take turns, so that two agents' edits of one file both land.
        edits = tool.permission == Permission.WRITE and tool.side_effects and not tool.server
        async with self._writing if edits else nullcontext(), self._places:
            self._driver.stop_if_pausing()
            yield

    async def _work(self, call: Call, step: Step) -> ToolResult:
        assert self._workspace
        if call.tool.side_effects:
            await (
                self._journal.commit()
            )  # The intent, so that a crash from here on is known to have cut it off.
        context = ToolContext(self._workspace, self._resources)
        context.board, context.step = self._board, step
        seconds, started = call.allowance.seconds, time.monotonic()
        try:
            async with asyncio.timeout(seconds):
                output, failed = await output_of(call, context)
            if failed:
                context.changes.clear()
            text = await asyncio.to_thread(bounded_text, output, context)
        except BaseException as error:
            for interrupt in context.interrupts:
                interrupt()
            if is_disk_full(error):
                raise TaskError(FILES_FULL) from None
            if isinstance(error, TimeoutError):
                limit = f"the task's time limit of {call.task.timeout_seconds:g} s"
                raise TaskError(f"Timed out: the tool {quoted(call.tool.name)} ran past {limit}.") from None
            raise
        # Not a subtraction, so that calls side by side use up their time once.
        call.allowance.seconds = min(call.allowance.seconds, seconds - (time.monotonic() - started))
        result = self._keep(result_of(call.request, text, failed=failed), context, step)
        step.footprint = step.footprint if call.tool.reusable else None
        return result

    def _keep(self, result: ToolResult, context: ToolContext, step: Step) -> ToolResult:
        """Nothing is awaited from here to the step's end, so its files and its result are one commit."""
        assert self._workspace
        wrote: list[Artifact] = []
        text = result["text"]
        try:
            wrote, newer = self._workspace.commit(
                context.snapshot, context.changes, step.task_id, step.agent_id
            )
        except ToolError as error:
            result.update({"text": f"{error} No change to the workspace was kept.", "failed": True})
        else:
            for other in newer[:MAX_LISTED_FILES]:
                lost = (
                    f"Your change to {quoted(other.path)} was not kept, because task {quoted(other.task_id)}"
                )
                result["text"] += f"\n{lost} changed that file meanwhile. Read it again, and redo the change."
                result["failed"] = True
        # A call that clashed with another is not reused, since a later run may have no such clash.
        step.footprint = footprint_of(context) if result["text"] == text else None
        read = [context.snapshot[path] for path in sorted(context.read_paths)]
        self._journal.attach(*wrote)
        for artifact in read:
            self.note_reading(step.task_id, artifact.path, artifact.version)
        result["read"] = [{"path": each.path, "version": each.version} for each in read[:MAX_LISTED_FILES]]
        result["wrote"] = [
            {"path": each.path, "version": each.version, "deleted": each.form == Form.DELETED}
            for each in wrote
            if each.form != Form.FOLDER
        ][:MAX_LISTED_FILES]
        return result
