"""The `swarm` command. Commands import what they need when called, so that `--help` stays quick."""

from typing import Annotated

import typer

from swarm_site.cli import (
    accounts,
    answering,
    backing_up,
    batching,
    doctor,
    embedding,
    exporting,
    files,
    history,
    planning,
    pricing,
    running,
    serving,
    simulating,
    steering,
)

app = typer.Typer(
    help="Draw a graph of AI agents, run it and watch it live.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They would print local variables, which can hold keys.
    rich_markup_mode=None,
)
app.add_typer(serving.commands)
app.add_typer(accounts.commands)
app.add_typer(running.commands)
app.add_typer(history.commands)
app.add_typer(steering.commands)
app.add_typer(exporting.commands)
app.add_typer(answering.commands)
app.add_typer(files.commands)
app.add_typer(planning.commands)
app.add_typer(simulating.commands)
app.add_typer(pricing.commands)
app.add_typer(embedding.commands)
app.add_typer(backing_up.commands)
app.add_typer(doctor.commands)
app.add_typer(batching.commands, name="batch")


def print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("swarm-canvas"))
        raise typer.Exit


@app.callback()
def options(
    _: Annotated[bool, typer.Option("--version", callback=print_version, help="Print the version.")] = False,
) -> None:
    pass
