"""Times a saved, streamed model call here and in LangGraph, turn about, against the same loopback model."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

from benchmarks import provider
from tests.graphs import chain, graph, task
from tests.installation import Installation

PEER_PYTHON = Path(__file__).parents[1] / ".venv-bench/bin/python"
REPEATS = 5
WORKLOADS = {
    "Chain of 200": chain(200, max_concurrency=1),
    "200 fanned out over 16 slots": graph(*(task(f"t{n}") for n in range(200)), max_concurrency=16),
}


def through_the_api(site: Installation, graph_id: str) -> float:
    """From sending the request to the run's end, so validation and queueing count too."""
    started = time.time()
    run_id = site.api.post(f"graphs/{graph_id}/runs/", json={}).json()["id"]
    while not (run := site.api.get("runs/", params={"search": run_id}).json()["results"][0])["finished_at"]:
        time.sleep(0.25)
    assert run["status"] == "completed", run["reason"]
    return datetime.fromisoformat(run["finished_at"]).timestamp() - started


def through_langgraph(peer: "subprocess.Popen[str]", document: dict[str, Any]) -> float:
    assert peer.stdout
    print(json.dumps(document), file=peer.stdin, flush=True)
    return float(peer.stdout.readline())


def main() -> None:
    print("| Saved, streamed call of 50 chunks | Swarm Canvas, ms a task | LangGraph, ms a task | Ratio |")
    print("|---|---|---|---|")
    with (
        provider.running() as environment,
        tempfile.TemporaryDirectory() as folder,
        closing(Installation(Path(folder), environment)) as site,
        subprocess.Popen(
            [PEER_PYTHON, Path(__file__).with_name("peers") / "langgraph_calls.py"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | environment | {"LANGSMITH_TRACING": "false"},
        ) as peer,
    ):
        site.serve()
        for name, document in WORKLOADS.items():
            graph_id = site.create_graph(document)
            pairs = [
                (through_the_api(site, graph_id), through_langgraph(peer, document))
                for _ in range(REPEATS + 1)
            ]
            warm = zip(*pairs[1:], strict=True)
            ours, theirs = (statistics.median(seconds) * 1000 / len(document["tasks"]) for seconds in warm)
            print(f"| {name} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
