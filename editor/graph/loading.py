"""The one loader behind the page, the API and every command."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from editor.graph.formats.reading import read
from editor.graph.formats.shaping import shape
from editor.graph.problems import GraphError
from editor.graph.schema import MAX_BYTES, Document


class Loaded(NamedTuple):
    document: Document
    format: str
    notes: list[str]


def load_file(path: Path | str, format: str | None = None, known_tools: Collection[str] = ()) -> Loaded:
    with Path(path).open("rb") as file:
        return Loaded(parse_document(read(file.read(MAX_BYTES + 1))), "swarm", [])


def parse_document(data: Any) -> Document:
    return shape(Document, data)
