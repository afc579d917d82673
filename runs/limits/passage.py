"""How one run's calls get past the throttles, without holding a slot while they wait."""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, ExitStack, asynccontextmanager

from runs.engine.driver import Driver
from runs.journal.journal import Journal
from runs.limits.line import Line
from runs.limits.quota import Permit
from runs.limits.throttle import Throttle, Throttles

WAITING = "waiting for "
Place = Callable[[], AbstractAsyncContextManager[None]]


class Passage:
    def __init__(self, journal: Journal, driver: Driver, throttles: Throttles) -> None:
        self._journal, self._driver, self.throttles = journal, driver, throttles
        self._turns: defaultdict[str, Line] = defaultdict(Line)

    @asynccontextmanager
    async def through(self, key: str, task_id: str, place: Place, permit: Permit) -> AsyncIterator[None]:
        """Hold both the run's own `place`, such as a slot, and the throttle's permit."""
        throttle = self.throttles[key]
        if throttle.is_open:
            async with place():
                if throttle.is_open:  # A 429 may have come while it waited for its place.
                    throttle.in_flight += 1
                    try:
                        yield
                    finally:
                        throttle.leave()
                    return
        async with AsyncExitStack() as held:
            await self._queue(key, task_id, place, permit, held)
            throttle.quota.sent(permit)
            yield

    async def _queue(
        self, key: str, task_id: str, place: Place, permit: Permit, held: AsyncExitStack
    ) -> None:
        throttle, row = self.throttles[key], self._journal.tasks[task_id]
        progress, stepped_aside = row.progress, False

        def step_aside(why: str) -> None:
            nonlocal stepped_aside
            if not stepped_aside:
                stepped_aside = True
                waiting.enter_context(self._driver.holding_back(key))
                self._driver.return_unused_slot(task_id)
            if row.progress != (said := f"{WAITING}{key}, {why}".rstrip(", ")):
                self._journal.report(task_id, said)

        try:
            with ExitStack() as waiting:
                if self._turns[key].length:
                    step_aside("")
                # The turn lasts until it has its place too, so a run never sits on more than one idle permit.
                async with AsyncExitStack() as turn:
                    async with self._driver.unless_paused():
                        await turn.enter_async_context(self._turns[key])
                        await throttle.take(permit, step_aside)
                        held.push_async_callback(give_back, throttle, permit)
                    await held.enter_async_context(place())
        finally:
            if stepped_aside and row.progress.startswith(WAITING):
                self._journal.report(task_id, "" if progress.startswith(WAITING) else progress)


async def give_back(throttle: Throttle, permit: Permit) -> None:
    try:
        await throttle.quota.settle(permit)
    finally:
        throttle.leave()
