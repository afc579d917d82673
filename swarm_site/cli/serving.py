"""Commands that start the app and let people into it."""

from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    browser: Annotated[bool, typer.Option(help="Open the app, signed in.")] = True,
    worker: Annotated[bool, typer.Option(help="Run graphs in this process.")] = True,
) -> None:
    """Start the web app and its worker."""
    from swarm_site.bootstrap import bootstrap

    owner = bootstrap()
    from swarm_site.server import AppServer

    AppServer(host, port, owner, browser=browser, worker=worker).run()


@commands.command()
def token() -> None:
    """Print a new API token for the owner."""
    from swarm_site.bootstrap import bootstrap

    owner = bootstrap()
    from knox.models import AuthToken

    print(AuthToken.objects.create(owner)[1])
