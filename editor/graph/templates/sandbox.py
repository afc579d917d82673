"""Jinja's sandbox, with every operation passed through the meter."""

import json
from collections.abc import Callable, ItemsView, Iterable, Iterator, KeysView, ValuesView
from functools import wraps
from typing import Any

from jinja2 import StrictUndefined, Undefined, nodes
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer

from editor.graph.problems import Suggestions, quoted
from editor.graph.templates import limits
from editor.graph.templates.errors import Forbidden, NoSuchField, Runaway
from editor.graph.templates.limits import METER
from editor.graph.templates.values import Answer, Nothing, as_text

MAX_RANGE = 100_000
# These make HTML or Python, or differ from call to call, which would make a resumed run pay again.
_DROPPED_FILTERS = ("attr", "pprint", "random", "striptags", "urlize", "xmlattr")
_DROPPED_METHODS = frozenset({"encode", "format_map", "maketrans", "translate", "fromkeys", "to_bytes"})


class OpaqueNamespace(Namespace):
    """Its contents change after they are measured, so it never prints them."""

    def __repr__(self) -> str:
        return "namespace"


def _range(*arguments: int) -> range:
    if (numbers := range(*arguments))[MAX_RANGE:]:
        raise Runaway(f"loops over a range of more than {MAX_RANGE:,} numbers.")
    return numbers


def _unsupported_numbers(report: Any, *sources: Any) -> list[str]:
    from editor.graph.figures.support import unsupported_numbers  # Its patterns are slow to compile.

    return unsupported_numbers(report, *sources)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "range": _range,
    "dict": dict,
    "namespace": OpaqueNamespace,
    "unsupported_numbers": _unsupported_numbers,
}


def _metered(function: Any, price: limits.Price | None) -> Callable[..., Any]:
    skipped = int(hasattr(function, "jinja_pass_arg"))

    @wraps(function)
    def run(*arguments: Any, **keywords: Any) -> Any:
        # With no meter this raises, which also stops Jinja from running the filter while it compiles.
        meter = METER.get()
        if price:
            limits.require_size(price(*arguments[skipped:], *keywords.values()))
        result = function(*arguments, **keywords)
        if isinstance(result, Iterator):
            result = [meter.charge(item) for item in result]
        # Markup would escape whatever is joined to it, and a prompt is not HTML.
        return meter.charge(str(result) if hasattr(type(result), "__html__") else result)

    return run


def _each(items: Iterable[Any]) -> Iterator[Any]:
    meter = METER.get()
    for item in items:
        meter.tick()
        yield item


def _to_json(value: Any, indent: int | None = None) -> str:
    if isinstance(value, Answer) and value.data is not None:
        value = value.data
    return json.dumps(value, ensure_ascii=False, indent=indent, default=_plain)


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, range | KeysView | ValuesView | ItemsView) else as_text(value)


def _on_items(function: Callable[..., Any]) -> Callable[..., Any]:
    """Jinja would count or reverse the characters of an answer that is a list."""
    position = int(hasattr(function, "jinja_pass_arg"))

    @wraps(function)
    def run(*arguments: Any, **keywords: Any) -> Any:
        value = arguments[position]
        value = value.data if isinstance(value, Answer) and isinstance(value.data, list | dict) else value
        return function(*arguments[:position], value, *arguments[position + 1 :], **keywords)

    return run


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"+", "-", "*", "**", "%"})

    def __init__(self) -> None:
        super().__init__(undefined=StrictUndefined, keep_trailing_newline=True, optimized=False)
        self.globals.clear()
        self.filters |= {
            name: _on_items(self.filters[name]) for name in ("count", "last", "length", "reverse")
        }
        self.filters = {
            name: _metered(function, limits.FILTER_PRICES.get(name))
            for name, function in (self.filters | {"tojson": _to_json}).items()
            if name not in _DROPPED_FILTERS
        }
        self.tests = {name: _metered(test, limits.TEST_PRICES.get(name)) for name, test in self.tests.items()}
        # Metering adds these. No template can spell a filter with a colon.
        self.filters |= {
            ":each": _each,
            ":items": _on_items(lambda value: value),
            ":charge": lambda value: METER.get().charge(value),
            ":concat": lambda parts: METER.get().charge("".join(map(as_text, parts))),
            ":write": lambda value: METER.get().write(as_text(value)),
        }

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        limits.price_operator(operator, left, right)
        return METER.get().charge(super().call_binop(context, operator, left, right))

    def call(self, context: Context, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        meter = METER.get()
        meter.tick()
        if not isinstance(function, Undefined | Macro | LoopContext):
            method = getattr(function, "__wrapped__", function)  # Jinja wraps str.format.
            owner = getattr(method, "__self__", None)
            if isinstance(owner, str) and (price := limits.METHOD_PRICES.get(method.__name__)):
                given = [
                    value for name, value in keywords.items() if name not in ("_loop_vars", "_block_vars")
                ]
                limits.require_size(price(owner, *arguments, *given))
        return meter.charge(super().call(context, function, *arguments, **keywords))

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return attr not in _DROPPED_METHODS and super().is_safe_attribute(obj, attr, value)

    def unsafe_undefined(self, obj: Any, attribute: str) -> Undefined:
        raise Forbidden(f"uses {quoted(attribute)}, which templates may not.")

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Fields win over Python's attributes, so that `Market.title` is the field."""
        fields = obj.data if isinstance(obj, Answer) else obj
        if isinstance(fields, dict) and attribute in fields:
            return fields[attribute]
        if isinstance(obj, Nothing):
            return obj
        if isinstance(obj, Answer):
            if isinstance(fields, dict) and attribute in ("items", "keys", "values", "get"):
                return super().getattr(fields, attribute)
            if not hasattr(str, attribute):
                return self._no_field(obj, attribute)
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, Answer | Nothing) and isinstance(argument, str):
            return self.getattr(obj, argument)
        if isinstance(obj, Answer) and isinstance(obj.data, list):
            obj = obj.data
        return obj if isinstance(obj, Nothing) else super().getitem(obj, argument)

    def _no_field(self, answer: Answer, field: str) -> Undefined:
        if answer.data is None:
            hint = f"asks for the field {quoted(field)} of an answer that is plain text and has no fields."
            return self.undefined(hint, exc=Forbidden)  # type: ignore[arg-type]
        hint = f"asks for the field {quoted(field)}, which the answer does not have."
        fields = answer.data if isinstance(answer.data, dict) else ()
        return self.undefined(hint + Suggestions().nearest(field, fields), exc=NoSuchField)  # type: ignore[arg-type]


def _through(name: str, node: nodes.Node) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


class Metering(NodeTransformer):
    """Routes what the sandbox has no hook for through the meter: loops, output, `~`, literals and slices."""

    def visit(self, node: nodes.Node, *_: Any, **__: Any) -> nodes.Node:
        self.generic_visit(node)
        match node:
            case nodes.For():
                node.iter = _through(":each", node.iter)
            case nodes.Output():
                node.nodes = [_through(":write", child) for child in node.nodes]
            case nodes.Concat():
                return _through(":concat", _through(":charge", nodes.List(node.nodes, lineno=node.lineno)))
            case nodes.List() | nodes.Dict() | nodes.Compare() | nodes.Tuple(ctx="load"):
                return _through(":charge", node)
            case nodes.Getitem(arg=nodes.Slice()):
                node.node = _through(":items", node.node)  # Jinja slices without asking the sandbox.
                return _through(":charge", node)
        return node


SANDBOX = Sandbox()
