"""Times maps at two sizes, and how quickly the API answers while one runs."""

import statistics
import time
from datetime import datetime
from typing import Any

from benchmarks.contenders import server
from tests.graphs import graph, task
from tests.installation import Installation

SIZES = (1_000, 10_000)
INNER = graph(
    {"id": "Echo", "type": "TEMPLATE", "template": "{{ n }}"}, name="inner", variables=[{"name": "n"}]
)
ITEMS: dict[str, dict[str, Any]] = {
    "Model call": task("Each", prompt_template="Item {{ item }}"),
    "TEMPLATE": {"id": "Each", "type": "TEMPLATE", "template": "Item {{ item }}"},
    "SUBGRAPH": {"id": "Each", "type": "SUBGRAPH", "graph": "inner", "inputs": {"n": "{{ item }}"}},
}


def measure(site: Installation, each: dict[str, Any], size: int) -> tuple[float, list[float]]:
    mapped = each | {"for_each": f"range({size})"}
    run_id = site.start_run(graph(mapped, max_concurrency=16, subgraphs=[{"document": INNER}]))
    waits = []
    while True:
        asked = time.perf_counter()
        run = site.api.get("runs/", params={"search": run_id}).json()["results"][0]
        site.api.get(f"runs/{run_id}/task/", params={"id": "Each"}).raise_for_status()
        waits.append((time.perf_counter() - asked) / 2)
        if run["status"] not in ("queued", "running"):
            break
        time.sleep(0.25)
    assert run["status"] == "completed", run["reason"]
    started, finished = (datetime.fromisoformat(run[name]) for name in ("started_at", "finished_at"))
    return (finished - started).total_seconds(), waits


def main() -> None:
    print("| Each item | Items | Seconds | ms an item | API meanwhile, median ms | Slowest, ms |")
    print("|---|---|---|---|---|---|")
    with server() as site:
        for name, each in ITEMS.items():
            measure(site, each, 10)
            for size in SIZES:
                seconds, waits = measure(site, each, size)
                api = f"{statistics.median(waits) * 1000:.0f} | {max(waits) * 1000:.0f}"
                print(
                    f"| {name} | {size:,} | {seconds:.1f} | {seconds * 1000 / size:.2f} | {api} |", flush=True
                )


if __name__ == "__main__":
    main()
