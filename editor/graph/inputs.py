"""Turns what a person gave for a graph's variables into the values that its templates see."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter, ValidationError

from editor.graph.files import KINDS, SAMPLE, InputFile, samples
from editor.graph.parts import InputValue
from editor.graph.problems import MAX_PROBLEMS, GraphError, Problem, Suggestions, quoted
from editor.graph.prompts import sites
from editor.graph.schema import Document, Variable
from editor.graph.trial import trial_problems

_YES_OR_NO = TypeAdapter(bool)


def resolve_inputs(document: Document, given: Mapping[str, Any]) -> dict[str, InputValue | InputFile]:
    """The typed inputs, once the graph's templates have been tried with them."""
    inputs = typed_inputs(document, given)
    if inputs and (problems := list(trial_problems(document, sites(document), inputs, real_inputs=True))):
        raise GraphError(problems[:MAX_PROBLEMS])
    return inputs


def typed_inputs(document: Document, given: Mapping[str, Any]) -> dict[str, InputValue | InputFile]:
    """A value for every variable. An optional one with no value and no default is empty, or no."""
    variables = {variable.name: variable for variable in document.variables}
    suggestions = Suggestions()
    problems = [
        Problem(
            message=f"This graph has no input {quoted(name)}.{suggestions.nearest(name, variables)}",
            code="unknown_input",
            field=name,
        )
        for name in given
        if name not in variables
    ]
    inputs = {}
    for name, variable in variables.items():
        value = given_or_default(variable, given)
        if variable.required and is_blank(value):
            hint = f" ({variable.description})" if variable.description else ""
            message = f"The input {quoted(name)}{hint} is required."
            problems.append(Problem(message=message, code="missing_input", field=name))
            continue
        try:
            inputs[name] = typed(variable, value)
        except ValueError as error:
            problems.append(
                Problem(message=f"The input {quoted(name)} {error}", code="bad_input", field=name)
            )
    if problems:
        raise GraphError(problems[:MAX_PROBLEMS])
    return inputs


def sample_inputs(document: Document, given: Mapping[str, Any]) -> dict[str, InputValue | InputFile]:
    """Like `resolve_inputs`, but a stand-in replaces any value that would have been refused."""
    inputs: dict[str, InputValue | InputFile] = {}
    for variable in document.variables:
        if variable.type == "file":
            inputs[variable.name] = _stand_in_file(variable)
            continue
        stand_ins: dict[str, InputValue] = {"number": 1, "boolean": True}
        inputs[variable.name] = stand_ins.get(variable.type, [*variable.choices, f"[{variable.name}]"][0])
        value = given_or_default(variable, given)
        if not (variable.required and is_blank(value)):
            with suppress(ValueError):
                inputs[variable.name] = typed(variable, value)
    return inputs


def given_or_default(variable: Variable, given: Mapping[str, Any]) -> Any:
    return variable.default_value if is_blank(given.get(variable.name)) else given[variable.name]


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def typed(variable: Variable, value: Any) -> InputValue | InputFile:
    """Raises ValueError with the end of a sentence about the value."""
    if is_blank(value):
        return False if variable.type == "boolean" else ""
    if variable.type == "file":
        return _file(variable, value)
    if not isinstance(value, InputValue):
        raise ValueError("must be a single value, not a list or an object.")
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if re.search("[\ud800-\udfff]", text):
        raise ValueError("is not valid Unicode text.")
    match variable.type:
        case "number":
            return _number(text.strip())
        case "boolean":
            try:
                return _YES_OR_NO.validate_python(text.strip())
            except ValidationError:
                raise ValueError(f"must be yes or no, not {quoted(text)}.") from None
        case "choice" if text not in variable.choices:
            choices = ", ".join(map(quoted, variable.choices[:20]))
            raise ValueError(f"must be one of {choices}, not {quoted(text)}.")
    return text


def _file(variable: Variable, value: Any) -> InputFile:
    if isinstance(value, InputFile):
        if variable.accept and value.kind not in variable.accept:
            wanted = " or ".join(KINDS[kind] for kind in variable.accept)
            raise ValueError(f"must be {wanted}, but {quoted(value.name)} is {KINDS[value.kind]}.")
        return value
    if not isinstance(value, str) or value not in samples():
        known = ", ".join(samples()) or f"{SAMPLE}NAME"
        raise ValueError(f"must be a sample that comes with the app ({known}), not {quoted(value)}.")
    return _stand_in_file(variable)


def _stand_in_file(variable: Variable) -> InputFile:
    name = variable.name
    return InputFile(f"[{name}]", f"[the path of {name}]", "document", f"[the file {name}]")


def _number(text: str) -> int | float:
    if re.fullmatch(r"[-+]?\d{1,18}", text):
        return int(text)
    if re.fullmatch(r"[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d+)?", text) and math.isfinite(float(text)):
        return int(text) if text.lstrip("+-").isdecimal() else float(text)
    raise ValueError(f"must be a number such as 12 or 0.5, not {quoted(text)}.")
