from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor, placed, three_in_a_row
from tests.browser.mouse import centre, drag
from tests.graphs import chain, graph


def pick(editor, keys, text):
    editor.press(keys)
    expect(editor.page.get_by_role("dialog").get_by_role("combobox")).to_be_focused()
    editor.page.keyboard.type(text)
    editor.press("Enter")


def test_a_graph_is_built_with_the_keyboard_alone(page, site):
    editor = Editor.open(page, site, {"name": "blank", "tasks": []})
    editor.press("n", "Enter")
    page.keyboard.type("Lens and scenes")  # Each of these letters is a shortcut on the canvas.
    editor.press("Escape")
    editor.card("Lens_and_scenes").wait_for()
    editor.press("n", "n")
    pick(editor, "c", "Lens")
    expect(editor.announcer).to_contain_text("Lens_and_scenes → task_1 → task_2 → Lens_and_scenes")
    editor.press("ArrowLeft", "ArrowLeft")
    expect(editor.announcer).to_have_text("Lens and scenes")
    pick(editor, "c", "task_2")
    pick(editor, "Shift+C", "task_1")
    pick(editor, "ControlOrMeta+k", "unconnected")
    assert editor.saved_parents() == {
        "Lens_and_scenes": [],
        "task_1": [],
        "task_2": ["task_1", "Lens_and_scenes"],
        "task_3": [],
    }

    before = editor.saved_tasks("position")["task_3"]
    editor.press("Alt+ArrowDown")
    assert editor.saved_tasks("position")["task_3"] == {"x": before["x"], "y": before["y"] + 20}


def test_keys_that_an_input_method_is_using_do_nothing_else(page, site):
    editor = Editor.open(page, site, three_in_a_row())
    devtools = page.context.new_cdp_session(page)

    def compose(text, *keys):
        devtools.send("Input.imeSetComposition", {"text": text, "selectionStart": 0, "selectionEnd": 0})
        for key in keys:
            devtools.send(
                "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229}
            )

    editor.card("B").dblclick()
    compose("nihao", "n", "Backspace", "Escape")
    devtools.send("Input.insertText", {"text": "你好"})
    expect(editor.field("Title")).to_be_focused()
    editor.press("Escape", "/")
    compose("A", "Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert editor.saved_tasks("title") == {"A": None, "B": "你好", "C": None}


def test_copies_bring_their_agents_and_name_each_other(page, site):
    source = Editor.open(
        page, site, graph(placed("A", 0, 0), placed("B", 300, 0, "A", prompt_template="A: {{ A }}"))
    )
    source.card("A").click()
    source.press("ControlOrMeta+a", "ControlOrMeta+c")
    other = graph(placed("X", 0, 0), agents=[{"id": "writer", "role": "Poet"}])
    target = Editor.open(page.context.new_page(), site, other)
    target.press("ControlOrMeta+v")
    expect(target.cards).to_have_count(3)
    target.press("ControlOrMeta+d")
    expect(target.cards).to_have_count(5)
    assert target.saved_parents() == {"X": [], "A": [], "B": ["A"], "A_2": [], "B_2": ["A_2"]}
    assert target.saved_tasks("prompt_template")["B_2"] == "A: {{ A_2 }}"
    assert target.saved_tasks("agent_id")["B_2"] == "writer_2"
    assert target.saved()["agents"] == [
        {"id": "writer", "role": "Poet"},
        {"id": "writer_2", "role": "Writer"},
    ]

    target.page.evaluate("navigator.clipboard.writeText('just some words')")
    target.press("ControlOrMeta+v")
    expect(target.page.get_by_text("Nothing was pasted").first).to_be_visible()


def test_notes_and_tidying(page, site):
    editor = Editor.open(page, site, graph(placed("A", 300, 0), placed("B", 0, 20, "A")))
    drag(page, page.get_by_role("button", name="Note", exact=True), (400, 500))
    expect(page.get_by_role("textbox", name="Note")).to_be_focused()
    page.keyboard.type("Check the fees")
    editor.press("Escape")
    x, y = centre(page.locator(".note-resize"))
    drag(page, (x, y), (x + 100, y))
    editor.press("l")
    [note] = editor.saved()["notes"]
    assert note["text"] == "Check the fees"
    assert note["width"] > 280
    assert editor.saved_tasks("position") == {"A": {"x": 0, "y": 0}, "B": {"x": 300, "y": 0}}


def test_find_reaches_a_task_far_off_in_a_large_graph(page, site):
    editor = Editor.open(page, site, chain(1200))
    expect(editor.card("t0")).to_be_in_viewport()
    editor.press("f")
    expect(page.get_by_role("img", name="The whole graph")).to_be_attached()
    pick(editor, "ControlOrMeta+f", "t1100")
    expect(editor.card("t1100")).to_be_in_viewport()
    assert editor.cards.count() < 20
    page.goto(f"/graphs/{editor.graph_id}/?task=t700")
    expect(editor.card("t700")).to_be_in_viewport()


def test_the_dialogs_are_accessible(page, site):
    editor = Editor.open(page, site, three_in_a_row(notes=[{"id": "A", "position": {"x": 0, "y": 140}}]))
    editor.card("B").click()
    assert_accessible(page)
    for keys, title in [("ControlOrMeta+k", "Commands"), ("?", "Keyboard shortcuts")]:
        editor.press(keys)
        expect(page.get_by_role("dialog", name=title)).to_be_visible()
        assert_accessible(page)
        editor.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
