"""Simulates a graph under each policy and several limits of concurrency."""

from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from uuid import UUID

from pydantic import BaseModel, Field

from editor.graph.nesting import named_tools
from editor.graph.problems import GraphError
from editor.graph.schema import Document, Policy
from editor.graph.validation import find_problems
from runs.cost.estimate import Spread, spread, todays_models
from runs.engine.policies import POLICIES
from runs.engine.simulation import Simulation, Trial, effort
from runs.engine.workload import Job, Workload
from runs.prediction.history import History
from runs.prediction.predictor import Predictor

USUAL_LIMITS = (1, 2, 4, 8, 16, 32)
MOST_TRIALS = 100
USUAL_EVENTS = 40_000  # A larger graph gets fewer trials, and then fewer limits, to stay near this.
MOST_EVENTS = 400_000


class Scenario(BaseModel):
    """Time, utilisation, tokens and cost are those of the trials that completed, if any did."""

    policy: Policy
    max_concurrency: int
    current: bool = Field(description="These are the graph's own settings.")
    seconds: Spread
    utilisation: float = Field(description="The share of the slots' time that calls fill.")
    tokens: float
    cost_usd: float | None = Field(description="The mean. Null if some call's price is not known.")
    success_rate: float


class SimulationReport(BaseModel):
    seed: int
    trials: int = Field(description="For each scenario.")
    timed_tasks: int = Field(description="Those that call a model or a tool, in subgraphs too.")
    guessed_tasks: int = Field(description="Those among them that have no history.")
    scenarios: list[Scenario]


class CriticalPath(BaseModel):
    tasks: list[str]
    seconds: float
    guessed_tasks: int = Field(description="Those on the path that have no history.")


def predicted(graph_id: UUID | None, document: Document) -> Workload:
    history = History.of(graph_id)
    return Predictor(history, todays_models(document) or history.agent_models).workload(document)


def timed_jobs(jobs: Collection[Job]) -> Iterator[Job]:
    yield from (job for job in jobs if job.stages or job.tool_seconds)
    for inner in {id(job.inner): job.inner for job in jobs if job.inner}.values():
        yield from timed_jobs(inner.jobs.values())


def critical_path_of(graph_id: UUID, document: Document) -> CriticalPath:
    workload = predicted(graph_id, document)
    path, seconds = workload.longest_path(workload.slots)
    guessed = sum(any(job.guessed for job in timed_jobs([workload.jobs[name]])) for name in path)
    return CriticalPath(tasks=path, seconds=seconds, guessed_tasks=guessed)


def compare(
    graph_id: UUID | None, document: Document, limits: Sequence[int] = (), seed: int = 0
) -> SimulationReport:
    if problems := find_problems(document, named_tools(document)):  # No tool is called, so any will do.
        raise GraphError(problems)
    workload, own = predicted(graph_id, document), document.max_concurrency
    limits, events = affordable(workload, limits)
    count = max(1, min(MOST_TRIALS, USUAL_EVENTS // events))
    scenarios = []
    for slots in limits:
        played: dict[tuple[str, ...], list[Trial]] = {}  # Policies often agree.
        for name, policy in POLICIES.items():
            if (order := tuple(policy(workload, slots))) not in played:
                seeds = range(seed * MOST_TRIALS, seed * MOST_TRIALS + count)
                played[order] = [Simulation(workload, order, slots, each).run() for each in seeds]
            current = (name, slots) == (document.policy, own)
            scenarios.append(summed_up(played[order], name, slots, current=current))
    jobs = list(timed_jobs(workload.jobs.values()))
    guessed = sum(job.guessed for job in jobs)
    return SimulationReport(
        seed=seed, trials=count, timed_tasks=len(jobs), guessed_tasks=guessed, scenarios=scenarios
    )


def affordable(workload: Workload, asked: Sequence[int]) -> tuple[list[int], int]:
    """The limits to try, and the events in one trial of them all."""
    own = workload.slots
    choices = [asked] if asked else [USUAL_LIMITS, (max(1, own // 2), min(1000, own * 2)), ()]
    for choice in choices:
        limits = sorted({own, *choice})
        events = len(POLICIES) * sum(effort(workload, slots) for slots in limits)
        if events <= (MOST_EVENTS if choice is choices[-1] else MOST_EVENTS // 4):
            return limits, events
    raise GraphError.because(
        f"That is too much to simulate: about {events:,} calls, and the limit is {MOST_EVENTS:,}. "
        + ("Ask for fewer or lower limits." if asked else "Simulate its subgraphs one at a time."),
        "too_large",
    )


def telling(trials: list[Trial]) -> list[Trial]:
    """A run that fails early is quick and cheap, which nobody wants to plan by."""
    return [trial for trial in trials if trial.completed] or trials


def summed_up(trials: list[Trial], policy: str, slots: int, *, current: bool) -> Scenario:
    kept = telling(trials)
    offered = slots * sum(trial.seconds for trial in kept)
    costs = [trial.cost_usd for trial in kept if trial.cost_usd is not None]
    return Scenario.model_validate(
        {
            "policy": policy,
            "max_concurrency": slots,
            "current": current,
            "seconds": spread([trial.seconds for trial in kept]),
            "utilisation": round(sum(trial.slot_seconds for trial in kept) / offered, 6) if offered else 0,
            "tokens": round(fmean(trial.tokens for trial in kept)),
            "cost_usd": round(fmean(costs), 12) if len(costs) == len(kept) else None,
            "success_rate": fmean(trial.completed for trial in trials),
        }
    )
