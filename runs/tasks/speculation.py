"""Works ahead on the likelier branch of a condition, in slots that would stand idle.

Working ahead only fills the journal. The task stays pending, and if its turn comes it runs as always and finds
its steps done, so a guess can change the time and the cost of a run but never a status or a result.
"""

import copy
import logging
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from editor.graph.algorithms import children_of, parents_of
from editor.graph.prompts import Prompter, TaskResult
from editor.graph.schema import Document
from editor.graph.task_types import (
    ApprovalTask,
    ConditionTask,
    DebateTask,
    SingleTask,
    Task,
    TemplateTask,
    wanted_outcomes,
)
from runs.engine.status import TaskStatus
from runs.engine.stops import Suspended
from runs.limits.throttle import Throttles, provider_key
from runs.models import Run
from runs.prediction.predictor import Predictor
from runs.reuse.staleness import Setting
from runs.steering.hand_written import hand_written
from runs.steering.wishes import Steering
from runs.tasks.graph_run import GraphRun, perform
from runs.tasks.scope import FAILURES

logger = logging.getLogger(__name__)
WORKING_AHEAD = "started early, on a guess"


def likely_outcomes(run: Run, document: Document, predictor: Predictor) -> dict[str, str]:
    """For each condition that opts in, its commonest outcome of late, or else its first."""
    conditions = [task for task in document.tasks if isinstance(task, ConditionTask) and task.speculate]
    if not conditions or run.rehearsal or Steering.of(run).alone:
        return {}
    chances = {task.id: predictor.outcomes(task) for task in conditions}
    return {task_id: max(each, key=each.__getitem__) for task_id, each in chances.items()}


class Speculation:
    """The guess about one condition."""

    def __init__(self, graph: GraphRun, condition: str, outcome: str, throttles: Throttles) -> None:
        self._throttles = throttles
        self._graph, self._condition, self._outcome = graph, condition, outcome
        self._statuses, self._journal = graph.scheduler.statuses, graph.run.journal
        self._pins = Steering.of(self._journal.run).pins
        self._names = Setting(graph.document, {}, {}).names_used
        self._children = children_of(parents_of(graph.document.tasks))
        self._guessed = {condition: hand_written(graph.prompter.tasks[condition], outcome)}
        self._candidates = dict.fromkeys(self._children[condition])
        self._started = {name for name, row in self._journal.tasks.items() if row.progress == WORKING_AHEAD}
        self._busy: set[str] = set()

    def look(self) -> None:
        """Called whenever the scheduler has had its turn."""
        for task_id in [name for name in self._started if self._statuses[name] is not TaskStatus.PENDING]:
            self._conclude(task_id)
        if not self._is_undecided():
            return
        for task_id in list(self._candidates):
            task = self._graph.prompter.tasks[task_id]
            if task_id not in self._busy and self._is_safe(task) and self._has_calls_to_spare(task):
                if not self._graph.driver.work_ahead(task_id, partial(self._work, task_id)):
                    continue
                self._busy.add(task_id)
                self._started.add(task_id)

    def _is_undecided(self) -> bool:
        """Only once the condition is next in line, since a guess from further back is mostly a waste."""
        tasks, status = self._graph.prompter.tasks, self._statuses[self._condition]
        if status is not TaskStatus.PENDING:
            return status is TaskStatus.RUNNING
        # Nor past a person, who may be there to decide whether anything more is spent or sent.
        return not tasks[self._condition].breakpoint and not any(
            self._statuses[parent] in (TaskStatus.PENDING, TaskStatus.WAITING)
            or (self._statuses[parent] is TaskStatus.RUNNING and isinstance(tasks[parent], ApprovalTask))
            for parent in tasks[self._condition].depends_on
        )

    def _is_safe(self, task: Task) -> bool:
        """It has no side effects, all that it reads is there, and it is sure to be skipped if the guess is wrong."""
        graph, wanted = self._graph, wanted_outcomes(task)
        if (
            not isinstance(task, SingleTask | DebateTask | TemplateTask)
            or task.id in self._pins
            or task.breakpoint
        ):
            return False
        # An unsure agent passes its task to a person, or to an agent that may have tools.
        agents = [graph.agents.get(name) for name in task.agent_ids()]
        if any(not agent or agent.tools or agent.min_confidence for agent in agents):
            return False
        names = self._names.get(task.id, {"tasks"})
        read = (names & graph.prompter.tasks.keys()) | set(task.input_from.values())
        known = ChainMap(self._guessed, graph.results)
        if (
            "tasks" in names
            or self._condition in read
            or any(name not in known for name in (*read, *task.depends_on))
        ):
            return False
        if any(known[name].summary not in outcomes for name, outcomes in wanted.items()):
            return False
        in_branch = [parent in self._guessed and parent != self._condition for parent in task.depends_on]
        return wanted.get(self._condition) == [self._outcome] or (any if task.join == "all" else all)(
            in_branch
        )

    def _has_calls_to_spare(self, task: Task) -> bool:
        """A guess must not hold up work that is needed, in this run or another."""
        pins = self._journal.run.agent_models
        return all(
            self._throttles[provider_key(pins[name]["provider"])].has_room_to_spare
            for name in task.agent_ids()
        )

    async def _work(self, task_id: str) -> None:
        graph = copy.copy(self._graph)
        results: Mapping[str, TaskResult] = ChainMap(self._guessed, graph.results)
        graph.prompter = Prompter(graph.document, graph.prompter.inputs, results, graph.note_reading)
        scope = replace(self._graph.scope(task_id), graph=graph)
        scope.report(WORKING_AHEAD)
        try:
            self._guessed[task_id] = await perform(scope)
            self._candidates |= dict.fromkeys(self._children[task_id])
        except Suspended:
            return  # It ran out of spare slots, and may get one again.
        except FAILURES:
            pass  # If its turn comes, the task tries again and fails in the open.
        except Exception:
            logger.exception("Task %r met an unexpected error while working ahead", task_id)
        finally:
            self._busy.remove(task_id)
            if self._statuses[task_id] is TaskStatus.PENDING:
                scope.report(WORKING_AHEAD)
        del self._candidates[task_id]

    def _conclude(self, task_id: str) -> None:
        self._started.remove(task_id)
        row, guess = (
            self._journal.tasks[task_id],
            f"on a guess that {self._condition} would be {self._outcome}",
        )
        if self._statuses[task_id] in (TaskStatus.SKIPPED, TaskStatus.BLOCKED):
            self._graph.driver.drop_work_ahead(task_id)
            row.reason = f"{row.reason} It was started early, {guess}. That work was paid for, and is discarded.".strip()
        else:
            row.reason = row.reason or f"It was started early, {guess}."
        self._journal.touch(row)
