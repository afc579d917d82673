"""What a graph's tasks have taken of late, as one row of rolling means for each."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from runs.llm.pinning import Pins
from runs.models import TrackRecord

WINDOW = 10  # Up to this many results weigh the same. After that, older ones fade.
SPARE_ROWS = 200


class Subject(NamedTuple):
    """Figures hold for a task only while it keeps its form, its agents and their models."""

    task: str  # In a subgraph, with that graph's prefix.
    form: str
    cast: str  # Its agents, or its tool.
    models: str


class Effort(NamedTuple):
    """Of one pass over one item. Seconds are those inside steps, so they leave out every kind of waiting."""

    calls: float = 0
    call_seconds: float = 0
    tool_seconds: float = 0
    tokens: float = 0
    usd: float | None = 0


class Observation(NamedTuple):
    subject: Subject
    completed: bool
    effort: Effort
    items: int  # For a planner, the tasks that it added.
    passes: float
    outcome: str


class Figures(NamedTuple):
    endings: int = 0
    success: float = 1
    failure_seconds: float = 0
    completions: int = 0
    items: float = 1
    passes: float = 1
    variance: float = 0
    outcomes: Mapping[str, float] = {}
    effort: Effort = Effort()


UNSEEN = Figures()


def updated(old: Figures, seen: Observation) -> Figures:
    success = old.success + (seen.completed - old.success) / min(old.endings + 1, WINDOW)
    seconds = seen.effort.call_seconds + seen.effort.tool_seconds
    if not seen.completed:  # A refusal after 50 ms says nothing about how long an answer takes.
        lost = (old.failure_seconds + seconds) / 2 if old.failure_seconds else seconds
        return old._replace(endings=old.endings + 1, success=success, failure_seconds=lost)
    weight = 1 / min(old.completions + 1, WINDOW)
    outcomes = {name: chance * (1 - weight) for name, chance in old.outcomes.items()}
    if seen.outcome:
        outcomes[seen.outcome] = outcomes.get(seen.outcome, 0) + weight
    effort, variance, usual = old.effort, old.variance, old.effort.call_seconds + old.effort.tool_seconds
    if seconds and usual:
        variance = (1 - weight) * (variance + weight * math.log(seconds / usual) ** 2)
        effort = blended(effort, seen.effort, weight)
    elif seconds:
        effort = seen.effort
    items, passes = (
        old.items + (seen.items - old.items) * weight,
        old.passes + (seen.passes - old.passes) * weight,
    )
    return Figures(
        old.endings + 1,
        success,
        old.failure_seconds,
        old.completions + 1,
        items,
        passes,
        variance,
        outcomes,
        effort,
    )


def blended(old: Effort, new: Effort, weight: float) -> Effort:
    kept = 1 - weight
    return Effort(
        old.calls * kept + new.calls * weight,
        old.call_seconds * kept + new.call_seconds * weight,
        old.tool_seconds * kept + new.tool_seconds * weight,
        old.tokens * kept + new.tokens * weight,
        new.usd if old.usd is None or new.usd is None else old.usd * kept + new.usd * weight,
    )


@dataclass
class History:
    tasks: dict[Subject, Figures] = field(default_factory=dict)
    agent_models: Pins = field(default_factory=dict)

    @classmethod
    def of(cls, graph_id: UUID | None) -> "History":
        return cls._read(TrackRecord.objects.filter(graph=graph_id).first() or TrackRecord())

    @classmethod
    def _read(cls, record: TrackRecord) -> "History":
        tasks = {
            Subject._make(subject): Figures._make((*figures[:-1], Effort._make(figures[-1])))
            for subject, figures in record.tasks
        }
        return cls(tasks, record.agent_models)

    def add(self, observations: Iterable[Observation], task_count: int) -> None:
        for seen in observations:
            self.tasks[seen.subject] = updated(self.tasks.pop(seen.subject, UNSEEN), seen)
        # There is room for other models and versions, but what was renamed or deleted goes in the end.
        for subject in list(self.tasks)[: -2 * task_count - SPARE_ROWS]:
            del self.tasks[subject]

    @classmethod
    @transaction.atomic
    def record(
        cls, graph_id: UUID, models: Pins, observations: Iterable[Observation], task_count: int
    ) -> None:
        record, _ = TrackRecord.objects.select_for_update().get_or_create(graph_id=graph_id)
        history = cls._read(record)
        history.add(observations, task_count)
        record.tasks, record.agent_models = list(history.tasks.items()), models
        record.save(force_update=True)
