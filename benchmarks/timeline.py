"""Times a run's timeline in headless Chromium, and the comparison and exports of that run."""

import statistics
import time
from collections.abc import Callable

from playwright.sync_api import Page, sync_playwright

from benchmarks.canvas import percentile_95, visitor
from benchmarks.contenders import server
from benchmarks.run_page import seconds_taken
from tests.chromium import ARGUMENTS, find_chromium
from tests.graphs import graph, task
from tests.installation import Installation

SIZES, WIDTH = (1000, 10_000), 50
FRAMES = """scroll => new Promise(resolve => {
    const gaps = [], rows = document.querySelector(".timeline-rows");
    let last;
    requestAnimationFrame(function frame(now) {
        if (last) gaps.push(now - last);
        last = now;
        rows.scrollTop += scroll;
        gaps.length < 120 ? requestAnimationFrame(frame) : resolve(gaps);
    });
})"""


def frames(page: Page, scroll: int) -> str:
    gaps = page.evaluate(FRAMES, scroll)
    return f"{statistics.median(gaps):.0f} ms, {percentile_95(gaps):.0f} ms"


def timed(work: Callable[[], object]) -> str:
    started = time.perf_counter()
    work()
    return f"{time.perf_counter() - started:.2f} s"


def measure(site: Installation, visit: Callable[[str], Page], size: int) -> list[str]:
    tasks = (task(f"t{n}", *[f"t{n - WIDTH}"] * (n >= WIDTH)) for n in range(size))
    run_id = site.start_run(graph(*tasks, max_concurrency=16), token_budget=10**9)
    seconds_taken(site, run_id)
    page = visit(f"/runs/{run_id}/")
    button, bar = (
        page.get_by_role("button", name="Timeline"),
        page.locator(".timeline-rows .timeline-bar").first,
    )
    button.wait_for()
    figures = [timed(lambda: (button.click(), bar.wait_for(state="attached"))), frames(page, 120)]
    page.get_by_role("button", name="Play the run on the canvas").click()
    figures.append(frames(page, 0))
    page.close()
    for path in (f"compare/{run_id}/", "export.md", "export.html", "export.json"):
        figures.append(
            timed(lambda path=path: site.api.get(f"runs/{run_id}/{path}", timeout=300).raise_for_status())
        )
    site.swarm("export", run_id, "-o", "recording.json").check_returncode()
    return [*figures, timed(lambda: site.swarm("run", "--replay", "recording.json").check_returncode())]


def main() -> None:
    print(
        "| Tasks | Opening | Frame, scrolling | Frame, playing | Compare | Markdown | HTML | JSON | Replay |"
    )
    print("|---" * 9 + "|")
    with server() as site, sync_playwright() as playwright:
        visit = visitor(playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS), site)
        for size in SIZES:
            print(f"| {size:,} | {' | '.join(measure(site, visit, size))} |", flush=True)


if __name__ == "__main__":
    main()
