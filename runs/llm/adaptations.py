"""Changes to a request for models that refuse one of its parameters by name."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Body = dict[str, Any]


@dataclass(frozen=True)
class Adaptation:
    complaint: str  # What the provider's refusal must mention, as a pattern.
    parameter: str
    replace: Callable[[Any], Body] = lambda _: {}
    note: str = ""  # Shown on the step, where the request's meaning changes.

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
    Adaptation("temperature", "temperature", note="The model refused the temperature, so it used its own."),
    Adaptation("reasoning.effort", "reasoning_effort", note="The model refused the reasoning effort."),
    Adaptation("stream_options|include_usage", "stream_options"),
    # Some take a schema only for an object. JSON mode would then force an object, where a list is wanted.
    Adaptation(
        "response.format|json.schema",
        "response_format",
        lambda asked: {"response_format": asked} if _schema_root(asked) == "object" else {},
    ),
    Adaptation(
        "response.format|json.schema",
        "response_format",
        lambda asked: {"response_format": {"type": "json_object"}} if _schema_root(asked) == "object" else {},
        "The model refused the JSON Schema, so it saw it in the prompt alone. The answer was still checked.",
    ),
    Adaptation("response.format|json.object", "response_format"),
]


class ModelHabits:
    """What one model is known to refuse."""

    def __init__(self) -> None:
        self._known: set[Adaptation] = set()

    def adapt(self, body: Body) -> tuple[Body, list[str]]:
        notes = []
        for adaptation in ADAPTATIONS:
            if adaptation in self._known and adaptation.parameter in body:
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
                self._known.add(adaptation)
                return True
        return False
