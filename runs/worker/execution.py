"""One run, from its claim to its release."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from editor.graph.algorithms import layers, parents_of
from editor.graph.problems import GraphError, quoted
from editor.graph.prompts import Prompter, TaskResult
from editor.graph.schema import Document
from runs.engine.driver import Driver
from runs.engine.scheduler import Move, Scheduler
from runs.engine.status import RunStatus, TaskStatus
from runs.engine.stops import AwaitingPerson, Suspended, TaskError
from runs.journal.journal import Journal
from runs.journal.writer import Writer
from runs.llm.endpoint import Endpoint
from runs.llm.gateway import Gateway
from runs.models import Request, Run, Step, TaskRun
from runs.pinning import endpoints_for
from runs.tasks import EXECUTORS
from runs.tasks.context import RunContext
from runs.tools.inputs import inputs_of
from runs.tools.toolbox import Toolbox
from runs.worker.leases import Orders

if TYPE_CHECKING:
    from runs.llm.client import Client

logger = logging.getLogger(__name__)

REHEARSAL_SECONDS = 10  # Shared out among a rehearsal's tasks, so that a large graph is no slower to watch.
LONGEST_REHEARSED_CALL_SECONDS = 1.2


@dataclass
class Stored:
    """All that a worker needs from the database to take a run up."""

    run: Run
    document: Document
    tasks: list[TaskRun]
    steps: list[Step]
    endpoints: dict[str, Endpoint]
    inputs: dict[str, Any]

    @classmethod
    def load(cls, run: Run) -> "Stored":
        unfinished = run.tasks.exclude(status=TaskStatus.COMPLETED).values("task_id")
        steps = list(run.steps.filter(task_id__in=unfinished).order_by("attempt"))
        document = Document.model_validate(run.version.document)
        return cls(
            run, document, list(run.tasks.all()), steps, endpoints_for(run.agent_models), inputs_of(run)
        )


@dataclass
class Ending:
    outcome: RunStatus
    reason: str = ""
    output: str | None = None


class Execution:
    def __init__(
        self,
        stored: Stored,
        writer: Writer,
        clients: Mapping[str, "Client"],
        *,
        paced: bool,
        on_move: Callable[[TaskRun], None],
    ) -> None:
        document, self._on_move = stored.document, on_move
        self._tasks = {task.id: task for task in document.tasks}
        self._results = {
            task.task_id: TaskResult(task.summary, task.data)
            for task in stored.tasks
            if task.status == TaskStatus.COMPLETED
        }
        self._pause_requested = self._stopping = False
        self.journal = Journal(stored.run, stored.tasks, stored.steps, writer)

        parents = parents_of(document.tasks)
        in_order = {task_id: parents[task_id] for layer in layers(parents) for task_id in layer}
        statuses = {task.task_id: TaskStatus(task.status) for task in stored.tasks}
        self.driver = Driver(
            Scheduler(in_order, document.max_concurrency, statuses), self._execute, self._record
        )
        seconds = min(LONGEST_REHEARSED_CALL_SECONDS, REHEARSAL_SECONDS / max(1, len(parents))) * paced
        self.gateway = Gateway(self.journal, self.driver, clients, seconds if seconds > 0.05 else 0)
        self._toolbox = Toolbox(self.journal, self.driver, writer.call)
        self._context = RunContext(
            {agent.id: agent for agent in document.agents},
            Prompter(document, stored.inputs, self._results, self._toolbox.note_reading),
            self.journal,
            self.driver,
            self.gateway,
            self._toolbox,
        )
        # With nowhere to keep results, every further call would be money lost.
        self.journal.failure.add_done_callback(lambda _: self.stop(at_once=True))

    async def run(self) -> Ending:
        outcome = await self.driver.run()
        await self._toolbox.close(at_once=self._stopping)
        await self.journal.commit()
        if outcome == RunStatus.FAILED:
            first, *others = [
                task for task in self.journal.tasks.values() if task.status == TaskStatus.FAILED
            ]
            more = f" {len(others):,} more failed too." if others else ""
            return Ending(outcome, f"Task {quoted(first.task_id)} failed: {first.error[:500]}{more}")
        if outcome != RunStatus.COMPLETED:
            return Ending(outcome)
        try:
            return Ending(outcome, output=self._context.prompter.output())
        except GraphError as error:
            return Ending(RunStatus.FAILED, str(error))

    def obey(self, orders: Orders) -> None:
        if self.driver.finished:
            return  # The release looks at the orders again, and must see that these were not carried out.
        self.journal.run.token_budget, self.journal.run.answer_count = (
            orders.token_budget,
            orders.answer_count,
        )
        for task_id in self.journal.absorb(orders.answered):
            self.driver.wake(task_id)
        if orders.request == Request.CANCEL:
            self.stop(at_once=True)
        elif orders.request == Request.PAUSE:
            self.driver.pause()
        elif self._pause_requested and not self._stopping:
            self.driver.unpause()
        self._pause_requested = orders.request == Request.PAUSE

    def stop(self, *, at_once: bool) -> None:
        self._stopping = True
        (self.driver.abort if at_once else self.driver.pause)()

    async def _execute(self, task_id: str) -> None:
        task, row = self._tasks[task_id], self.journal.tasks[task_id]
        try:
            self._results[task_id] = result = await EXECUTORS[task.type](self._context, task)
        except (Suspended, AwaitingPerson):
            raise
        except (TaskError, GraphError) as error:
            row.error = str(error)
            raise
        except Exception as error:
            if self.journal.failure.done():
                raise asyncio.CancelledError from error
            logger.exception("Task %r of run %s met an unexpected error", task_id, self.journal.run.id)
            row.error = (
                f"Swarm Canvas met an unexpected error ({type(error).__name__}). The server's log has more."
            )
            raise
        finally:
            self.gateway.streams.pop(task_id, None)
        row.summary, row.data = result.summary, result.data

    def _record(self, move: Move) -> None:
        row = self.journal.tasks[move.task_id]
        row.status, row.blocked_by, row.progress = move.status, list(move.blocked_by), ""
        if move.status == TaskStatus.RUNNING:
            row.started_at = row.started_at or timezone.now()
            row.agent_id = getattr(self._tasks[move.task_id], "agent_id", "")
        elif move.status in (TaskStatus.COMPLETED, TaskStatus.FAILED):
            row.finished_at = timezone.now()
        self.journal.changed(move.task_id)
        self._on_move(row)
