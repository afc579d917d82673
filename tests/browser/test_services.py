import os
import shutil
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor
from tests.serving import QUESTION, asking, token_of

AWKWARD = """It's "$(echo 5)" `x` \\n {y} 茶!"""


def test_publishing_and_every_snippet_as_it_is_pasted(page, site):
    variables = [QUESTION | {"default_value": AWKWARD}, {"name": "brief", "type": "boolean"}]
    Editor.open(page, site, asking(variables=variables))
    page.get_by_role("button", name="Use", exact=True).click()
    page.get_by_role("button", name="Publish", exact=True).click()
    expect(page.get_by_text("The draft is the same.")).to_be_visible()
    assert_accessible(page)
    environment, running = os.environ | {"SWARM_TOKEN": token_of(site), "no_proxy": "*"}, []
    for way in ("REST", "OpenAI client", "MCP", *["Events"] * bool(shutil.which("jq"))):
        page.get_by_role("tab", name=way).click()
        for language, program in (("curl", "sh"), ("Python", sys.executable)):
            page.get_by_role("button", name=language).click()
            code = page.locator(".use-panel pre").inner_text()
            running.append(
                (
                    language,
                    subprocess.Popen(
                        [program, "-c", code], env=environment, stdout=subprocess.PIPE, text=True
                    ),
                )
            )
    for language, process in running:
        printed = process.communicate()[0]
        as_json = AWKWARD.split("茶")[0].replace("\\", "\\\\").replace('"', '\\"')
        assert f"Answer to {as_json if language == 'curl' else AWKWARD}" in printed, process.args

    page.get_by_role("tab", name="Schedules").click()
    page.get_by_role("button", name="Add a schedule").click()
    page.get_by_label("When").fill("61 9 * * *")
    expect(page.get_by_role("alert")).to_contain_text("Bad minute")
    page.get_by_label("When").fill("30 9 1 1 *")
    page.get_by_label("Time zone").fill("Asia/Tokyo")
    expect(page.get_by_role("list", name="Next firings")).to_contain_text("09:30 AM GMT+9")
    assert_accessible(page)
    page.get_by_role("button", name="Save the schedule").click()
    page.get_by_role("button", name="Switch off").click()
    expect(page.get_by_text("Switched off")).to_be_visible()
    page.get_by_role("button", name="Close").click()
    page.get_by_label("Graph title").fill("Another title")
    page.get_by_role("button", name="edited").click()
    page.get_by_role("button", name="Publish changes").click()
    expect(page.get_by_text("Version 2 was published")).to_be_visible()
    page.get_by_role("button", name="Unpublish").click()
    expect(page.get_by_text("Not published.")).to_be_visible()
    page.get_by_text("Undo", exact=True).click()
    expect(page.get_by_text("Version 2 was published")).to_be_visible()


def test_the_api_reference_sends_requests_and_loads_only_our_files(page, site):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto("/api/docs/")
    page.locator(".opblock-tag", has_text="schedules").click(timeout=60_000)  # The document is made first.
    page.get_by_text("/api/schedules/preview/").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("At 09:00")
    assert [each for each in addresses if not each.startswith((site.url, "blob:", "data:"))] == []
