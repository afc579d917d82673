"""Times the engine against LangGraph and graphon, turn about, and checks how it grows."""

import sqlite3
import statistics
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil

from benchmarks.contenders import Graph, Taken, peer, run_here, server
from tests.graphs import chain, graph, task
from tests.installation import Installation

REPEATS = 5


def free(name: str, *parents: str) -> Graph:
    return {"id": name, "type": "TEMPLATE", "template": name, "depends_on": list(parents)}


def diamond(width: int) -> Graph:
    middle = [f"t{n}" for n in range(width)]
    return graph(
        free("first"), *(free(name, "first") for name in middle), free("last", *middle), max_concurrency=1000
    )


def layered(depth: int, width: int) -> Graph:
    """Each task has two parents."""
    tasks = (
        free(f"t{layer}_{n}", *(f"t{layer - 1}_{(n + step) % width}" for step in (0, 1) if layer))
        for layer in range(depth)
        for n in range(width)
    )
    return graph(*tasks, max_concurrency=1000)


def fanned_calls(count: int) -> Graph:
    return graph(*(task(f"t{n}") for n in range(count)), max_concurrency=16)


WORKLOADS = {
    "Streamed call; chain of 200": chain(200, max_concurrency=1),
    "Streamed call; 200 over 16 slots": fanned_calls(200),
    "No model; chain of 200": graph(
        free("t0"), *(free(f"t{n}", f"t{n - 1}") for n in range(1, 200)), max_concurrency=1
    ),
    "No model; 1→1,000→1": diamond(1000),
    "No model; 20 layers of 50": layered(20, 50),
}


def compare(site: Installation, peers: dict[str, Callable[[Graph], Taken]]) -> None:
    print(
        "| ms a task | Swarm Canvas | LangGraph | Ratio | graphon, saving nothing | With set-up: ours, LangGraph's |"
    )
    print("|---|---|---|---|---|---|")
    for name, document in WORKLOADS.items():
        sides = [partial(run_here, site, site.create_graph(document)), partial(peers["langgraph"], document)]
        if "agent_id" not in document["tasks"][0]:
            sides.append(partial(peers["graphon"], document))
        turns = [[side() for side in sides] for _ in range(REPEATS + 1)][1:]
        scale = 1000 / len(document["tasks"])
        ours, theirs, *third = (
            Taken(*(statistics.median(figures) * scale for figures in zip(*side, strict=True)))
            for side in zip(*turns, strict=True)
        )
        cells = [f"{ours.running:.3f}", f"{theirs.running:.3f}", f"{theirs.running / ours.running:.1f}×"]
        cells += [f"{third[0].running:.3f}" if third else "", f"{ours.whole:.3f}, {theirs.whole:.3f}"]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def stored_bytes(site: Installation) -> int:
    with closing(sqlite3.connect(Path(site.environment["SWARM_HOME"], "swarm.sqlite3"))) as database:
        return int(
            database.execute(
                "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            ).fetchone()[0]
        )


def storage(site: Installation, langgraph: Callable[[Graph], Taken]) -> None:
    print("\n| MB stored for 1,000 tasks | Swarm Canvas | LangGraph |\n|---|---|---|")
    for name, document in {
        "No model; 20 layers of 50": layered(20, 50),
        "Streamed calls over 16 slots": fanned_calls(1000),
    }.items():
        graph_id, before = site.create_graph(document), stored_bytes(site)
        run_here(site, graph_id)
        print(
            f"| {name} | {(stored_bytes(site) - before) / 1e6:.2f} | {langgraph(document).stored / 1e6:.2f} |",
            flush=True,
        )


def peak_bytes(site: Installation) -> int:
    """Linux keeps a process's highest mark. Elsewhere, what it holds now is the nearest figure."""
    status = Path(f"/proc/{site.server.pid}/status")
    if not status.exists():
        return int(psutil.Process(site.server.pid).memory_info().rss)
    return 1024 * int(status.read_text().partition("VmHWM:")[2].split()[0])


def growth() -> None:
    print("\n| Growth | Tasks | ms a task | KB of memory a task |\n|---|---|---|---|")
    for name, make in {
        "No model": lambda size: layered(size // 50, 50),
        "Streamed calls": fanned_calls,
    }.items():
        for size in (1_000, 10_000):
            with server() as site:
                run_here(site, site.create_graph(make(100)))
                before, graph_id = peak_bytes(site), site.create_graph(make(size))
                first = run_here(site, graph_id)
                memory = (peak_bytes(site) - before) / size / 1000
                seconds = statistics.median(
                    [first.running, *(run_here(site, graph_id).running for _ in range(2))]
                )
                print(f"| {name} | {size:,} | {seconds * 1000 / size:.3f} | {memory:.1f} |", flush=True)


def main() -> None:
    with server() as site, peer("langgraph", site.environment) as langgraph, peer("graphon") as graphon:
        compare(site, {"langgraph": langgraph, "graphon": graphon})
        storage(site, langgraph)
    growth()


if __name__ == "__main__":
    main()
