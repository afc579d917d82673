"""The journal of a replay. It never does a step's work, so nothing outside the recording can be reached."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Any

from editor.graph.problems import quoted
from runs.engine.status import TaskStatus
from runs.engine.stops import Suspended, TaskError
from runs.journal.journal import Journal
from runs.journal.request import StepRequest
from runs.llm.errors import ContextOverflowError, ProviderError
from runs.models import Step, StepKind, StepStatus
from runs.replay.playback import MISSING, Playback
from runs.reuse.precedent import OVERFLOW
from runs.reuse.tool_steps import StepOrder

FAILURE_POLLS, POLL_SECONDS = 500, 0.01


class ReplayJournal(Journal):
    precedent: Playback

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        playback = self.precedent
        # Played steps take no time. Their order decides which file is the latest, and what a failure cuts short.
        ordered = [
            step for step in playback.steps if playback.had_failures or (step.footprint or {}).get("wrote")
        ]
        self._ordered = {step.finished_at for step in ordered if step.finished_at}
        self._order = StepOrder(self._ordered)

    async def step(
        self,
        request: StepRequest,
        work: Callable[[Step], Awaitable[Any]],
        gate: AbstractAsyncContextManager[None],
    ) -> Any:
        if step := self.finished(request):
            return step.result
        return self.play(request, await self.in_turn(request)).result

    def finished(self, request: StepRequest) -> Step | None:
        step = super().recall(request)
        return step if step and step.status == StepStatus.COMPLETED else None

    def recall(self, request: StepRequest) -> Step | None:
        if request.kind != StepKind.QUESTION:
            return super().recall(request)
        return self.finished(request) or self.play(request, self.precedent.answer_to(request))

    async def in_turn(self, request: StepRequest) -> Step | None:
        if failed_item := self.precedent.cut_short_by(request):
            await self._give_way(request.task_id, failed_item)
        earlier = self.precedent.answer_to(request)
        if earlier and earlier.finished_at in self._ordered:
            await self._order.reach(earlier.finished_at)
        return earlier

    async def _give_way(self, task_id: str, failed_item: str) -> None:
        """A played map runs ahead of its failure. An item that had not begun by then is dropped once it comes."""
        for _ in range(FAILURE_POLLS):
            if (part := self._parts.get((task_id, failed_item))) and part.status == TaskStatus.FAILED:
                raise Suspended  # The map reports the failure instead.
            await asyncio.sleep(POLL_SECONDS)

    def play(self, request: StepRequest, earlier: Step | None) -> Step:
        """Record the step as it was, and raise whatever it raised."""
        if earlier is None:
            raise self._missing(request)
        if request.kind == StepKind.ROUTE and earlier.result:
            chosen = earlier.result["agent_id"]
            if not any(name.endswith(chosen) for name in self.run.agent_models):
                raise self._fail(request, f"{MISSING} it routed to {quoted(chosen)}, and that agent is gone.")
        # A refusal, or a tool's complaint, is a result too. It is the task that fails on it.
        if earlier.status == StepStatus.COMPLETED or (earlier.result and request.kind != StepKind.MODEL):
            step = self.copy(request, earlier)
            step.agent_id, step.error, step.footprint = step.agent_id or earlier.agent_id, "", None
            return step
        step = self.copy(request, earlier, StepStatus.FAILED)
        if earlier.footprint == OVERFLOW:
            raise ContextOverflowError(step.error)
        step.footprint = None
        raise (ProviderError if self._fell_back(request) else TaskError)(step.error)

    def _fell_back(self, request: StepRequest) -> bool:
        first, _, number = request.key.rpartition("/fallback-")
        first, last = (first, int(number)) if first and number.isdecimal() else (request.key, 0)
        return any(
            self.precedent.has_step(request.task_id, f"{first}/fallback-{last + n}") for n in range(1, 6)
        )

    def _missing(self, request: StepRequest) -> TaskError:
        # A run that reused a fallback's answer never asked the models before it.
        if self._fell_back(request) and not self.precedent.has_step(request.task_id, request.key):
            return ProviderError("The recording has a fallback model's answer.")
        return self._fail(request, self.precedent.why_missing(request))

    def _fail(self, request: StepRequest, message: str) -> TaskError:
        step = self.begin(request, StepStatus.RUNNING)
        step.error = message
        self.end(step, StepStatus.FAILED)
        return TaskError(message)
