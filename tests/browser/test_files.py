import base64
import json

from playwright.sync_api import expect

from editor.graph.loading import load_file
from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor, placed, three_in_a_row
from tests.editor.test_importers import PRESET
from tests.graphs import graph, task


def drop(page, path, content):
    """A drag from outside the browser, as the system would report it."""
    path.write_bytes(content)
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        if kind == "drop":
            expect(page.get_by_text("Drop a graph file")).to_be_visible()
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 400, "y": 400, "data": data})


def export(page, kind):
    page.get_by_role("button", name="Graph menu").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name=f"Export as {kind}").click()
    return download.value.path()


def test_a_dropped_preset_says_what_was_left_out_and_opens(page, site, tmp_path):
    page.goto("/")
    page.get_by_role("button", name="Import").wait_for()
    drop(page, tmp_path / "garden.yaml", PRESET)
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Read as a Vibe-Trading preset")
    expect(dialog).to_contain_text("left out: pruning")
    assert_accessible(page)
    dialog.get_by_label("Read as").select_option("swarm")
    expect(dialog).to_contain_text('unknown key "skills"')
    dialog.get_by_label("Read as").select_option("vibe-trading")
    dialog.get_by_role("button", name="Open as a new graph").click()
    expect(page.get_by_text("No problems")).to_be_visible()
    first, second = (
        page.locator(f'[data-task-id="task-{name}"]').bounding_box() for name in ("soil", "plan")
    )
    assert first["x"] + first["width"] < second["x"]


def test_a_file_replaces_the_open_graph_only_if_it_is_sound(page, site, tmp_path):
    editor = Editor.open(page, site, three_in_a_row())
    drop(page, tmp_path / "loop.json", json.dumps(graph(task("X", "Y"), task("Y", "X"))).encode())
    expect(page.get_by_role("dialog")).to_contain_text("X → Y → X")
    expect(page.get_by_role("button", name="Replace this graph")).to_be_disabled()
    page.get_by_role("button", name="Cancel").click()

    page.get_by_role("button", name="Graph menu").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("menuitem", name="Import a file").click()
    chooser.value.set_files({"name": "garden.yaml", "mimeType": "text/yaml", "buffer": PRESET})
    page.get_by_role("button", name="Replace this graph").click()
    assert editor.saved_parents() == {"task-soil": [], "task-plan": ["task-soil"]}
    page.locator(".toast").get_by_role("button", name="Undo").click()
    assert list(editor.saved_parents()) == ["A", "B", "C"]


PIXELS = """async (encoded) => {
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes]));
  const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
  pen.drawImage(image, 0, 0);
  const at = (x, y) => pen.getImageData(x, y, 1, 1).data.join();
  return {background: at(2, 2), first: at(120, 95), last: at(image.width - 120, image.height - 95)};
}"""


def test_exports(page, site):
    tasks = [
        placed(f"t{n}", n % 10 * 300, n // 10 * 120, *([f"t{n - 1}"] if n % 10 else [])) for n in range(200)
    ]
    editor = Editor.open(page, site, graph(*tasks))
    for kind in ("YAML", "JSON"):
        assert load_file(export(page, kind)).document.as_json() == editor.saved()
    assert export(page, "Mermaid").read_text().count("-->") == 180

    page.get_by_role("application").press("0")
    expect(editor.card("t199")).to_have_count(0)
    pixels = page.evaluate(PIXELS, base64.b64encode(export(page, "PNG").read_bytes()).decode())
    assert pixels["last"] == pixels["first"] != pixels["background"]
