"""How past outcomes on similar tasks raise or lower an agent's weight."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils import timezone

from runs.models import Outcome, OutcomeKind
from runs.search.terms import terms_of

VERDICTS: dict[str, float] = {
    OutcomeKind.COMPLETED: 0.5,
    OutcomeKind.CHECK_PASSED: 1,
    OutcomeKind.LIKED: 2,
    OutcomeKind.UNSURE: -0.5,
    OutcomeKind.FAILED: -1,
    OutcomeKind.CHECK_FAILED: -1.5,
    OutcomeKind.DISLIKED: -2,
}
TRUST = 4  # The good outcomes that every agent starts with, so that one failure is not the end.
FADING = 0.9  # What each newer outcome leaves of an older one.
HALF_LIFE_DAYS = 30  # An agent that gets no work gets no outcomes, so time has to give it another chance.
MOST_FAVOUR = 0.5
KEPT_OUTCOMES = 200  # For each agent.
UNLIKE, ALIKE, SAME_TASK = 0.2, 0.6, 0.3


@dataclass(frozen=True)
class Weight:
    value: float
    outcomes: dict[str, int]  # How many of each kind had a say.


def past_outcomes(graph_id: UUID, agent_ids: Iterable[str], but_run: UUID | None = None) -> list[Outcome]:
    """A run does not learn from itself, or timing would decide who gets a task."""
    rows = (
        Outcome.objects.filter(graph=graph_id, counts=True)
        .exclude(run=but_run)
        .order_by("-created_at", "-id")
    )
    return [row for agent_id in agent_ids for row in rows.filter(agent_id=agent_id)[:KEPT_OUTCOMES]]


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    shared = len(one & other) / math.sqrt(len(one) * len(other) or 1)
    return min(1, max(0, (shared - UNLIKE) / (ALIKE - UNLIKE)))


class History:
    """`outcomes` come newest first."""

    def __init__(self, outcomes: Sequence[Outcome] = ()) -> None:
        now = timezone.now()
        self._subjects = {
            subject: frozenset(terms_of(subject)) for subject in {row.subject for row in outcomes}
        }
        self._by_agent: defaultdict[str, list[tuple[Outcome, float]]] = defaultdict(list)
        for row in outcomes:
            freshness = 0.5 ** ((now - row.created_at).days / HALF_LIFE_DAYS)
            self._by_agent[row.agent_id].append((row, row.share * freshness))

    def weights(self, task_id: str, subject: str, agent_ids: Iterable[str]) -> Mapping[str, Weight]:
        terms = frozenset(terms_of(subject))
        alike = {other: likeness(terms, its_terms) for other, its_terms in self._subjects.items()}
        return {agent_id: self._weight(agent_id, task_id, alike) for agent_id in agent_ids}

    def _weight(self, agent_id: str, task_id: str, alike: Mapping[str, float]) -> Weight:
        good, bad, liked, left = 0.0, 0.0, 0.0, 1.0
        counted: Counter[str] = Counter()
        for row, worth in self._by_agent.get(agent_id, ()):
            if say := worth * max(alike[row.subject], SAME_TASK * (row.task_id == task_id)):
                verdict = VERDICTS[row.kind] * say * left
                good, bad = good + max(0, verdict), bad + max(0, -verdict)
                liked += verdict * (row.kind == OutcomeKind.LIKED)
                left *= FADING**say
                counted[row.kind] += 1
        # Only a person lifts a weight above 1. If mere success did, the busiest agent would take all the work.
        favour = 1 + MOST_FAVOUR * liked / (liked + TRUST)
        return Weight(favour * ((TRUST + good) / (TRUST + good + bad)) ** 2, dict(counted))
