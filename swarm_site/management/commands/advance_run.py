import asyncio
import sys
from typing import Any
from uuid import UUID

from django.core.management.base import BaseCommand, CommandParser

from runs.worker.consumer import stop_on_signals, work_apart


class Command(BaseCommand):
    help = "Workers start this for a run that has to go on in a process of its own."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run_id", type=UUID)
        parser.add_argument("lease_token", type=int)

    def handle(self, *_: Any, run_id: UUID, lease_token: int, **__: Any) -> None:
        async def work() -> None:
            stop, loop = stop_on_signals(), asyncio.get_running_loop()

            def input_closed() -> None:
                loop.remove_reader(sys.stdin)
                stop.set()

            loop.add_reader(sys.stdin, input_closed)
            await work_apart(run_id, lease_token, stop)

        asyncio.run(work())
