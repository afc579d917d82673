"""The command that chooses the embedding model."""

import asyncio
from typing import Annotated

import typer

from swarm_site.cli.terminal import remark, result

commands = typer.Typer()


@commands.command()
def embeddings(
    model: Annotated[
        str | None,
        typer.Argument(help="The provider's model, a Hugging Face repository or a folder's full path."),
    ] = None,
    provider: Annotated[str, typer.Option(help="Without one, the model runs on this machine.")] = "",
    off: Annotated[bool, typer.Option("--off", help="Search by keywords alone.")] = False,
) -> None:
    """Show or choose the model with which memory and routing match meaning, and index what lacks it."""
    if (off and model) or (provider and not model):
        raise typer.BadParameter("Give either a MODEL, with any --provider, or --off.")
    from swarm_site.bootstrap import bootstrap

    bootstrap()
    from rich.console import Console
    from rich.progress import Progress

    from runs.llm.errors import ProviderError
    from runs.memory import indexing
    from runs.models import EmbeddingModel

    if off:
        EmbeddingModel.objects.all().delete()
    try:
        choice = indexing.choose(provider, model) if model else EmbeddingModel.objects.last()
    except ProviderError as error:
        remark(str(error))
        raise typer.Exit(2) from None
    result(str(choice or "keywords only"))
    if choice and (total := indexing.unindexed(choice).count()):
        with Progress(console=Console(stderr=True)) as progress:
            bar = progress.add_task(f"Indexing {total:,} memories", total=total)
            asyncio.run(indexing.index_pending(lambda count: progress.advance(bar, count)))
        if left := indexing.unindexed(choice).count():
            failure = EmbeddingModel.objects.values_list("error", flat=True).last()
            remark(f"{left:,} are left. {failure or 'Another process is indexing them.'}")
            raise typer.Exit(1 if failure else 0)
