import re

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor
from tests.graphs import task
from tests.tool_use import script_tools, tool_graph, use, zipped

CHART = "![Totals](totals.svg)"
TOTALS = "SELECT city, total FROM 'inputs/sales.csv'"


def test_grant_upload_run_preview_and_download(page, site, provider):
    script_tools(
        provider,
        CHART,
        work=[
            use("edit_file", path="app.py", old_text="1", new_text="2"),
            use("chart", query=TOTALS, kind="bar", title="Totals", save_as="totals.svg"),
        ],
    )
    variables = [
        {"name": "project", "type": "file", "accept": ["archive"], "required": True},
        {"name": "sales", "type": "file"},
    ]
    document = tool_graph(
        task("work", prompt_template="work on {{ sales }}"), tools=["edit_file", "chart"], variables=variables
    )
    Editor.open(page, site, document)
    page.get_by_role("button", name="Run", exact=True).click()
    dialog = page.get_by_role("dialog")

    def choose(variable, name, content):
        dialog.get_by_label(variable).set_input_files({"name": name, "mimeType": "", "buffer": content})

    def download(link):
        with page.expect_download() as started:
            page.get_by_role("link", name=link, exact=True).click()
        return started.value.path().read_text()

    choose("project", "project.zip", b"not a zip")
    expect(dialog.get_by_role("alert")).to_contain_text("It is damaged")
    choose("project", "project.zip", zipped({"app.py": "answer = 1\n"}))
    choose("sales", "sales.csv", "city;total\nKöln;1,5\nBonn;2,25\n".encode("utf-16"))
    expect(dialog).to_contain_text("2 rows, 2 columns")
    dialog.get_by_role("button", name="Start run").click()
    expect(dialog).to_contain_text("not been granted: edit_file (write)")
    assert_accessible(page)
    dialog.get_by_role("button", name="Allow all").click()
    dialog.get_by_role("button", name="Start run").click()

    chart = page.get_by_role("region", name="Result").get_by_role("img", name="Totals")
    expect(chart).to_have_js_property("complete", True)
    assert chart.evaluate("image => image.naturalWidth") > 0
    page.get_by_role("tab", name="Files").click()
    assert "-answer = 1\n+answer = 2\n" in download("Download diff")

    files = page.get_by_role("list", name="Files")
    files.get_by_role("button", name="sales.csv").click()
    expect(dialog.get_by_role("cell")).to_have_text(["Köln", re.compile("^1.50?$"), "Bonn", "2.25"])
    expect(dialog).to_contain_text("Read by work")
    assert_accessible(page)
    page.keyboard.press("Escape")

    files.get_by_role("button", name="app.py").click()
    dialog.get_by_role("button", name="Show changes").click()
    expect(dialog.locator('[data-sign="+"]')).to_have_text("+answer = 2")
    assert_accessible(page)
    dialog.get_by_label("Version").select_option("1")
    assert download("Download") == "answer = 1\n"
