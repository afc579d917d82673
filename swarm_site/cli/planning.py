"""`swarm plan`: from words to a graph file."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from swarm_site.cli.files import load, refusing
from swarm_site.cli.options import AsJson
from swarm_site.cli.terminal import remark

if TYPE_CHECKING:
    from runs.describing.designer import Designer, Proposal

commands = typer.Typer()


@commands.command()
def plan(
    request: Annotated[str, typer.Argument(help="What the graph should do, or what should change.")],
    revise: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A graph to change. It is only read.")
    ] = None,
    model: Annotated[str, typer.Option(help="MODEL, or PROVIDER:MODEL, in place of the default.")] = "",
    as_json: AsJson = False,
) -> None:
    """Have a model design a graph from your words, and print it as YAML."""
    import asyncio

    from editor.graph.formats.writing import WRITERS
    from editor.graph.problems import UserError
    from swarm_site.bootstrap import bootstrap

    with refusing():
        bootstrap()
        from runs.describing.designer import Designer

        designer = Designer(request, load(revise, None) if revise else None, model)
    try:
        proposal = asyncio.run(follow(designer))
    except UserError as error:
        remark(str(error))
        raise typer.Exit(1) from None
    remark("\n".join([proposal.summary, *proposal.notes]))
    sys.stdout.buffer.write(WRITERS["json" if as_json else "yaml"](proposal.document).encode())


async def follow(designer: "Designer") -> "Proposal":
    stage = ""
    async for news in designer.work():
        if not isinstance(news, str):
            return news
        if stage != (stage := news.partition(":")[0].rstrip("…")):
            remark(f"{stage}…")
    raise AssertionError("unreachable")
