"""How long a run has still to go, found by simulating the rest of it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from statistics import fmean, median

from django.db.models import Count, Q
from django.utils import timezone
from pydantic import BaseModel, Field

from editor.graph.growth import grown
from editor.graph.schema import Document
from runs.engine.policies import POLICIES
from runs.engine.simulation import Simulation, effort
from runs.engine.status import RunStatus, TaskStatus
from runs.engine.workload import Job, Workload
from runs.models import PartKind, Run, StepKind, StepStatus
from runs.prediction.comparison import USUAL_EVENTS, telling, timed_jobs
from runs.prediction.history import History
from runs.prediction.predictor import Guess, Predictor
from runs.steering.wishes import Steering
from runs.tasks.nodes import nodes_of, outcome_of, recorded_changes

MOST_TRIALS = 15
EVENTS = 2000
CALLS_CONSULTED = 100
LEAST_SHARE_LEFT = 0.1  # A task that is overdue has still not finished.


class Remaining(BaseModel):
    seconds: float | None = Field(description="Null unless it is running, and there is something to go by.")
    guessed: bool = Field(description="Some of the tasks to come have no history.")


UNKNOWN = Remaining(seconds=None, guessed=False)


def time_remaining(run: Run) -> Remaining:
    if run.status != RunStatus.RUNNING or run.rehearsal or run.replay:
        return UNKNOWN
    history, pace = History.of(run.graph_id), pace_so_far(run)
    if not pace and not any(figures.completions for figures in history.tasks.values()):
        return UNKNOWN
    drawn = Document.model_validate(run.version.document)
    changes = recorded_changes(drawn, lambda task: run.tasks.get(task_id=task.id))
    document = grown(drawn, list(changes.values()))
    workload = Predictor(history, run.agent_models, pace).workload(document, nodes_of(document, changes))
    rows = run.tasks.values_list("task_id", "status")
    statuses = {name: TaskStatus(status) for name, status in rows if name in workload.nodes}
    deciders = {name for node in workload.nodes.values() for name in node.when}
    decided = run.tasks.filter(task_id__in=deciders, status=TaskStatus.COMPLETED)
    outcomes = {name: outcome_of(summary) for name, summary in decided.values_list("task_id", "summary")}
    running = {name for name, status in statuses.items() if status is TaskStatus.RUNNING}
    deduct_work_done(run, workload, running)
    wishes = Steering.of(run)
    for name, status in statuses.items():
        if name in wishes.pins or status not in (TaskStatus.PENDING, TaskStatus.RUNNING):
            workload.jobs[name] = Job(outcomes=workload.jobs[name].outcomes)
    if (events := effort(workload, workload.slots)) > USUAL_EVENTS:
        return UNKNOWN
    order = sorted(POLICIES[workload.policy](workload, workload.slots), key=lambda name: name not in running)
    trials = [
        Simulation(workload, order, workload.slots, seed, statuses, outcomes).run()
        for seed in range(max(1, min(MOST_TRIALS, EVENTS // events)))
    ]
    guessed = any(job.guessed for job in timed_jobs(workload.jobs.values()))
    return Remaining(seconds=median(trial.seconds for trial in telling(trials)), guessed=guessed)


def pace_so_far(run: Run) -> Guess | None:
    """On a graph's first run, its own calls are all that there is to go by."""
    calls = run.steps.filter(kind=StepKind.MODEL, status=StepStatus.COMPLETED, reused=False).order_by("-id")
    times = calls.values_list("started_at", "finished_at")[:CALLS_CONSULTED]
    seconds = [(end - start).total_seconds() for start, end in times if start and end]
    return Guess(fmean(seconds)) if seconds else None


def deduct_work_done(run: Run, workload: Workload, running: Collection[str]) -> None:
    items = run.parts.filter(task_id__in=running, parent="", kind=PartKind.ITEM)
    maps = dict(
        items.values_list("task_id").annotate(done=Count("id", Q(status=TaskStatus.COMPLETED))).order_by()
    )
    for name, details in items.filter(key="item-1").values_list("task_id", "details"):
        workload.jobs[name].items = details["count"] - maps.get(name, details["count"])
    spent: defaultdict[str, float] = defaultdict(float)
    steps = run.steps.filter(
        task_id__in=[name for name in running if name not in maps],
        status__in=[StepStatus.RUNNING, StepStatus.COMPLETED],
    ).exclude(kind=StepKind.QUESTION)
    for name, start, end in steps.values_list("task_id", "started_at", "finished_at"):
        spent[name] += ((end or timezone.now()) - start).total_seconds() if start else 0
    for name, seconds in spent.items():
        job = workload.jobs[name]
        if whole := job.slot_seconds + job.passes * job.tool_seconds:
            workload.jobs[name] = shrunk(job, max(LEAST_SHARE_LEFT, 1 - seconds / whole))


def shrunk(job: Job, share: float) -> Job:
    inner = job.inner
    if inner:
        jobs = {name: shrunk(each, share) for name, each in inner.jobs.items()}
        inner = Workload(inner.nodes, jobs, inner.slots, inner.policy, inner.priorities)
    return replace(
        job, call_seconds=job.call_seconds * share, tool_seconds=job.tool_seconds * share, inner=inner
    )
