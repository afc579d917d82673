"""The one way to a model: slots, the budget, time limits, retries and usage all live here."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from editor.graph.problems import quoted
from editor.graph.schema import Agent
from editor.graph.task_types import BaseTask
from runs.cost.budget import Budget, guess_input
from runs.cost.prices import Tariffs
from runs.engine.driver import Driver
from runs.journal.journal import Journal
from runs.journal.request import StepRequest
from runs.limits.passage import Passage
from runs.limits.quota import Permit
from runs.limits.throttle import provider_key
from runs.llm.answer import Answer, Assembly
from runs.llm.errors import ProviderError, RateLimitedError, TransientError
from runs.llm.pinning import pin_name
from runs.llm.rehearsal import StandIn, placeholder
from runs.llm.sharing import Sharing
from runs.models import Step, StepKind

if TYPE_CHECKING:
    from runs.llm.client import Client

FIRST_BACKOFF_SECONDS = 1.0
LONGEST_BACKOFF_SECONDS = 30.0
LONGEST_RETRY_AFTER_SECONDS = 900
MAX_EXCUSED_REFUSALS = 10
USUAL_ANSWER_TOKENS = 500
PACED_REHEARSAL_CALLS = 60  # A long map would take hours at a pace made for watching.


@dataclass
class Allowance:
    """The working time left for one agent's answer, which may take several steps."""

    seconds: float


@dataclass
class ModelCall:
    task: BaseTask
    key: str
    agent: Agent
    messages: list[dict[str, Any]]
    allowance: Allowance
    parameters: dict[str, Any] = field(default_factory=dict)
    rehearsal_text: str | None = None
    note: str = ""


class Gateway:
    def __init__(
        self,
        journal: Journal,
        driver: Driver,
        clients: Mapping[str, "Client"],
        tariffs: Tariffs,
        passage: Passage,
        sharing: Sharing | None,
        rehearsal_seconds: float,
    ) -> None:
        self._passage, self._sharing = passage, sharing
        self._journal, self._driver, self._clients = journal, driver, clients
        self._budget = Budget(journal, driver, tariffs)
        self._rehearsal_seconds, self._rehearsed_calls = rehearsal_seconds, 0
        self.streams: dict[str, dict[tuple[str, int], Assembly]] = {}  # By task, then by key and attempt.

    async def call(self, call: ModelCall) -> Answer:
        """Ask the agent's model, and then each of its fallback models in turn."""
        requests = [self._request(call, number) for number in range(len(call.agent.fallback_models) + 1)]
        for request in requests[1:]:  # A fallback's recorded answer stands, even if the first model is back.
            if step := self._journal.finished(request):
                return cast(Answer, step.result)
        for request in requests[:-1]:
            try:
                return await self._ask(call, request)
            except ProviderError as error:
                call = replace(
                    call,
                    note=f"A fallback model answered, because {request.details['model']} failed: {error}",
                )
        return await self._ask(call, requests[-1])

    def _ask(self, call: ModelCall, request: StepRequest) -> Awaitable[Answer]:
        if self._sharing:
            return self._sharing.answer(request, partial(self._with_retries, call, request))
        return self._with_retries(call, request)

    def _request(self, call: ModelCall, fallback: int) -> StepRequest:
        agent = call.agent
        pinned = self._journal.run.agent_models[pin_name(agent.id, fallback)]
        settings = agent.model_dump(
            include={"temperature", "max_tokens", "reasoning_effort"}, exclude_defaults=True
        )
        details = {"provider": pinned["provider"], "model": pinned["model"], **settings, **call.parameters}
        key = f"{call.key}/fallback-{fallback}" if fallback else call.key
        return StepRequest(call.task.id, key, StepKind.MODEL, agent.id, details, call.messages)

    async def _with_retries(self, call: ModelCall, request: StepRequest) -> Answer:
        health = self._passage.throttles[provider_key(request.details["provider"])].health
        retry, excused, served = 0, 0, health.successes
        while True:
            try:
                attempt = partial(self._attempt, call, request)
                return cast(Answer, await self._journal.step(request, attempt, self._admit(request)))
            except TransientError as error:
                # If the provider serves others meanwhile, a 429 only means that it was not this call's turn.
                crowded = isinstance(error, RateLimitedError) and retry > 0 and health.successes > served
                served = health.successes
                if crowded and excused < MAX_EXCUSED_REFUSALS:
                    retry, excused = retry - 1, excused + 1
                await self._back_off(call.task, retry, error)
                retry += 1

    @asynccontextmanager
    async def _admit(self, request: StepRequest) -> AsyncIterator[None]:
        key, slot = provider_key(request.details["provider"]), partial(self._driver.slot, request.task_id)
        throttle, permit = self._passage.throttles[key], Permit()
        if throttle.limits.tokens_per_minute:
            permit.tokens = guess_input(request) + (request.details.get("max_tokens") or USUAL_ANSWER_TOKENS)
        async with self._passage.through(key, request.task_id, slot, permit), self._budget.reserve(request):
            started = time.monotonic()
            try:
                yield
            except RateLimitedError as error:
                throttle.health.refused(started, throttle.in_flight, error.retry_after_seconds)
                raise
            except TransientError:
                throttle.health.failed()
                raise
            throttle.health.succeeded()
            if (step := self._journal.recall(request)) and step.input_tokens:
                permit.tokens = step.input_tokens + (step.output_tokens or 0)

    async def _attempt(self, call: ModelCall, request: StepRequest, step: Step) -> Answer:
        body = {**step.request, "messages": call.messages}
        provider = body.pop("provider")
        model = self._stand_in(call) if self._journal.run.rehearsal else self._clients[provider]
        streams = self.streams.setdefault(step.task_id, {})
        assembly = streams[step.key, step.attempt] = Assembly()
        started, cut_off = time.monotonic(), False
        try:
            async with asyncio.timeout(call.allowance.seconds):
                await model.stream(body, assembly)
        except asyncio.CancelledError:
            cut_off = True
            raise
        except TimeoutError:
            cut_off = True
            raise TransientError(
                f"Timed out: agent {quoted(call.agent.id)} did not finish within {call.task.timeout_seconds:g} s."
            ) from None
        finally:
            del streams[step.key, step.attempt]
            if not streams:
                del self.streams[step.task_id]
            assembly.notes += [call.note] if call.note else []
            step.result = answer = assembly.answer()  # What arrived stays on record, even if the step fails.
            self._budget.charge(step, request, assembly, cut_off=cut_off)
        call.allowance.seconds -= time.monotonic() - started
        require_whole_answer(answer, assembly, call.agent)
        return answer

    def _stand_in(self, call: ModelCall) -> StandIn:
        text = call.rehearsal_text or placeholder(call.agent.id)
        self._rehearsed_calls += 1
        return StandIn(text, self._rehearsal_seconds if self._rehearsed_calls <= PACED_REHEARSAL_CALLS else 0)

    async def _back_off(self, task: BaseTask, retry: int, error: TransientError) -> None:
        seconds = retry_delay(error, retry, task.max_retries)
        progress = self._journal.tasks[task.id].progress
        waiting = f"retry {retry + 1} of {task.max_retries} in {max(1, round(seconds))} s"
        self._journal.report(task.id, waiting)
        await self._driver.sleep(seconds)
        if self._journal.tasks[task.id].progress == waiting:
            self._journal.report(task.id, "" if progress.startswith("retry ") else progress)


def retry_delay(error: TransientError, retry: int, max_retries: int) -> float:
    """Seconds to wait before this retry, counted from 0. Raises ProviderError if there is to be none."""
    if retry >= max_retries:
        raise ProviderError(f"{error} (tried {retry + 1} times)" if retry else str(error))
    asked = max(0, error.retry_after_seconds or 0)
    if asked > LONGEST_RETRY_AFTER_SECONDS:
        raise ProviderError(f"{error} It asked for a wait of {asked:,.0f} s, so try again after that.")
    # Jitter on top of Retry-After too, or tasks that were refused together would return together.
    backoff = min(FIRST_BACKOFF_SECONDS * 2**retry, LONGEST_BACKOFF_SECONDS)
    return asked + backoff * random.uniform(0, 0.25) if asked else backoff * random.uniform(0.5, 1)


def require_whole_answer(answer: Answer, assembly: Assembly, agent: Agent) -> None:
    if assembly.finish_reason == "length":
        limit = f"its limit of {agent.max_tokens:,} tokens" if agent.max_tokens else "the model's token limit"
        raise ProviderError(
            f"The answer of agent {quoted(agent.id)} was cut off by {limit}. "
            "Raise its token limit (max_tokens), or ask for less."
        )
    if assembly.refusal or assembly.finish_reason == "content_filter":
        said = assembly.refusal[:500] or "the provider's content filter stopped it."
        raise ProviderError(f"The model refused to answer: {said}")
    if not answer["text"] and "tool_calls" not in answer:
        raise ProviderError(f"Agent {quoted(agent.id)} gave an empty answer.")
