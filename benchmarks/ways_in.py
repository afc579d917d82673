"""Times the commands' start-up, and each compound task through the API, the command line and the page."""

import json
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.canvas import visitor
from benchmarks.contenders import Graph, run_here
from tests.agents import FINISH, assign, debate, everything_told, job, ruling, speaker, team
from tests.chromium import ARGUMENTS, find_chromium
from tests.graphs import chain, graph, task
from tests.installation import Installation
from tests.provider import Call, ScriptedProvider

EXAMPLE = Path(__file__).parents[1] / "editor/examples/article.yaml"
SPEECH = "word " * 50


def script(call: Call) -> str:
    if "response_format" not in call.body:
        return SPEECH
    if speaker(call) == "judge":
        return json.dumps(ruling(False))
    size = int(re.findall(r"(\d+) sheds", everything_told(call))[0])
    jobs = (job(f"job {n}", ("ann", "bob")[n % 2]) for n in range(size))
    return json.dumps(FINISH if call.body["messages"][2:] else assign(*jobs))


def subgraph(size: int) -> Graph:
    inner = {"document": chain(size) | {"name": "inner"}}
    return graph({"id": "Inner", "type": "SUBGRAPH", "graph": "inner"}, subgraphs=[inner])


KINDS: dict[str, tuple[Callable[[int], Graph], int]] = {
    "Debate of {} rounds": (lambda size: debate(max_rounds=size), 3),
    "Team with {} assignments": (
        lambda size: team(context_template=f"{size} sheds", max_dynamic_tasks=200),
        6,
    ),
    "Map of {} items": (lambda size: graph(task("Map", for_each=f"range({size})")), 50),
    "Subgraph of {} tasks": (subgraph, 20),
}


def command_seconds(site: Installation, *arguments: object, repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        done = site.swarm(*arguments)
        times.append(time.perf_counter() - started)
        assert done.returncode == 0, done.stderr
    return statistics.median(times)


def page_seconds(site: Installation, visit: Callable[[str], Page], document: Graph) -> float:
    """From pressing Run in its dialog to the task turning green."""
    page = visit(f"/graphs/{site.create_graph(document)}/")
    page.get_by_role("button", name="Run", exact=True).click()
    button = page.get_by_role("button", name="Start run")
    button.hover()
    started = time.perf_counter()
    button.click()
    page.wait_for_function("() => document.querySelector('[data-task-id][data-status=completed]')")
    seconds = time.perf_counter() - started
    page.close()
    return seconds


def main() -> None:
    with (
        ScriptedProvider() as provider,
        tempfile.TemporaryDirectory() as folder,
        closing(Installation(Path(folder), provider.environment)) as site,
        sync_playwright() as playwright,
    ):
        provider.script = script
        site.serve()
        print("| Command | Seconds |\n|---|---|")
        commands = {
            "`swarm --help`": ["--help"],
            "`swarm check` on five tasks": ["check", EXAMPLE],
            "`swarm run` on one model call": ["run", site.write(chain(1))],
        }
        for name, arguments in commands.items():
            print(f"| {name} | {command_seconds(site, *arguments, repeats=5):.2f} |", flush=True)
        visit = visitor(playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS), site)
        print("\n| Seconds | Model calls | API | Command line | Page |\n|---|---|---|---|---|")
        for name, (make, usual) in KINDS.items():
            for size in (usual, usual * 10):
                document = make(size)
                after = {"id": "After", "type": "TEMPLATE", "template": "Done"}
                document["tasks"].append(after | {"depends_on": [document["tasks"][0]["id"]]})
                provider.calls.clear()
                api, calls = run_here(site, site.create_graph(document)).whole, len(provider.calls)
                times = (
                    api,
                    command_seconds(site, "run", site.write(document)),
                    page_seconds(site, visit, document),
                )
                print(
                    f"| {name.format(size)} | {calls} | {' | '.join(f'{each:.2f}' for each in times)} |",
                    flush=True,
                )
        provider.shutdown()


if __name__ == "__main__":
    main()
