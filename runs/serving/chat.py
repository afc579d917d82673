"""A graph as a chat model: how messages become its inputs, and which text can be streamed."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from editor.api.errors import Refusal
from editor.graph.problems import quoted
from editor.graph.schema import Document, Variable
from editor.graph.task_types import PlannerTask, SingleTask

MESSAGE, HISTORY, SYSTEM = "message", "history", "system"


class ChatPart(BaseModel):
    type: str
    text: str = ""


class ChatMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[ChatPart] | None = None

    @property
    def text(self) -> str:
        if not isinstance(self.content, list):
            return self.content or ""
        if other := next((part.type for part in self.content if part.type != "text"), None):
            raise Refusal(
                f"A graph takes text, and a message has a part of type {quoted(other)}. "
                "Upload a file to /api/uploads/, and give its reference in `inputs`.",
                "unsupported_content",
            )
        return "\n".join(part.text for part in self.content)


def text_variables(variables: Sequence[Variable]) -> list[Variable]:
    return [each for each in variables if each.type in ("text", "long_text")]


def message_variable(variables: Sequence[Variable], given: Mapping[str, Any]) -> str | None:
    """The one named `message`, else the first that must be filled, else the first."""
    free = [each for each in text_variables(variables) if each.name not in (HISTORY, SYSTEM, *given)]
    free.sort(key=lambda each: (each.name != MESSAGE, each.default_value is not None, not each.required))
    return free[0].name if free else None


def inputs_from(
    messages: Sequence[ChatMessage], variables: Sequence[Variable], given: Mapping[str, Any]
) -> dict[str, Any]:
    """What has no variable of its own goes before the last message, so that the graph sees all that was said."""
    instructions = [each for each in messages if each.role in ("system", "developer")]
    turns = [each for each in messages if each.role not in ("system", "developer")]
    if not turns or turns[-1].role != "user":
        raise Refusal("The last message must be the user's.", "no_user_message")
    own = {each.name for each in text_variables(variables)} - given.keys()
    inputs: dict[str, str] = {}
    if SYSTEM in own:
        inputs[SYSTEM], instructions = "\n\n".join(each.text for each in instructions), []
    if HISTORY in own:
        inputs[HISTORY], turns = transcript(turns[:-1]), turns[-1:]
    said = [each for each in (*instructions, *turns[:-1]) if each.text.strip()]
    text = transcript([*said, turns[-1]]) if said else turns[-1].text
    if name := message_variable(variables, given):
        inputs[name] = text
    return {**inputs, **given}


def transcript(messages: Sequence[ChatMessage]) -> str:
    return "\n\n".join(f"{each.role.capitalize()}: {each.text}" for each in messages if each.text.strip())


def speaking_task(document: Document) -> str | None:
    """The task whose first answer, as it is written, is the graph's whole output."""
    if any(isinstance(task, PlannerTask) or getattr(task, "speculate", None) for task in document.tasks):
        return None
    if document.output.strip():
        named = re.fullmatch(r"\{\{\s*(\w+)\s*\}\}", document.output)
        last = [task for task in document.tasks if named and task.id == named[1]]
    else:
        parents = {parent for task in document.tasks for parent in task.depends_on}
        last = [task for task in document.tasks if task.id not in parents]
    if len(last) != 1 or not isinstance(task := last[0], SingleTask):
        return None
    agent = next((agent for agent in document.agents if agent.id == task.agent_id), None)
    reworked = task.for_each or task.repeat or task.summary_limit or task.fallback or task.votes > 1
    if reworked or task.output_schema is not None or task.on_failure in ("skip", "continue"):
        return None
    return task.id if agent and not (agent.tools or agent.min_confidence) else None


class Speech:
    """Turns a task's deltas, which can be lost, repeated or start over, into text that only grows."""

    def __init__(self) -> None:
        self.said = self._draft = ""
        self._attempt, self._units = 0, 0

    def hear(self, message: str) -> str:
        delta = json.loads(message)
        if delta["key"] != "turn-1":
            return ""
        if delta["offset"] == 0:
            self._attempt, self._draft, self._units = delta["attempt"], "", 0
        if (delta["attempt"], delta["offset"]) != (self._attempt, self._units):
            return ""
        self._draft += delta["text"]
        self._units += len(delta["text"].encode("utf-16-le")) // 2
        return "" if "<think>".startswith(self._draft) else self.rest_of(self._draft) or ""

    def rest_of(self, whole: str) -> str | None:
        """None if what has been said is not how it begins."""
        if not whole.startswith(self.said):
            return None
        rest, self.said = whole[len(self.said) :], whole
        return rest
