"""The record of a run, as its holder sees it. Resuming a task is running it again over this record."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model
from django.utils import timezone

from runs.engine.stops import TaskError
from runs.events import split_changes
from runs.journal.batch import TOTALS, Batch
from runs.journal.writer import Writer
from runs.models import Run, Step, StepKind, StepStatus, TaskRun


def digest_of(*parts: Any) -> str:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


@dataclass
class StepRequest:
    task_id: str
    key: str  # A path such as "round-2/bear/turn-1". Never the order of calls, which can differ on a resume.
    kind: StepKind
    agent_id: str
    details: dict[str, Any]
    messages: Sequence[dict[str, Any]] = ()
    message_digests: list[str] = field(init=False)
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        self.message_digests = [""]
        for message in self.messages:
            self.message_digests.append(digest_of(self.message_digests[-1], message))
        self.digest = digest_of(self.details, self.message_digests[-1])


class Journal:
    def __init__(self, run: Run, tasks: Iterable[TaskRun], steps: Iterable[Step], writer: Writer) -> None:
        self.run = run
        self.tasks = {task.task_id: task for task in tasks}
        # Set if a write fails. Nothing more is written then, since later changes would build on lost ones.
        self.failure: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self._writer = writer
        self._latest = {(step.task_id, step.key): step for step in steps}
        self._stored_messages: set[str] = set()
        self._changed_tasks: dict[str, TaskRun] = {}
        self._changed_steps: dict[tuple[str, str, int], Step] = {}
        self._new_messages: list[dict[str, Any]] = []
        self._attached: list[Model] = []
        self._next_commit, self._this_commit = asyncio.Event(), asyncio.Event()

    async def step(
        self,
        request: StepRequest,
        work: Callable[[Step], Awaitable[Any]],
        gate: AbstractAsyncContextManager[None],
    ) -> Any:
        """Return the recorded result if there is one. Otherwise pass the gate, do the work and commit it."""
        if (step := self.recall(request)) and step.status == StepStatus.COMPLETED:
            return step.result
        async with gate:
            step = self.begin(request, StepStatus.RUNNING)
            try:
                step.result = await work(step)
            except TaskError as error:
                # Not awaited, so that it commits together with the failure of its task.
                step.error = str(error)
                self.end(step, StepStatus.FAILED)
                raise
            except BaseException:
                self.end(step, StepStatus.INTERRUPTED)
                raise
            self.end(step, StepStatus.COMPLETED)
            await self.commit()
            return step.result

    def recall(self, request: StepRequest) -> Step | None:
        """The latest attempt at this very request."""
        step = self._latest.get((request.task_id, request.key))
        return step if step and step.request_digest == request.digest else None

    def begin(self, request: StepRequest, status: StepStatus) -> Step:
        digests = request.message_digests
        for previous, digest, body in zip(digests, digests[1:], request.messages, strict=False):
            if digest not in self._stored_messages:
                self._stored_messages.add(digest)
                self._new_messages.append(
                    {"run_id": self.run.id, "digest": digest, "previous": previous, "body": body}
                )
        earlier = self._latest.get((request.task_id, request.key))
        step = self._latest[request.task_id, request.key] = Step(
            run_id=self.run.id,
            task_id=request.task_id,
            key=request.key,
            attempt=earlier.attempt + 1 if earlier else 1,
            kind=request.kind,
            status=status,
            agent_id=request.agent_id,
            request=request.details,
            request_digest=request.digest,
            last_message=digests[-1],
            started_at=timezone.now(),
        )
        self._step_changed(step)
        return step

    def end(self, step: Step, status: StepStatus) -> None:
        step.status, step.finished_at = status, timezone.now()
        self._step_changed(step)

    def absorb(self, answered: Iterable[Step]) -> set[str]:
        """Take in the questions that people have answered since the claim. Returns their tasks."""
        news = [
            step
            for step in answered
            if (known := self._latest.get((step.task_id, step.key)))
            and (known.attempt, known.status) == (step.attempt, StepStatus.WAITING)
        ]
        self._latest.update({(step.task_id, step.key): step for step in news})
        return {step.task_id for step in news}

    def attach(self, *rows: Model) -> None:
        """Insert these with the next commit, unless they are there already."""
        self._attached += rows

    def report(self, task_id: str, progress: str) -> None:
        self.tasks[task_id].progress = progress
        self.changed(task_id)

    def changed(self, task_id: str) -> None:
        self._changed_tasks[task_id] = self.tasks[task_id]
        self._writer.schedule(self)

    async def commit(self) -> None:
        """Return once everything recorded so far is on disk."""
        if not self.failure.done():
            self._writer.schedule(self, urgent=True)
            await self._next_commit.wait()
        if self.failure.done():
            raise self.failure.result()

    def take_batch(self) -> Batch:
        run, tasks, steps = self.run, list(self._changed_tasks.values()), self._changed_steps.values()
        totals = {"usage": run.usage, "budget_used": run.budget_used, "unmetered_calls": run.unmetered_calls}
        batch = Batch(
            run.id,
            -1 if self.failure.done() else run.lease_token,  # No lease has that token.
            [getattr(run, name) for name in TOTALS],
            # Copies, because the writer's thread reads them while tasks go on.
            [vars(task).copy() for task in tasks],
            [vars(step).copy() for step in steps],
            self._new_messages,
            self._attached,
            list(split_changes(totals, tasks, list({step.task_id for step in steps}))),
        )
        self._changed_tasks, self._changed_steps, self._new_messages, self._attached = {}, {}, [], []
        self._this_commit, self._next_commit = self._next_commit, asyncio.Event()
        return batch

    def written(self, error: Exception | None) -> None:
        if error and not self.failure.done():
            self.failure.set_result(error)
        self._this_commit.set()

    def _step_changed(self, step: Step) -> None:
        self._changed_steps[step.task_id, step.key, step.attempt] = step
        self._writer.schedule(self)
