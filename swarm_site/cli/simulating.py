"""`swarm simulate`: how a graph would run, with no call made."""

from typing import TYPE_CHECKING, Annotated

import typer

from swarm_site.cli.files import load, refusing
from swarm_site.cli.options import AsJson, FileArgument, FormatOption
from swarm_site.cli.terminal import remark, result, result_as_json

if TYPE_CHECKING:
    from runs.prediction.comparison import SimulationReport

commands = typer.Typer()
BAR_WIDTH = 20
ROW = "{:1} {:>5}  {:<13}  {:>9}  {:>11}  {:>9}  {:>7}  {}"


@commands.command()
def simulate(
    file: FileArgument,
    limits: Annotated[
        list[int] | None,
        typer.Option("--slots", min=1, max=1000, help="A max_concurrency to try. Repeat it for several."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=10**9, help="The same seed gives the same result.")] = 0,
    file_format: FormatOption = None,
    as_json: AsJson = False,
) -> None:
    """Compare policies and concurrency limits on a virtual clock, going by the graph's earlier runs."""
    from swarm_site.bootstrap import bootstrap

    owner = bootstrap()
    from editor.models import Graph
    from runs.prediction.comparison import compare
    from runs.tools.registry import known_names

    with refusing():
        document = load(file, file_format, known_names())
        graph = Graph.objects.named(owner, document.name)
        comparison = compare(graph.id if graph else None, document, limits or (), seed)
    if as_json:
        result_as_json(comparison.model_dump())
        return
    result(table(comparison))
    remark(f"* The graph's own settings. Trials of each: {comparison.trials}.")
    if comparison.guessed_tasks:
        counts = f"{comparison.guessed_tasks:,} of {comparison.timed_tasks:,}"
        remark(f"Tasks with no history, whose times are guesses: {counts}. A real run will give them some.")


def table(comparison: "SimulationReport") -> str:
    from runs.cost.wording import dollars

    longest = max(each.seconds.typical for each in comparison.scenarios) or 1
    rows = [
        ROW.format(
            "*" * each.current,
            each.max_concurrency,
            each.policy,
            f"{each.seconds.typical:,.1f} s",
            f"{each.utilisation:.0%}",
            "unknown" if each.cost_usd is None else dollars(each.cost_usd),
            f"{each.success_rate:.0%}",
            "#" * round(BAR_WIDTH * each.seconds.typical / longest),
        )
        for each in comparison.scenarios
    ]
    heading = ROW.format("", "Slots", "Policy", "Time", "Utilisation", "Cost", "Success", "")
    return "\n".join(row.rstrip() for row in (heading, *rows))
