"""Fits data as people write it to the schema, and says in plain words where it does not fit."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, JsonValue, ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails
from yaml.representer import SafeRepresenter

from editor.graph.formats.reading import Unquoted
from editor.graph.problems import MAX_PROBLEMS, GraphError, Problem, Suggestions, quoted
from editor.graph.task_types import TASK_TYPES, SingleTask, Task

Model = TypeVar("Model", bound=BaseModel)
Shaper = Callable[[Any], Any]

_SURROGATE = re.compile("[\ud800-\udfff]")
_NOUNS = {"tasks": "Task", "agents": "Agent", "variables": "Variable", "notes": "Note"}
_EXPECTED = {
    "string_type": "text",
    "list_type": "a list",
    **dict.fromkeys(["dict_type", "model_type"], "a mapping of keys to values"),
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], "a whole number"),
    **dict.fromkeys(["float_type", "float_parsing", "finite_number"], "a number"),
    **dict.fromkeys(["bool_type", "bool_parsing"], "true or false"),
}


def shape(model: type[Model], data: Any) -> Model:
    shaped = _shaper(model)(data)
    try:
        return model.model_validate(shaped)
    except ValidationError as error:
        suggestions = Suggestions()
        details = error.errors(include_url=False)[:MAX_PROBLEMS]
        problems = (_problem(model, shaped, detail, suggestions) for detail in details)
        raise GraphError(list({problem.message: problem for problem in problems}.values())) from None


def is_null(value: Any) -> bool:
    return value is None or (isinstance(value, Unquoted) and value.is_null)


def _options(annotation: Any) -> list[Any]:
    """The types that an annotation allows, besides None."""
    if get_origin(annotation) is Annotated:
        return _options(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [option for member in get_args(annotation) for option in _options(member)]
    return [] if annotation is NoneType else [annotation]


def _shaper(annotation: Any) -> Shaper:
    """Shapers pass on whatever they do not recognise, for Pydantic to refuse."""
    if annotation is JsonValue:
        return _json_value
    if annotation is Task:
        return _task
    first, *others = _options(annotation)
    if others and get_origin(others[-1]) is list:
        return _json_value
    if others:
        return scalar
    if get_origin(first) is list:
        item = _shaper(get_args(first)[0])
        return lambda value: [item(each) for each in value] if isinstance(value, list) else value
    if get_origin(first) is dict:
        entry = _shaper(get_args(first)[1])
        return lambda value: (
            {_text(k): entry(v) for k, v in value.items()} if isinstance(value, dict) else value
        )
    if get_origin(first) is Literal:
        members = {str(member).casefold(): member for member in get_args(first)}
        return lambda value: members.get(_folded(value), value) if isinstance(value, str) else value
    if issubclass(first, BaseModel):
        return lambda value: _model_shaper(first)(value)  # Later, since a document can hold documents.
    return _text if first is str else lambda value: value


def _folded(member: str) -> str:
    return member.casefold().replace("-", "_")


def _task(value: Any) -> Any:
    kind = value.get("type") if isinstance(value, dict) else None
    return _model_shaper(TASK_TYPES.get(str(kind).upper(), SingleTask))(value)


def _json_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {_text(key): _json_value(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_json_value(item) for item in value]
    return None if is_null(value) else scalar(value)


@cache
def _model_shaper(model: type[BaseModel]) -> Shaper:
    model.model_rebuild()  # A subgraph's `document` is only a name until then.
    fields = {
        spelling: (name, _shaper(field.annotation), field.is_required())
        for name, field in model.model_fields.items()
        for spelling in (name, to_camel(name))
    }

    def shaped(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        result = {}
        for key, item in value.items():
            if key not in fields:
                result[_text(key)] = item
                continue
            name, shaper, required = fields[key]
            if name != key and name in value:
                raise GraphError.because(
                    f"{quoted(key)} and {quoted(name)} are the same key. Keep one.", "shape"
                )
            if required or not is_null(item):
                result[name] = shaper(item)
        return result

    return shaped


def _text(value: Any) -> Any:
    if type(value) is int:
        return str(value)
    if not isinstance(value, str):
        return value
    if not value.isascii() and _SURROGATE.search(value):
        raise GraphError.because(f"The text {quoted(value)} holds half of a Unicode character.", "shape")
    return str(value)


def scalar(value: Any) -> Any:
    """Where the schema allows several types, unquoted YAML is typed only if no digit would change."""
    if not isinstance(value, Unquoted):
        return _text(value) if isinstance(value, str) else value
    if value in ("true", "false"):
        return value == "true"
    if re.fullmatch(r"0|-?[1-9][0-9]{0,400}", value):
        return int(value)
    is_float = re.fullmatch(r"-?[0-9]+\.[0-9]+(e[-+][0-9]+)?", value)
    if is_float and SafeRepresenter().represent_float(float(value)).value == value:
        return float(value)
    return str(value)


def _problem(model: type[BaseModel], data: Any, detail: ErrorDetails, suggestions: Suggestions) -> Problem:
    path, kind = list(detail["loc"]), detail["type"]
    subject, owner = "The graph", {}
    if len(path) > 1 and path[0] in _NOUNS and isinstance(path[1], int):
        item = data[path[0]][path[1]]
        name = item.get("name" if path[0] == "variables" else "id") if isinstance(item, dict) else None
        named = name and isinstance(name, str)
        subject = f"{_NOUNS[str(path[0])]} {quoted(name) if named else f'number {path[1] + 1}'}"
        owner_key = {"tasks": "task_id", "agents": "agent_id", "variables": "variable"}.get(str(path[0]))
        owner = {owner_key: name} if owner_key and named else {}
        path = path[2:]
    path = [step for step in path if step not in TASK_TYPES]
    # Pydantic complains once for each type that these could have been.
    if depth := path and {"default_value": 1, "when": 2, "inputs": 2}.get(str(path[0])):
        path, kind = path[:depth], "string_type" if len(path) > depth else kind
    if kind == "union_tag_invalid":
        path = [*path, "type"]
    key = quoted(".".join(map(str, path)))
    if kind == "extra_forbidden":
        keys = _keys_at(model, detail["loc"][:-1])
        message = f"{subject} has the unknown key {key}.{suggestions.nearest(str(path[-1]), keys)}"
    elif kind == "missing":
        message = f"{subject} needs the key {key}."
    else:
        message = f"{f'{subject}: {key}' if path else subject} {_complaint(kind, detail)}."
    field = str(path[0]) if path else None
    code = "unknown_key" if kind == "extra_forbidden" else "shape"
    return Problem.model_validate({"message": message, "code": code, "field": field, **owner})


def _complaint(kind: str, detail: ErrorDetails) -> str:
    value = detail["input"]
    if kind == "too_long":
        return f"has {len(value):,} entries, and the limit is {detail['ctx']['max_length']:,}"
    if kind == "union_tag_invalid":
        return f"must be one of {', '.join(TASK_TYPES)}, not {quoted(detail['ctx']['tag'])}"
    if kind == "string_too_short":
        return "must not be empty"
    found = "a list" if isinstance(value, list) else "a mapping" if isinstance(value, dict) else quoted(value)
    found = "empty" if is_null(value) else found
    rule = (
        f"must be {_EXPECTED[kind]}" if kind in _EXPECTED else re.sub(r"^\w+ should", "must", detail["msg"])
    )
    return f"{rule}, not {found}"


def _keys_at(model: Any, path: Sequence[int | str]) -> list[str]:
    for step in path:
        if step in TASK_TYPES:
            model = TASK_TYPES[str(step)]
        else:
            model = _options(
                get_args(model)[0] if isinstance(step, int) else model.model_fields[step].annotation
            )[0]
    return list(model.model_fields)
