"""The embedding model as one run uses it: paid for by a step, and never the reason why a task fails."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import ParamSpec, TypeVar

from channels.db import database_sync_to_async

from runs.cost.prices import Tariff, tariffs_for
from runs.journal.journal import Journal
from runs.llm.answer import Tokens
from runs.llm.errors import ProviderError
from runs.models import Step
from runs.search.embedder import Embedder, only_keywords

P = ParamSpec("P")
T = TypeVar("T")


async def in_thread(function: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
    """Not the journal's thread: loading a large index would hold up commits and leases."""
    result: T = await database_sync_to_async(function, thread_sensitive=False)(*arguments, **options)
    return result


class RunSearch:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._loading, self._loaded = journal, asyncio.Lock(), False
        self._embedder: Embedder | None = None
        self._tariff: Tariff | None = None
        self.note = ""  # Why there are only keywords, if a model is chosen.

    @asynccontextmanager
    async def embedder(self, step: Step) -> AsyncIterator[Embedder | None]:
        """After one failure the run goes on with keywords, so that no other task waits for the same."""
        async with self._loading:
            if not self._loaded:
                await in_thread(self._load)
                self._loaded = True
        try:
            yield None if self.note else self._embedder
        except ProviderError as error:
            self.note = only_keywords(error)
        finally:
            self._charge(step)

    async def close(self) -> None:
        if self._embedder:
            await self._embedder.close()

    def _load(self) -> None:
        self._embedder = embedder = Embedder.chosen()
        if embedder and embedder.provider:
            if self._journal.run.rehearsal:
                self.note = "Only keywords were used, because a rehearsal calls no provider."
            pin = {"provider": embedder.provider.name, "model": embedder.choice.model}
            [self._tariff] = tariffs_for([pin | {"base_url": embedder.provider.base_url}]).values()

    def _charge(self, step: Step) -> None:
        if self._embedder and self._embedder.tokens:
            run, tokens = self._journal.run, Tokens(self._embedder.tokens, 0)
            cost = self._tariff.rates(tokens.input).cost(tokens) if self._tariff else None
            self._journal.add_usage(step, tokens, cost)
            run.budget_used, run.usd_used = run.budget_used + tokens.input, run.usd_used + (cost or 0)
            self._embedder.tokens = 0
