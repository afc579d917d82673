"""Tells Jinja's tags from braces that belong to the text, and spells names for a template."""

import json
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

KEYWORDS = frozenset(
    {"and", "or", "not", "in", "is", "if", "else", "true", "false", "none", "True", "False", "None"}
)
STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_STATEMENTS = "if|elif|else|for|set|with|macro|call|filter|raw|end[a-z]+"

_OPENER = re.compile(r"\{(?=[{%#])")
_JSON_OR_EMPTY = re.compile(r"""\{\{(?:\{|\s*+(?:\}\}|(?:"[^"\n]{0,200}"|'[^'\n]{0,200}')\s*+:))""")
_STATEMENT = re.compile(rf"\{{%[-+]?\s*+(?:(?:{_STATEMENTS})\b|[A-Za-z][^{{}}]*?%\}})")
_COMMENT = re.compile(r"""\{#(?:[-\s](?:(?!\{#).)*?|[^{}"]*?)#\}""", re.DOTALL)
_RAW = re.compile(r"\{%[-+]?\s*+raw\s*+[-+]?%\}.*?(?:\{%[-+]?\s*+endraw\s*+[-+]?%\}|\Z)", re.DOTALL)
_INSIDE_TAG = re.compile(rf"{STRING}|%\}}|[{{}}\"']", re.DOTALL)


class Piece(NamedTuple):
    kind: Literal["text", "tag", "inert"]  # Comments and raw blocks are Jinja's, but hold no names.
    source: str


def pieces(source: str) -> Iterator[Piece]:
    """Split a template so that joining the pieces gives it back."""
    done = position = 0
    while opener := _OPENER.search(source, position):
        start = opener.start()
        if inert := _COMMENT.match(source, start) or _RAW.match(source, start):
            piece = Piece("inert", inert[0])
        elif _opens_tag(source, start):
            piece = Piece("tag", source[start : _tag_end(source, start)])
        else:
            position = start + 1
            continue
        yield Piece("text", source[done:start])
        yield piece
        done = position = start + len(piece.source)
    yield Piece("text", source[done:])


def _opens_tag(source: str, start: int) -> bool:
    if source.startswith("{{", start):
        return not _JSON_OR_EMPTY.match(source, start)
    return bool(_STATEMENT.match(source, start))


def _tag_end(source: str, start: int) -> int:
    """A tag that is never closed takes the rest, and Jinja then says what is wrong with it."""
    closer = "}}" if source.startswith("{{", start) else "%}"
    depth = 0
    for token in _INSIDE_TAG.finditer(source, start + 2):
        if not depth and source.startswith(closer, token.start()):
            return token.start() + 2
        if token[0] in ('"', "'"):
            break
        depth += {"{": 1, "}": -1}.get(token[0], 0)
    return len(source)


def literal(text: str) -> str:
    """A template that gives exactly this text, whatever tag follows it."""
    return re.sub(r"\{(?=[{%#]|\Z)", '{{ "{" }}', text)


def bare_expression(expression: str) -> str:
    """People often write an expression inside braces, as they would in a prompt."""
    parts = list(pieces(expression.strip()))
    is_one_tag = len(parts) == 3 and parts[1].source == expression.strip() and parts[1].source.endswith("}}")
    return parts[1].source[2:-2] if is_one_tag and parts[1].source.startswith("{{") else expression


def expression_template(expression: str) -> str:
    """A template that gives the expression's value as JSON."""
    return f"{{{{ ({bare_expression(expression)}) | tojson }}}}"


def is_bare(name: str) -> bool:
    return name.isidentifier() and name not in KEYWORDS


def subscript(name: str, table: str = "tasks") -> str:
    return f"{table}[{json.dumps(name, ensure_ascii=False)}]"


def spelled(name: str, table: str = "tasks") -> str:
    """The expression that reaches a name: `Market`, or `tasks["task-1"]`."""
    return name if is_bare(name) else subscript(name, table)
