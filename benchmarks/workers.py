"""Model calls a second with one and two workers on PostgreSQL and Redis, and the CPU that each part spends."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks import provider
from tests import services
from tests.cluster import Cluster
from tests.graphs import chain
from tests.installation import wait_until

RUNS, TASKS = 100, 30


def cpu_seconds(*pids: int) -> float:
    total = 0.0
    for process in map(psutil.Process, pids):
        for each in (process, *process.children()):
            with suppress(psutil.NoSuchProcess):
                total += sum(each.cpu_times()[:4])
    return total


def measure(cluster: Cluster, workers: int) -> str:
    cluster.start(0)
    graph_id = cluster.site.create_graph(chain(TASKS))
    for _ in range(RUNS):
        cluster.site.api.post(f"graphs/{graph_id}/runs/", json={}).raise_for_status()
    cluster.query("UPDATE runs_run SET status = 'paused'")  # Until every worker is up.
    pids = [worker.process.pid for worker in cluster.add_workers(workers)]
    parts = [pids, [cluster.postgres.process.pid], [cluster.redis.process.pid]]
    before = [cpu_seconds(*part) for part in parts]
    [(position,)] = cluster.query("SELECT pg_current_wal_lsn()::text")
    cluster.query("UPDATE runs_run SET status = 'queued'")
    unfinished = "SELECT 1 FROM runs_run WHERE status <> 'completed' LIMIT 1"
    wait_until(lambda: not time.sleep(1) and not cluster.query(unfinished), 600)  # type: ignore[func-returns-value]
    spent = [cpu_seconds(*part) - start for part, start in zip(parts, before, strict=True)]
    [(elapsed, logged)] = cluster.query(
        "SELECT max(finished_at) - min(started_at), pg_current_wal_lsn() - %s::pg_lsn FROM runs_run", position
    )
    calls = RUNS * TASKS
    cpu = " | ".join(f"{1000 * seconds / calls:.2f}" for seconds in spent)
    return f"| {workers} | {calls / elapsed.total_seconds():.0f} | {cpu} | {logged / calls / 1000:.1f} |"


def main() -> None:
    if not services.installed():
        print(services.MISSING)
        return
    print(
        "| Workers | Calls a second | Workers' CPU, ms a call | PostgreSQL's | Redis's | Log written, kB a call |"
    )
    print("|---|---|---|---|---|---|")
    with provider.running() as model, services.Postgres(durable=True) as postgres, services.Redis() as redis:
        for workers in (1, 2):
            with (
                tempfile.TemporaryDirectory() as folder,
                Cluster(Path(folder), postgres, redis, model) as cluster,
            ):
                print(measure(cluster, workers), flush=True)


if __name__ == "__main__":
    main()
