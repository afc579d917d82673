"""Turns texts into vectors with the installation's embedding model."""

import asyncio
from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from editor.graph.problems import quoted
from runs.llm.endpoint import ProviderSetupError
from runs.llm.errors import ProviderError, RequestRejectedError, TransientError
from runs.models import EmbeddingModel, Provider
from runs.search import local_model
from runs.search.index import Query, Vector

if TYPE_CHECKING:
    from runs.llm.client import Client

BATCH_SIZE = 32
SMALL_BATCH_SIZE = 10  # Qwen takes no more.
MAX_CHARACTERS = 2000
CALL_SECONDS = 20
RETRY_SECONDS = 1
UNRELATED = (
    "Knead the dough for ten minutes and let it rise overnight.",
    "The court dismissed the appeal on procedural grounds.",
    "Upgrade the kernel, then restart the database server.",
    "Swallows cross the Sahara on their way south.",
    "Quarterly revenue rose while margins narrowed.",
)


def only_keywords(error: ProviderError) -> str:
    return f"Only keywords were used, because the embedding model failed: {error}"


class Embedder:
    """Use it on one event loop, and close it. Whatever goes wrong is a ProviderError."""

    def __init__(self, choice: EmbeddingModel) -> None:
        """Reads the database."""
        self.choice, self.tokens = choice, 0
        self.provider = next((each for each in Provider.available() if each.name == choice.provider), None)
        self._client: Client | None = None
        self._takes_few = False

    @classmethod
    def chosen(cls) -> Self | None:
        choice = EmbeddingModel.objects.last()
        return cls(choice) if choice else None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def embed(self, texts: Sequence[str]) -> list[Vector]:
        vectors: list[Vector] = []
        for start in range(0, len(texts), BATCH_SIZE):
            batch = [text.strip()[:MAX_CHARACTERS] or "-" for text in texts[start : start + BATCH_SIZE]]
            rows = await (
                self._ask(batch) if self.choice.provider else asyncio.to_thread(self._compute, batch)
            )
            vectors.extend(self._normalised(rows, len(batch)))
        return vectors

    async def add_meaning(self, query: Query, text: str) -> None:
        [query.vector] = await self.embed([text])
        query.baseline, query.model_id = self.choice.baseline, self.choice.id

    async def calibrate(self) -> None:
        """Some models put unrelated texts near 0, and others near 0.7. This also proves that it works."""
        if not self.choice.provider:
            await asyncio.to_thread(local_model.download, self.choice.model)
        vectors = await self.embed(UNRELATED)
        self.choice.baseline = float(np.mean([one @ other for one, other in combinations(vectors, 2)]))
        self.choice.dimensions = len(vectors[0])
        if self.choice.baseline > 0.99:
            raise ProviderError(f"{quoted(self.choice.model)} gives every text the same vector.")

    def _compute(self, texts: list[str]) -> list[Vector]:
        return [local_model.load(self.choice.model).embed(text) for text in texts]

    async def _ask(self, texts: list[str], *, retry: bool = True) -> list[Any]:
        if self._takes_few and len(texts) > SMALL_BATCH_SIZE:
            return await self._ask(texts[:SMALL_BATCH_SIZE]) + await self._ask(texts[SMALL_BATCH_SIZE:])
        try:
            async with asyncio.timeout(CALL_SECONDS):
                rows, tokens = await self._connected().embed(self.choice.model, texts)
        except TimeoutError:
            raise ProviderError(f"The embedding model did not answer within {CALL_SECONDS} s.") from None
        except RequestRejectedError:
            if len(texts) <= SMALL_BATCH_SIZE:
                raise
            self._takes_few = True
            return await self._ask(texts)
        except TransientError as error:
            if not retry:
                raise
            await asyncio.sleep(min(error.retry_after_seconds or RETRY_SECONDS, CALL_SECONDS))
            return await self._ask(texts, retry=False)
        self.tokens += tokens
        return rows

    def _connected(self) -> "Client":
        from runs.llm.client import Client

        if not self.provider:
            raise ProviderError(f"There is no provider {quoted(self.choice.provider)} to embed with.")
        try:
            self._client = self._client or Client(self.provider.endpoint())
        except ProviderSetupError as error:
            raise ProviderError(str(error)) from None
        return self._client

    def _normalised(self, rows: list[Any], count: int) -> Vector:
        try:
            vectors = np.array(rows, np.float32).reshape(count, -1)
        except (ValueError, TypeError):
            vectors = np.zeros((count, 0), np.float32)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if len(rows) != count or not (np.isfinite(lengths) & (lengths > 0)).all():
            raise ProviderError(f"{quoted(self.choice.model)} did not give one vector for each text.")
        if self.choice.dimensions not in (0, vectors.shape[1]):
            raise ProviderError(
                f"{quoted(self.choice.model)} now gives vectors of another size. Choose it again."
            )
        return np.asarray(vectors / lengths, np.float32)
