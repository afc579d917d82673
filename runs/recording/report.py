"""What the Markdown and HTML exports say about a run, apart from how they mark it up."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from runs.cost.wording import describe_cost
from runs.models import Form, StepKind
from runs.recording.format import RecordedPart, RecordedStep, RecordedTask, Recording, Work

BY_HAND = {
    "pinned": "A pinned result.",
    "given": "Written by a person.",
    "corrected": "Corrected by a person.",
}


def duration(work: Work) -> str:
    if (seconds := work.seconds) is None:
        return "–"
    if seconds < 59.95:
        return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"
    return "{} min {} s".format(*divmod(round(seconds), 60))


def tokens(work: Work) -> str:
    return "–" if work.input_tokens is None else f"{work.input_tokens:,} in, {work.output_tokens or 0:,} out"


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)


def message_text(body: dict[str, Any]) -> str:
    """A message as a person reads it, with any tool calls after its text."""
    content, calls = body.get("content") or "", body.get("tool_calls") or []
    pieces = [content, *(call.get("function", call) if isinstance(call, dict) else call for call in calls)]
    return "\n".join(as_text(piece) for piece in pieces if piece)


@dataclass
class Section:
    task: RecordedTask
    title: str
    parts: list[RecordedPart]
    steps: list[RecordedStep]

    @property
    def figures(self) -> list[str]:
        return [duration(self.task), tokens(self.task), describe_cost(self.task)]

    @property
    def remark(self) -> str:
        task = self.task
        remarks = [
            task.blocked_by and f"Blocked by {' → '.join(task.blocked_by)}.",
            task.reason or BY_HAND.get(task.by_hand, ""),
            task.reused and "Reused from an earlier run.",
        ]
        return " ".join(remark for remark in remarks if isinstance(remark, str) and remark)


class Report:
    COLUMNS = ["Task", "Status", "Time", "Tokens", "Cost"]

    def __init__(self, recording: Recording) -> None:
        self.recording, self.run = recording, recording.run
        titles = {task["id"]: task.get("title") for task in recording.graph["tasks"]}
        parts, steps = defaultdict(list), defaultdict(list)
        for part in recording.parts:
            parts[part.task_id].append(part)
        for step in recording.steps:
            steps[step.task_id].append(step)
        self.sections = [
            Section(task, titles.get(task.task_id) or task.task_id, parts[task.task_id], steps[task.task_id])
            for task in recording.tasks
        ]
        self.inputs = {name: str(value) for name, value in recording.inputs.items()}
        self.inputs |= {name: f"{each.name} ({each.description})" for name, each in recording.uploads.items()}
        self.files = [path for path, file in recording.files.items() if file.form != Form.FOLDER]

    @property
    def warning(self) -> str:
        if self.run.replay:
            return "This is a replay. Its answers came from a recording, and no model or tool was called."
        return "This is a rehearsal. A stand-in wrote the answers." * self.run.rehearsal

    @property
    def facts(self) -> dict[str, str]:
        run = self.run
        models = {f"{each.model} ({each.provider})" for each in self.recording.models.values()}
        return {
            "Run": str(run.id),
            "Status": f"{run.status}. {run.reason}" if run.reason else run.status,
            "Started": f"{run.started_at:%Y-%m-%d %H:%M:%S} UTC" if run.started_at else "–",
            "Time": duration(run),
            "Tokens": tokens(run),
            "Cost": describe_cost(run),
            "Models": ", ".join(sorted(models)) or "–",
        }

    def transcript(self, section: Section) -> list[tuple[str, list[tuple[str, str]]]]:
        """Each step's heading, and what was said. A message shows once, though every later turn sent it again."""
        shown: set[int] = set()
        transcript = []
        for step in section.steps:
            said: list[tuple[str, str]] = []
            place = step.message
            while place is not None and place not in shown:
                shown.add(place)
                message = self.recording.messages[place]
                if message.body["role"] in ("system", "user"):  # The others are earlier steps' results.
                    said.insert(0, (message.body["role"], message_text(message.body)))
                place = message.previous
            said += [(who, text) for who, text in [*exchange(step), ("error", step.error)] if text]
            name = step.request.get("model") or step.request.get("tool") or step.kind
            again = f", attempt {step.attempt}" * (step.attempt > 1)
            transcript.append((f"{step.key}{again} · {name} · {step.status} · {duration(step)}", said))
        return transcript


def exchange(step: RecordedStep) -> list[tuple[str, str]]:
    result = step.result or {}
    match step.kind:
        case StepKind.MODEL:
            return [("answer", message_text({**result, "content": result.get("text")}))]
        case StepKind.TOOL:
            arguments = json.dumps(step.request["arguments"], ensure_ascii=False, indent=2)
            return [("arguments", arguments), ("result", result.get("text", ""))]
        case StepKind.QUESTION:
            reply = f"{result.get('option', '')} {result.get('text', '')}".strip()
            return [("question", step.request["text"]), ("reply", reply)]
    return [("result", json.dumps(result, ensure_ascii=False, indent=2))]
