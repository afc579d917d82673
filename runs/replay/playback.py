"""A recording's steps, on offer to the run that replays it."""

import hashlib
import json
import re
from collections import defaultdict
from functools import reduce
from typing import Any

from editor.graph.problems import quoted
from runs.comparing.comparison import request_text
from runs.comparing.texts import described
from runs.engine.status import TaskStatus
from runs.journal.request import StepRequest
from runs.models import ByHand, PartKind, Replay, Run, Step, StepKind, StepStatus, TaskRun
from runs.recording.format import RecordedStep, Recording
from runs.reuse.precedent import OVERFLOW, Precedent

MISSING = "Not in the recording:"
# These look things up by the prompt. If that has changed, the model call that follows shows how.
FOUND_BY_KEY = (StepKind.RECALL, StepKind.ROUTE)


def chained(previous: str, value: Any) -> str:
    """Unlike the journal's digests, it ignores the order of keys, which databases and formatters change."""
    return hashlib.blake2b(json.dumps([previous, value], sort_keys=True).encode(), digest_size=16).hexdigest()


def fingerprint(kind: str, details: dict[str, Any], conversation: str) -> str:
    return kind if kind in FOUND_BY_KEY else chained(conversation, [kind, details])


def recording_of(run: Run) -> Recording:
    return Recording.model_validate_json(Replay.objects.get(run=run).recording)


class Playback(Precedent):
    """An offered step's footprint holds what it wrote."""

    def __init__(self, run: Run) -> None:
        self.recording = recording = recording_of(run)
        self.blobs = Replay.objects.values_list("blobs", flat=True).get(run=run)
        self._conversations: list[str] = []
        for message in recording.messages:
            previous = "" if message.previous is None else self._conversations[message.previous]
            self._conversations.append(chained(previous, message.body))
        self._errors = {(task.task_id, ""): task.error for task in recording.tasks}
        self._errors |= {(part.task_id, part.key): part.error for part in recording.parts}
        ended = [step for step in recording.steps if step.status in (StepStatus.COMPLETED, StepStatus.FAILED)]
        self._recorded: defaultdict[str, dict[str, RecordedStep]] = defaultdict(dict)
        for step in sorted(ended, key=lambda step: step.attempt):
            self._recorded[step.task_id][step.key] = step
        self.had_failures = any(
            row.status == TaskStatus.FAILED for row in [*recording.tasks, *recording.parts]
        )
        self._failed_items = defaultdict(list)
        for part in recording.parts:
            if (part.kind, part.status) == (PartKind.ITEM, TaskStatus.FAILED):
                self._failed_items[part.task_id].append(part.key)
        corrected = [task for task in recording.tasks if task.by_hand == ByHand.CORRECTED]
        super().__init__(
            [self._offer(step) for steps in self._recorded.values() for step in steps.values()],
            {task.task_id: TaskRun(summary=task.summary, original=task.original) for task in corrected},
            set(self._recorded),
        )

    def _offer(self, step: RecordedStep) -> Step:
        conversation = "" if step.message is None else self._conversations[step.message]
        # As its task heard it, which after retries says how many there were.
        heard = self._errors.get((step.task_id, step.part), "")
        return Step(
            **step.model_dump(
                include={"task_id", "key", "kind", "status", "agent_id", "result", "finished_at"}
            ),
            request_digest=fingerprint(step.kind, step.request, conversation),
            error=heard if step.error and heard.startswith(step.error) else step.error,
            footprint=OVERFLOW if step.overflow else {"read": step.read, "wrote": step.wrote},
        )

    def answer_to(self, request: StepRequest) -> Step | None:
        conversation = reduce(chained, request.messages, "")
        return self.take(
            request.task_id, request.key, fingerprint(request.kind, request.details, conversation)
        )

    def cut_short_by(self, request: StepRequest) -> str:
        """The key of the failed item that ended a map before it came to this request's item, if one did."""
        for failed in self._failed_items[request.task_id]:
            item = re.match(re.escape(failed.rstrip("0123456789")) + r"\d+", request.key)
            if item and (request.task_id, item[0]) not in self._errors:
                return str(failed)
        return ""

    def has_step(self, task_id: str, key: str) -> bool:
        return key in self._recorded[task_id]

    def reused_steps(self, task_id: str) -> list[bool]:
        return [False]  # A replay saves nothing, so no task of it is marked as reused.

    def why_missing(self, request: StepRequest) -> str:
        steps, what = self._recorded[request.task_id], f"the {request.kind} step {quoted(request.key)}"
        if not (step := steps.get(request.key)):
            known = ", ".join(list(steps)[:10]) + ", …" * (len(steps) > 10)
            return (
                f"{MISSING} {what}. The recorded steps of task {quoted(request.task_id)}: {known or 'none'}."
            )
        recorded = request_text(step.request, self.recording.conversation(step))
        changes = described(recorded, request_text(request.details, list(request.messages)))
        return f"{MISSING} {what} asks for something else (- recorded, + now).\n{changes}".strip()
