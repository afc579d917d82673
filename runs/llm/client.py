"""Talks to one provider, through the OpenAI SDK."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import httpx2
import openai

from editor.graph.problems import quoted
from runs.llm.adaptations import Body, ModelHabits
from runs.llm.answer import Assembly
from runs.llm.diagnosis import diagnose
from runs.llm.endpoint import Endpoint, is_on_this_machine
from runs.llm.errors import ProviderError, RequestRejectedError, TransientError
from runs.llm.truncation import require_whole_prompt

ANTHROPIC = "api.anthropic.com"
CONNECT_SECONDS = 10
CROWD = 100
CAUGHT_UP_SECONDS = 0.001  # A chunk that took this long was waited for.
REST_SECONDS_A_STREAM, LONGEST_REST_SECONDS = 0.001, 0.4


class BareOpenAI(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        # The SDK's own include OPENAI_ORG_ID and OPENAI_CUSTOM_HEADERS, which are no other provider's business.
        return {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": "swarm-canvas",
        }


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._streams = endpoint, 0
        self._habits: defaultdict[str, ModelHabits] = defaultdict(ModelHabits)
        self._sdk = (openai.AsyncOpenAI if endpoint.from_environment else BareOpenAI)(
            base_url=endpoint.base_url,
            api_key=endpoint.key or "none",  # Left empty, the SDK would send the environment's key.
            max_retries=0,
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
            http_client=openai.DefaultAioHttpClient(trust_env=not is_on_this_machine(endpoint.base_url)),
        )

    async def close(self) -> None:
        await self._sdk.close()

    async def try_model(self, model: str) -> None:
        """Make one very short call, just as a run would."""
        messages = [{"role": "user", "content": "Reply with OK."}]
        await self.stream({"model": model, "messages": messages, "max_tokens": 16}, Assembly())

    async def stream(self, request: Body, assembly: Assembly) -> None:
        """Make one call, and feed its chunks to `assembly` until the model has finished."""
        habits = self._habits[request["model"]]
        while True:
            body, assembly.notes = habits.adapt(
                {**request, "stream": True, "stream_options": {"include_usage": True}}
            )
            try:
                with self._explained():
                    return await self._read(body, assembly)
            except RequestRejectedError as refusal:
                if not habits.learn(body, str(refusal)):
                    raise
            except TransientError:
                if assembly.finish_reason in (None, "error"):
                    raise
                return None  # The answer is whole and paid for. Only its token count was lost.

    async def model_names(self) -> list[str]:
        options: openai.RequestOptions = {}
        if (
            self._sdk.base_url.host == ANTHROPIC
        ):  # This route is its own API's, and gives 20 models unless asked.
            headers = {"x-api-key": self._endpoint.key, "anthropic-version": "2023-06-01"}
            options = {"headers": headers, "params": {"limit": 1000}}
        with self._explained():
            listing: Any = await self._sdk.get("/models", cast_to=object, options=options)
            return sorted(model["id"] for model in listing["data"] or [])

    async def embed(self, model: str, texts: list[str]) -> tuple[list[Any], int]:
        """A vector for each text, and the tokens that the provider counted."""
        with self._explained():
            reply: Any = await self._sdk.post(
                "/embeddings", body={"model": model, "input": texts}, cast_to=object
            )
            rows = sorted(reply["data"], key=lambda row: row.get("index") or 0)
            return [row["embedding"] for row in rows], int(
                (reply.get("usage") or {}).get("prompt_tokens") or 0
            )

    async def _read(self, body: Body, assembly: Assembly) -> None:
        # Plain dicts: building the SDK's typed object for each chunk costs more than all the rest.
        chunks: Any = await self._sdk.post(
            "/chat/completions", body=body, cast_to=object, stream=True, stream_cls=openai.AsyncStream[object]
        )
        async with chunks:
            self._streams += 1
            try:
                await self._collect(chunks, assembly)
            finally:
                self._streams -= 1
        if assembly.finish_reason not in (None, "error"):
            require_whole_prompt(body["messages"], assembly, f"Provider {quoted(self._endpoint.name)}")
            return
        content_type = chunks.response.headers.get("content-type", "")
        if not (assembly.characters or assembly.finish_reason) and "event-stream" not in content_type:
            raise ProviderError(
                f"Provider {quoted(self._endpoint.name)} answered with {content_type or 'no content type'}, not a stream. "
                f"Check that {self._endpoint.base_url} is the base URL of an OpenAI-compatible API."
            )
        raise TransientError(
            f"Provider {quoted(self._endpoint.name)} broke off before its answer was finished."
        )

    async def _collect(self, chunks: Any, assembly: Assembly) -> None:
        """In a crowd of streams, let chunks pile up between reads: waking for each costs more than parsing it."""
        read_at = time.monotonic()
        async for chunk in chunks:
            assembly.add(chunk)
            if self._streams > CROWD:
                if time.monotonic() - read_at > CAUGHT_UP_SECONDS and not assembly.finish_reason:
                    await asyncio.sleep(min(self._streams * REST_SECONDS_A_STREAM, LONGEST_REST_SECONDS))
                read_at = time.monotonic()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        who = f"Provider {quoted(self._endpoint.name)}"
        try:
            yield
        except openai.APIError as error:
            raise diagnose(error, self._endpoint) from None
        except (
            aiohttp.ClientError,
            httpx2.HTTPError,
            OSError,
        ) as error:  # The SDK does not wrap all of these.
            raise TransientError(
                f"{who} dropped the connection: {self._endpoint.redact(str(error))[:300]}"
            ) from None
        except (ValueError, TypeError, AttributeError, LookupError, OverflowError, RecursionError) as error:
            raise TransientError(
                f"{who} sent a reply that is not in OpenAI's format ({type(error).__name__})."
            ) from None
