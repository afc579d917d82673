"""Commands that start and continue runs, with no server needed."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

import typer

from swarm_site.cli.files import load, refusing
from swarm_site.cli.history import find_run
from swarm_site.cli.options import (
    Allow,
    AsJson,
    Budget,
    FormatOption,
    Rehearse,
    RunId,
    UpTo,
    UsdBudget,
    allowed_words,
    named_values,
)
from swarm_site.cli.terminal import remark, result, result_as_json

if TYPE_CHECKING:
    from runs.models import Run

commands = typer.Typer()


EXIT_STATUSES = {"completed": 0, "failed": 1, "cancelled": 1}
STOPPED_SHORT = 3


@commands.command()
def run(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A graph, in YAML or JSON. A replay needs none.")
    ] = None,
    inputs: Annotated[
        list[str] | None, typer.Option("--input", "-i", metavar="NAME=VALUE", help="For a file, NAME=@PATH.")
    ] = None,
    allow: Allow = None,
    rehearse: Rehearse = False,
    reuse: Annotated[str, typer.Option(metavar="RUN", help="Take unchanged results from this run.")] = "",
    from_task: Annotated[
        str,
        typer.Option("--from", metavar="TASK", help="With --reuse: run this task and its descendants anew."),
    ] = "",
    up_to: UpTo = "",
    replay: Annotated[
        Path | None,
        typer.Option(
            metavar="RECORDING", help="Answer every call from this exported run, and compare the results."
        ),
    ] = None,
    budget: Budget = None,
    budget_usd: UsdBudget = None,
    file_format: FormatOption = None,
    as_json: AsJson = False,
) -> None:
    """Run a graph file to its end, and print its output."""
    from swarm_site.bootstrap import bootstrap

    owner = bootstrap()
    from runs.steering.starting import Departure
    from runs.tools.registry import known_names
    from swarm_site.cli import foreground

    if replay:
        if any((inputs, allow, rehearse, reuse, from_task, up_to, budget, budget_usd)):
            raise typer.BadParameter(
                "A replay takes its inputs and answers from the recording. It goes only with FILE, --format and --json.",
                param_hint="--replay",
            )
        from runs.recording.reading import read_recording

        with refusing():
            recording = read_recording(replay)
            tools = [*known_names(), *(name for toolset in recording.toolsets for name in toolset.names)]
            run = foreground.replay(recording, load(file, file_format, tools) if file else None, owner)
        conclude(run, as_json)
    if file is None:
        raise typer.BadParameter("Give a graph file, or --replay RECORDING.", param_hint="FILE")
    if from_task and not reuse:
        raise typer.BadParameter(
            "It needs --reuse, to say where the earlier results come from.", param_hint="--from"
        )
    departure = Departure(reuse=find_run(reuse).id if reuse else None, from_task=from_task, up_to=up_to)
    with refusing():
        document = load(file, file_format, known_names())
        run = foreground.start(
            document,
            named_values(inputs or []),
            owner,
            rehearsal=rehearse,
            token_budget=budget,
            usd_budget=budget_usd,
            allow=allowed_words(allow),
            departure=departure,
        )
    conclude(run, as_json)


@commands.command()
def resume(
    run_id: RunId,
    budget: Budget = None,
    budget_usd: UsdBudget = None,
    use_current_models: Annotated[
        bool, typer.Option("--use-current-models", help="Go on with the providers and models set up now.")
    ] = False,
    step: Annotated[
        Literal["task", "layer"] | None, typer.Option(help="Pause again after this much.")
    ] = None,
    up_to: UpTo = "",
    as_json: AsJson = False,
) -> None:
    """Continue a paused, failed, cancelled or crashed run. Finished calls are not made again."""
    run = find_run(run_id)
    from swarm_site.cli import foreground

    with refusing():
        foreground.resume(
            run.id,
            token_budget=budget,
            usd_budget=budget_usd,
            use_current_models=use_current_models,
            step=step,
            up_to=up_to,
        )
    conclude(run, as_json)


def conclude(run: "Run", as_json: bool) -> NoReturn:
    from runs.replies import run_json

    run.refresh_from_db()
    verdict = None
    if run.replay and run.status in ("completed", "failed"):
        from runs.replay.verdict import verdict_on

        verdict = verdict_on(run)
    if as_json:
        result_as_json(run_json(run) | ({"verdict": verdict.model_dump(mode="json")} if verdict else {}))
    elif run.output is not None:
        result(run.output)
    if verdict:
        remark(f"\n{verdict}")
        raise typer.Exit(0 if verdict.same else 1)
    verb = "has" if run.status in ("completed", "failed") else "is"
    remark(f"Run {run.id}{f' (a {run.kind})' * run.rehearsal} {verb} {run.status}. {run.reason}".rstrip())
    if run.status == "waiting":
        from swarm_site.cli.foreground import report_questions

        report_questions(run)
    elif run.status != "completed":
        raise_budget = f" --budget {run.budget_used * 2}" * (run.budget_used >= run.token_budget)
        raise_budget += f" --budget-usd {run.usd_used * 2:.3g}" * (run.usd_used >= run.usd_budget)
        remark(f"To continue it: swarm resume {run.id}{raise_budget}")
    raise typer.Exit(EXIT_STATUSES.get(run.status, STOPPED_SHORT))
