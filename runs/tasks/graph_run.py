"""One graph being run: the whole run's, or a subgraph's. It joins the scheduler to the task types."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from editor.graph.fallbacks import fallback_owners
from editor.graph.growth import Change, grown
from editor.graph.nesting import qualified_agents
from editor.graph.problems import quoted
from editor.graph.prompts import Prompter, TaskResult
from editor.graph.schema import Document
from editor.graph.task_types import Task
from runs.engine.driver import Driver
from runs.engine.plan import Completion, Growth, Move, Record, Substitute, Unhandled
from runs.engine.scheduler import Scheduler
from runs.engine.status import TaskStatus
from runs.engine.stops import AwaitingPerson, Suspended
from runs.models import PartKind, StandIn, Standing
from runs.prediction.predictor import Predictor
from runs.steering.course import Course
from runs.tasks.executors import execute
from runs.tasks.loops import with_loops
from runs.tasks.nodes import node_of, nodes_of, outcome_of, recorded_changes
from runs.tasks.scope import FAILURES, RunContext, Scope

logger = logging.getLogger(__name__)
perform = partial(with_loops, execute)


class GraphRun:
    """`row_of` gives the row that records a task. Inside a subgraph, `outer` is the task that runs it."""

    run: RunContext

    def __init__(
        self,
        document: Document,
        inputs: Mapping[str, Any],
        row_of: Callable[[Task], Standing],
        on_move: Callable[[Any], None],
        predictor: Predictor,
        outer: Scope | None = None,
        prefix: str = "",
        course: Course | None = None,
    ) -> None:
        self._course, self._predictor = course, predictor
        self.prefix, self._outer, self._row_of, self._on_move = prefix, outer, row_of, on_move
        self._changes = recorded_changes(document, row_of)
        self.added_by = {
            task.id: planner for planner, change in self._changes.items() for task in change.added
        }
        self._drawn = document
        self.document = self._grown()
        self.agents = qualified_agents(prefix, document)
        self._rows = {task.id: row_of(task) for task in self.document.tasks}
        self.results = {
            task_id: TaskResult(row.summary, row.data)
            for task_id, row in self._rows.items()
            if row.status == TaskStatus.COMPLETED
        }
        self.prompter = Prompter(self.document, inputs, self.results, self.note_reading)
        self._owners = fallback_owners(document.tasks)
        self.scheduler = self._scheduler()
        self._limit()
        self.driver = Driver(self.scheduler, self._execute, self._record)

    def _scheduler(self) -> Scheduler:
        nodes = nodes_of(self.document, self._changes)
        nodes = {name: nodes[name] for name in self._predictor.order(self.document, nodes, self.prefix)}
        nodes = self._course.nodes(self.document, nodes) if self._course else nodes
        statuses = {task_id: TaskStatus(row.status) for task_id, row in self._rows.items()}
        outcomes = {task_id: outcome_of(result.summary) for task_id, result in self.results.items()}
        return Scheduler(nodes, self.document.max_concurrency, statuses, outcomes)

    def _limit(self) -> None:
        if self._course:
            self.scheduler.allow(self._course.allowed(self.document))

    def nested(self, outer: Scope, document: Document, inputs: Mapping[str, Any], prefix: str) -> "GraphRun":
        """Its own slots only bound how many of its tasks go at once. Each call still takes one of the run's."""

        def row_of(task: Task) -> Standing:
            name = "task-" + task.id.replace("%", "%25").replace("/", "%2F")
            return outer.part_row(name, PartKind.TASK, task.title or task.id, id=task.id, type=task.type)

        def on_move(_: Standing) -> None:
            outer.report(f"{len(inner.results):,} of {len(inner.document.tasks):,} tasks")

        inner = GraphRun(document, inputs, row_of, on_move, self._predictor, outer, prefix)
        inner.run = self.run
        return inner

    def grow(self, planner: str, change: Change) -> None:
        """The scheduler and the rows follow as the planner completes, so that both are one commit."""
        self._changes[planner] = change
        self.added_by |= {task.id: planner for task in change.added}
        self.document = self._grown()
        self.prompter = Prompter(self.document, self.prompter.inputs, self.results, self.note_reading)
        self.scheduler.rank(self._predictor.order(self.document, nodes_of(self.document, {}), self.prefix))
        self._limit()

    def _grown(self) -> Document:
        # Not in the order in which planners finished, or a resume could reorder a prompt and pay for it again.
        return grown(self._drawn, [self._changes[planner] for planner in sorted(self._changes)])

    def row(self, task_id: str) -> Standing:
        return self._rows[task_id]

    def planning_depth(self, task_id: str) -> int:
        return 1 + self.planning_depth(self.added_by[task_id]) if task_id in self.added_by else 1

    def failure(self) -> str:
        failed = [(name, row) for name, row in self._rows.items() if row.unhandled]
        (task_id, row), *others = sorted(failed, key=lambda each: each[0] in self._owners)
        more = f" {len(others):,} more failed too." if others else ""
        return f"Task {quoted(task_id)} failed: {row.error[:500]}{more}"

    def note_reading(self, task_id: str, path: str) -> None:
        self.run.toolbox.note_reading(self._outer.account.id if self._outer else task_id, path)

    def scope(self, task_id: str) -> Scope:
        task, row = self.prompter.tasks[task_id], self._rows[task_id]
        names = {"error": self._rows[self._owners[task_id]].error} if task_id in self._owners else {}
        account = task.model_copy(update={"id": self._outer.account.id}) if self._outer else task
        return Scope(self.run, self, task, account, row, getattr(row, "key", ""), names)

    async def _execute(self, task_id: str) -> Completion:
        scope = self.scope(task_id)
        try:
            self.run.driver.stop_if_pausing()
            work = self._course.perform(scope, perform) if self._course else perform(scope)
            self.results[task_id] = result = await work
        except Suspended:
            if self._outer:  # Its driver has not been told of the pause, and would start the task again.
                self.driver.pause()
            raise
        except AwaitingPerson:
            raise
        except FAILURES as error:
            scope.row.error = str(error)
            raise
        except Exception as error:
            if self.run.journal.failure.done():
                self.driver.pause()
                raise asyncio.CancelledError from error
            logger.exception("Task %r of run %s met an unexpected error", task_id, self.run.journal.run.id)
            scope.row.error = (
                f"Swarm Canvas met an unexpected error ({type(error).__name__}). The server's log has more."
            )
            raise
        scope.row.summary, scope.row.data = result.summary, result.data
        if change := self._changes.get(task_id):
            nodes = {task.id: node_of(task) for task in change.added}
            return Completion(growth=Growth(nodes, change.connections, change.dropped))
        return Completion(outcome_of(result.summary))

    def _record(self, record: Record) -> None:
        task_id, journal = record.task_id, self.run.journal
        if task_id not in self._rows:
            self._rows[task_id] = self._row_of(self.prompter.tasks[task_id])
        row = self._rows[task_id]
        match record:
            case Move(status=status, blocked_by=chain, reason=reason):
                row.blocked_by = list(chain)
                journal.move(row, status, reason and f"Skipped because {reason}.")
                self._on_move(row)
                return
            case Substitute(fallback=""):
                self.results[task_id] = TaskResult(row.error)
                row.stand_in, row.reason = StandIn.ERROR, "Its children go on, with the error as its result."
            case Substitute(fallback=fallback):
                self.results[task_id] = self.results[fallback]
                row.stand_in, row.reason = StandIn.FALLBACK, f"The result of {fallback} stands in."
            case Unhandled():
                row.unhandled = True
        journal.touch(row)
