"""The one loader behind the page, the API and every command."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from editor.graph.formats import easyai, vibe_trading
from editor.graph.formats.reading import read
from editor.graph.formats.shaping import shape
from editor.graph.problems import GraphError, quoted
from editor.graph.schema import MAX_BYTES, Document

FORMATS = {
    "swarm": "a Swarm Canvas graph",
    "vibe-trading": "a Vibe-Trading preset",
    "easyai": "an EasyAI export",
}
_IMPORTERS = {"vibe-trading": vibe_trading, "easyai": easyai}


class Loaded(NamedTuple):
    document: Document
    format: str
    notes: list[str]


def load_file(path: Path | str, format: str | None = None, known_tools: Collection[str] = ()) -> Loaded:  # noqa: A002
    """Checks the document's shape alone. `validation` checks its meaning."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise GraphError.because(f"Cannot read {path}: {error.strerror}.", "unreadable") from None
    return load_data(read(content), format, known_tools)


def parse_document(data: Any) -> Document:
    return load_data(data).document


def load_data(data: Any, format: str | None = None, known_tools: Collection[str] = ()) -> Loaded:  # noqa: A002
    if not isinstance(data, dict):
        found = "is empty" if not data else "holds a list" if isinstance(data, list) else "holds only text"
        raise GraphError.because(f'A graph needs the keys "name" and "tasks", but this one {found}.', "shape")
    recognised = (name for name, importer in _IMPORTERS.items() if importer.recognises(data))
    chosen = format.lower() if format else next(recognised, "swarm")
    if chosen not in FORMATS:
        raise GraphError.because(f"The format {quoted(format)} is not one of {', '.join(FORMATS)}.", "format")
    data = {key: value for key, value in data.items() if key != "$schema"}
    if chosen == "swarm":
        return Loaded(shape(Document, data), chosen, [])
    document, notes = _IMPORTERS[chosen].convert(data, known_tools)
    return Loaded(document, chosen, notes)
