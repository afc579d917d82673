"""Commands that read a graph file. They need neither Django nor the data folder."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from editor.graph.schema import Document

commands = typer.Typer()

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A graph, in YAML or JSON.")]
FormatOption = Annotated[
    str | None,
    typer.Option("--format", help="swarm, vibe-trading or easyai. By default the file's keys decide."),
]


@contextmanager
def refusing() -> Iterator[None]:
    """Ends the command with status 2 and the problems, if the graph has any."""
    from editor.graph.problems import GraphError

    try:
        yield
    except GraphError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(2) from None


def load(file: Path, file_format: str | None) -> "Document":
    """Also tells the user if the file was in another format, and what was left out."""
    from editor.graph.loading import FORMATS, load_file
    from runs.tools.registry import installed

    loaded = load_file(file, file_format, installed())
    if loaded.format != "swarm":
        print(f"Read {file.name} as {FORMATS[loaded.format]}.", *loaded.notes, sep="\n", file=sys.stderr)
    return loaded.document


@commands.command()
def check(file: FileArgument, file_format: FormatOption = None) -> None:
    """Validate a graph file, and print its layers or every problem."""
    from editor.graph.algorithms import layers, parents_of
    from editor.graph.problems import GraphError
    from editor.graph.validation import find_problems
    from runs.tools.registry import installed

    with refusing():
        document = load(file, file_format)
        # Which servers are set up is in the data folder, so only a run can check their tools.
        served = [tool for agent in document.agents for tool in agent.tools if "/" in tool]
        if problems := find_problems(document, {*installed(), *served}):
            raise GraphError(problems)
    for number, layer in enumerate(layers(parents_of(document.tasks)), 1):
        print(f"Layer {number}: {', '.join(layer)}")


@commands.command()
def convert(
    file: FileArgument,
    file_format: FormatOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print a Mermaid flowchart.")] = False,
) -> None:
    """Print any graph file that we can read as our own YAML."""
    from editor.graph.formats.writing import WRITERS
    from editor.graph.validation import require_storable

    if as_json and mermaid:
        raise typer.BadParameter("Choose one of --json and --mermaid.")
    with refusing():
        document = load(file, file_format)
        require_storable(document)
    # As bytes, because a graph file is UTF-8 whatever the terminal's encoding.
    sys.stdout.buffer.write(
        WRITERS["json" if as_json else "mermaid" if mermaid else "yaml"](document).encode()
    )


@commands.command()
def schema() -> None:
    """Print the JSON Schema of a graph file."""
    from editor.graph.formats.writing import json_schema

    print(json.dumps(json_schema(), indent=2))
