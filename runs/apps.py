import importlib

from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "runs"

    def ready(self) -> None:
        importlib.import_module("runs.tools.cleanup")  # Deleting a run must delete its files.
        importlib.import_module("runs.memory.upkeep")  # And what it taught.
