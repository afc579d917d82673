"""A team's record of who was given what, and the guards that stop a leader going round in circles."""

from dataclasses import dataclass, field
from typing import Any

from editor.graph.algorithms import find_cycle, layers
from editor.graph.problems import quoted
from editor.graph.routing import MAX_HANDOFFS
from editor.graph.task_types import Team
from runs.engine.stops import TaskError


@dataclass(eq=False)
class Assignment:
    id: str
    member: str
    instructions: str
    depends_on: list[str]
    handoffs: int = 0
    outcome: str = ""  # done, escalated, failed or blocked
    report: str = ""
    repeats: "Assignment | None" = None
    builds_on: list["Assignment"] = field(default_factory=list)

    @property
    def wording(self) -> tuple[str, frozenset[str]]:
        return " ".join(self.instructions.casefold().split()).rstrip(".!"), frozenset(self.depends_on)

    @property
    def fingerprint(self) -> tuple[str, str, frozenset["Assignment"]]:
        """Testing again what has been built again is new work, so the very results that it reads count too."""
        return self.member, self.wording[0], frozenset(self.builds_on)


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

    def undone(self) -> list[Assignment]:
        done = {each.wording for each in self.given if each.outcome == "done"}
        return [each for each in self._latest.values() if each.outcome != "done" and each.wording not in done]

    def review(self, proposed: list[dict[str, Any]]) -> list[Assignment]:
        """Changes nothing. ValueError is a fault that the leader can mend, and TaskError a limit."""
        batch = [
            Assignment(each["id"], each["member"], each["instructions"], each.get("depends_on", []))
            for each in proposed
        ]
        self._require_sound(batch)
        by_id, latest = {new.id: new for new in batch}, dict(self._latest)
        standing = {old.fingerprint: old for old in self.given if old.outcome not in ("failed", "blocked")}
        for new in (by_id[name] for layer in layers(self._waits(batch)) for name in layer):
            new.builds_on = [latest[other] for other in new.depends_on]
            # What depends on a refused assignment gets the result of the one that it repeats.
            latest[new.id] = standing.setdefault(new.fingerprint, new)
            if latest[new.id] is not new:
                new.repeats = latest[new.id]
                continue
            alike = (old for old in self.given if old.id == new.id or old.wording == new.wording)
            new.handoffs = max((old.handoffs + 1 for old in alike), default=0)
            if new.handoffs > MAX_HANDOFFS:
                raise stopped_by_limit(
                    f"assignment {quoted(new.id)} was handed on more than {MAX_HANDOFFS} times."
                )
        if sum(not new.repeats for new in batch) > self.left:
            limit = self._team.max_dynamic_tasks
            raise stopped_by_limit(
                f"its leader wanted more than its limit of {limit} assignments (max_dynamic_tasks)."
            )
        return batch

    def _waits(self, batch: list[Assignment]) -> dict[str, list[str]]:
        """Who waits for whom within a batch. An assignment's own id means its earlier try, if it had one."""
        ids = {new.id for new in batch}
        return {
            new.id: [other for other in new.depends_on if other in ids - ({new.id} & self._latest.keys())]
            for new in batch
        }

    def _require_sound(self, batch: list[Assignment]) -> None:
        ids = [new.id for new in batch]
        if not batch or not all(new.instructions.strip() for new in batch):
            raise ValueError('"assign" needs at least one assignment, each with instructions')
        if len(set(ids)) < len(ids):
            raise ValueError("two assignments have the same id")
        for new in batch:
            if unknown := set(new.depends_on) - {*ids, *self._latest}:
                others = ", ".join(
                    quoted(name) for name in dict.fromkeys([*self._latest, *ids]) if name != new.id
                )
                raise ValueError(
                    f"{quoted(new.id)} depends on {quoted(min(unknown))}, which is not an assignment's id. "
                    f"Its depends_on should be [] if it needs no other result{others and f', or else name {others}'}"
                )
        if cycle := find_cycle(self._waits(batch)):
            raise ValueError(f"the assignments form a cycle: {' → '.join(cycle)}")

    def give(self, batch: list[Assignment]) -> None:
        self.given += [new for new in batch if not new.repeats]
        self._latest |= {new.id: new.repeats or new for new in batch}
