"""JSON Schemas for answers. They come in graph files, so checking against one is bounded too."""

import itertools
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pydantic_core import SchemaError, SchemaValidator, core_schema

Schema = dict[str, Any]

MAX_REFERENCES = 100_000
MAX_EXAMPLE_DEPTH = 6
FENCED = re.compile(r"```(?:json)?\s*\n(.*?)\n?```", re.DOTALL | re.IGNORECASE)


@lru_cache(256)
def _pattern(pattern: str) -> SchemaValidator:
    # Pydantic's engine takes linear time, where Python's can be made to run for hours.
    return SchemaValidator(core_schema.str_schema(pattern=pattern))


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    for key, member in (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    ):
        yield str(key), member
        yield from _members(member)


def schema_fault(schema: Schema) -> str | None:
    import jsonschema  # Slow to import, and most graphs have no schema.

    try:
        jsonschema.Draft202012Validator.check_schema(schema)
        for key, value in _members(schema):
            if key == "pattern" and isinstance(value, str):
                _pattern(value)
            elif key in ("patternProperties", "$dynamicRef"):
                return f"{key} is not supported"
            elif key == "$ref" and isinstance(value, str) and _referenced(schema, value) is None:
                return f"{value} is not inside this schema"
        violations(schema, example(schema))
    except jsonschema.SchemaError as error:
        return f"at {error.json_path}, {error.message[:300]}"
    except SchemaError:
        return "a pattern uses look-around or back-references, which are not supported"
    except ValueError as error:
        return str(error)
    return None


def _referenced(root: Schema, reference: str) -> Any:
    start, *path = reference.split("/")
    found: Any = root if start == "#" else None
    for key in path:
        found = found.get(key) if isinstance(found, dict) else None
    return found


def violations(schema: Schema, data: Any) -> list[str]:
    import jsonschema
    import referencing

    standard, followed = jsonschema.Draft202012Validator, itertools.count()

    def reference(*arguments: Any) -> Any:
        if next(followed) > MAX_REFERENCES:
            raise RecursionError
        return standard.VALIDATORS["$ref"](*arguments)

    def pattern(_: Any, wanted: str, value: Any, __: Any) -> Iterator[Exception]:
        if isinstance(value, str) and not _pattern(wanted).isinstance_python(value):
            yield jsonschema.ValidationError(f"{value!r} does not match {wanted!r}")

    bounded = jsonschema.validators.extend(standard, {"$ref": reference, "pattern": pattern})
    # Without its "$schema", which would bring the unbounded validator back; and with nothing to fetch from.
    own = {key: value for key, value in schema.items() if key != "$schema"}
    errors = bounded(own, registry=referencing.Registry()).iter_errors(data)
    try:
        return [f"at {error.json_path}, {error.message[:300]}" for error in itertools.islice(errors, 5)]
    except RecursionError:
        raise ValueError("its references never end") from None


def parse_json(text: str) -> Any:
    """Models often wrap JSON in a code fence. Raises ValueError if the text holds no single JSON value."""
    fenced = FENCED.findall(text) if not text.lstrip().startswith(("{", "[", '"')) else []
    try:
        data = json.loads(fenced[0] if len(fenced) == 1 else text)
        json.dumps(data, allow_nan=False, ensure_ascii=False).encode()  # What cannot be stored is not data.
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    return data


def example(schema: Schema) -> Any:
    """A value that fits the schema's structure, for rehearsals and trials. Lists get two items."""
    budget = iter(range(2000))

    def of(part: Any, label: str, depth: int) -> Any:
        if not isinstance(part, dict) or next(budget, None) is None or depth > 3 * MAX_EXAMPLE_DEPTH:
            return None
        match part:
            case {"const": value} | {"enum": [value, *_]} | {"examples": [value, *_]}:
                return value
            case {"$ref": str(target)}:
                return of(_referenced(schema, target), label, depth + 1)
            case {"anyOf": [first, *_]} | {"oneOf": [first, *_]} | {"allOf": [first, *_]} if (
                "type" not in part
            ):
                return of(first, label, depth + 1)
        kind = part.get("type", "object" if "properties" in part else "string")
        match kind[0] if isinstance(kind, list) else kind:
            case "object":
                fields = part.get("properties", {})
                names = [*(fields if depth < MAX_EXAMPLE_DEPTH else ()), *part.get("required", ())]
                return {name: of(fields.get(name, {}), name, depth + 1) for name in dict.fromkeys(names)}
            case "array":
                count = max(
                    part.get("minItems", 0), min(2 * (depth < MAX_EXAMPLE_DEPTH), part.get("maxItems", 2))
                )
                return [
                    of(part.get("items", {}), f"{label} {n + 1}", depth + 1) for n in range(min(count, 100))
                ]
            case "number" | "integer":
                low = part.get("minimum", part.get("exclusiveMinimum", 0) + 1)
                return min(low, part.get("maximum", low))
            case "string":
                return f"sample {label}".ljust(min(part.get("minLength", 0), 1000), ".")[
                    : part.get("maxLength")
                ]
            case other:
                return True if other == "boolean" else None

    return of(schema, "answer", 0)
