"""One run, from its claim to its release."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from editor.graph.nesting import every_graph
from editor.graph.problems import GraphError
from editor.graph.routing import is_routed
from editor.graph.schema import Document
from runs.cost.prices import Tariffs, tariffs_for
from runs.engine.status import RunStatus, TaskStatus
from runs.journal.journal import Journal
from runs.journal.writer import Writer
from runs.limits.passage import Passage
from runs.limits.throttle import Throttles
from runs.llm.endpoint import Endpoint
from runs.llm.gateway import Gateway
from runs.llm.pinning import endpoints_for
from runs.llm.sharing import InFlight, Sharing
from runs.models import Request, Run, Step, TaskPart, TaskRun
from runs.prediction.history import History
from runs.prediction.observing import observations
from runs.prediction.predictor import Predictor, takes_time
from runs.reuse.forecast import setting_of
from runs.reuse.precedent import Precedent
from runs.reuse.staleness import Edits
from runs.steering.course import Course
from runs.tasks.graph_run import GraphRun
from runs.tasks.scope import RunContext
from runs.tasks.speculation import Speculation, likely_outcomes
from runs.tools.inputs import inputs_of
from runs.tools.toolbox import Toolbox
from runs.worker.leases import Orders

if TYPE_CHECKING:
    from runs.llm.client import Client
    from runs.tasks.experience import Experience


REHEARSAL_SECONDS = 10  # Shared out among a rehearsal's tasks, so that a large graph is no slower to watch.
LONGEST_REHEARSED_CALL_SECONDS = 1.2


@dataclass
class Stored:
    """All that a worker needs from the database to take a run up."""

    run: Run
    document: Document
    tasks: list[TaskRun]
    parts: list[TaskPart]
    steps: list[Step]
    endpoints: dict[str, Endpoint]
    tariffs: Tariffs
    inputs: dict[str, Any]
    precedent: Precedent | None
    history: History

    @classmethod
    def load(cls, run: Run) -> "Stored":
        unfinished = run.tasks.exclude(status=TaskStatus.COMPLETED).values("task_id")
        steps = list(run.steps.filter(task_id__in=unfinished).order_by("attempt"))
        document = Document.model_validate(run.version.document)
        return cls(
            run,
            document,
            list(run.tasks.all()),
            list(run.parts.filter(task_id__in=unfinished)),
            steps,
            endpoints_for(run.agent_models),
            tariffs_for(run.agent_models.values()),
            inputs_of(run),
            precedent_of(run, document),
            History.of(run.graph_id) if takes_time(document) else History(),
        )


def precedent_of(run: Run, document: Document) -> Precedent | None:
    if run.replay:
        from runs.replay.playback import Playback

        return Playback(run)
    if not run.source:
        return None
    edits, task_ids = (
        Edits(setting_of(run.source), setting_of(run, document)),
        {task.id for task in document.tasks},
    )
    return Precedent.load(run, task_ids, set(filter(edits.reason, task_ids)))


def journal_and_toolbox_for(run: Run) -> tuple[type[Journal], type[Toolbox]]:
    if not run.replay:
        return Journal, Toolbox
    from runs.replay.journal import ReplayJournal
    from runs.replay.toolbox import ReplayToolbox

    return ReplayJournal, ReplayToolbox


def experience_for(journal: Journal, document: Document) -> "Experience | None":
    routes = any(is_routed(task) for _, graph in every_graph(document) for task in graph.tasks)
    if not (routes or document.memory.enabled):
        return None
    from runs.tasks.experience import Experience  # With NumPy, which no other run needs.

    return Experience(journal, document.memory)


@dataclass
class Ending:
    outcome: RunStatus
    reason: str = ""
    output: str | None = None
    breakpoints: Sequence[str] = ()


class Execution:
    def __init__(
        self,
        stored: Stored,
        writer: Writer,
        clients: Mapping[str, "Client"],
        throttles: Throttles,
        in_flight: InFlight,
        *,
        paced: bool,
        on_move: Callable[[TaskRun], None],
    ) -> None:
        self._pause_requested = self._stopping = False
        new_journal, new_toolbox = journal_and_toolbox_for(stored.run)
        self.journal = journal = new_journal(
            stored.run, stored.tasks, stored.parts, stored.steps, writer, stored.precedent
        )
        self._course = Course(journal)
        self._predictor, self._since = Predictor(stored.history, stored.run.agent_models), timezone.now()
        self._graph = GraphRun(
            stored.document,
            stored.inputs,
            lambda task: journal.task(task.id),
            on_move,
            self._predictor,
            course=self._course,
        )
        self.driver = self._graph.driver
        seconds = min(LONGEST_REHEARSED_CALL_SECONDS, REHEARSAL_SECONDS / len(stored.tasks)) * paced
        passage, sharing = Passage(journal, self.driver, throttles), None
        if (stored.document.merge_calls or stored.document.cache_hours) and not stored.run.rehearsal:
            sharing = Sharing(stored.document, journal, self.driver, in_flight, writer.call)
        self.gateway = Gateway(
            journal, self.driver, clients, stored.tariffs, passage, sharing, seconds if seconds > 0.05 else 0
        )
        self._toolbox = new_toolbox(journal, self.driver, passage, writer.call)
        self._experience = experience_for(journal, stored.document)
        self._graph.run = RunContext(journal, self.driver, self.gateway, self._toolbox, self._experience)
        for condition, outcome in likely_outcomes(stored.run, stored.document, self._predictor).items():
            self.driver.after_each_turn.append(Speculation(self._graph, condition, outcome, throttles).look)
        # With nowhere to keep results, every further call would be money lost.
        self.journal.failure.add_done_callback(lambda _: self.stop(at_once=True))

    async def run(self) -> Ending:
        outcome = await self.driver.run()
        await self._toolbox.close(at_once=self._stopping)
        await self.journal.commit()
        if self._experience:
            await self._experience.finish(outcome, self._graph.prompter)
        if outcome == RunStatus.FAILED:
            return Ending(outcome, self._graph.failure())
        if outcome == RunStatus.PAUSED:
            scheduler = self._graph.scheduler
            return Ending(outcome, self._course.why_paused(scheduler), breakpoints=scheduler.breakpoints)
        if outcome != RunStatus.COMPLETED:
            return Ending(outcome)
        if alone := self._course.wishes.alone:
            return Ending(outcome, output=self.journal.tasks[alone].summary)
        try:
            return Ending(outcome, output=self._graph.prompter.output())
        except GraphError as error:
            return Ending(RunStatus.FAILED, str(error))

    def learn(self) -> None:
        """Add the tasks that ended to the graph's history. It blocks, and is called once the run is released."""
        run, document = self.journal.run, self._graph.document
        if run.rehearsal or run.replay or self.journal.failure.done() or not takes_time(document):
            return
        if seen := list(observations(self.journal, document, self._predictor, self._since)):
            task_count = sum(len(graph.tasks) for _, graph in every_graph(document))
            History.record(run.graph_id, run.agent_models, seen, task_count)

    def obey(self, orders: Orders) -> None:
        if self.driver.finished:
            return  # The release looks at the orders again, and must see that these were not carried out.
        run = self.journal.run
        run.token_budget, run.usd_budget = orders.token_budget, orders.usd_budget
        run.answer_count = orders.answer_count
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
