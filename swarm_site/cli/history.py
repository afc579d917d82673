"""Commands that find and show past runs."""

from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from swarm_site.cli.options import AsJson, RunId
from swarm_site.cli.terminal import remark, result, result_as_json

if TYPE_CHECKING:
    from django.db.models import Model, QuerySet

    from runs.models import Run
    from runs.replies import RunListing

commands = typer.Typer()

SEARCH_LIMIT = 50
Row = TypeVar("Row", bound="Model")


@commands.command()
def runs(
    search: Annotated[
        str, typer.Option(metavar="TEXT", help="Only the runs that hold all these words.")
    ] = "",
    limit: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="At most this many. A search lists 50.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List runs, newest first."""
    from swarm_site.bootstrap import bootstrap

    bootstrap()
    from runs.finding.excerpts import listed
    from runs.finding.search import search_runs
    from runs.models import Run

    rows = Run.objects.with_names().defer("inputs", "output", "agent_models")
    if search.strip():
        rows, limit = search_runs(rows, search), limit or SEARCH_LIMIT
    found = listed(rows[:limit].iterator(), search)
    if as_json:
        result_as_json([run.model_dump(mode="json") for run in found])
    for run in () if as_json else found:
        result(f"{run.id}  {run.created_at:%Y-%m-%d %H:%M} UTC  {run.status:<9}  {label(run)}")
        if run.excerpt:
            result(f"    {run.excerpt}")
    if limit and rows[limit:].exists():
        remark(f"These are the newest {limit:,}. Raise --limit for more.")


@commands.command()
def show(run_id: RunId, as_json: AsJson = False) -> None:
    """Show one run: its tasks, and its output."""
    run = find_run(run_id)
    from runs.replies import run_json
    from swarm_site.cli.foreground import task_line

    if as_json:
        result_as_json(run_json(run))
        return
    result(f"{run.id}  {run.status}  {label(run)}")
    for task in run.tasks.defer("summary", "data"):
        result(task_line(task))
    if run.output or run.reason:
        result(f"\n{run.output or run.reason}")


def label(run: "Run | RunListing") -> str:
    return run.graph_title + (" (replay)" if run.replay else " (rehearsal)" * run.rehearsal)


def find_run(start_of_id: str) -> "Run":
    from swarm_site.bootstrap import bootstrap

    bootstrap()
    from runs.models import Run

    return only_match(Run.objects.with_names(), start_of_id, "run", "runs", listing="swarm runs")


def only_match(rows: "QuerySet[Row]", start_of_id: str, one: str, many: str, *, listing: str) -> Row:
    found = list(rows.filter(id__istartswith=start_of_id.strip())[:2])
    if len(found) != 1:
        who = f"Several {many} have" if found else f"No {one} has"
        remark(f"{who} an id that starts {start_of_id!r}. See `{listing}`.")
        raise typer.Exit(2)
    return found[0]
