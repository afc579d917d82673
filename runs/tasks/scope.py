"""Where a piece of work stands: in which run, graph and task, and under which key in the journal."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from editor.graph.problems import GraphError
from editor.graph.prompts import Names, TaskResult
from editor.graph.task_types import Task
from runs.engine.driver import Driver
from runs.engine.status import TaskStatus
from runs.engine.stops import AwaitingPerson, Suspended, TaskError
from runs.journal.journal import Journal
from runs.journal.questions import ask
from runs.llm.gateway import Gateway
from runs.models import PartKind, Standing, TaskPart
from runs.replies import PersonReply, Question
from runs.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from runs.tasks.experience import Experience
    from runs.tasks.graph_run import GraphRun

T = TypeVar("T")
MAX_ITEMS = 200_000
FAILURES = (TaskError, GraphError)


@dataclass
class RunContext:
    journal: Journal
    driver: Driver
    gateway: Gateway
    toolbox: Toolbox
    experience: "Experience | None" = None
    items: int = 0
    _counted: set[tuple[str, str]] = field(default_factory=set)

    def count_items(self, scope: "Scope", count: int) -> None:
        """Maps inside maps multiply, and those with no model would never meet the token budget."""
        if (scope.account.id, scope.key) in self._counted:  # A map starts again after each answer or pause.
            return
        if self.items + count > MAX_ITEMS:
            raise TaskError(
                f"for_each was given {count:,} items, and a run may map over {MAX_ITEMS:,} in all."
            )
        self.items += count
        self._counted.add((scope.account.id, scope.key))


@dataclass(frozen=True)
class Scope:
    run: RunContext
    graph: "GraphRun"
    task: Task
    account: Task  # The task as the journal and the slots know it: inside a subgraph, under the outermost id.
    row: Standing
    key: str
    names: Names
    recalled: str = ""  # From long-term memory, for every agent that works here.

    @property
    def rehearsal(self) -> bool:
        return self.run.journal.run.has_stand_in

    def path(self, name: str) -> str:
        return f"{self.key}/{name}" if self.key else name

    def seeing(self, **names: Any) -> "Scope":
        return replace(self, names={**self.names, **names})

    def prompt(self, template: str) -> str:
        return self.graph.prompter.prompt(self.task, template, self.names)

    def text(self, template: str, field: str) -> str:
        return self.graph.prompter.text(self.task, template, field, self.names)

    def value(self, expression: str, field: str) -> Any:
        return self.graph.prompter.value(self.task, expression, field, self.names)

    def report(self, progress: str) -> None:
        self.row.progress = progress
        self.run.journal.touch(self.row)

    def explain(self, reason: str) -> None:
        self.row.reason = reason
        self.run.journal.touch(self.row)

    def ask_person(self, name: str, question: Question) -> PersonReply:
        return ask(self.run.journal, self.account.id, self.path(name), self.row.agent_id, question)

    def part_row(self, name: str, kind: PartKind, title: str, **details: Any) -> TaskPart:
        return self.run.journal.part(self.account.id, self.key, self.path(name), kind, title, details)

    async def part(
        self,
        row: TaskPart,
        work: Callable[["Scope"], Awaitable[TaskResult]],
        *,
        replay: bool = False,
        tolerated: bool = False,
    ) -> TaskResult:
        """Do a part's work once. `replay` runs it again over the journal, for the state that it builds.

        A failure is remembered too, until a person resumes the run; a `tolerated` one for good, since what
        follows has built on it.
        """
        scope, journal = replace(self, row=row, key=row.key), self.run.journal
        if row.status == TaskStatus.FAILED:
            raise TaskError(row.error)
        if row.status == TaskStatus.COMPLETED:
            return await work(scope) if replay else TaskResult(row.summary, row.data)
        journal.move(row, TaskStatus.RUNNING)
        try:
            result = await work(scope)
        except FAILURES as error:
            row.error, row.unhandled = str(error), not tolerated
            journal.move(row, TaskStatus.FAILED)
            raise TaskError(row.error) from None
        except BaseException as stop:
            journal.move(row, TaskStatus.WAITING if isinstance(stop, AwaitingPerson) else TaskStatus.PENDING)
            raise
        row.summary, row.data = result.summary, result.data
        if row.kind in (PartKind.ITEM, PartKind.PASS, PartKind.VOTE):
            self.row.agent_id = row.agent_id
        journal.move(row, TaskStatus.COMPLETED)
        return result


async def together(branches: Iterable[Awaitable[T]]) -> list[T]:
    """Run branches side by side. If one stops, the others still finish their calls, which are paid for."""
    outcomes = await asyncio.gather(*branches, return_exceptions=True)
    stops = [outcome for outcome in outcomes if isinstance(outcome, BaseException)]
    if stops:
        raise min(stops, key=lambda stop: 2 * isinstance(stop, AwaitingPerson) + isinstance(stop, Suspended))
    return [outcome for outcome in outcomes if not isinstance(outcome, BaseException)]
