"""The command that writes a run to a file."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from swarm_site.cli.history import find_run
from swarm_site.cli.options import RunId
from swarm_site.cli.terminal import remark, result

commands = typer.Typer()

SUFFIXES = {".md": "md", ".markdown": "md", ".html": "html", ".htm": "html", ".json": "json"}


@commands.command()
def export(
    run_id: RunId,
    file_format: Annotated[
        Literal["md", "markdown", "html", "json"] | None,
        typer.Option("--format", help="By default the output's suffix decides, or else it is md."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write this file, instead of printing.")
    ] = None,
) -> None:
    """Export a run as Markdown, as one HTML file, or as JSON for `swarm run --replay`."""
    suffix = SUFFIXES.get(f".{file_format}" if file_format else output.suffix.lower() if output else ".md")
    if suffix is None:
        raise typer.BadParameter(
            "End its name in .md, .html or .json, or give --format.", param_hint="--output"
        )
    run = find_run(run_id)
    from runs.recording.export import exported

    text = exported(run, suffix)
    if output is None and sys.stdout.isatty():
        result(text)
        return
    content = text.encode(errors="replace")  # UTF-8 whatever the terminal's encoding, as the HTML declares.
    try:
        output.write_bytes(content) if output else sys.stdout.buffer.write(content)
    except OSError as error:
        remark(f"Cannot write {output or 'the export'}: {error.strerror}.")
        raise typer.Exit(2) from None
