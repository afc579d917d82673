"""Commands that read a graph file. They need Django only for a file that names a saved graph."""

import json
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from swarm_site.cli.options import AsJson, FileArgument, FormatOption
from swarm_site.cli.terminal import remark

if TYPE_CHECKING:
    from editor.graph.schema import Document

commands = typer.Typer()


@contextmanager
def refusing() -> Iterator[None]:
    """Ends the command with status 2 and the cause, if the input or the set-up is at fault."""
    from editor.graph.problems import UserError

    try:
        yield
    except UserError as error:
        remark(str(error))
        raise typer.Exit(2) from None


def load(file: Path, file_format: str | None, known_tools: Collection[str] = ()) -> "Document":
    """Also tells the user if the file was in another format, and what was left out."""
    from editor.graph.loading import FORMATS, load_file
    from editor.graph.nesting import every_graph, missing_graphs
    from runs.tools.registry import installed

    loaded = load_file(file, file_format, known_tools or installed())
    if loaded.format != "swarm":
        remark("\n".join([f"Read {file.name} as {FORMATS[loaded.format]}.", *loaded.notes]))
    if not any(missing_graphs(graph) for _, graph in every_graph(loaded.document)):
        return loaded.document
    from swarm_site.bootstrap import bootstrap

    owner = bootstrap()
    from editor.saved_graphs import with_saved_subgraphs

    return with_saved_subgraphs(loaded.document, owner)


@commands.command()
def check(file: FileArgument, file_format: FormatOption = None) -> None:
    """Validate a graph file, and print its layers or every problem."""
    from editor.graph.fallbacks import plan
    from editor.graph.nesting import named_tools
    from editor.graph.problems import GraphError
    from editor.graph.validation import find_problems
    from runs.tools.registry import installed

    with refusing():
        document = load(file, file_format)
        # Which servers are set up is in the data folder, so only a run can check their tools.
        served = [tool for tool in named_tools(document) if "/" in tool]
        if problems := find_problems(document, {*installed(), *served}):
            raise GraphError(problems)
    for number, layer in enumerate(plan(document.tasks), 1):
        print(f"Layer {number}: {', '.join(layer)}")


@commands.command()
def convert(
    file: FileArgument,
    file_format: FormatOption = None,
    as_json: AsJson = False,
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
