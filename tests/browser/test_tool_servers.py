from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.mcp_server import COMMAND, TOKEN


def test_staff_test_save_edit_and_remove_a_server(page):
    page.goto("/")
    page.get_by_role("link", name="Tool servers").click()
    page.get_by_role("button", name="Add server").first.click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name", exact=True).fill("example")
    dialog.get_by_label("Command").fill("no-such-program")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("no-such-program")

    dialog.get_by_label("Command").fill(COMMAND)
    dialog.get_by_role("button", name="Add variable").click()
    page.keyboard.type("API_TOKEN")
    dialog.get_by_label("Value of variable 1").fill(TOKEN)
    dialog.get_by_role("button", name="Test").click()
    expect(dialog).to_contain_text("offers 7 tools")
    expect(dialog).to_contain_text("Add two numbers.")
    assert_accessible(page)
    dialog.get_by_role("button", name="Save").click()

    row = page.get_by_role("listitem").filter(has_text="API_TOKEN set")
    row.get_by_text("7 tools").click()
    expect(row).to_contain_text("Add two numbers.")
    assert_accessible(page)
    row.get_by_role("button", name="Actions for example").click()
    page.get_by_role("menuitem", name="Edit").click()
    expect(dialog.get_by_label("Value of variable 1")).to_have_value("")
    dialog.get_by_label("Command").fill(f"{COMMAND} --other")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("enter API_TOKEN again")
    page.keyboard.press("Escape")

    row.get_by_role("button", name="Actions for example").click()
    page.get_by_role("menuitem", name="Remove").click()
    dialog.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("No tool server is set up")).to_be_visible()
