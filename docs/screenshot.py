"""Makes the README's picture: the investment committee in mid-debate, on a scripted model."""

import json
import tempfile
import threading
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from editor.gallery import examples
from tests.chromium import ARGUMENTS, find_chromium
from tests.installation import Installation
from tests.provider import Call, Reply, ScriptedProvider

RULING = {"reason": "The bull has not said how growth is paid for.", "converged": False}
BULL = [
    "**Buy.** Revenue is growing, margins are widening, and the share has led its sector on rising volume.",
    "The cash gap is stock built for signed orders, so it should close as those ship. I concede that one "
    "customer is too large a part of them, which argues for a small position and a firm stop rather than none.",
]
BEAR = "**Wait.** Profit is not turning into cash, and the price already assumes that the largest order is renewed."


def script(call: Call) -> Reply:
    if "response_format" in call.body:
        return Reply(json.dumps(RULING))
    if "Argues for buying" in call.system.splitlines()[0]:
        first = "round 1 of" in call.prompt
        return Reply(BULL[0], pace=0.05) if first else Reply(BULL[1], hold=threading.Event())
    return Reply(
        BEAR if "Argues against" in call.system.splitlines()[0] else "The evidence is mixed.", pace=0.05
    )


def main() -> None:
    committee = next(document for document in examples() if document.name == "investment-committee")
    with (
        ScriptedProvider() as provider,
        tempfile.TemporaryDirectory() as folder,
        closing(Installation(Path(folder), provider.environment)) as site,
        sync_playwright() as playwright,
    ):
        provider.script = script
        run_id = site.serve().start_run(committee.as_json())
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS)
        page = browser.new_page(viewport={"width": 1600, "height": 660}, reduced_motion="reduce")
        page.goto(site.sign_in_url)
        page.goto(f"{site.url}/runs/{run_id}/")
        page.locator('[data-task-id="Debate"][data-status="running"]').click()
        expect(page.get_by_text("The cash gap is stock").first).to_be_visible(timeout=30_000)
        page.get_by_role("button", name="Show more of the graph").click()
        page.get_by_role("button", name="Fit to view").click()
        page.mouse.move(0, 0)
        page.wait_for_timeout(1000)  # For the camera to arrive and the tooltip to go.
        page.screenshot(path=Path(__file__).with_suffix(".png"))
        provider.shutdown()


if __name__ == "__main__":
    main()
