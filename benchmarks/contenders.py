"""Runs one graph document here or in a peer, and says what that took."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import provider
from tests.installation import Installation

PEER_PYTHON = Path(__file__).parents[1] / ".venv-bench/bin/python"
Graph = dict[str, Any]


class Taken(NamedTuple):
    running: float  # Seconds, from when the engine takes a graph that is ready to run.
    whole: float  # Also checking and queueing it here, or building it in a peer.
    stored: int = 0


@contextmanager
def server() -> Iterator[Installation]:
    with (
        provider.running() as environment,
        tempfile.TemporaryDirectory() as folder,
        closing(Installation(Path(folder), environment)) as site,
    ):
        yield site.serve()


def run_here(site: Installation, graph_id: str) -> Taken:
    asked = time.time()
    site.api.post(f"graphs/{graph_id}/runs/?summaries=false", json={}).raise_for_status()
    run: dict[str, Any] = {}
    while not run.get("finished_at"):
        time.sleep(0.4)
        run = site.api.get("runs/", params={"graph": graph_id}).json()["results"][0]
    assert run["status"] == "completed", run["reason"]
    started, ended = (datetime.fromisoformat(run[name]).timestamp() for name in ("started_at", "finished_at"))
    return Taken(ended - started, ended - asked)


@contextmanager
def peer(name: str, environment: dict[str, str] | None = None) -> Iterator[Callable[[Graph], Taken]]:
    """A task with `seconds` sleeps for that long, one with an agent calls the model, and any other does nothing."""
    stand_in = {"OPENAI_API_KEY": "none", "LANGSMITH_TRACING": "false"}
    with subprocess.Popen(
        [PEER_PYTHON, Path(__file__).with_name("peers") / f"with_{name}.py"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | stand_in | (environment or {}),
    ) as process:

        def run(document: Graph) -> Taken:
            assert process.stdout
            print(json.dumps(document), file=process.stdin, flush=True)
            return Taken(**json.loads(process.stdout.readline()))

        yield run
