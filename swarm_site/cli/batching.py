"""Commands that run a graph once for each row of a table, with no server needed."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from swarm_site.cli.files import load, refusing
from swarm_site.cli.history import only_match
from swarm_site.cli.options import (
    Allow,
    AsJson,
    FileArgument,
    Rehearse,
    UsdBudget,
    allowed_words,
    named_values,
)
from swarm_site.cli.terminal import result

if TYPE_CHECKING:
    from runs.models import Batch

commands = typer.Typer(help="Run a graph once for each row of a table.", no_args_is_help=True)


def spreadsheet(path: Path | None) -> Path | None:
    """Checked before any row runs."""
    if path and path.suffix.lower() not in (".csv", ".xlsx"):
        raise typer.BadParameter("Its name must end in .csv or .xlsx.")
    if path and not path.absolute().parent.is_dir():
        raise typer.BadParameter(f"There is no folder {str(path.parent)!r}.")
    return path


BatchId = Annotated[str, typer.Argument(metavar="BATCH", help="A batch's id, or the start of it.")]
Out = Annotated[
    Path | None,
    typer.Option(
        "--out", "-o", dir_okay=False, callback=spreadsheet, help="Write the results to a .csv or .xlsx."
    ),
]


@commands.command()
def run(
    file: FileArgument,
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A CSV file or a workbook.")],
    inputs: Annotated[
        list[str] | None, typer.Option("--input", "-i", metavar="NAME=VALUE", help="The same for all rows.")
    ] = None,
    models: Annotated[
        list[str] | None, typer.Option("--model", help="For every agent. Give several to compare them.")
    ] = None,
    against: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A graph to compare with.")
    ] = None,
    parallel: Annotated[int, typer.Option(min=1, max=32, help="How many rows run at once.")] = 4,
    allow: Allow = None,
    rehearse: Rehearse = False,
    budget_usd: UsdBudget = None,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Run every row, and print the results as CSV. Columns supply the inputs that they are named after."""
    if out and out.exists() and table.exists() and out.samefile(table):
        raise typer.BadParameter("That would overwrite the table.", param_hint="--out")
    from swarm_site.bootstrap import bootstrap

    owner = bootstrap()
    from runs.models import Batch
    from runs.tools.registry import known_names
    from swarm_site.cli import batch_foreground

    batch = Batch(name=table.name, started_by=owner, parallel=parallel, rehearsal=rehearse)
    batch.usd_budget = budget_usd or batch.usd_budget
    with refusing():
        batch_foreground.start(
            batch,
            table,
            [load(path, None, known_names()) for path in (file, *(against or ()))],
            models or [""],
            named_values(inputs or []),
            allow=allowed_words(allow),
        )
    raise typer.Exit(batch_foreground.conclude(batch, out, as_json))


@commands.command()
def resume(
    batch_id: BatchId,
    retry: Annotated[bool, typer.Option("--retry", help="Also try the failed rows again.")] = False,
    budget_usd: UsdBudget = None,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Continue a paused, cancelled or crashed batch. Finished calls are not made again."""
    batch = find_batch(batch_id)
    from swarm_site.cli import batch_foreground

    with refusing():
        batch_foreground.resume(batch, usd_budget=budget_usd, retry=retry)
    raise typer.Exit(batch_foreground.conclude(batch, out, as_json))


@commands.command()
def show(batch_id: BatchId, out: Out = None, as_json: AsJson = False) -> None:
    """Print a batch's results so far."""
    batch = find_batch(batch_id)
    from swarm_site.cli import batch_foreground

    batch_foreground.conclude(batch, out, as_json)


@commands.command("list")
def listing() -> None:
    """List batches, newest first."""
    from swarm_site.bootstrap import bootstrap

    bootstrap()
    from runs.models import Batch

    for batch in Batch.objects.with_names().iterator():
        rows = f"{batch.row_count:,} rows of {batch.name}" + " (rehearsal)" * batch.rehearsal
        result(
            f"{batch.id}  {batch.created_at:%Y-%m-%d %H:%M} UTC  {batch.status:<9}  {batch.graph_title}, {rows}"
        )


def find_batch(start_of_id: str) -> "Batch":
    from swarm_site.bootstrap import bootstrap

    bootstrap()
    from runs.models import Batch

    return only_match(Batch.objects.with_names(), start_of_id, "batch", "batches", listing="swarm batch list")
