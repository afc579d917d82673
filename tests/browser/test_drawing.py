import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor, placed, three_in_a_row
from tests.browser.mouse import centre, drag
from tests.graphs import chain, graph


def in_cycle(page, *task_ids):
    lit = page.locator('[data-task-id][data-in-cycle="true"]')
    expect(lit).to_have_count(len(task_ids))
    assert lit.evaluate_all("cards => cards.map(card => card.dataset.taskId)") == list(task_ids)


def test_draw_a_graph_from_nothing_and_reload_it(page, site):
    editor = Editor.open(page, site, {"name": "blank", "tasks": []})
    expect(page.get_by_text("Start with a task")).to_be_visible()
    palette = page.get_by_role("group", name="Palette").get_by_role("button", name="Task")
    drag(page, palette, (200, 250))
    editor.field("Prompt").fill("Name a colour.")
    drag(page, palette, (500, 250))
    editor.field("Prompt").fill("Name a fruit.")
    drag(page, editor.port("task_1", "out"), editor.port("task_2", "in"))
    drag(page, editor.port("task_2", "out"), (660, 400))
    editor.field("Prompt").fill("Join them.")
    assert editor.saved_parents() == {"task_1": [], "task_2": ["task_1"], "task_3": ["task_2"]}
    assert site.api.post("documents/check/", json={"document": editor.saved()}).json()["problems"] == []

    before = editor.saved_tasks("position")["task_3"]
    x, y = centre(editor.card("task_3"))
    drag(page, (x, y), (x - 300, y + 100))
    after = editor.saved_tasks("position")["task_3"]
    assert after["x"] < before["x"] - 200
    assert after["y"] > before["y"] + 60
    assert after["x"] % 20 == after["y"] % 20 == 0

    page.reload()
    expect(editor.card("task_1")).to_contain_text("Name a colour.")
    plan = page.get_by_role("region", name="Plan").get_by_role("listitem")
    expect(plan).to_have_text(["1task_1", "2task_2", "3task_3"])


def test_a_cycle_lights_up_during_the_drag_and_after_the_drop(page, site):
    document = three_in_a_row()
    document["tasks"].append(placed("Aside", 300, 200, "A"))
    editor = Editor.open(page, site, document)
    drag(page, editor.port("C", "out"), editor.port("A", "in"), release=False)
    in_cycle(page, "A", "B", "C")
    expect(page.locator('[data-source][data-mark="cycle"]')).to_have_count(2)
    page.mouse.move(*centre(editor.card("Aside")), steps=3)
    in_cycle(page)
    page.mouse.move(*centre(editor.port("A", "in")), steps=3)
    page.mouse.up()
    expect(editor.announcer).to_contain_text("A → B → C → A")
    expect(page.get_by_role("alert")).to_contain_text("A → B → C → A")
    in_cycle(page, "A", "B", "C")
    assert_accessible(page)

    drag(page, editor.port("B", "out"), editor.port("B", "in"))
    expect(page.get_by_role("alert")).to_contain_text("B → B")
    in_cycle(page, "B")

    drag(page, editor.port("A", "out"), editor.card("C"))
    in_cycle(page)
    assert editor.saved_parents() == {"A": [], "B": ["A"], "C": ["B", "A"], "Aside": ["A"]}


def test_a_reconnected_end_is_checked_too(page, site):
    document = three_in_a_row()
    document["tasks"].append(placed("D", 600, 200))
    editor = Editor.open(page, site, document)
    x, y = centre(editor.port("C", "in"))
    drag(page, (x - 18, y), editor.port("A", "in"))
    expect(page.get_by_role("alert")).to_contain_text("A → B → A")
    expect(editor.connection("B", "C")).to_be_attached()
    drag(page, (x - 18, y), editor.port("D", "in"))
    assert editor.saved_parents() == {"A": [], "B": ["A"], "C": [], "D": ["B"]}


def test_dropping_a_task_on_a_connection_inserts_it(page, site):
    editor = Editor.open(
        page, site, graph(placed("A", 0, 0), placed("B", 620, 0, "A"), placed("Lone", 300, 200))
    )
    drag(
        page,
        editor.card("Lone"),
        (centre(editor.card("Lone"))[0], centre(editor.card("A"))[1]),
        release=False,
    )
    expect(editor.connection("A", "B")).to_have_attribute("data-mark", "insertion")
    page.mouse.up()
    x, y = centre(editor.port("A", "out"))
    drag(page, page.get_by_role("button", name="Task", exact=True), (x + 40, y))
    assert editor.saved_parents() == {"A": [], "task_1": ["A"], "Lone": ["task_1"], "B": ["Lone"]}
    editor.press("ControlOrMeta+z", "ControlOrMeta+z")
    assert editor.saved_parents() == {"A": [], "B": ["A"], "Lone": []}
    assert editor.saved_tasks("position")["Lone"] == {"x": 300, "y": 200}


def test_select_delete_undo_and_redo(page, site):
    editor = Editor.open(page, site, three_in_a_row())
    editor.card("B").click()
    expect(editor.card("A")).to_have_attribute("data-mark", "upstream")
    expect(editor.card("C")).to_have_attribute("data-mark", "downstream")

    x, y = centre(editor.port("A", "out"))
    page.mouse.click(x + 35, y)
    editor.press("Delete")
    expect(editor.connection("A", "B")).to_have_count(0)

    page.keyboard.down("Shift")
    drag(page, (x + 60, y - 80), centre(editor.card("C")))
    page.keyboard.up("Shift")
    expect(page.get_by_role("group", name="Selection")).to_contain_text("2 tasks")
    editor.press("Delete")
    expect(editor.cards).to_have_count(1)
    editor.press("ControlOrMeta+z", "ControlOrMeta+z", "ControlOrMeta+Shift+z")
    assert editor.saved_parents() == {"A": [], "B": [], "C": ["B"]}


def test_pan_zoom_fit_and_the_minimap(page, site):
    editor = Editor.open(page, site, three_in_a_row())
    x, y = centre(editor.card("B"))
    drag(page, (400, 520), (300, 470))
    assert centre(editor.card("B")) == pytest.approx((x - 100, y - 50), abs=1)
    page.mouse.wheel(0, 300)
    expect(page.get_by_role("button", name="zoom to full size")).not_to_have_text("100%")
    page.get_by_role("button", name="Fit to view").click()
    assert centre(editor.card("B")) == pytest.approx((x, y), abs=1)
    page.get_by_role("img", name="Minimap").click(position={"x": 150, "y": 50})
    expect(editor.card("A")).not_to_be_in_viewport()


def test_connections_meet_their_ports_at_any_zoom(page, site):
    editor = Editor.open(page, site, chain(160))
    for _ in range(8):
        editor.press("-")
    expect(page.locator(".canvas")).to_have_attribute("data-detail", "shape")
    expect(editor.card("t8")).to_be_visible()
    assert centre(editor.connection("t7", "t8"))[1] == pytest.approx(centre(editor.card("t8"))[1], abs=2)


def test_awkward_ids_are_just_text(page, site):
    first, second = 'say "hi" \\ <b>', "__proto__"
    editor = Editor.open(
        page, site, graph(placed(first, 0, 0), placed(second, 300, 0), placed("市场/分析", 600, 0))
    )
    drag(page, editor.port(second, "out"), editor.port(first, "in"))
    drag(page, editor.port("市场/分析", "in"), editor.port(first, "out"))
    assert editor.saved_parents() == {first: [second], second: [], "市场/分析": [first]}
    expect(editor.card(first)).to_contain_text(first)
