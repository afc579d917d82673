"""Times the pages that read past runs, on a database of 100,000, through a real server.

One run is made for real and then copied, with its tasks and steps, so the rows are as the worker writes them.
"""

import itertools
import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import httpx2
import psutil

from tests.graphs import chain
from tests.installation import Installation, wait_until
from tests.provider import ScriptedProvider

RUNS, TASKS, GRAPHS, TRIALS, GOAL_MS = 100_000, 5, 10, 7, 200
VOCABULARY = ["".join(letters) for letters in itertools.product("bdfgklmnprstvz", "aeiou", repeat=3)][::7]
WORDS_A_RUN = 300


def copy_rows(database: sqlite3.Connection, table: str, where: str, **changes: str | None) -> None:
    """Once for each row of `copies`. A change is SQL, or None to leave the column out."""
    columns = {name: f'original."{name}"' for _, name, *_ in database.execute(f"PRAGMA table_info({table})")}
    values = {name: value for name, value in (columns | changes).items() if value}
    names = ", ".join(f'"{name}"' for name in values)
    database.execute(f"CREATE TEMP TABLE original AS SELECT * FROM {table} WHERE {where}")
    database.execute(
        f"INSERT INTO {table} ({names}) SELECT {', '.join(values.values())} FROM copies CROSS JOIN original"
    )
    database.execute("DROP TABLE original")


def drawn_words(number: int) -> str:
    """So that the search index is as varied as real runs would make it: a few words are common, and most are rare."""
    draw = random.Random(number).random
    drawn = {VOCABULARY[int(len(VOCABULARY) ** draw())] for _ in range(WORDS_A_RUN)}
    return " ".join(
        ["", *drawn, *["ancient"] * (number < RUNS // 20), *["贵州", "州茅", "茅台"] * (number % 1000 == 0)]
    )


def multiply(path: Path, run_id: str, count: int) -> None:
    """Four runs in five are of the first graph. One in 11 fails, and one in 13 is a rehearsal."""
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("PRAGMA cache_size = -500000; PRAGMA synchronous = OFF")
        database.execute(
            f"""CREATE TEMP TABLE copies AS
            WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count - GRAPHS})
            SELECT n, lower(hex(randomblob(16))) AS run, version.id AS version, version.graph_id AS graph,
                datetime('now', (-5 * ({count} - n)) || ' minutes') AS at
            FROM numbers JOIN editor_graphversion AS version ON version.id = iif(n % 5, 1, 2 + n / 5 % {GRAPHS - 1})"""
        )
        copy_rows(
            database,
            "runs_run",
            f"id = '{run_id}'",
            id="run",
            graph_id="graph",
            version_id="version",
            created_at="at",
            started_at="at",
            finished_at="datetime(at, (40 + n * 7919 % 50) || ' seconds')",
            status="iif(n % 11, 'completed', 'failed')",
            rehearsal="n % 13 = 0",
        )
        failed = "n % 11 = 0 AND task_id = 't4'"
        for table in ("runs_taskrun", "runs_step"):
            changes = {
                "status": f"iif({failed}, 'failed', status)",
                "error": f"iif({failed}, 'It timed out.', '')",
            }
            copy_rows(database, table, f"run_id = '{run_id}'", id=None, run_id="run", **changes)
        database.create_function("drawn_words", 1, drawn_words)
        copy_rows(
            database,
            "runs_runwords",
            f"run_id = '{run_id}'",
            id=None,
            run_id="run",
            words="words || drawn_words(n)",
        )


def build(site: Installation, count: int = RUNS) -> dict[str, str]:
    """Returns a run of the first graph."""
    site.serve()
    runs = [site.finish(chain(TASKS, name=f"graph-{number}")) for number in range(GRAPHS)]
    site.api.get("runs/?search=quarter").raise_for_status()  # Every run is indexed by now.
    site.kill()
    multiply(site.folder / "home/swarm.sqlite3", runs[0]["id"].replace("-", ""), count)
    return runs[0]


def pages(run_id: str, graph_id: str) -> dict[str, list[str]]:
    run, graph = f"/api/runs/{run_id}/", f"/api/graphs/{graph_id}/"
    return {
        "Run list": ["/runs/", "/api/runs/", "/api/graphs/"],
        "Run list, one graph's failures": [f"/api/runs/?graph={graph_id}&status=failed"],
        "Run list, a search by id": [f"/api/runs/?search={run_id[:8]}"],
        "Search: words in every run": ["/api/runs/?search=quarter+closed"],
        "Search: a word in the oldest 5%": ["/api/runs/?search=ancient"],
        "Search: Chinese, in 99 runs": ["/api/runs/?search=贵州茅台"],
        "Search: the start of many words": [f"/api/runs/?search={VOCABULARY[0][:3]}"],
        "Search: a graph's name": ["/api/runs/?search=graph-0"],
        "Admin: runs, a search that finds all": ["/admin/runs/run/?q=quarter"],
        "A run's page": [
            f"/runs/{run_id}/",
            run,
            f"{run}document/",
            f"{run}task/?id=t0",
            f"{run}cost/",
            "/api/inbox/",
        ],
        "The Run dialog's estimate": [f"{graph}estimate/"],
        "Dashboard": [f"/graphs/{graph_id}/dashboard/", f"{graph}dashboard/"],
        "Dashboard, 1,000 runs": [f"{graph}dashboard/?runs=1000"],
        "Admin: runs": ["/admin/runs/run/"],
        "Admin: failed runs, page 50": ["/admin/runs/run/?status__exact=failed&p=50"],
        "Admin: rehearsals": ["/admin/runs/run/?rehearsal__exact=1"],
        "Admin: one run": [f"/admin/runs/run/{run_id}/change/"],
        "Admin: tasks": ["/admin/runs/taskrun/"],
        "Admin: failed tasks": ["/admin/runs/taskrun/?status__exact=failed"],
        "Admin: steps": ["/admin/runs/step/"],
        "Admin: graphs": ["/admin/editor/graph/"],
    }


def report(site: Installation, run: dict[str, str]) -> None:
    server = psutil.Process(site.serve().server.pid)
    wait_until(lambda: server.cpu_percent(interval=1) < 3, 60)  # It loads the model client as it starts.
    print(
        f"| With {RUNS:,} runs | Median | Server's processor time | Within {GOAL_MS} ms |\n|---|---|---|---|"
    )
    with httpx2.Client(base_url=site.url, timeout=300, trust_env=False) as browser:
        browser.get(site.sign_in_url)
        for name, addresses in pages(run["id"], run["graph_id"]).items():
            times, before = [], 0.0
            for trial in range(TRIALS + 1):
                before = before if trial > 1 else sum(server.cpu_times()[:2])  # The first warms up.
                started = time.perf_counter()
                for address in addresses:
                    browser.get(address).raise_for_status()
                times.append(1000 * (time.perf_counter() - started))
            wall, processor = (
                statistics.median(times[1:]),
                1000 * (sum(server.cpu_times()[:2]) - before) / TRIALS,
            )
            print(
                f"| {name} | {wall:.0f} ms | {processor:.0f} ms | {'yes' if wall <= GOAL_MS else 'NO'} |",
                flush=True,
            )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, ScriptedProvider() as provider:
        provider.script = lambda _: "The quarter closed ahead of plan. " * 15
        with closing(Installation(Path(folder), provider.environment)) as site:
            report(site, build(site))


if __name__ == "__main__":
    main()
