"""Times `swarm backup` and `swarm restore` on a history of runs, and on one ten times as long."""

import os
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.history import build
from tests import services
from tests.installation import Installation
from tests.provider import ScriptedProvider

RUNS = 1000


def timed(site: Installation, *arguments: object) -> str:
    started, process = time.perf_counter(), site.spawn(*arguments)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, process.stderr.read()
    seconds, processor = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s ({processor:.1f} s)"


def measure(runs: int, environment: dict[str, str], postgres: services.Postgres | None) -> list[str]:
    with ExitStack() as stack:

        def installation(**more: str) -> Installation:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            return stack.enter_context(closing(Installation(folder, environment | more)))

        build(site := installation(), runs)
        backup = site.folder / "backup.zip"
        times = [timed(site, "backup", backup), timed(installation(), "restore", backup)]
        if postgres:
            moved = installation(SWARM_DATABASE_URL=postgres.new_database())
            times += [timed(moved, "restore", backup), timed(moved, "backup")]
        sizes = (path.stat().st_size / 2**20 for path in (site.folder / "home/swarm.sqlite3", backup))
        return [f"{runs:,}", " / ".join(f"{size:.0f} MB" for size in sizes), *times]


def main() -> None:
    print("| Runs | Database / backup | Backup | Restore | Restore to PostgreSQL | Backup of PostgreSQL |")
    print("|---" * 6 + "|")
    with ExitStack() as stack:
        provider = stack.enter_context(ScriptedProvider())
        stack.callback(provider.shutdown)
        postgres = stack.enter_context(services.Postgres(durable=True)) if services.installed() else None
        for runs in (RUNS, 10 * RUNS):
            print("|", " | ".join(measure(runs, provider.environment, postgres)), "|", flush=True)


if __name__ == "__main__":
    main()
