"""Predicts each task from its own history or, where it has none, from that of the tasks most like it."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from editor.graph.nesting import agent_prefix
from editor.graph.schema import Document
from editor.graph.task_types import ConditionTask, Task
from runs.engine.plan import Node
from runs.engine.policies import POLICIES
from runs.engine.workload import Job, Workload
from runs.llm.pinning import Pins
from runs.prediction.forms import form_of, stages_of
from runs.prediction.history import UNSEEN, Figures, History, Subject
from runs.tasks.nodes import nodes_of

GUESSED_TOOL_SECONDS = 1
GUESSED_ITEMS = 5
GUESSED_PASSES = 2
GUESSED_VARIATION = 0.3
MOST_VARIATION = 1.0


class Guess(NamedTuple):
    """For one call."""

    seconds: float = 10
    tokens: float = 1000
    usd: float | None = None
    success: float = 1


def takes_time(document: Document) -> bool:
    return bool(document.agents or document.subgraphs) or any(task.type == "TOOL" for task in document.tasks)


def likenesses(subject: Subject) -> list[tuple[str, ...]]:
    """The groups of tasks that it belongs to, the most alike first."""
    if subject.form == "TOOL":
        return [("tool", subject.cast)]
    return [subject[1:], subject[2:], subject[3:], ()]


class Predictor:
    def __init__(self, history: History, agent_models: Pins, first_guess: Guess | None = None) -> None:
        self.history, self._agent_models, self._first_guess = history, agent_models, first_guess or Guess()
        self._subgraphs: dict[str, Workload] = {}
        self._casts: dict[tuple[str, ...], tuple[str, str]] = {}
        self._guesses: dict[tuple[str, ...], Guess] = {}

    def order(self, document: Document, nodes: Mapping[str, Node], prefix: str = "") -> list[str]:
        """The tasks of `nodes`, as the graph's policy ranks them."""
        if len(nodes) < 2 or not (document.agents or document.subgraphs):  # None will contend for a slot.
            return list(nodes)
        workload = self.workload(document, nodes, prefix)
        return POLICIES[document.policy](workload, workload.slots)

    def workload(
        self, document: Document, nodes: Mapping[str, Node] | None = None, prefix: str = ""
    ) -> Workload:
        nodes = nodes_of(document, {}) if nodes is None else nodes
        jobs = {task.id: self._job(task, document, prefix) for task in document.tasks if task.id in nodes}
        priorities = {task.id: task.priority for task in document.tasks if task.priority}
        return Workload(nodes, jobs, document.max_concurrency, document.policy, priorities)

    def subject(self, task: Task, prefix: str = "") -> Subject:
        if task.type == "TOOL":
            return Subject(prefix + task.id, task.type, task.tool, "")
        key = (prefix, *task.agent_ids())
        if key not in self._casts:
            agents = [prefix + name for name in key[1:]]
            models = {self._agent_models[name]["model"] for name in agents if name in self._agent_models}
            self._casts[key] = ", ".join(agents), ", ".join(sorted(models))
        calls = form_of(task).usual_calls
        return Subject(
            prefix + task.id, task.type if calls == 1 else f"{task.type} {calls}", *self._casts[key]
        )

    def outcomes(self, task: ConditionTask, prefix: str = "") -> dict[str, float]:
        """Even chances, unless it has come to one of today's outcomes before."""
        subject = self.subject(task, prefix)
        seen = (self.history.tasks.get(subject) or self._latest.get(subject.task, UNSEEN)).outcomes
        chances = {name: seen.get(name, 0) for name in task.outcomes()}
        return chances if any(chances.values()) else dict.fromkeys(chances, 1 / len(chances))

    def _job(self, task: Task, document: Document, prefix: str) -> Job:
        subject = self.subject(task, prefix)
        own = self.history.tasks.get(subject, UNSEEN)
        job = Job(success=own.success)
        if task.for_each or task.repeat:
            self._add_loops(job, task, own if own.completions else self._latest.get(subject.task, UNSEEN))
        if task.type == "CONDITION":
            job.outcomes = self.outcomes(task, prefix)
        if task.type == "SUBGRAPH":  # It fails when its own tasks do.
            job.inner, job.success = self._subgraph(document.subgraph(task.graph), prefix), 1
        elif subject.cast:
            self._add_effort(job, task, subject, own)
        return job

    def _add_loops(self, job: Job, task: Task, seen: Figures) -> None:
        if task.for_each.strip():
            job.items = round(seen.items) if seen.completions else GUESSED_ITEMS
        if task.repeat:
            job.passes = min(
                task.repeat.max, max(1, round(seen.passes)) if seen.completions else GUESSED_PASSES
            )

    def _add_effort(self, job: Job, task: Task, subject: Subject, own: Figures) -> None:
        form, effort = form_of(task), own.effort
        if effort.call_seconds or effort.tool_seconds:
            calls = math.ceil(effort.calls) if effort.calls < 1 else round(effort.calls)
            share = 1 / (calls or 1)
            job.call_seconds, job.call_tokens = effort.call_seconds * share, effort.tokens * share
            job.call_usd = effort.usd and effort.usd * share
            job.tool_seconds, job.variation = effort.tool_seconds, min(own.variance**0.5, MOST_VARIATION)
        else:
            guess, job.guessed, job.variation = self._guess(subject), True, GUESSED_VARIATION
            job.success = own.success if own.endings else guess.success
            if task.type == "TOOL":
                calls, job.tool_seconds = 0, guess.seconds
            else:
                calls, (job.call_seconds, job.call_tokens, job.call_usd, _) = form.usual_calls, guess
        job.stages = stages_of(form.pattern, calls)
        if task.type == "PLANNER" and own.completions and round(own.items):
            job.stages = (*job.stages, round(own.items))  # For the tasks that it will add.
        if own.failure_seconds and (usual := calls * job.call_seconds + job.tool_seconds):
            job.failure_share = own.failure_seconds / usual / max(1, job.items * job.passes)

    def _subgraph(self, inner: Document | None, prefix: str) -> Workload | None:
        if inner is None:
            return None
        prefix = agent_prefix(prefix, inner)
        if prefix not in self._subgraphs:
            self._subgraphs[prefix] = self.workload(inner, None, prefix)
        return self._subgraphs[prefix]

    def _guess(self, subject: Subject) -> Guess:
        if subject[1:] not in self._guesses:
            self._guesses[subject[1:]] = self._guess_from_others(subject)
        return self._guesses[subject[1:]]

    def _guess_from_others(self, subject: Subject) -> Guess:
        likeness = next((each for each in likenesses(subject) if each in self._groups), None)
        if likeness is None:
            return Guess(GUESSED_TOOL_SECONDS) if subject.form == "TOOL" else self._first_guess
        group = self._groups[likeness]
        efforts, success = [each.effort for each in group], fmean(each.success for each in group)
        if subject.form == "TOOL":
            return Guess(fmean(each.tool_seconds for each in efforts), success=success)
        calls = sum(each.calls for each in efforts)
        priced = likeness and all(each.usd is not None for each in efforts)  # Other models have other prices.
        return Guess(
            sum(each.call_seconds for each in efforts) / calls,
            sum(each.tokens for each in efforts) / calls,
            sum(each.usd or 0 for each in efforts) / calls if priced else None,
            success,
        )

    @cached_property
    def _groups(self) -> dict[tuple[str, ...], list[Figures]]:
        groups = defaultdict(list)
        for subject, figures in self.history.tasks.items():
            if figures.effort.tool_seconds if subject.form == "TOOL" else figures.effort.calls:
                for likeness in likenesses(subject):
                    groups[likeness].append(figures)
        return groups

    @cached_property
    def _latest(self) -> dict[str, Figures]:
        """Under any agent or model, for what depends more on the data: items, passes and outcomes."""
        return {subject.task: each for subject, each in self.history.tasks.items() if each.completions}
