"""Times the canvas in headless Chromium, on the built app and a real server, with a real mouse and keyboard."""

import gzip
import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import pairwise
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


@contextmanager
def frames_of(page: Page, what: str, goal: int, *, continuous: bool = True) -> Iterator[None]:
    """Idle frames would flatter the median. A drag is timed from move to move, and typing by its own frames."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_seconds() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration"))

    page.wait_for_timeout(1000)
    page.evaluate("bench.record()")
    before = cpu_seconds()
    yield
    cpu = cpu_seconds() - before
    frames = [frame for frame in page.evaluate("bench.stop()") if frame[1] or not continuous]
    times = [end - start for (start, _), (end, had_input) in pairwise(frames) if had_input]
    remark = f"95th percentile {percentile_95(times):.0f} ms; main thread {cpu * 1000 / len(times):.1f} ms an input"
    report(what, f"{statistics.median(times):.1f} ms a frame", f"{goal} ms", remark)


def drag(page: Page, start: Point, across: float, down: float) -> None:
    x, y = start
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=MOVES // 2)
    page.mouse.move(x, y, steps=MOVES // 2)
    page.mouse.up()


def fit(page: Page, count: int) -> None:
    page.get_by_role("button", name="Fit to view").click()
    page.wait_for_function("count => document.querySelectorAll('[data-task-id]').length === count", arg=count)
    page.wait_for_timeout(500)
    widths = page.locator("[data-source]").evaluate_all("paths => paths.map(path => path.getBBox().width)")
    assert len(widths) > 1.8 * count, "Connections are missing."
    assert max(widths) < 100, "Connections are out of place."


def large_graph(site: Installation, visit: Callable[[str], Page]) -> None:
    path = f"/graphs/{site.create_graph(grid(2000, 40))}/"
    openings = []
    for _ in range(OPENINGS):
        page = visit(path)
        openings.append(page.evaluate("bench.shownAt"))
    report("2,000 tasks: opening", f"{statistics.median(openings) / 1000:.2f} s", "1.5 s", "empty cache")
    early = page.evaluate(
        "performance.getEntriesByType('resource').filter(r => r.startTime < bench.shownAt).map(r => r.name)"
    )
    scripts = {BUILT / url.split("/static/")[1] for url in early if "/static/" in url and url.endswith(".js")}
    size = sum(len(gzip.compress(script.read_bytes())) for script in scripts)
    report("Script before the canvas shows", f"{size / 1000:.0f} KB gzipped", "400 KB")

    page.get_by_role("button", name="100%").wait_for()
    with frames_of(page, "2,000 tasks at 100%: drag", 20):
        drag(page, centre(page, "t41"), 300, 200)
    x, y = centre(page, "t82")
    with frames_of(page, "2,000 tasks at 100%: pan", 20):
        drag(page, (x, y + 60), -700, -400)
    page.locator('[data-task-id="t41"]').click()
    page.get_by_role("complementary", name="Inspector").get_by_label("Prompt", exact=True).click()
    with frames_of(page, "2,000 tasks at 100%: typing", 20, continuous=False):
        page.keyboard.type(" Then list the three largest risks, and say which matters most.", delay=80)


def all_in_view(site: Installation, visit: Callable[[str], Page]) -> None:
    page = visit(f"/graphs/{site.create_graph(grid(500, 25))}/")
    fit(page, 500)
    with frames_of(page, "500 tasks in view: drag", 33):
        drag(page, centre(page, "t262"), 200, 100)
    with frames_of(page, "500 tasks in view: pan", 33):
        drag(page, (15, 300), 30, 60)


def running(site: Installation, visit: Callable[[str], Page]) -> None:
    run_id = site.start_run(grid(500, 25))
    page = visit(f"/runs/{run_id}/")
    fit(page, 500)
    watched_from = page.evaluate("Date.now()")
    with frames_of(page, "500 tasks in view, running: pan", 33):
        drag(page, centre(page, "t262"), 20, 40)
    assert site.run(run_id)["status"] == "running", "The run ended before the pan did."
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
    assert page.locator('[data-mark="draft"]').count() == 1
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
