"""Counts what a run's model calls use, and holds back those that its budget may not cover."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from runs.cost.prices import Tariffs
from runs.engine.driver import Driver
from runs.engine.stops import Suspended
from runs.journal.journal import Journal
from runs.journal.request import StepRequest
from runs.llm.answer import Assembly, Tokens
from runs.models import Step

BYTES_PER_TOKEN = 3  # On the careful side, since it only feeds the budget.
LONG_ANSWER_TOKENS = 4096
WAITING = "waiting for other calls, since the budget is nearly spent"


def guess_input(request: StepRequest) -> int:
    sent = json.dumps([request.messages, request.details.get("tools")], ensure_ascii=False)
    return len(sent.encode(errors="replace")) // BYTES_PER_TOKEN


class Budget:
    def __init__(self, journal: Journal, driver: Driver, tariffs: Tariffs) -> None:
        self._journal, self._driver, self._tariffs = journal, driver, tariffs
        self._reserved: list[tuple[int, float]] = []  # The tokens and dollars of each call in flight.
        self._released = asyncio.Event()
        self._longest_answer = LONG_ANSWER_TOKENS

    @asynccontextmanager
    async def reserve(self, request: StepRequest) -> AsyncIterator[None]:
        """A call starts only if the budget would outlast those in flight, so one call at most runs past it."""
        if self._journal.run.rehearsal:
            yield
            return
        if not self._has_room():
            await self._wait_for_room(request.task_id)
        most = Tokens(guess_input(request), request.details.get("max_tokens") or self._longest_answer)
        reservation = most.input + most.output, self._cost(request.details, most) or 0
        self._reserved.append(reservation)
        try:
            yield
        finally:
            self._reserved.remove(reservation)
            self._released.set()

    def charge(self, step: Step, request: StepRequest, assembly: Assembly, *, cut_off: bool) -> None:
        """`cut_off` says that we hung up, so the provider may bill for work that never reached us."""
        run = self._journal.run
        if run.rehearsal:
            self._journal.add_usage(step, Tokens(0, 0), 0)
            return
        if not (assembly.usage or assembly.characters or cut_off):
            return  # It was refused, which costs nothing.
        tokens = assembly.usage or Tokens(guess_input(request), assembly.characters // BYTES_PER_TOKEN)
        cost = self._cost(request.details, tokens)
        self._journal.add_usage(step, assembly.usage, cost if assembly.usage else None)
        run.unmetered_calls += assembly.usage is None
        run.budget_used += tokens.input + tokens.output
        run.usd_used = round(run.usd_used + (cost or 0), 12)
        self._longest_answer = max(self._longest_answer, tokens.output)

    def _cost(self, details: dict[str, Any], tokens: Tokens) -> float | None:
        tariff = self._tariffs.get((details["provider"], details["model"]))
        return tariff.rates(tokens.input).cost(tokens) if tariff else None

    def _has_room(self) -> bool:
        run = self._journal.run
        return (
            run.budget_used + sum(tokens for tokens, _ in self._reserved) < run.token_budget
            and run.usd_used + sum(usd for _, usd in self._reserved) < run.usd_budget
        )

    async def _wait_for_room(self, task_id: str) -> None:
        """Reservations are generous, so only what was really spent pauses the run."""
        task = self._journal.tasks[task_id]
        progress = task.progress
        try:
            while not self._has_room():
                if self._journal.run.budget_spent:
                    self._driver.pause()
                    raise Suspended
                self._journal.report(task_id, WAITING)
                self._released.clear()
                await self._released.wait()
                self._driver.stop_if_pausing()
        finally:
            if task.progress == WAITING:
                self._journal.report(task_id, "" if progress == WAITING else progress)
