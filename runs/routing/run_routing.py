"""Routing inside a run: the choice is a step, and how the work turns out is kept for later runs."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from editor.graph.prompts import TaskResult
from editor.graph.routing import is_routed
from editor.graph.task_types import SubgraphTask
from runs.engine.stops import TaskError
from runs.journal.request import StepRequest, digest_of
from runs.models import Outcome, OutcomeKind, Step, StepKind
from runs.routing.outcomes import SUBJECT_CHARACTERS, judged_by, verdicts_on
from runs.routing.router import Router
from runs.routing.weights import History, past_outcomes
from runs.search.brief import Brief
from runs.search.run_search import RunSearch, in_thread
from runs.tasks.scope import Scope

Work = Callable[[Scope], Awaitable[TaskResult]]


class RunRouting:
    def __init__(self, search: RunSearch) -> None:
        self._search, self._loading = search, asyncio.Lock()
        self._routers: dict[str, Router] = {}

    async def route(self, scope: Scope, brief: Brief) -> str:
        """The id of the agent for this task. A resume gets the same."""
        details = {"about": brief.own[:SUBJECT_CHARACTERS], "prompt": digest_of(brief.whole)}
        request = StepRequest(scope.account.id, scope.path("route"), StepKind.ROUTE, "", details)
        choice = await scope.run.journal.step(request, partial(self._choose, scope, brief), nullcontext())
        return str(choice["agent_id"])

    async def run_routed(self, scope: Scope, brief: Brief, work: Work) -> TaskResult:
        agent_id = await self.route(scope, brief)
        chosen = scope.graph.agents[agent_id].id

        def note(kind: OutcomeKind, agent: str) -> None:
            run, precedent = scope.run.journal.run, scope.run.journal.precedent
            # Work that was reused has been counted once already.
            if not (run.rehearsal or (precedent and all(precedent.reused_steps(scope.account.id)))):
                outcome = Outcome(
                    graph_id=run.graph_id, run_id=run.id, task_id=scope.account.id, key=scope.key
                )
                outcome.agent_id, outcome.kind, outcome.subject = agent, kind, brief.own[:SUBJECT_CHARACTERS]
                scope.run.journal.attach(outcome)

        try:
            result = await work(replace(scope, task=scope.task.model_copy(update={"agent_id": agent_id})))
        except TaskError:
            note(OutcomeKind.FAILED, chosen)
            raise
        if scope.run.journal.has_part(scope.account.id, scope.path("hand-off")):
            note(OutcomeKind.UNSURE, chosen)
        note(OutcomeKind.COMPLETED, scope.row.agent_id or chosen)
        return result

    async def run_check(self, scope: Scope, work: Work) -> TaskResult:
        try:
            result = await work(scope)
        except TaskError:
            await self._pass_verdict(scope, OutcomeKind.CHECK_FAILED)
            raise
        await self._pass_verdict(scope, OutcomeKind.CHECK_PASSED)
        return result

    async def _pass_verdict(self, scope: Scope, kind: OutcomeKind) -> None:
        journal, prompter = scope.run.journal, scope.graph.prompter
        for name in () if scope.rehearsal else judged_by(scope.task, prompter):
            if is_routed(prompter.tasks[name]) or isinstance(prompter.tasks[name], SubgraphTask):
                await journal.commit()
                row = scope.graph.row(name)
                journal.attach(*await in_thread(verdicts_on, journal.run, row, kind, scope.task.id))

    async def _choose(self, scope: Scope, brief: Brief, step: Step) -> dict[str, Any]:
        router = await self._router(scope, step)
        query = router.query(brief)
        async with self._search.embedder(step) as embedder:
            if embedder:
                await embedder.add_meaning(query, brief.titled)
        choice = router.choose(brief, query, router.obstacles(scope.graph.prompter, scope.task, scope.names))
        choice.note, step.agent_id = self._search.note, scope.graph.prefix + choice.agent_id
        return choice.model_dump(mode="json")

    async def _router(self, scope: Scope, step: Step) -> Router:
        graph, run = scope.graph, scope.run.journal.run

        def load() -> Router:
            outcomes = past_outcomes(run.graph_id, [agent.id for agent in graph.agents.values()], run.id)
            return Router(graph.prompter, History(outcomes), graph.prefix)

        async with self._loading:
            if graph.prefix not in self._routers:
                router = await in_thread(load)
                async with self._search.embedder(step) as embedder:
                    if embedder:
                        await router.read_profiles(embedder)
                self._routers[graph.prefix] = router
        return self._routers[graph.prefix]
