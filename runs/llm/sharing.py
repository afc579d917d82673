"""Lets identical calls of one graph share an answer, where the graph opts in."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial
from typing import Any, cast
from uuid import UUID

from django.utils import timezone

from editor.graph.schema import Document
from runs.engine.driver import Driver
from runs.journal.journal import Journal
from runs.journal.request import StepRequest, digest_of
from runs.llm.answer import Answer
from runs.models import CachedAnswer, Step, StepStatus

SAMPLED = re.compile(r"(?<![^/])(?:vote|pass)-\d+")  # These ask again in order to get another answer.
InFlight = dict[tuple[UUID, str], asyncio.Future[Step | None]]


class Sharing:
    def __init__(
        self,
        document: Document,
        journal: Journal,
        driver: Driver,
        in_flight: InFlight,
        query: Callable[[Callable[[], Any]], Awaitable[Any]],
    ) -> None:
        self._merges, self._hours = document.merge_calls, document.cache_hours
        self._journal, self._driver, self._in_flight, self._query = journal, driver, in_flight, query
        self._servers = {pin["provider"]: pin["base_url"] for pin in journal.run.agent_models.values()}

    async def answer(self, request: StepRequest, call: Callable[[], Awaitable[Answer]]) -> Answer:
        journal = self._journal
        if step := journal.finished(request):
            return cast(Answer, step.result)
        digest = digest_of(
            request.digest, self._servers[request.details["provider"]], SAMPLED.findall(request.key)
        )
        key = journal.run.graph_id, digest
        # A second attempt, or a task that was asked to run anew, must not be handed the same answer again.
        if not (journal.recall(request) or request.task_id in journal.run.steering.get("fresh", ())):
            if self._hours and (step := await self._query(partial(self._cached, digest, self._hours))):
                return self._borrow(request, step, "This answer came from the graph's cache.")
            while flight := self._in_flight.get(key):
                self._driver.return_unused_slot(request.task_id)
                async with self._driver.unless_paused():
                    step = await asyncio.shield(flight)
                if step:
                    return self._borrow(request, step, "This answer was shared with an identical call.")
        flight, step = asyncio.get_running_loop().create_future(), None
        if self._merges:
            self._in_flight.setdefault(key, flight)
        try:
            answer = await call()
            step = journal.recall(request)
            if self._hours and step:
                await self._query(partial(self._keep, digest, step))
            return answer
        finally:
            flight.set_result(step)
            if self._in_flight.get(key) is flight:
                del self._in_flight[key]

    def _borrow(self, request: StepRequest, earlier: Step, note: str) -> Answer:
        step = self._journal.copy(request, earlier)
        step.result = cast(Answer, earlier.result) | {"notes": [note]}
        return step.result

    def _cached(self, digest: str, hours: float) -> Step | None:
        entries = CachedAnswer.objects.filter(graph=self._journal.run.graph_id, digest=digest)
        since = timezone.now() - timedelta(hours=hours)
        # An answer that its task then rejected has become a failed step.
        steps = Step.objects.filter(id__in=entries.values("step"), status=StepStatus.COMPLETED)
        return steps.filter(finished_at__gt=since).first()

    def _keep(self, digest: str, step: Step) -> None:
        stored = Step.objects.filter(
            run=step.run_id, task_id=step.task_id, key=step.key, attempt=step.attempt
        )
        CachedAnswer.objects.update_or_create(
            graph_id=self._journal.run.graph_id, digest=digest, defaults={"step": stored.only("id").get()}
        )
