"""Answers that must be JSON of a certain shape."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from editor.graph.output_schemas import Schema, example, parse_json, violations

TEXT: Schema = {"type": "string"}


def record(required: dict[str, Schema], /, **optional: Schema) -> Schema:
    # Small models copy a list of required names that comes last into whichever list field stands before it.
    return {"type": "object", "required": list(required), "properties": required | optional}


def one_of(options: list[str]) -> Schema:
    return {"type": "string", "enum": options}


def list_of(items: Schema, **limits: int) -> Schema:
    return {"type": "array", "items": items, **limits}


@dataclass
class Shape:
    schema: Schema
    # Goes beyond the schema. ValueError asks the model to mend its answer; TaskError fails at once.
    check: Callable[[Any], object] = lambda _: None
    rehearsed: Any = None

    @property
    def instruction(self) -> str:
        # In the prompt too, because some providers accept response_format and ignore it.
        return f"Reply with JSON alone, in this JSON Schema:\n{json.dumps(self.schema, ensure_ascii=False)}"

    @property
    def response_format(self) -> dict[str, Any]:
        return {"type": "json_schema", "json_schema": {"name": "answer", "schema": self.schema}}

    def rehearsal_text(self) -> str:
        return json.dumps(
            example(self.schema) if self.rehearsed is None else self.rehearsed, ensure_ascii=False
        )

    def read(self, text: str) -> Any:
        try:
            data = parse_json(text)
        except ValueError as error:
            raise ValueError(f"it is not valid JSON ({error})") from None
        if faults := violations(self.schema, data):
            raise ValueError("; ".join(faults))
        self.check(data)
        return data
