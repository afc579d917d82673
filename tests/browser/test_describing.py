import json
import threading

from playwright.sync_api import expect

from tests.browser.editor import Editor
from tests.graphs import task
from tests.installation import wait_until
from tests.provider import Reply

DESIGN = {
    "summary": "Two critics read a summary, and an editor ranks their points.",
    "title": "Plan review",
    "agents": [{"id": "writer", "role": "Writer", "tools": ["web_search"]}],
    "tasks": [task("Read"), task("Money", "Read"), task("Market", "Read"), task("Rank", "Money", "Market")],
}
REVISION = {
    "summary": "Replaced the market critic with a lawyer.",
    "tasks": [task("Law", "Read"), {"id": "Rank", "depends_on": ["Money", "Law"]}],
    "remove": [{"kind": "task", "name": "Market"}],
}


def test_describe_cancel_revise_discard_accept_and_undo(page, site, provider):
    page.goto("/")
    box = page.get_by_label("Describe what you want").and_(page.get_by_role("textbox"))
    provider.script = lambda _: Reply("a b c d", hold=threading.Event())
    box.fill("Review my plan")
    box.press("Enter")
    expect(page.get_by_text("characters so far")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    wait_until(lambda: provider.calls[0].dropped)

    provider.script = lambda _: json.dumps(DESIGN)
    page.get_by_role("button", name="Design the graph").click()
    expect(page.locator("[data-task-id]")).to_have_count(4)
    expect(page.get_by_text("may need web_search").first).to_be_visible()
    editor = Editor(page, site, page.url.split("/")[-2])
    before = editor.saved()

    provider.script = lambda _: json.dumps(REVISION)
    for choice in ("Discard", "Accept"):
        page.get_by_role("button", name="Describe what you want").click()
        box.fill("Ask a lawyer instead of the market critic")
        box.press("Enter")
        expect(page.locator(".difference .badge")).to_have_text(["changed", "added", "removed"])
        expect(editor.cards).to_have_count(5)
        assert editor.saved() == before
        page.get_by_role("button", name=choice).click()
    assert editor.saved_parents() == {
        "Read": [],
        "Money": ["Read"],
        "Rank": ["Money", "Law"],
        "Law": ["Read"],
    }
    page.locator(".toast").get_by_role("button", name="Undo").click()
    assert editor.saved() == before
