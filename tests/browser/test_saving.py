import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor, placed, three_in_a_row
from tests.browser.mouse import drag
from tests.graphs import graph


def cut_off(editor):
    """From now on this tab alone hears nothing from the server, like one on a sleeping laptop."""
    editor.page.route("**/api/graphs/*/", lambda route: route.abort())


def choose(editor, side):
    dialog = editor.page.get_by_role("dialog", name="Choose what to keep")
    dialog.get_by_role("radio", name=side).check()
    dialog.get_by_role("button", name="Keep these").click()


def test_a_stale_tab_merges_and_its_undo_spares_the_others_work(page, site):
    first = Editor.open(page, site, three_in_a_row())
    stale = first.second_tab()
    cut_off(stale)
    first.retitle("A", "From the first")
    first.expect_state("saved")
    stale.retitle("B", "From the stale one")
    stale.expect_state("offline")
    stale.page.unroute_all()
    assert stale.saved_tasks("title") == {"A": "From the first", "B": "From the stale one", "C": None}
    expect(first.card("B")).to_contain_text("From the stale one")
    stale.page.get_by_role("button", name="Undo").click()
    assert stale.saved_tasks("title") == {"A": "From the first", "B": None, "C": None}


def test_a_true_conflict_asks_even_after_a_reload(page, site):
    first = Editor.open(page, site, three_in_a_row())
    stale = first.second_tab()
    cut_off(stale)
    first.retitle("A", "Newer")
    first.expect_state("saved")
    stale.retitle("A", "Stale")
    stale.retitle("C", "No quarrel")
    stale.page.unroute_all()
    stale.expect_state("conflict")
    assert_accessible(stale.page)
    stale.page.reload()
    expect(stale.page.get_by_role("dialog")).to_contain_text("Task “A”: title")
    assert first.saved_tasks("title") == {"A": "Newer", "B": None, "C": None}
    choose(stale, "Saved elsewhere")
    assert stale.saved_tasks("title") == {"A": "Newer", "B": None, "C": "No quarrel"}


def test_two_tabs_cannot_make_a_cycle_between_them(page, site):
    first = Editor.open(page, site, graph(placed("A", 0, 0), placed("B", 300, 0)))
    stale = first.second_tab()
    cut_off(stale)
    first.page.bring_to_front()
    drag(first.page, first.port("A", "out"), first.port("B", "in"))
    first.expect_state("saved")
    stale.page.bring_to_front()
    drag(stale.page, stale.port("B", "out"), stale.port("A", "in"))
    stale.page.unroute_all()
    choose(stale, "Keep B → A")
    assert stale.saved_parents() == {"A": ["B"], "B": []}


def test_edits_made_while_the_server_is_down_survive_a_reload(page, site):
    editor = Editor.open(page, site, three_in_a_row())
    other = editor.second_tab()
    editor.retitle("A", "Before")
    editor.expect_state("saved")
    expect(other.card("A")).to_contain_text("Before")
    site.kill()
    other.retitle("C", "In another tab")
    expect(other.page.get_by_text("Your edits are kept in this browser")).to_be_visible()
    editor.retitle("B", "During")
    expect(page.get_by_text("Your edits are kept in this browser")).to_be_visible()
    other.retitle("C", "In a tab that was closed")
    page.reload()
    expect(editor.card("B")).to_contain_text("During")
    editor.expect_state("offline")
    other.page.close()
    editor.retitle("A", "After the reload")
    expect(page.get_by_text("Your edits are kept in this browser")).to_be_visible()
    page.reload()
    expect(editor.card("A")).to_contain_text("After the reload")
    site.serve()
    expect(editor.card("C")).to_contain_text("In a tab that was closed")
    assert editor.saved_tasks("title") == {
        "A": "After the reload",
        "B": "During",
        "C": "In a tab that was closed",
    }


@pytest.mark.parametrize("then", ["type on", "undo"])
def test_a_save_whose_answer_was_lost_is_no_conflict(page, site, then):
    editor = Editor.open(page, site, three_in_a_row())

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/api/graphs/*/", lose_the_answer, times=1)
    editor.retitle("A", "Half")
    editor.expect_state("offline")
    if then == "undo":
        page.get_by_role("button", name="Undo").click()
    else:
        editor.field("Title").fill("Half and more")
    assert editor.saved_tasks("title")["A"] == (None if then == "undo" else "Half and more")


def test_name_compare_and_restore_a_version(page, site):
    editor = Editor.open(page, site, three_in_a_row())
    editor.press("h")
    page.get_by_role("button", name="Save a version").click()
    page.get_by_label("Name", exact=True).fill("Three steps")
    editor.press("Enter")
    expect(page.get_by_text("The draft is the same as this version.")).to_be_visible()
    page.get_by_role("button", name="Back to editing").click()

    editor.retitle("A", "Retitled")
    editor.expect_state("saved")
    editor.card("C").click()
    editor.press("Delete", "Shift+N")
    editor.expect_state("saved")
    assert [v["name"] for v in site.api.get(f"graphs/{editor.graph_id}/versions/").json()] == ["Three steps"]

    editor.press("h")
    for task_id, change in {"A": "changed", "C": "removed", "task_1": "added"}.items():
        expect(editor.card(task_id)).to_have_attribute("data-change", change)
    expect(editor.connection("B", "C")).to_have_attribute("data-mark", "removed")
    assert_accessible(page)
    page.get_by_role("button", name="Restore this version").click()
    expect(editor.card("task_1")).to_have_count(0)
    assert editor.saved_tasks("title") == {"A": None, "B": None, "C": None}
    page.get_by_role("button", name="Undo").click()
    assert editor.saved_tasks("title") == {"A": "Retitled", "B": None, "task_1": None}


def test_deleting_a_graph_can_be_undone_and_keeps_the_last_edit(page, site):
    editor = Editor.open(page, site, three_in_a_row())
    page.get_by_label("Graph title").fill("Deleted by mistake")
    page.get_by_role("button", name="Graph menu").click()
    page.get_by_role("menuitem", name="Delete graph").click()
    page.wait_for_url("/")
    assert editor.graph_id in [row["id"] for row in site.api.get("graphs/?deleted=true").json()]
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("link", name="Deleted by mistake", exact=True).click()
    expect(editor.cards).to_have_count(3)
