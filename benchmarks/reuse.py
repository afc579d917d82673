"""Times the forecast behind the stale marks, and a run that reuses everything, against a fresh run."""

import statistics
import time
from datetime import datetime
from typing import Any

from benchmarks.contenders import server
from tests.graphs import graph, task
from tests.installation import Installation

SIZES = (20, 200, 2_000)
WIDTH = 10


def timed_run(site: Installation, document: dict[str, Any], **body: Any) -> tuple[dict[str, Any], float]:
    run_id = site.start_run(document, **body)
    while (run := site.api.get("runs/", params={"search": run_id}).json()["results"][0])[
        "finished_at"
    ] is None:
        time.sleep(0.25)
    assert run["status"] == "completed", run["reason"]
    started, finished = (datetime.fromisoformat(run[name]) for name in ("started_at", "finished_at"))
    return run, (finished - started).total_seconds()


def timed_forecast(site: Installation, graph_id: str, document: dict[str, Any]) -> float:
    asked = time.perf_counter()
    site.api.post(f"graphs/{graph_id}/changes/", json={"document": document}).raise_for_status()
    return time.perf_counter() - asked


def main() -> None:
    print("| Tasks | Fresh run, s | All reused, s | Forecast, ms |\n|---|---|---|---|")
    with server() as site:
        site.finish(graph(task("warm")))
        for size in SIZES:
            document = graph(*(task(f"t{n}", *[f"t{n - WIDTH}"] * (n >= WIDTH)) for n in range(size)))
            first, fresh = timed_run(site, document)
            second, reusing = timed_run(site, document, reuse=first["id"])
            assert second["usage"]["input_tokens"] is None
            forecast = statistics.median(timed_forecast(site, first["graph_id"], document) for _ in range(5))
            print(f"| {size:,} | {fresh:.2f} | {reusing:.2f} | {forecast * 1000:.0f} |")


if __name__ == "__main__":
    main()
