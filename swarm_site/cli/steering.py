"""Commands that change the course of a run."""

from typing import Annotated

import typer

from swarm_site.cli.files import refusing
from swarm_site.cli.history import find_run
from swarm_site.cli.options import AsJson, Budget, RunId, UsdBudget
from swarm_site.cli.running import conclude
from swarm_site.cli.terminal import remark

commands = typer.Typer()

TaskId = Annotated[str, typer.Argument(metavar="TASK", help="A task's id.")]


@commands.command()
def fork(
    run_id: RunId,
    task_id: TaskId,
    result: Annotated[
        str | None, typer.Option(help="Go on from this result, instead of running the task.")
    ] = None,
    budget: Budget = None,
    budget_usd: UsdBudget = None,
    as_json: AsJson = False,
) -> None:
    """Make a new run that follows an earlier one up to a task, and goes its own way from there."""
    source = find_run(run_id)
    from swarm_site.cli import foreground

    with refusing():
        run = foreground.fork(source, task_id, result, token_budget=budget, usd_budget=budget_usd)
    conclude(run, as_json)


@commands.command()
def correct(run_id: RunId, task_id: TaskId, result: Annotated[str, typer.Argument(metavar="RESULT")]) -> None:
    """Replace a task's result in a paused run, before its descendants see it. The original is kept."""
    run = find_run(run_id)
    from runs.steering import stopped
    from swarm_site.bootstrap import installation_owner

    with refusing():
        stopped.correct(run.id, task_id, result, installation_owner())
    remark(f"Corrected. To continue the run: swarm resume {run.id}")
