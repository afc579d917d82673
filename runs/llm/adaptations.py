"""Changes to a request for models that refuse one of its parameters by name."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Body = dict[str, Any]
FORMAT = "response.(format|schema|mime)"  # Gemini complains in the words of its own API.


@dataclass(frozen=True)
class Adaptation:
    complaint: str  # What the provider's refusal must mention, as a pattern.
    parameter: str
    replace: Callable[[Any], Body] = lambda _: {}
    note: str = ""  # Shown on the step, where the request's meaning changes.
    by_value: bool = False  # The refusal may be of one value, and says nothing of the others.

    def lesson(self, body: Body) -> tuple["Adaptation", Any]:
        return self, body.get(self.parameter) if self.by_value else None

    def apply(self, body: Body) -> Body:
        if self.parameter not in body:
            return body
        return {key: value for key, value in body.items() if key != self.parameter} | self.replace(
            body[self.parameter]
        )


def _schema_root(response_format: Body) -> Any:
    return response_format.get("json_schema", {}).get("schema", {}).get("type", "object")


ADAPTATIONS = [
    Adaptation("max_completion_tokens", "max_tokens", lambda limit: {"max_completion_tokens": limit}),
    Adaptation(
        "temperature",
        "temperature",
        note="The model refused the temperature, so it used its own.",
        by_value=True,
    ),
    Adaptation(
        "reasoning.effort", "reasoning_effort", note="The model refused the reasoning effort.", by_value=True
    ),
    Adaptation("stream_options|include_usage", "stream_options"),
    # Some take a schema only for an object. JSON mode would then force an object, where a list is wanted.
    Adaptation(
        f"{FORMAT}|json.schema",
        "response_format",
        lambda asked: {"response_format": asked} if _schema_root(asked) == "object" else {},
    ),
    Adaptation(
        f"{FORMAT}|json.schema",
        "response_format",
        lambda asked: {"response_format": {"type": "json_object"}} if _schema_root(asked) == "object" else {},
        "The model refused the JSON Schema, so it saw it in the prompt alone. The answer was still checked.",
    ),
    Adaptation(f"{FORMAT}|json.object", "response_format"),
]


class ModelHabits:
    """What one model is known to refuse."""

    def __init__(self) -> None:
        self._known: set[tuple[Adaptation, Any]] = set()

    def adapt(self, body: Body) -> tuple[Body, list[str]]:
        notes = []
        for adaptation in ADAPTATIONS:
            if adaptation.parameter in body and adaptation.lesson(body) in self._known:
                body = adaptation.apply(body)
                notes += [adaptation.note] if adaptation.note else []
        return body, notes

    def learn(self, refused: Body, complaint: str) -> bool:
        """Whether this complaint about this request teaches a change that is worth another try."""
        for adaptation in ADAPTATIONS:
            if (
                re.search(adaptation.complaint, complaint, re.IGNORECASE)
                and adaptation.apply(refused) != refused
            ):
                self._known.add(adaptation.lesson(refused))
                return True
        return False
