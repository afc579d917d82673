"""The finished steps of an earlier run, on offer to a new one.

A task always runs again. Each request that is exactly as it was gets the recorded answer, and any other is made
anew. So reuse cannot give what a fresh run would not, and an edited debate or map pays only for what differs.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from runs.models import Run, Step, StepKind, StepStatus, TaskRun
from runs.reuse.lineage import did_its_own_work, lineage
from runs.steering.wishes import Steering

OVERFLOW = {"overflow": True}  # The footprint of a request that was too long for its model.
ITEM_NUMBER = re.compile(r"(?<![^/])item-\d+")
FALLBACK = "/fallback-"  # In the key of a call to a fallback model.
GONE = ""  # Stands for any task that the graph no longer has, so that a renamed one finds its steps.


class Precedent:
    """`rows` has the result that each task had, and `changed` the tasks whose definition has been edited."""

    def __init__(
        self,
        steps: Iterable[Step],
        rows: Mapping[str, TaskRun],
        task_ids: Collection[str],
        changed: Collection[str] = (),
        fresh: Collection[str] = (),
    ) -> None:
        self.rows, self.changed, self.fresh = rows, changed, set(fresh)
        self.steps = list(steps)
        self._offers: defaultdict[tuple[str, str, str], dict[str, Step]] = defaultdict(dict)
        self._own: defaultdict[str, dict[str, Step]] = defaultdict(dict)
        for step in self.steps:
            owner = step.task_id if step.task_id in task_ids else GONE
            offers = self._offers[owner, ITEM_NUMBER.sub("item", step.key), step.request_digest]
            offers.setdefault(step.key if owner else f"{step.task_id}/{step.key}", step)

    @classmethod
    def load(cls, run: Run, task_ids: Collection[str], changed: Collection[str]) -> "Precedent":
        assert run.source
        wishes, steps = Steering.of(run), []
        rows: dict[str, TaskRun] = {}
        for earlier, its_rows, finished in lineage(run.source, task_ids):
            rows |= {
                name: row for name, row in its_rows.items() if name not in finished and did_its_own_work(row)
            }
            # The latest attempt first, as a resume would have it.
            for step in earlier.steps.exclude(kind=StepKind.QUESTION).order_by("-attempt", "id"):
                if step.task_id not in finished and is_on_offer(step, earlier, run, faithful=wishes.faithful):
                    steps.append(step)
        # Planners' tasks are not in the document, and are no less there.
        planned = {task["id"] for row in rows.values() for task in added_tasks(row.data)}
        return cls(steps, rows, {*task_ids, *planned}, changed, wishes.fresh)

    def take(self, task_id: str, key: str, digest: str) -> Step | None:
        """Each step is given out once: two samples of one prompt must stay two samples."""
        if task_id in self.fresh:
            return None
        for owner in (task_id, GONE):
            # An item finds its answer even if the list around it has changed.
            if offers := self._offers.get((owner, ITEM_NUMBER.sub("item", key), digest)):
                return offers.pop(key if key in offers else next(iter(offers)))
        return None

    def note(self, step: Step) -> None:
        """Follow the new run's own steps."""
        self._own[step.task_id][step.key] = step

    def resume(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self.note(step)
            if step.reused:
                self.take(step.task_id, step.key, step.request_digest)

    def follows_fresh_answer(self, task_id: str, key: str) -> bool:
        """Whether a model has newly asked for this tool call. It then expects the call to be made."""
        turn = key.rpartition("/")[0]
        own = self._own[task_id]
        askers = [own.get(turn), *(own.get(f"{turn}/fallback-{number}") for number in range(1, 6))]
        return any(step and step.status == StepStatus.COMPLETED and not step.reused for step in askers)

    def reused_steps(self, task_id: str) -> list[bool]:
        """Whether each step that could have cost something was reused."""
        costly = (StepKind.MODEL, StepKind.QUESTION)
        return [step.reused for step in self._own[task_id].values() if step.kind in costly or step.footprint]


def worth_of(step: Step) -> dict[str, Any]:
    """What a model call took when it was really made."""
    if step.reused:
        return dict(step.footprint or {})
    seconds = (
        (step.finished_at - step.started_at).total_seconds() if step.started_at and step.finished_at else 0
    )
    return {
        "tokens": (step.input_tokens or 0) + (step.output_tokens or 0),
        "seconds": seconds,
        "cost_usd": step.cost_usd,
    }


def added_tasks(data: Any) -> list[dict[str, Any]]:
    added = data.get("added") if isinstance(data, dict) else None
    return (
        [task for task in added if isinstance(task, dict) and "id" in task] if isinstance(added, list) else []
    )


def is_on_offer(step: Step, earlier: Run, run: Run, *, faithful: bool) -> bool:
    if step.status != StepStatus.COMPLETED and step.footprint != OVERFLOW:
        return False
    if step.kind == StepKind.MODEL:
        by_fallback = FALLBACK in step.key
        return same_models(step.agent_id, earlier.agent_models, run.agent_models, fallbacks=by_fallback)
    if step.kind == StepKind.RECALL and earlier.started_by_id != run.started_by_id:
        return False  # Memories are their owner's.
    return bool(step.footprint) if step.kind == StepKind.TOOL else faithful


def same_models(agent_id: str, then: Mapping[str, Any], now: Mapping[str, Any], *, fallbacks: bool) -> bool:
    """A request names its provider, but that name may now stand for another server."""
    if fallbacks:
        names = [agent_id, *(name for name in then if name.startswith(f"{agent_id} (fallback "))]
    elif agent_id in now:
        names = [agent_id]
    else:  # It may have been renamed.
        return then.get(agent_id) in now.values()
    return all(then.get(name) == now.get(name) for name in names)
