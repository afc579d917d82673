"""Turns a template's source into something that knows its names and can be filled in."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import jinja2
from jinja2 import meta, nodes
from jinja2.visitor import NodeTransformer

from editor.graph.problems import Suggestions, quoted
from editor.graph.schema import MAX_TASKS
from editor.graph.templates.errors import BadSyntax, Runaway, TemplateError
from editor.graph.templates.limits import METER, Meter, require_size
from editor.graph.templates.sandbox import SANDBOX, Metering
from editor.graph.templates.syntax import Piece, is_bare, literal, pieces
from editor.graph.templates.values import as_text

TABLES = ("tasks", "inputs")
MAX_TAG_CHARACTERS = 20_000
_BY_NAME = "_by_name_"
_PLACEHOLDER = re.compile(r"""\{\{\s*+(?:(\w++)|(?:tasks|inputs)\[(?:"([^"\\]*+)"|'([^'\\]*+)')\])\s*+\}\}""")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_UNSUPPORTED = (
    nodes.Extends,
    nodes.Include,
    nodes.Import,
    nodes.FromImport,
    nodes.Block,
    nodes.ScopedEvalContextModifier,
)

# Python would warn of the code that Jinja makes from `none[0]`. Filling it in gives the author a proper error.
warnings.filterwarnings("ignore", category=SyntaxWarning, module="<template>")


@dataclass(frozen=True, slots=True)
class Placeholders:
    """Text with at most plain names in it. Most prompts are, and they need no Jinja."""

    names: tuple[str, ...]
    texts: tuple[str, ...]
    slots: tuple[str, ...]

    def render(self, values: Mapping[str, Any]) -> str:
        if not self.slots:
            return self.texts[0]
        parts = [self.texts[0]]
        for name, text in zip(self.slots, self.texts[1:], strict=True):
            parts += (as_text(values[name]), text)
        require_size(sum(map(len, parts)))
        return "".join(parts)


@dataclass(frozen=True, slots=True)
class Program:
    names: tuple[str, ...]
    local_names: frozenset[str]
    code: jinja2.Template

    def render(self, values: Mapping[str, Any]) -> str:
        token = METER.set(Meter())
        try:
            text = self.code.render({**values, _BY_NAME: values})
        except TemplateError:
            raise
        except RecursionError:
            raise Runaway("calls itself without end.") from None
        except Exception as error:  # A template can provoke nearly any of Python's errors.
            raise TemplateError(f"cannot be filled in: {str(error)[:300].rstrip('.')}.") from error
        finally:
            METER.reset(token)
        if not text.isascii() and _HALF_CHARACTER.search(text):  # No database or provider would take it.
            raise TemplateError(r"makes half a character, such as \ud83d. Type the character itself.")
        return text


Template = Placeholders | Program


def compile_template(source: str) -> Template:
    """`names` on the result are those that it reads, whether as `name` or as `tasks["name"]`."""
    if "{" not in source:
        return Placeholders((), (source,), ())
    # The cache counts entries, so long texts stay out of it to bound its memory.
    return _compile_remembered(source) if len(source) < 10_000 else _compile_long(source)


def _compile(source: str) -> Template:
    parts = list(pieces(source))
    slots = [_placeholder(part) for part in parts[1::2]]
    if None in slots:
        return _program(parts)
    names = tuple(filter(None, slots))
    return Placeholders(tuple(dict.fromkeys(names)), tuple(part.source for part in parts[::2]), names)


_compile_remembered = lru_cache(2 * MAX_TASKS)(_compile)
_compile_long = lru_cache(16)(_compile)


def _placeholder(piece: Piece) -> str | None:
    match = _PLACEHOLDER.fullmatch(piece.source)
    if not match or (match[1] and not is_bare(match[1])):
        return None
    return match[1] or match[2] or match[3] or None


def _program(parts: list[Piece]) -> Program:
    source = "".join(literal(part.source) if part.kind == "text" else part.source for part in parts)
    text_length = sum(len(part.source) for part in parts[::2])
    try:
        if len(source) - text_length > MAX_TAG_CHARACTERS:
            _require_closed(parts)
            raise Runaway(f"has more than {MAX_TAG_CHARACTERS:,} characters inside its tags.")
        tree = SANDBOX.parse(source)
        _require_supported(tree)
        lookups = _Lookups()
        tree = Metering().visit(lookups.visit(tree)).set_environment(SANDBOX)  # type: ignore[assignment]
        every = [name for name in tree.find_all(nodes.Name) if name.name != _BY_NAME]
        local_names = frozenset(name.name for name in every if name.ctx != "load")
        # Jinja's analysis costs as much as compiling, and is needed only if the template binds names.
        binds = local_names or tree.find(nodes.Macro)
        free = meta.find_undeclared_variables(tree) if binds else {name.name for name in every}
        return Program(
            names=tuple(dict.fromkeys([name.name for name in every if name.name in free] + lookups.names)),
            local_names=local_names,
            code=SANDBOX.from_string(tree),
        )
    except jinja2.TemplateSyntaxError as error:
        _require_closed(parts)
        cause = str(error.message)[:300].rstrip(".")
        raise BadSyntax(f"has a mistake on line {error.lineno}: {cause}.", error.lineno) from None
    except (RecursionError, SyntaxError, MemoryError, ValueError):  # Python's own limits on code.
        raise BadSyntax("is too deeply nested or too complex to read.") from None


def _require_closed(parts: list[Piece]) -> None:
    """Jinja would blame the first odd character after a tag that was left open."""
    tag = parts[-2].source
    closer = "}}" if tag.startswith("{{") else "%}"
    if parts[-2].kind == "tag" and not parts[-1].source and not tag.endswith(closer):
        line = 1 + sum(part.source.count("\n") for part in parts[:-2])
        start = quoted(tag[:30].partition("\n")[0])
        raise BadSyntax(f"has a mistake on line {line}: {start} is never closed with {closer}.", line)


def _require_supported(tree: nodes.Template) -> None:
    if node := tree.find(_UNSUPPORTED):  # type: ignore[arg-type]
        raise jinja2.TemplateSyntaxError("prompts cannot include, import, extend or escape", node.lineno)
    # Inside an `if`, Jinja would not notice these until the branch is taken.
    for kind, known in ((nodes.Filter, SANDBOX.filters), (nodes.Test, SANDBOX.tests)):
        for use in tree.find_all(kind):
            if use.name not in known:
                hint = Suggestions().nearest(use.name, [name for name in known if name.isidentifier()])
                message = f"has an unknown {kind.__name__.lower()} {quoted(use.name)} on line {use.lineno}."
                raise BadSyntax(message + hint, use.lineno)


class _Lookups(NodeTransformer):
    """Reads `tasks["id"]` as the name `id`, so that it is checked before a run like any other."""

    def __init__(self) -> None:
        self.names: list[str] = []

    def visit(self, node: nodes.Node, *_: Any, **__: Any) -> nodes.Node:
        match node:
            case nodes.Getitem(node=nodes.Name(name=table), arg=nodes.Const(value=str(name))) if (
                table in TABLES
            ):
                pass
            case nodes.Getattr(node=nodes.Name(name=table), attr=name) if table in TABLES and is_entry(name):
                pass
            case nodes.Name(name="self" as name, ctx="load"):  # Jinja keeps this one for the template.
                pass
            case _:
                return self.generic_visit(node)
        self.names.append(name)
        return nodes.Getitem(nodes.Name(_BY_NAME, "load"), nodes.Const(name), "load").set_lineno(node.lineno)


def is_entry(attribute: str) -> bool:
    """Whether `tasks.attribute` names a task, as opposed to a method as in `tasks.items()`."""
    return attribute not in ("items", "keys", "values", "get", "split", "splitlines", "strip")
