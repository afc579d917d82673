from functools import partial
from typing import Any

from daphne.management.commands import runserver

from swarm_site.bootstrap import prepare_data_folder
from swarm_site.server import AppServer


class Command(runserver.Command):
    help = "Starts the web app and its worker, and restarts them when the code changes."

    def inner_run(self, *arguments: Any, **options: Any) -> None:
        self.server_cls = partial(AppServer, owner=prepare_data_folder())  # type: ignore[assignment]
        super().inner_run(*arguments, **options)
