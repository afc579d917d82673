"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer


def above_zero(amount: float | None) -> float | None:
    if amount is not None and not 0 < amount <= 10**9:  # Also refuses "nan", which would never be reached.
        raise typer.BadParameter("Give an amount of dollars above zero, such as 2.50.")
    return amount


FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A graph, in YAML or JSON.")]
FormatOption = Annotated[
    str | None,
    typer.Option("--format", help="swarm, vibe-trading or easyai. By default the file's keys decide."),
]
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
Rehearse = Annotated[bool, typer.Option("--rehearse", help="Use a stand-in model, at no cost.")]


def allowed_words(allow: list[str] | None) -> list[str]:
    return [word.strip() for words in allow or [] for word in words.split(",")]


def named_values(pairs: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or name in values:
            complaint = f"{name!r} is given twice." if equals else f"{pair!r} is not of the form NAME=VALUE."
            raise typer.BadParameter(complaint, param_hint="--input")
        values[name] = value
    return values
