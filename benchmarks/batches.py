"""Times a batch on a real server, and one with ten times the rows. Its graph calls no model, so all is overhead."""

import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import psutil

from tests.batches import start_batch, table_of
from tests.installation import Installation

ROWS = 1000
ECHO = {"id": "echo", "type": "TEMPLATE", "template": "You said {{ word }}."}
CHECK = {"id": "short", "type": "CHECK", "depends_on": ["echo"], "expression": "echo | length < 30"}
GRAPH = {"name": "echo", "variables": [{"name": "word"}], "tasks": [ECHO, CHECK], "output": "{{ echo }}"}


def milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def measure(site: Installation, rows: int) -> list[str]:
    server, graph_id = psutil.Process(site.server.pid), site.create_graph(GRAPH)
    started, processor = time.perf_counter(), sum(server.cpu_times()[:2])
    path = start_batch(site, graph_id, table_of(*range(rows)))
    accepted, bystanders = time.perf_counter() - started, []
    while site.api.get("batches/").json()["results"][0]["status"] == "running":
        bystanders.append(milliseconds(lambda: site.finish(GRAPH)))
        time.sleep(1)
    seconds, processor = time.perf_counter() - started, sum(server.cpu_times()[:2]) - processor
    assert site.api.get(path).json()["variants"][0]["counts"] == {"completed": rows}
    page = milliseconds(lambda: [site.api.get(path + part).raise_for_status() for part in ("", "rows/")])
    export = milliseconds(lambda: site.api.get(f"{path}results.xlsx").raise_for_status())
    return [
        *(
            f"{rows:,}",
            f"{accepted:.2f} s",
            f"{1000 * seconds / rows:.1f} ms",
            f"{1000 * processor / rows:.1f} ms",
        ),
        *(f"{statistics.median(bystanders):.0f} ms", f"{page:.0f} ms", f"{export / 1000:.1f} s"),
    ]


def main() -> None:
    print(
        "| Rows | Starting | A row | Its processor time | Another run meanwhile | The page | Excel export |"
    )
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder, closing(Installation(Path(folder))) as site:
        site.serve().finish(GRAPH)
        for rows in (ROWS, 10 * ROWS):
            print("|", " | ".join(measure(site, rows)), "|", flush=True)


if __name__ == "__main__":
    main()
