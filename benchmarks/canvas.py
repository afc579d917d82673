"""Times the canvas in headless Chromium, on the built app and a real server, with a real mouse and keyboard."""

import gzip
import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from itertools import pairwise
from math import dist, hypot
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from tests.chromium import ARGUMENTS, find_chromium
from tests.graphs import graph, task
from tests.installation import Installation
from tests.provider import Reply, ScriptedProvider

BUILT = Path(__file__).parents[1] / "static/dist"
MOVES = 120
OPENINGS = 3
Point = tuple[float, float]


def grid(count: int, rows: int) -> dict[str, Any]:
    """Columns of tasks, in which each task after the first column has two parents in the one before."""
    tasks = []
    for number in range(count):
        column, row = divmod(number, rows)
        parents = [f"t{(column - 1) * rows + other}" for other in (row, abs(row - 1))] if column else []
        keys = {"title": f"Study part {number}", "position": {"x": column * 300, "y": row * 120}}
        tasks.append(task(f"t{number}", *parents, prompt_template="Sum up what is known so far.", **keys))
    return dict(graph(*tasks))


def report(what: str, measured: str, goal: str, remark: str = "") -> None:
    print(f"| {what} | {measured} | {goal} | {remark} |", flush=True)


def percentile_95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20)[-1]


def centre(page: Page, task_id: str, part: str = "") -> Point:
    box = page.locator(f'[data-task-id="{task_id}"] {part}').bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def require(condition: object, fault: str) -> None:
    if not condition:
        raise SystemExit(f"No figure is reported, because {fault}.")


def require_connections(page: Page, document: dict[str, Any], at_least: int) -> None:
    """A canvas that leaves connections out is fast for the wrong reason."""
    pairs = [(parent, each["id"]) for each in document["tasks"] for parent in each["depends_on"]]
    counts = page.evaluate("pairs => bench.connectionsInView(pairs)", pairs)
    expected = max(at_least, counts["expected"])
    require(counts["drawn"] == expected, f"{counts['drawn']} of {expected} connections are on screen")


@contextmanager
def frames_of(
    page: Page, what: str, goal: int, check: Callable[[], None], *, continuous: bool = True
) -> Iterator[None]:
    """Idle frames would flatter the median. A drag is timed from move to move, and typing by its own frames."""
    assert page.context.browser
    devtools, system = page.context.new_cdp_session(page), page.context.browser.new_browser_cdp_session()
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_seconds() -> tuple[float, float]:
        """Of the page's main thread, and of the whole browser, which with no GPU also does the painting."""
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
        main = next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")
        return main, sum(process["cpuTime"] for process in processes)

    page.wait_for_timeout(1000)
    check()
    page.evaluate("bench.record()")
    before = cpu_seconds()
    yield
    after = cpu_seconds()
    frames = [frame for frame in page.evaluate("bench.stop()") if frame[1] or not continuous]
    check()
    times = [end - start for (start, _), (end, had_input) in pairwise(frames) if had_input]
    main, whole = ((end - start) * 1000 / len(times) for start, end in zip(before, after, strict=True))
    cpu = f"CPU an input: {main:.1f} ms on the main thread, {whole:.0f} ms in all"
    remark = f"95th percentile {percentile_95(times):.0f} ms; {cpu}"
    report(what, f"{statistics.median(times):.1f} ms a frame", f"{goal} ms", remark)


def drag(page: Page, start: Point, across: float, down: float, follower: str) -> None:
    """There and back. `follower` is a task that must move with the pointer."""
    x, y = start
    resting = centre(page, follower)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=MOVES // 2)
    require(dist(centre(page, follower), resting) > hypot(across, down) / 2, "the drag moved nothing")
    page.mouse.move(x, y, steps=MOVES // 2)
    page.mouse.up()


def fit(page: Page, document: dict[str, Any]) -> Callable[[], None]:
    """Returns a check that every connection is on screen."""
    count = len(document["tasks"])
    page.get_by_role("button", name="Fit to view").click()
    page.wait_for_function("count => document.querySelectorAll('[data-task-id]').length === count", arg=count)
    return partial(require_connections, page, document, sum(len(t["depends_on"]) for t in document["tasks"]))


def large_graph(site: Installation, visit: Callable[[str], Page]) -> None:
    document = grid(2000, 40)
    path = f"/graphs/{site.create_graph(document)}/"
    openings = []
    for _ in range(OPENINGS):
        page = visit(path)
        openings.append(page.evaluate("bench.shownAt"))
    check = partial(require_connections, page, document, 6)
    check()
    report("2,000 tasks: opening", f"{statistics.median(openings) / 1000:.2f} s", "1.5 s", "empty cache")
    early = page.evaluate(
        "performance.getEntriesByType('resource').filter(r => r.startTime < bench.shownAt).map(r => r.name)"
    )
    scripts = {BUILT / url.split("/static/")[1] for url in early if "/static/" in url and url.endswith(".js")}
    size = sum(len(gzip.compress(script.read_bytes())) for script in scripts)
    report("Script before the canvas shows", f"{size / 1000:.0f} KB gzipped", "400 KB")

    page.get_by_role("button", name="100%").wait_for()
    with frames_of(page, "2,000 tasks at 100%: drag", 20, check):
        drag(page, centre(page, "t41"), 300, 200, "t41")
    x, y = centre(page, "t82")
    with frames_of(page, "2,000 tasks at 100%: pan", 20, check):
        drag(page, (x, y + 60), -700, -400, "t82")
    page.locator('[data-task-id="t41"]').click()
    prompt = page.get_by_role("complementary", name="Inspector").get_by_label("Prompt", exact=True)
    prompt.click()
    with frames_of(page, "2,000 tasks at 100%: typing", 20, check, continuous=False):
        page.keyboard.type(" Then list the three largest risks, and say which matters most.", delay=80)
        require("matters most." in prompt.inner_text(), "the typing did not reach the prompt")


def all_in_view(site: Installation, visit: Callable[[str], Page]) -> None:
    document = grid(500, 25)
    page = visit(f"/graphs/{site.create_graph(document)}/")
    check = fit(page, document)
    with frames_of(page, "500 tasks in view: drag", 33, check):
        drag(page, centre(page, "t262"), 200, 100, "t262")
    with frames_of(page, "500 tasks in view: pan", 33, check):
        drag(page, (15, 300), 30, 60, "t262")


def running(site: Installation, visit: Callable[[str], Page]) -> None:
    """A run's cards stay where they are, so here a drag on a card pans."""
    document = grid(500, 25)
    run_id = site.start_run(document)
    site.steer(run_id, "pause")  # Or a slow machine would use up the run on opening the page.
    site.wait_for_run(run_id, "paused")
    page = visit(f"/runs/{run_id}/")
    check = fit(page, document)
    site.steer(run_id, "resume")
    page.locator('[data-task-id][data-status="running"]').first.wait_for()
    watched_from = page.evaluate("Date.now()")
    with frames_of(page, "500 tasks in view, running: pan", 33, check):
        drag(page, centre(page, "t262"), 20, 40, "t262")
        require(site.run(run_id)["status"] == "running", "the run ended before the pan did")
    page.locator('[data-task-id="t499"][data-status="completed"]').wait_for(timeout=120_000)
    tasks = site.wait_for_run(run_id, "completed")["tasks"]
    page.wait_for_timeout(500)
    shown = page.evaluate("bench.statusShownAt")
    finished = {row["id"]: datetime.fromisoformat(row["finished_at"]).timestamp() * 1000 for row in tasks}
    delays = [shown[task_id] - at for task_id, at in finished.items() if at > watched_from]
    remark = f"median {statistics.median(delays):.0f} ms over {len(delays)} tasks, timed from just before the commit"
    report(
        "A status reaching the screen, 95 times in 100", f"{percentile_95(delays):.0f} ms", "100 ms", remark
    )


def cycle_check(site: Installation, visit: Callable[[str], Page]) -> None:
    """A legal connection is the worst case, because the search ends only when it has seen every task."""
    page = visit(f"/graphs/{site.create_graph(grid(10_000, 100))}/")
    targets = [centre(page, "t200"), centre(page, "t201")]
    page.mouse.move(*centre(page, "t0", '[data-port="out"]'))
    page.mouse.down()
    for number in range(40):
        page.mouse.move(*targets[number % 2])
    require(page.locator('[data-mark="draft"]').count() == 1, "no connection was being drawn")
    times = page.evaluate("bench.moves.slice(-40)")
    remark = f"95th percentile {percentile_95(times):.1f} ms; the whole pointer move that asks for it"
    report("10,000 tasks: cycle check", f"{statistics.median(times):.1f} ms", "16 ms", remark)


def visitor(browser: Browser, site: Installation) -> Callable[[str], Page]:
    """Each visit gets a new profile, and closes the last."""
    first = browser.new_context()
    first.request.get(site.sign_in_url)
    signed_in = first.storage_state()

    def visit(path: str) -> Page:
        browser.contexts[0].close()
        context = browser.new_context(viewport={"width": 1280, "height": 720}, storage_state=signed_in)
        context.add_init_script(path=Path(__file__).with_suffix(".js"))
        page = context.new_page()
        page.goto(site.url + path)
        page.wait_for_function("() => bench.shownAt")
        return page

    return visit


def main() -> None:
    print("| Canvas | Measured | Goal | |")
    print("|---|---|---|---|")
    with (
        ScriptedProvider() as provider,
        tempfile.TemporaryDirectory() as folder,
        closing(Installation(Path(folder), provider.environment)) as site,
        sync_playwright() as playwright,
    ):
        # With four calls at once, about twenty tasks finish each second.
        provider.script = lambda _: Reply("A short and plain answer", pace=0.04)
        site.serve()
        visit = visitor(playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS), site)
        for scene in (large_graph, all_in_view, running, cycle_check):
            scene(site, visit)
        provider.shutdown()


if __name__ == "__main__":
    main()
