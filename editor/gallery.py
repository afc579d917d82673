"""The example graphs and agent cards that come with the app."""

from functools import cache
from pathlib import Path

from pydantic import Field

from editor.graph.formats.reading import read
from editor.graph.formats.shaping import shape
from editor.graph.loading import load_file
from editor.graph.parts import Part
from editor.graph.schema import Agent, Document

_FOLDER = Path(__file__).parent


class Card(Part):
    """An agent, with what someone needs to know to choose it."""

    agent: Agent
    when_to_use: str = Field("", max_length=2000)
    input: str = Field("", max_length=2000)
    output: str = Field("", max_length=2000)
    limits: str = Field("", max_length=2000)


@cache
def examples() -> list[Document]:
    """Simplest first, since a newcomer is offered the first."""
    documents = [load_file(path).document for path in sorted((_FOLDER / "examples").glob("*.yaml"))]
    return sorted(documents, key=_difficulty)


def _difficulty(document: Document) -> tuple[bool, int]:
    return document.memory.enabled or any(task.type != "SINGLE" for task in document.tasks), len(
        document.tasks
    )


@cache
def built_in_cards() -> list[Card]:
    return [shape(Card, card) for card in read((_FOLDER / "agent_cards.yaml").read_bytes())]
