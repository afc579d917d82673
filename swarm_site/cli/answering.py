"""Commands for what waits on a person."""

from typing import Annotated

import typer

from swarm_site.cli.files import refusing
from swarm_site.cli.options import AsJson
from swarm_site.cli.running import conclude
from swarm_site.cli.terminal import remark, result, result_as_json

commands = typer.Typer()


@commands.command()
def inbox(as_json: AsJson = False) -> None:
    """List every approval and question that waits for a person."""
    from swarm_site.bootstrap import bootstrap

    bootstrap()
    from runs.inbox import described, waiting_steps
    from runs.models import Run
    from swarm_site.cli.foreground import question_text

    questions = [described(step) for step in waiting_steps(Run.objects.all())]
    if as_json:
        result_as_json([question.model_dump(mode="json") for question in questions])
    elif questions:
        result("\n\n".join(map(question_text, questions)))
    else:
        remark("Nothing is waiting.")


@commands.command()
def answer(
    number: Annotated[
        int, typer.Argument(min=1, max=2**62, help="The question's number, from `swarm inbox`.")
    ],
    option: Annotated[str, typer.Argument(help="One of its options, if it has any.")] = "",
    text: Annotated[str, typer.Option(help="The answer, the edited text, or the reason for rejecting.")] = "",
    go_on: Annotated[bool, typer.Option("--run/--no-run", help="Continue the run in this process.")] = True,
    as_json: AsJson = False,
) -> None:
    """Answer an approval or a question, and continue its run."""
    from swarm_site.bootstrap import bootstrap

    owner = bootstrap()
    from runs.replies import PersonReply
    from swarm_site.cli import foreground

    with refusing():
        run = foreground.answer(number, PersonReply(option=option, text=text), owner, go_on=go_on)
    if go_on:
        conclude(run, as_json)
