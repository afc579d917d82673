"""Two runs side by side."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from pydantic import Field

from runs.comparing.texts import Passage, passages
from runs.engine.status import TaskStatus
from runs.finding.indexing import input_texts
from runs.models import Run, Step, StepKind
from runs.recording.report import as_text, message_text
from runs.replies import Reply, RunListing, Timed

MOST_PROMPTS = 5


class Side(Timed):
    status: TaskStatus
    reused: bool


class TaskPair(Reply):
    id: str
    before: Side | None
    after: Side | None
    prompts_differ: bool
    models_differ: bool = Field(description="In the model, its settings or its tools.")
    results_differ: bool


class ComparedText(Reply):
    title: str
    passages: list[Passage]


class Comparison(Reply):
    before: RunListing
    after: RunListing
    texts: list[ComparedText] = Field(description="The inputs that differ, the models and the output.")
    tasks: list[TaskPair]


class TaskComparison(Reply):
    texts: list[ComparedText] = Field(description="Its first requests that differ, then its result.")
    more_requests: int = Field(description="How many more of its requests differ.")


def compared(title: str, before: str, after: str) -> ComparedText:
    return ComparedText(title=title, passages=passages(before, after))


def requests_of(run: Run, **only: str) -> dict[str, dict[str, tuple[str, dict[str, Any]]]]:
    """By task and key: the digest of the last attempt's conversation, and its settings."""
    requests: dict[str, dict[str, tuple[str, dict[str, Any]]]] = defaultdict(dict)
    steps = run.steps.filter(kind=StepKind.MODEL, **only)
    for task_id, key, message, settings in steps.values_list("task_id", "key", "last_message", "request"):
        requests[task_id][key] = message, settings
    return requests


def rows_of(run: Run) -> dict[str, dict[str, Any]]:
    columns = [name for name in Side.model_fields if name != "usage"]
    rows = run.tasks.values("task_id", "summary", "error", "input_tokens", "output_tokens", *columns)
    return {row["task_id"]: {**row, "usage": row} for row in rows}


def result_of(row: Mapping[str, Any] | None) -> str:
    return row["summary"] or row["error"] if row else ""


def models_of(run: Run) -> str:
    return "\n".join(
        f"{agent}: {pin['model']} ({pin['provider']})" for agent, pin in sorted(run.agent_models.items())
    )


def compare(before: Run, after: Run) -> Comparison:
    old, new, asked, asks = rows_of(before), rows_of(after), requests_of(before), requests_of(after)
    tasks = []
    for name in new | old:
        was, now = asked[name], asks[name]
        pair = {
            "id": name,
            "before": old.get(name),
            "after": new.get(name),
            "prompts_differ": {key: sent[0] for key, sent in was.items()}
            != {key: sent[0] for key, sent in now.items()},
            "models_differ": any(was[key][1] != now[key][1] for key in was.keys() & now.keys()),
            "results_differ": result_of(old.get(name)) != result_of(new.get(name)),
        }
        tasks.append(pair)
    given, gives = dict(input_texts(before)), dict(input_texts(after))
    texts = [
        compared(f"Input: {name}", given.get(name, ""), gives.get(name, ""))
        for name in gives | given
        if given.get(name) != gives.get(name)
    ]
    texts.append(compared("Models", models_of(before), models_of(after)))
    texts.append(compared("Result", before.output or before.reason, after.output or after.reason))
    return Comparison.model_validate({"before": before, "after": after, "texts": texts, "tasks": tasks})


def request_text(settings: dict[str, Any], messages: list[dict[str, Any]]) -> str:
    named = (f"{name}: {as_text(value)}" for name, value in sorted(settings.items()))
    return "\n\n".join(
        ["\n".join(named), *(f"[{body.get('role')}]\n{message_text(body)}" for body in messages)]
    ).strip()


def compare_task(before: Run, after: Run, task_id: str) -> TaskComparison:
    runs = before, after
    was, now = (requests_of(run, task_id=task_id)[task_id] for run in runs)
    differing = [key for key in now | was if was.get(key) != now.get(key)]
    texts = []
    for key in differing[:MOST_PROMPTS] or list(now)[:1]:
        sent = (requests.get(key, ("", {})) for requests in (was, now))
        old, new = (
            request_text(settings, Step(run=run, last_message=message).conversation())
            for run, (message, settings) in zip(runs, sent, strict=True)
        )
        texts.append(compared(f"Prompt: {key}", old, new))
    old, new = (
        result_of(run.tasks.filter(task_id=task_id).values("summary", "error").first()) for run in runs
    )
    texts.append(compared("Result", old, new))
    return TaskComparison(texts=texts, more_requests=max(0, len(differing) - MOST_PROMPTS))
