"""Times tasks with each kind of monitoring on, and a scrape."""

import json
import statistics
import tempfile
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

import httpx2

from benchmarks import provider
from tests.graphs import chain, graph
from tests.installation import Installation
from tests.receiver import Receiver

TOKEN = "a-token-for-the-metrics"
REPEATS = 3
GRAPHS = [graph(*({"id": f"t{n}", "type": "TEMPLATE", "template": "x"} for n in range(5000))), chain(300)]


def milliseconds_a_task(site: Installation, document: dict[str, Any]) -> float:
    run = json.loads(site.swarm("run", site.write(document), "--json").stdout)
    assert run["status"] == "completed", run["reason"]
    started, finished = (datetime.fromisoformat(run[name]) for name in ("started_at", "finished_at"))
    return (finished - started).total_seconds() * 1000 / len(document["tasks"])


def scrape_milliseconds(site: Installation) -> float:
    times = []
    with httpx2.Client(headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False) as client:
        for _ in range(21):
            asked = time.perf_counter()
            client.get(f"{site.url}/metrics").raise_for_status()
            times.append((time.perf_counter() - asked) * 1000)
    return statistics.median(times)


def main() -> None:
    print("| On | No model, ms a task | Model calls in a chain, ms a task |\n|---|---|---|")
    with (
        provider.running() as environment,
        Receiver() as collector,
        tempfile.TemporaryDirectory() as folder,
        closing(Installation(Path(folder), environment)) as site,
    ):
        plain = site.environment
        for name, more in {
            "Nothing": {},
            "JSON logs": {"SWARM_LOG_FORMAT": "json"},
            "Traces": {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url},
            "Metrics": {"SWARM_METRICS_TOKEN": TOKEN},
        }.items():
            site.environment = plain | more
            best = [min(milliseconds_a_task(site, document) for _ in range(REPEATS)) for document in GRAPHS]
            print(f"| {name} | {best[0]:.3f} | {best[1]:.2f} |", flush=True)
        print(
            f"\nSpans received: {len(collector.spans()):,}. A scrape: {scrape_milliseconds(site.serve()):.0f} ms."
        )


if __name__ == "__main__":
    main()
