from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.graphs import graph, task
from tests.team import PASSWORD, share


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_new_person_signs_in_and_gets_the_pages_that_their_access_suits(page, open_page, site):
    gate = {"id": "gate", "type": "APPROVAL", "depends_on": ["draft"]}
    run = site.finish(graph(task("draft", prompt_template="Write a haiku."), gate, title="Shared haiku"))
    editor, run_page = f"/graphs/{run['graph_id']}/", f"/runs/{run['id']}/"
    page.goto("/people/")
    button(page, "Add a person").click()
    page.get_by_label("Name").fill("newcomer")
    page.get_by_label("Password").fill("short")
    button(page, "Add").click()
    expect(page.get_by_role("alert")).to_contain_text("too short")
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Add").click()
    expect(page.get_by_text("Has not signed in yet").first).to_be_visible()
    page.goto(editor)
    button(page, "Share").click()
    page.get_by_label("Account name").fill("newcomer")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Access of newcomer")).to_have_value("view")
    assert_accessible(page)

    guest = open_page(site)
    guest.context.clear_cookies()
    guest.goto("/")
    guest.get_by_label("Name").fill("newcomer")
    guest.get_by_label("Password").fill(PASSWORD)
    guest.keyboard.press("Enter")
    guest.get_by_role("region", name="Shared with me").get_by_role(
        "link", name="Shared haiku", exact=True
    ).click()
    guest.locator("[data-task-id=draft]").click()
    expect(guest.get_by_label("Inspector", exact=True)).to_contain_text("Write a haiku.")
    guest.keyboard.press("Delete")
    expect(guest.locator("[data-task-id]")).to_have_count(2)
    expect(button(guest, "Run").or_(button(guest, "Share")).or_(guest.get_by_role("textbox"))).to_have_count(
        0
    )
    assert_accessible(guest)
    guest.goto(run_page)
    button(guest, "Show").click()
    expect(guest.get_by_text("Someone who may run this graph can answer.")).to_be_visible()
    for name in ("Approve", "Pause", "Cancel", "Fork here"):
        expect(button(guest, name)).to_have_count(0)

    with page.expect_response("**/shares/"):
        page.get_by_label("Access of newcomer").select_option("run")
    guest.reload()
    button(guest, "Approve").click()
    site.wait_for_run(run["id"], "completed")
    guest.goto(run_page)
    guest.get_by_role("tab", name="Details").click()
    expect(guest.get_by_role("region", name="Who did what").get_by_role("listitem")).to_contain_text(
        ["owner started the run", "newcomer approved gate"]
    )
    button(page, "Stop sharing with newcomer").click()
    expect(guest.get_by_text("This page has stopped following the run.")).to_be_visible()

    share(site, run["graph_id"], "newcomer", "edit")
    guest.goto(editor)
    guest.get_by_label("Graph title").fill("Our haiku")
    button(guest, "Graph menu").click()
    expect(guest.get_by_role("menuitem", name="Dashboard")).to_be_visible()
    expect(guest.get_by_role("menuitem", name="Delete graph")).to_have_count(0)
    expect(guest.locator("[data-save-state=saved]")).to_be_visible()

    guest.goto("/account/")
    button(guest, "New token").click()
    guest.get_by_label("Name").fill("Nightly report")
    guest.keyboard.press("Enter")
    headers = {"Authorization": f"Bearer {guest.locator('.new-token').inner_text()}"}
    assert [each["title"] for each in site.api.get("graphs/", headers=headers).json()] == ["Our haiku"]
    button(guest, "Done").click()
    button(guest, "Revoke Nightly report").click()
    button(guest, "Revoke").click()
    expect(guest.get_by_text("You have none.")).to_be_visible()
    assert site.api.get("graphs/", headers=headers).status_code == 401
