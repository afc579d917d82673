import json
import re
import threading

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.run_page import expect_cards, expect_run, panel, press, watch
from tests.graphs import graph, task
from tests.provider import Reply


def test_the_timeline_follows_a_run_and_winds_the_canvas_back(page, site, provider):
    held = threading.Event()

    def script(call):
        if call.prompt == "slow" and provider.prompts.count("slow") == 1:
            return Reply(status=503, headers={"Retry-After": "0.05"})
        return Reply("An answer", hold=held if call.prompt == "slow" else None)

    provider.script = script
    watch(page, site, graph(task("quick"), task("slow"), task("last", "quick", "slow"), max_concurrency=1))
    press(page, "Timeline")
    timeline = panel(page, "Timeline")
    slow = timeline.get_by_role("button", name=re.compile("^slow: "))
    expect(slow).to_have_accessible_name(re.compile("Running.*1 failed attempt"))
    held.set()
    expect_run(page, "Completed")
    expect(timeline.locator("[data-critical=true] .truncate")).to_have_text(["slow", "last"])
    expect(slow).to_have_accessible_name(re.compile("Completed.*queued for"))
    timeline.get_by_role("button", name="slow", exact=True).click()
    expect(timeline.locator(".step .truncate")).to_have_text(
        ["turn-1 scripted", "turn-1, attempt 2 scripted"]
    )
    assert_accessible(page)

    slider = timeline.get_by_role("slider")
    slider.press("Home")
    expect_cards(page, slow="pending", last="pending")
    track, attempt = (
        timeline.locator(part).last.bounding_box()
        for part in (".step .timeline-track", ".step .timeline-bar")
    )
    slider.fill(str(round(500 * (attempt["x"] + attempt["width"] / 2 - track["x"]) / track["width"])))
    expect_cards(page, quick="completed", slow="running", last="pending")
    press(page, "Play the run on the canvas")
    expect_cards(page, slow="completed", last="completed")
    slow.click()
    expect(panel(page).get_by_role("heading", level=2)).to_have_text("slow")


def test_two_runs_are_found_compared_exported_and_replayed(page, site):
    def document(word):
        return graph(task("same"), task("plan", prompt_template=f"Sell {word} quinces"), name="quinces")

    first, second = (site.finish(document(word))["id"] for word in ("green", "ripe"))
    page.goto("/runs/")
    page.get_by_role("searchbox").fill("sell quince")
    expect(page.locator("tbody mark")).to_have_count(2)
    for run_id in (second, first):
        page.get_by_label(f"Compare run {run_id[:8]}").check()
    press(page, "Compare")
    rows = page.get_by_role("table", name="Tasks").locator("tbody tr")
    expect(rows).to_contain_text(["nothing", "prompt, result"])
    press(page, "plan")
    expect(page.locator("del")).to_have_text(["green", "green"])
    expect(page.locator("ins")).to_have_text(["ripe", "ripe"])
    assert_accessible(page)
    page.get_by_role("tab", name="Graph").click()
    expect(panel(page, "Changes").locator("ins")).to_have_text("Sell ripe quinces")

    page.goto(f"/runs/{second}/")
    press(page, "Compare or export")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Export as JSON").click()
    played = json.loads(
        site.swarm("run", "--json", "--replay", download.value.path(), site.write(document("old"))).stdout
    )
    page.goto(f"/runs/{played['id']}/")
    expect(page.get_by_role("banner")).to_contain_text("Replay")
    expect(panel(page, "Run")).to_contain_text("It differs from the recording")
    press(page, "Compare or export")
    page.get_by_role("menuitem", name="Compare with another run").click()
    page.get_by_role("searchbox", name="Search all runs").fill(second[:8])
    page.get_by_role("dialog").get_by_role("link", name=second[:8]).click()
    expect(page).to_have_url(f"/runs/{second}/compare/{played['id']}/")
