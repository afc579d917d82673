"""Total time over the lower bound on graphs with uneven latencies, and the simulation against the real runs."""

import statistics
import sys
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from benchmarks.contenders import peer, run_here, server
from tests.graphs import chain, graph, task
from tests.installation import Installation, wait_until

TASKS = 60
SLOTS = (4, 8, TASKS)  # With a slot for every task, there is no limit.
SEEDS = 5


class Case(NamedTuple):
    """Each prompt tells the loopback model how long to take."""

    seed: int
    slots: int
    document: dict[str, Any]
    latencies: dict[str, float]
    lower_bound: float  # The longest chain, or all the work shared evenly among the slots if that is more.

    def for_peers(self) -> dict[str, Any]:
        """They only sleep for each latency, and make no call."""
        tasks = [each | {"seconds": self.latencies[each["id"]]} for each in self.document["tasks"]]
        return self.document | {"tasks": tasks}


def workloads(seeds: int = SEEDS) -> Iterator[Case]:
    """Six layers of ten. A task has one or two parents in the layer before, and a latency of 0.1 to 1.6 s."""
    for seed in range(seeds):
        chance, tasks, latencies, ends = Random(seed), [], {}, dict[str, float]()
        for layer, place in (divmod(number, 10) for number in range(TASKS)):
            name = f"t{layer}{place}"
            parents = [
                f"t{layer - 1}{n}" for n in chance.sample(range(10), chance.randint(1, 2) * bool(layer))
            ]
            latencies[name] = round(min(1.6, max(0.1, chance.lognormvariate(-1, 0.7))), 3)
            ends[name] = latencies[name] + max((ends[parent] for parent in parents), default=0)
            tasks.append(task(name, *parents, prompt_template=f"{name} wait={latencies[name]}"))
        for slots in SLOTS:
            document = graph(*tasks, name=f"uneven-{seed}-{slots}", max_concurrency=slots)
            yield Case(seed, slots, document, latencies, max(*ends.values(), sum(latencies.values()) / slots))


def measure(site: Installation, case: Case) -> tuple[float, float, float]:
    """Seconds for the graph's first run, for its second, and for the second as simulated after the first."""
    graph_id = site.create_graph(case.document)
    first = run_here(site, graph_id).running

    def simulation() -> Any:
        body = {"document": case.document, "limits": [case.slots]}
        reply = site.api.post(f"graphs/{graph_id}/simulation/", json=body).json()
        return not reply["guessed_tasks"] and reply

    simulated = next(each for each in wait_until(simulation)["scenarios"] if each["current"])
    return first, run_here(site, graph_id).running, simulated["seconds"]["typical"]


def print_row(name: str, rows: list[list[float]]) -> None:
    *ratios, errors = zip(*rows, strict=True)
    cells = " | ".join(f"{statistics.median(each):.3f} ({max(each):.3f})" for each in ratios)
    print(f"| {name} | {cells} | {statistics.median(errors):.1%} ({max(errors):.1%}) |")


def main(seeds: int = SEEDS) -> None:
    results: dict[int, list[list[float]]] = {slots: [] for slots in SLOTS}
    with server() as site, peer("langgraph") as langgraph, peer("graphon") as graphon:
        run_here(site, site.create_graph(chain(2)))  # The first call imports the client.
        for case in workloads(seeds):
            cold, warm, simulated = measure(site, case)
            theirs = [run(case.for_peers()).running for run in (langgraph, graphon)]
            ratios = [seconds / case.lower_bound for seconds in (warm, cold, *theirs)]
            results[case.slots].append([*ratios, abs(simulated / warm - 1)])
    print("Total time over the lower bound: the median, and the worst in brackets.\n")
    print("| Slots | With history | Without | LangGraph | graphon | The simulation's error |")
    print("|---|---|---|---|---|---|")
    for slots, rows in results.items():
        print_row("Unlimited" if slots == TASKS else str(slots), rows)
    print_row("All", [row for rows in results.values() for row in rows])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
