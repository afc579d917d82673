"""Turns the bytes of a JSON or YAML file into plain data, within limits."""

import json
import re
from dataclasses import dataclass
from typing import Any

import yaml

from editor.graph.problems import GraphError, quoted
from editor.graph.schema import MAX_BYTES

MAX_DEPTH = 50
MAX_VALUES = 1_000_000


class Unquoted(str):
    """A YAML scalar as it was typed. The schema says what it means, so `id: no` and `id: 010` stay text."""

    @property
    def is_null(self) -> bool:
        return self in ("", "~", "null", "Null", "NULL")


def read(content: bytes) -> Any:
    if len(content) > MAX_BYTES:
        raise GraphError.because(
            f"The file is larger than the limit of {MAX_BYTES // 2**20} MB.", "too_large"
        )
    text = _decoded(content)
    return _json(text) if re.match(r'\s*+\{\s*+["}]', text) else _yaml(text)


def read_json(content: bytes) -> Any:
    """For a file that has a limit of its own, and is never YAML."""
    return _json(_decoded(content))


def _decoded(content: bytes) -> str:
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise _mistake(line, "it is not UTF-8 text. Save the file as UTF-8") from None


def _mistake(line: int, cause: str) -> GraphError:
    return GraphError.because(f"The file has a mistake on line {line}: {cause}.", "syntax", line)


def _too_deep() -> GraphError:
    return GraphError.because(f"The file is nested more than {MAX_DEPTH} levels deep.", "too_large")


def _json(text: str) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            if key in mapping:
                owner = f" in {quoted(mapping['id'])}" if "id" in mapping else " in one object"
                raise GraphError.because(f"The key {quoted(key)} appears twice{owner}.", "syntax")
            mapping[key] = value
        return mapping

    try:
        return json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise _mistake(error.lineno, f"{cause[0].lower()}{cause[1:]} at column {error.colno}") from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise GraphError.because("The file holds a number with too many digits.", "too_large") from None


def _yaml(text: str) -> Any:
    builder = _Builder()
    try:
        for event in yaml.parse(text, yaml.CBaseLoader):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        raise _explained(error, text) from None
    except yaml.reader.ReaderError as error:
        raise _mistake(text.encode().count(b"\n", 0, error.position) + 1, str(error.reason)) from None
    return builder.documents[0] if builder.documents else None


def _explained(error: yaml.MarkedYAMLError, text: str) -> GraphError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    start = error.context_mark.line + 1 if error.context_mark else line
    lines = text.split("\n", line)[:line]
    if re.match(r" *\t", lines[-1]):
        return _mistake(line, "it is indented with a tab, and YAML needs spaces")
    if lines[-1].startswith("```"):
        return _mistake(line, "``` is Markdown. Remove the fence around the graph")
    if re.match(r"\s*(//|/\*)", text):
        return _mistake(1, "JSON has no comments, and YAML's start with #")
    for number, nearby in enumerate(lines[-2:], max(line - 1, 1)):
        if re.match(r"[ -]*(\w+:)?\xa0", nearby):
            return _mistake(number, "it has a no-break space where YAML needs an ordinary one")
    context = f" ({error.context} that starts on line {start})" if start != line else ""
    advice = ". Text that holds a colon needs quotes" if "mapping values" in str(error.problem) else ""
    return _mistake(line, f"{error.problem}{context}{advice}")


@dataclass
class _Open:
    """A list or mapping whose end has not been read yet."""

    value: list[Any] | dict[str, Any]
    anchor: str | None
    values_before: int
    characters_before: int
    key: str | None = None


class _Builder:
    """Builds from the parser's events, so that it can stop at a limit and never recurses."""

    def __init__(self) -> None:
        self.documents: list[Any] = []
        self.open: list[_Open] = []
        self.anchors: dict[str | None, tuple[Any, int, int]] = {}
        self.values = self.characters = self.line = 0  # Counted as if every alias were written out.

    def take(self, event: Any) -> None:
        self.line = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            text = Unquoted(event.value) if event.implicit[0] else event.value
            if event.tag:
                self._require_plain_tag(event.tag)
                text = event.value
            self.anchors[event.anchor] = (text, 1, len(text))
            self._add(text, 1, len(text))
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(self.open) == MAX_DEPTH:
                raise _too_deep()
            if event.tag:
                self._require_plain_tag(event.tag)
            empty: list[Any] | dict[str, Any] = [] if isinstance(event, yaml.SequenceStartEvent) else {}
            self.open.append(_Open(empty, event.anchor, self.values, self.characters))
        elif isinstance(event, yaml.CollectionEndEvent):
            done = self.open.pop()
            counts = (self.values - done.values_before + 1, self.characters - done.characters_before)
            self.anchors[done.anchor] = (done.value, *counts)
            self._add(self._merged(done.value), 1, 0)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _mistake(self.line, f"*{event.anchor} names no finished anchor. Put text in quotes")
            self._add(*self.anchors[event.anchor])

    def _require_plain_tag(self, tag: str) -> None:
        if tag.removeprefix("tag:yaml.org,2002:") not in ("str", "int", "float", "bool", "seq", "map"):
            raise _mistake(self.line, f"the tag {quoted(tag)} is not allowed. Put text in quotes")

    def _add(self, value: Any, values: int, characters: int) -> None:
        self.values += values
        self.characters += characters
        if self.values > MAX_VALUES or self.characters > MAX_BYTES:
            message = (
                f"By line {self.line}, the file is too large, counting each alias as what it stands for."
            )
            raise GraphError.because(message, "too_large", self.line)
        if not self.open:
            if self.documents and value:
                raise _mistake(self.line, "a second document ends here, and a file holds one graph")
            self.documents.append(value)
            return
        parent = self.open[-1]
        if isinstance(parent.value, list):
            parent.value.append(value)
        elif parent.key is not None:
            parent.value[parent.key], parent.key = value, None
        elif not isinstance(value, str):
            raise _mistake(self.line, "a value that starts with {{ needs quotes around it")
        elif value in parent.value:
            raise _mistake(self.line, f"the key {quoted(value)} appears twice")
        else:
            parent.key = value

    def _merged(self, value: Any) -> Any:
        """Applies YAML's `<<: *defaults`, in place."""
        if isinstance(value, dict) and isinstance(value.get("<<"), dict | list):
            sources = value.pop("<<")
            for source in sources if isinstance(sources, list) else [sources]:
                if not isinstance(source, dict):
                    raise _mistake(self.line, "<< can only merge mappings")
                value.update({key: item for key, item in source.items() if key not in value})
        return value
