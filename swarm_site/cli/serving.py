"""Commands that start the app."""

from typing import Annotated

import typer

from swarm_site.cli.terminal import remark

DEFAULT_PORT = 8000
commands = typer.Typer()


def join_others(*, worker_alone: bool) -> None:
    from django.core.exceptions import ImproperlyConfigured
    from django.db import connection

    from swarm_site.joining import require_shared_services

    try:
        require_shared_services(worker_alone=worker_alone)
    except ImproperlyConfigured as error:
        remark(str(error))
        raise typer.Exit(2) from None
    connection.close()  # This thread makes no further query.


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = DEFAULT_PORT,
    browser: Annotated[bool, typer.Option(help="Open the app, signed in.")] = True,
    worker: Annotated[bool, typer.Option(help="Run graphs in this process.")] = True,
) -> None:
    """Start the web app and its worker."""
    from swarm_site.bootstrap import bootstrap

    owner = bootstrap()
    join_others(worker_alone=False)
    from daphne.endpoints import build_endpoint_description_strings

    from swarm_site.asgi import application
    from swarm_site.server import AppServer

    endpoints = build_endpoint_description_strings(host=host, port=port)
    server = AppServer(application, endpoints, owner=owner, browser=browser, worker=worker)
    server.run()
    if server.listen_failure:
        remark(f"Cannot listen on {host}:{port}: {server.listen_failure}. Choose another --port or --host.")
        raise typer.Exit(2)


@commands.command()
def worker() -> None:
    """Start a separate worker, which shares the runs with any others."""
    from swarm_site.bootstrap import bootstrap

    bootstrap()
    join_others(worker_alone=True)
    import asyncio

    from runs.worker.consumer import stop_on_signals, work_until

    async def work() -> None:
        await work_until(stop_on_signals(), lambda: remark("The worker is running."))

    asyncio.run(work())
    remark("The worker has stopped.")
