"""The record of a run, as its holder sees it. Resuming a task is running it again over this record."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager
from itertools import chain
from operator import attrgetter
from typing import Any

from django.db.models import Model
from django.utils import timezone

from runs.engine.status import TaskStatus
from runs.engine.stops import TaskError
from runs.events import split_changes
from runs.journal.batch import SPENDING, TOTALS, Batch
from runs.journal.request import StepRequest
from runs.journal.writer import Writer
from runs.llm.answer import Tokens
from runs.llm.errors import ContextOverflowError
from runs.models import PartKind, Run, Standing, Step, StepKind, StepStatus, TaskPart, TaskRun
from runs.monitoring.news import Lookout, Row, is_monitored
from runs.reuse.precedent import OVERFLOW, Precedent, worth_of

SURE_SECONDS = 4  # For this long after a commit, the lease cannot have passed to another worker.


class Journal:
    def __init__(
        self,
        run: Run,
        tasks: Iterable[TaskRun],
        parts: Iterable[TaskPart],
        steps: Iterable[Step],
        writer: Writer,
        precedent: Precedent | None = None,
    ) -> None:
        self.run, self.precedent = run, precedent
        self.tasks = {task.task_id: task for task in tasks}
        # Set if a write fails. Nothing more is written then, since later changes would build on lost ones.
        self.failure: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self._writer = writer
        self._latest = {(step.task_id, step.key): step for step in steps}
        if precedent:
            precedent.resume(self._latest.values())
        self._parts = {(part.task_id, part.key): part for part in parts}
        loaded = chain[Row](self.tasks.values(), self._parts.values(), self._latest.values())
        self._lookout = Lookout(run, loaded) if is_monitored() else None
        self._changed_parts: dict[tuple[str, str], TaskPart] = {}
        self._stored_messages: set[str] = set()
        self._changed_tasks: dict[str, TaskRun] = {}
        self._changed_steps: dict[tuple[str, str, int], Step] = {}
        self._new_messages: list[dict[str, Any]] = []
        self._attached: list[Model] = []
        self._next_commit, self._this_commit = asyncio.Event(), asyncio.Event()
        self._sure_at = self._taken_at = time.monotonic()

    async def step(
        self,
        request: StepRequest,
        work: Callable[[Step], Awaitable[Any]],
        gate: AbstractAsyncContextManager[None],
    ) -> Any:
        """Return the recorded result if there is one. Otherwise pass the gate, do the work and commit it."""
        if step := self.finished(request):
            return step.result
        async with gate:
            step = self.begin(request, StepStatus.RUNNING)
            try:
                if time.monotonic() - self._sure_at > SURE_SECONDS:
                    await self.commit()  # It raises in a worker that was frozen, whose step another has made.
                step.result = await work(step)
            except TaskError as error:
                # Not awaited, so that it commits together with the failure of its task.
                step.error, step.footprint = (
                    str(error),
                    OVERFLOW if isinstance(error, ContextOverflowError) else None,
                )
                step.error_type = type(error).__name__
                self.end(step, StepStatus.FAILED)
                raise
            except BaseException:
                self.end(step, StepStatus.INTERRUPTED)
                raise
            self.end(step, StepStatus.COMPLETED)
            await self.commit()
            return step.result

    def finished(self, request: StepRequest) -> Step | None:
        """This request's completed step, from this run or else from the one that it reuses."""
        if step := self.recall(request):
            return step if step.status == StepStatus.COMPLETED else None
        if not self.precedent or request.kind == StepKind.TOOL:  # The toolbox must also look at the files.
            return None
        earlier = self.precedent.take(request.task_id, request.key, request.digest)
        if earlier and earlier.footprint == OVERFLOW:
            step = self.copy(request, earlier, StepStatus.FAILED)
            raise ContextOverflowError(step.error)
        return earlier and self.copy(request, earlier)

    def copy(self, request: StepRequest, earlier: Step, status: StepStatus = StepStatus.COMPLETED) -> Step:
        """Free and repeatable, so nothing waits for its commit."""
        step = self.begin(request, status)
        step.reused, step.result, step.error, step.finished_at = (
            True,
            earlier.result,
            earlier.error,
            step.started_at,
        )
        step.footprint = worth_of(earlier) if status == StepStatus.COMPLETED else earlier.footprint
        return step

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
            part=self._part_holding(request.task_id, request.key),
            attempt=earlier.attempt + 1 if earlier else 1,
            kind=request.kind,
            status=status,
            agent_id=request.agent_id,
            request=request.details,
            request_digest=request.digest,
            last_message=digests[-1],
            started_at=timezone.now(),
        )
        if self.precedent:
            self.precedent.note(step)
        self._step_changed(step)
        return step

    def end(self, step: Step, status: StepStatus) -> None:
        step.status, step.finished_at = status, timezone.now()
        self._step_changed(step)

    def has_step(self, task_id: str, key: str) -> bool:
        return (task_id, key) in self._latest

    def reject(self, task_id: str, key: str, message: str) -> TaskError:
        """Mark the last step at or under this key as failed after all, so that a resume makes a new attempt."""
        step = self._latest.get((task_id, key))
        if not step or step.status != StepStatus.COMPLETED:
            inside = (
                step
                for (owner, path), step in self._latest.items()
                if owner == task_id and path.startswith(f"{key}/")
            )
            step = max(inside, key=attrgetter("started_at"))
        step.status, step.error = StepStatus.FAILED, message
        self._step_changed(step)
        return TaskError(message)

    def task(self, task_id: str) -> TaskRun:
        """A planner's new tasks get their rows here."""
        if task_id not in self.tasks:
            self.tasks[task_id] = TaskRun(run_id=self.run.id, task_id=task_id)
        return self.tasks[task_id]

    def part(
        self, task_id: str, parent: str, key: str, kind: PartKind, title: str, details: dict[str, Any]
    ) -> TaskPart:
        if (task_id, key) not in self._parts:
            self._parts[task_id, key] = TaskPart(
                run_id=self.run.id,
                task_id=task_id,
                parent=parent,
                key=key,
                kind=kind,
                title=title,
                details=details,
            )
            self.touch(self._parts[task_id, key])
        return self._parts[task_id, key]

    @property
    def parts(self) -> Iterable[TaskPart]:
        return self._parts.values()

    @property
    def latest_steps(self) -> Iterable[Step]:
        """The last attempt at each step that this holder has loaded or made."""
        return self._latest.values()

    def has_part(self, task_id: str, key: str) -> bool:
        return (task_id, key) in self._parts

    def _part_holding(self, task_id: str, key: str) -> str:
        while key and (task_id, key) not in self._parts:
            key = key.rpartition("/")[0]
        return key

    def move(self, row: Standing, status: TaskStatus, reason: str = "") -> None:
        row.status, row.reason = status, reason or row.reason
        if status != TaskStatus.WAITING:
            row.progress = ""
        if status == TaskStatus.RUNNING:
            row.started_at = row.started_at or timezone.now()
        elif status in (TaskStatus.COMPLETED, TaskStatus.FAILED):
            row.finished_at = timezone.now()
        self.touch(row)

    def touch(self, row: Standing) -> None:
        if isinstance(row, TaskPart):
            self._changed_parts[row.task_id, row.key] = row
        elif isinstance(row, TaskRun):
            self._changed_tasks[row.task_id] = row
        self._writer.schedule(self)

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

    def add_usage(self, step: Step, tokens: Tokens | None, cost_usd: float | None) -> None:
        rows: list[Standing] = [self.tasks[step.task_id]]
        while part := self._parts.get((step.task_id, getattr(rows[-1], "parent", step.part))):
            rows.append(part)
        for metered in (step, *rows, self.run):
            metered.add_usage(tokens, cost_usd)
        for row in rows:
            self.touch(row)

    def report(self, task_id: str, progress: str) -> None:
        self.tasks[task_id].progress = progress
        self.touch(self.tasks[task_id])

    async def commit(self) -> None:
        """Return once everything recorded so far is on disk."""
        if not self.failure.done():
            self._writer.schedule(self, urgent=True)
            await self._next_commit.wait()
        if self.failure.done():
            raise self.failure.result()

    def take_batch(self) -> Batch:
        run, tasks, steps = self.run, list(self._changed_tasks.values()), self._changed_steps.values()
        totals = {"usage": run.usage, **{name: getattr(run, name) for name in SPENDING}}
        stepped = {step.task_id for step in steps} | {task_id for task_id, _ in self._changed_parts}
        batch = Batch(
            run.id,
            -1 if self.failure.done() else run.lease_token,  # No lease has that token.
            [getattr(run, name) for name in TOTALS],
            # Copies, because the writer's thread reads them while tasks go on.
            [vars(task).copy() for task in tasks],
            [vars(part).copy() for part in self._changed_parts.values()],
            [vars(step).copy() for step in steps],
            self._new_messages,
            self._attached,
            list(split_changes(totals, tasks, list(stepped))),
        )
        if self._lookout:
            changed = chain[Row](steps, self._changed_parts.values(), tasks)
            batch.news = self._lookout.news_in(changed, self._new_messages)
        self._changed_tasks, self._changed_steps, self._new_messages, self._attached = {}, {}, [], []
        self._changed_parts, self._taken_at = {}, time.monotonic()
        self._this_commit, self._next_commit = self._next_commit, asyncio.Event()
        return batch

    def written(self, error: Exception | None) -> None:
        if error and not self.failure.done():
            self.failure.set_result(error)
        self._sure_at = self._taken_at
        self._this_commit.set()

    def _step_changed(self, step: Step) -> None:
        self._changed_steps[step.task_id, step.key, step.attempt] = step
        self._writer.schedule(self)
