"""Commands that run graphs and show runs, with no server needed."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

import typer

from swarm_site.cli.files import FormatOption, load, refusing
from swarm_site.cli.terminal import remark, result, result_as_json

if TYPE_CHECKING:
    from runs.models import Run
    from runs.replies import RunListing

commands = typer.Typer()


def above_zero(amount: float | None) -> float | None:
    if amount is not None and not 0 < amount <= 10**9:  # Also refuses "nan", which would never be reached.
        raise typer.BadParameter("Give an amount of dollars above zero, such as 2.50.")
    return amount


RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, or the start of it.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Budget = Annotated[int | None, typer.Option(min=1, max=10**15, help="Pause after this many tokens.")]
UsdBudget = Annotated[
    float | None, typer.Option(callback=above_zero, help="Pause after this many US dollars.")
]
Allow = Annotated[
    list[str] | None,
    typer.Option(metavar="TOOL", help="Grant a tool, a server, a level (write, network, execute) or all."),
]
UpTo = Annotated[str, typer.Option(metavar="TASK", help="Pause once this task has ended.")]
EXIT_STATUSES = {"completed": 0, "failed": 1, "cancelled": 1}
STOPPED_SHORT = 3
SEARCH_LIMIT = 50


@commands.command()
def run(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A graph, in YAML or JSON. A replay needs none.")
    ] = None,
    inputs: Annotated[
        list[str] | None, typer.Option("--input", "-i", metavar="NAME=VALUE", help="For a file, NAME=@PATH.")
    ] = None,
    allow: Allow = None,
    rehearse: Annotated[bool, typer.Option("--rehearse", help="Use a stand-in model, at no cost.")] = False,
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
            allow=[word.strip() for words in allow or [] for word in words.split(",")],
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


def named_values(pairs: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or name in values:
            complaint = f"{name!r} is given twice." if equals else f"{pair!r} is not of the form NAME=VALUE."
            raise typer.BadParameter(complaint, param_hint="--input")
        values[name] = value
    return values


def find_run(start_of_id: str) -> "Run":
    from swarm_site.bootstrap import bootstrap

    bootstrap()
    from runs.models import Run

    found = list(Run.objects.with_names().filter(id__istartswith=start_of_id.strip())[:2])
    if len(found) != 1:
        remark(
            f"{'Several runs have' if found else 'No run has'} an id that starts {start_of_id!r}. See `swarm runs`."
        )
        raise typer.Exit(2)
    return found[0]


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
