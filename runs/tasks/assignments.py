"""A team's record of who was given what, and the guards that stop a leader going round in circles."""

from dataclasses import dataclass, field
from typing import Any

from editor.graph.algorithms import find_cycle
from editor.graph.problems import quoted
from editor.graph.task_types import Team
from runs.engine.stops import TaskError

MAX_HANDOFFS = 3


@dataclass
class Assignment:
    id: str
    member: str
    instructions: str
    depends_on: list[str]
    handoffs: int = 0
    outcome: str = ""  # done, escalated, failed or blocked
    report: str = ""
    refusal: str = ""
    builds_on: list["Assignment"] = field(default_factory=list)

    @property
    def fingerprint(self) -> tuple[str, frozenset[str]]:
        return " ".join(self.instructions.casefold().split()).rstrip(".!"), frozenset(self.depends_on)


def stopped_by_limit(limit: str) -> TaskError:
    return TaskError(f"The team was stopped before it finished: {limit}")


class Assignments:
    def __init__(self, team: Team) -> None:
        self._team = team
        self.given: list[Assignment] = []
        self._latest: dict[str, Assignment] = {}

    @property
    def left(self) -> int:
        return self._team.max_dynamic_tasks - len(self.given)

    def review(self, proposed: list[dict[str, Any]]) -> list[Assignment]:
        """Changes nothing. ValueError is a fault that the leader can mend, and TaskError a limit."""
        batch = [
            Assignment(each["id"], each["member"], each["instructions"], each.get("depends_on", []))
            for each in proposed
        ]
        self._require_sound(batch)
        accepted: list[Assignment] = []
        for new in batch:
            alike = [old for old in self.given if old.id == new.id or old.fingerprint == new.fingerprint]
            twins = (
                old
                for old in self.given + accepted
                if (old.member, old.fingerprint) == (new.member, new.fingerprint)
            )
            if twin := next((old for old in twins if old.outcome not in ("failed", "blocked")), None):
                new.refusal = f"{new.member} was already given exactly this, as {quoted(twin.id)}."
                continue
            new.handoffs = max((old.handoffs + 1 for old in alike), default=0)
            if new.handoffs > MAX_HANDOFFS:
                raise stopped_by_limit(
                    f"assignment {quoted(new.id)} was handed on more than {MAX_HANDOFFS} times."
                )
            accepted.append(new)
        if len(accepted) > self.left:
            limit = self._team.max_dynamic_tasks
            raise stopped_by_limit(
                f"its leader wanted more than its limit of {limit} assignments (max_dynamic_tasks)."
            )
        return batch

    def _require_sound(self, batch: list[Assignment]) -> None:
        ids = [new.id for new in batch]
        if not batch or not all(new.instructions.strip() for new in batch):
            raise ValueError('"assign" needs at least one assignment, each with instructions')
        if len(set(ids)) < len(ids):
            raise ValueError("two assignments have the same id")
        for new in batch:
            if unknown := set(new.depends_on) - {*ids, *self._latest}:
                raise ValueError(
                    f"{quoted(new.id)} depends on {quoted(min(unknown))}, which is not an assignment's id"
                )
        if cycle := find_cycle(
            {new.id: [other for other in new.depends_on if other in ids] for new in batch}
        ):
            raise ValueError(f"the assignments form a cycle: {' → '.join(cycle)}")

    def give(self, batch: list[Assignment]) -> None:
        accepted = [new for new in batch if not new.refusal]
        self.given += accepted
        self._latest |= {new.id: new for new in accepted}
        for new in batch:
            if new.refusal:  # What depends on it gets the result of the assignment that it repeats.
                twin = (
                    old
                    for old in reversed(self.given)
                    if (old.member, old.fingerprint) == (new.member, new.fingerprint)
                )
                self._latest.setdefault(new.id, next(twin))
        for new in accepted:
            new.builds_on = [self._latest[other] for other in new.depends_on]
