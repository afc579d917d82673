"""Times the run page in headless Chromium while it follows a large map, and as it pages through the result."""

import statistics
import time
from collections.abc import Callable
from datetime import datetime

from playwright.sync_api import Page, sync_playwright

from benchmarks.canvas import percentile_95, visitor
from benchmarks.contenders import server
from tests.chromium import ARGUMENTS, find_chromium
from tests.graphs import graph, task
from tests.installation import Installation

SIZES = (1000, 10_000)
FRAMES_UNTIL_DONE = """() => new Promise(resolve => {
    const gaps = [];
    let last = performance.now();
    requestAnimationFrame(function frame(now) {
        gaps.push(now - last);
        last = now;
        document.querySelector("[data-task-id][data-status=completed]") ? resolve(gaps) : requestAnimationFrame(frame);
    });
})"""
PAGE_TURN = """() => new Promise(resolve => {
    const list = document.querySelector("[aria-label=Items]"), started = performance.now();
    new MutationObserver(() => resolve(performance.now() - started)).observe(list, {childList: true});
    document.querySelector("[aria-label='Next page']").click();
})"""


def seconds_taken(site: Installation, run_id: str) -> float:
    while not (run := site.api.get(f"runs/{run_id}/?summaries=false").json())["finished_at"]:
        time.sleep(1)
    assert run["status"] == "completed", run["reason"]
    return (
        datetime.fromisoformat(run["finished_at"]) - datetime.fromisoformat(run["started_at"])
    ).total_seconds()


def measure(site: Installation, visit: Callable[[str], Page], size: int) -> None:
    document = graph(
        task("Map", for_each=f"range({size}) | list", prompt_template="Rate {{ item }}"),
        task("Sum", "Map", include_upstream=False),
    )
    alone = seconds_taken(site, site.start_run(document, token_budget=10**9))
    run_id = site.start_run(document, token_budget=10**9)
    page = visit(f"/runs/{run_id}/?task=Map")
    gaps = page.evaluate(FRAMES_UNTIL_DONE)
    watched = seconds_taken(site, run_id)
    page.get_by_text("All results, in order").wait_for()
    turn = statistics.median(page.evaluate(PAGE_TURN) for _ in range(9))
    frames = f"{statistics.median(gaps):.0f} ms, {percentile_95(gaps):.0f} ms" if gaps[1:] else "ended first"
    print(f"| {size:,} | {frames} | {turn:.0f} ms | {alone:.1f} s | {watched:.1f} s |", flush=True)


def main() -> None:
    print(
        "| Items | Frame while it runs: median, 95th percentile | Turning a page | Run, unwatched | Run, watched |"
    )
    print("|---|---|---|---|---|")
    with server() as site, sync_playwright() as playwright:
        visit = visitor(playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS), site)
        for size in SIZES:
            measure(site, visit, size)


if __name__ == "__main__":
    main()
