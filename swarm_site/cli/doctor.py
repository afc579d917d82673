"""The command that checks a set-up."""

from typing import Annotated

import typer

from swarm_site.cli.terminal import result, result_as_json

commands = typer.Typer()


@commands.command()
def doctor(
    call: Annotated[
        bool, typer.Option("--call-providers", help="Also make one very short call to each provider's model.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Check the set-up, and say how to mend what is wrong. The exit status is 2 if anything is."""
    from swarm_site.bootstrap import naming_faults, set_up_django

    with naming_faults():
        set_up_django()
    from swarm_site.checkup import examine

    findings = []
    for finding in examine(call_providers=call):
        findings.append(finding)
        if not as_json:
            result(f"{finding.verdict:<8} {finding.subject:<12} {finding.text}")
    if as_json:
        result_as_json([finding._asdict() for finding in findings])
    raise typer.Exit(2 * any(finding.verdict == "problem" for finding in findings))
