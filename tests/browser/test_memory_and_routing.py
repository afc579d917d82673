import threading

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor
from tests.graphs import task
from tests.remembering import HELP_DESK, Saved, asking, notebook
from tests.tool_use import script_tools, tool_graph, use


def test_routing_and_memory_are_set_up_in_forms_and_explained_in_the_run(page, site, provider):
    ticket = task(
        "Ticket", agent_id="front", prompt_template="Help: {{ question }}", position={"x": 0, "y": 0}
    )
    editor = Editor.open(page, site, asking(ticket, agents=HELP_DESK))
    inspector = page.get_by_role("complementary", name="Inspector")
    page.get_by_role("tab", name="Graph").click()
    inspector.get_by_text("Memory", exact=True).click()
    inspector.get_by_label("Remember results").check()
    inspector.get_by_text("Routing", exact=True).click()
    page.get_by_role("button", name="Add a rule").click()
    editor.field("If it mentions").fill("lawyer，complaint")
    editor.field("Send it to").select_option("accounts")
    editor.field("Default agent").select_option("front")

    editor.card("Ticket").click()
    editor.field("Agent").select_option("auto")
    expect(inspector).to_contain_text("front. No agent's role or prompt fits")
    inspector.get_by_text("Try other inputs").click()
    editor.field("question").fill("My wifi is down")
    expect(inspector).to_contain_text("network. Its role and prompt match the task best, on: wifi")
    assert_accessible(page)
    document = editor.saved()
    assert document["routing"]["rules"] == [{"keywords": ["lawyer", "complaint"], "agent_id": "accounts"}]

    saved = Saved(site, document)
    provider.script = lambda call: "Move the router away from the oven."
    first, second = saved.run("My wifi is down"), saved.run("The wifi router failed again")
    page.goto(f"/runs/{second['id']}/?task=Ticket")
    expect(page.get_by_role("region", name="Routed to").get_by_role("row", name="network")).to_contain_text(
        "1 completed"
    )
    expect(page.get_by_role("region", name="Recalled")).to_contain_text("Move the router away")
    expect(editor.card("Ticket")).to_contain_text("auto → network")
    page.get_by_role("button", name="Bad answer").click()
    expect(page.get_by_role("button", name="Bad answer")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name=f"run {first['id'][:8]}").scroll_into_view_if_needed()
    assert_accessible(page)

    editor = Editor(page, site, saved.id)
    page.get_by_role("tab", name="Agents").click()
    page.get_by_role("button", name="network").click()
    expect(inspector).to_contain_text("2 runs · 50% succeeded")
    inspector.get_by_text("When it is unsure").click()
    editor.field("Hand off below a confidence of").fill("0.6")
    editor.field("Hand off to").select_option("front")
    assert editor.saved()["agents"][1] == HELP_DESK[1] | {"min_confidence": 0.6, "hand_off_to": "front"}
    assert_accessible(page)
    page.get_by_role("tab", name="Graph").click()
    expect(page.get_by_role("table", name="Learned weights")).to_contain_text("2 completed, 1 rated bad")
    page.get_by_role("button", name="Reset all weights").scroll_into_view_if_needed()
    assert_accessible(page)
    page.get_by_role("button", name="Reset all weights").click()
    expect(inspector).to_contain_text("every weight is 1")


def test_the_memory_page_searches_edits_forgets_and_indexes(page, site, provider):
    saved = Saved(site, notebook())
    for question in ("tides", "<b>ferries</b>", "tides"):
        saved.run(question)
    page.goto(f"/memory/?graph={saved.id}")
    rows = page.get_by_role("list", name="Memories").get_by_role("listitem")
    expect(rows).to_contain_text(["Seen 2 times", "Answer to <b>ferries</b>"])

    gate = threading.Event()
    provider.embed = lambda text: [len(text) % 2, 0.1, "tides" in text and gate.wait(30)]
    try:
        page.get_by_role("button", name="keywords only").click()
        page.get_by_label("Embeddings").select_option("environment")
        page.get_by_label("Model", exact=True).fill("vectors")
        assert_accessible(page)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("progressbar", name="Indexing")).to_be_visible()
        assert_accessible(page)
        gate.set()
        expect(page.get_by_role("progressbar", name="Indexing")).to_be_hidden()
    finally:
        gate.set()
        site.api.delete("embedding-model/")

    page.get_by_role("searchbox").fill("ferry")
    expect(rows).to_have_count(1)
    rows.get_by_role("button", name="Edit").click()
    page.get_by_label("Text").fill("The ferry leaves at nine.")
    page.get_by_role("button", name="Save").click()
    expect(rows).to_contain_text("leaves at nine")
    rows.get_by_role("button", name="Forget").click()
    page.get_by_role("button", name="Forget", exact=True).click()
    expect(page.get_by_text("No memory matches")).to_be_visible()
    assert [memory["text"] for memory in saved.memories()] == ["Answer to tides"]


def test_a_run_shows_its_board(page, site, provider):
    script_tools(
        provider,
        **{name: [use("board_write", name="log", text=f"From {name}", append=True)] for name in "ab"},
    )
    run = site.finish(tool_graph(task("a"), task("b", "a"), tools=["board_write"]))
    page.goto(f"/runs/{run['id']}/")
    board = page.get_by_role("region", name="Shared board")
    expect(board).to_contain_text("Version 2, by writer in b")
    board.get_by_text("Every version").click()
    expect(board).to_contain_text("Version 1, by writer in a")
    assert_accessible(page)
