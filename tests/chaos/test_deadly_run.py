import sqlite3
import threading
from contextlib import closing

import psutil

from tests.graphs import graph, task
from tests.installation import wait_until
from tests.provider import Reply


def test_a_run_that_keeps_killing_its_worker_fails_and_the_run_beside_it_does_not(installation, provider):
    release = threading.Event()
    provider.script = lambda call: Reply("one two", hold=release)
    site = installation.serve()
    deadly, innocent = (site.start_run(graph(task(name))) for name in ("Greedy", "Modest"))
    for calls in (2, 4):
        wait_until(lambda calls=calls: len(provider.calls) == calls and site.steps(deadly, "Greedy"))
        site.kill()
        with closing(sqlite3.connect(site.folder / "home/swarm.sqlite3")) as database, database:
            database.execute("UPDATE runs_run SET lease_until = datetime('now', '-1 second')")
        site.serve()
    wait_until(lambda: len(provider.calls) == 6 and len(site.steps(deadly, "Greedy")) > 1, 60)
    [own_process] = [each for each in psutil.Process(site.server.pid).children() if deadly in each.cmdline()]
    own_process.kill()

    assert site.wait_for_run(deadly, "failed")["reason"] == (
        "2 workers died while they held this run. Then it was given a process of its own, "
        'which was killed, most likely for using too much memory. At work: "Greedy".'
    )
    release.set()
    assert site.wait_for_run(innocent, "completed")["output"] == "one two"
    assert "Traceback" not in site.log
