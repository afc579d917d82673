"""A graph with what each of its tasks is expected to take, for the policies and the simulation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from runs.engine.plan import Node


@dataclass(slots=True)
class Job:
    """`items` go side by side. Each makes `passes` passes, through the `stages` or else the `inner` graph."""

    stages: Sequence[
        int
    ] = ()  # How many model calls go side by side, in each of the stages that follow one another.
    call_seconds: float = 0
    call_tokens: float = 0
    call_usd: float | None = 0  # None is unknown.
    tool_seconds: float = 0  # In each pass. They take no slot.
    inner: "Workload | None" = None
    items: int = 1
    passes: int = 1
    success: float = 1
    failure_share: float = 1  # How much of its usual work it has done when it fails.
    variation: float = 0  # The standard deviation of the logarithm of its duration.
    outcomes: Mapping[str, float] | None = None  # The chance of each.
    guessed: bool = False

    @property
    def slot_seconds(self) -> float:
        each = self.inner.slot_seconds if self.inner else sum(self.stages) * self.call_seconds
        return self.items * self.passes * each

    def seconds(self, slots: int) -> float:
        """If it had these slots to itself."""
        each = self.inner.seconds(slots) if self.inner else len(self.stages) * self.call_seconds
        return max(bool(self.items) * self.passes * (each + self.tool_seconds), self.slot_seconds / slots)


@dataclass
class Workload:
    """`nodes` come layer by layer, with each fallback after its task."""

    nodes: Mapping[str, Node]
    jobs: dict[str, Job]
    slots: int
    policy: str = "critical_path"
    priorities: Mapping[str, float] = field(default_factory=dict)
    _seconds: dict[int, float] = field(default_factory=dict)

    @cached_property
    def slot_seconds(self) -> float:
        """A fallback counts only as often as its task fails."""
        unused = {
            node.fallback: self.jobs[name].success for name, node in self.nodes.items() if node.fallback
        }
        return sum(job.slot_seconds * (1 - unused.get(name, 0)) for name, job in self.jobs.items())

    def seconds(self, slots: int) -> float:
        """The least that it could take as a subgraph of a run with these slots."""
        slots = min(slots, self.slots)
        if slots not in self._seconds:
            self._seconds[slots] = max(self.longest_path(slots)[1], self.slot_seconds / slots)
        return self._seconds[slots]

    def seconds_to_end(self, slots: int) -> dict[str, float]:
        """For each task, the longest way from its start to the end of the graph, whichever branches are taken."""
        jobs, whole, after = self.jobs, {}, dict.fromkeys(self.nodes, 0.0)
        owners = []
        for task_id, node in reversed(list(self.nodes.items())):
            seconds = jobs[task_id].seconds(slots) + after[task_id]
            if node.fallback in jobs:
                seconds += (1 - jobs[task_id].success) * jobs[node.fallback].seconds(slots)
                owners.append((task_id, node.fallback))
            whole[task_id] = seconds
            for parent in node.parents:
                if after.get(parent, seconds) < seconds:
                    after[parent] = seconds
        for owner, fallback in reversed(owners):  # Its task's children wait for it.
            after[fallback] = after[owner]
            whole[fallback] += after[owner]
        return whole

    def longest_path(self, slots: int) -> tuple[list[str], float]:
        to_end, fallbacks = self.seconds_to_end(slots), {node.fallback for node in self.nodes.values()}
        children: dict[str, list[str]] = {}  # Those of "" have no parents.
        for task_id, node in self.nodes.items():
            for parent in () if task_id in fallbacks else node.parents or [""]:
                children.setdefault(parent, []).append(task_id)
        path: list[str] = []
        while following := children.get(path[-1] if path else ""):
            path.append(max(following, key=to_end.__getitem__))
        return path, to_end[path[0]] if path else 0
