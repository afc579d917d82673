from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.graphs import graph
from tests.receiver import Receiver


def test_a_rule_is_set_up_tested_and_fires(page, site):
    run = site.finish(graph({"id": "Ok", "type": "APPROVAL", "prompt_template": "Go?"}, name="needs-a-yes"))
    page.goto(f"/runs/{run['id']}/")
    page.get_by_role("tab", name="Details").click()
    expect(page.get_by_text(run["trace_id"])).to_be_visible()

    page.goto("/")
    page.get_by_role("link", name="Alerts").click()
    page.get_by_role("button", name="Add rule").first.click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("When").select_option("error_rate")
    dialog.get_by_label("Failed (%)").fill("120")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog.get_by_role("alert")).to_have_text("It should be less than or equal to 100.")
    assert_accessible(page)
    dialog.get_by_label("When").select_option("waiting_approval")
    dialog.get_by_label("Graph").select_option(run["graph_id"])
    secret = dialog.get_by_label("Signing secret").input_value()
    with Receiver() as receiver:
        dialog.get_by_label("Webhook address").fill(f"{receiver.url}/hook")
        dialog.get_by_role("button", name="Save").click()
        page.get_by_text("Deliveries").click()
        page.get_by_text('needs-a-yes: A question of task "Ok" waits').click()
        expect(page.get_by_text("The receiver answered 200 OK.")).to_be_visible()
        receiver.answer = 503, {}
        page.get_by_role("button", name="Test").click()
        expect(page.get_by_role("alert")).to_contain_text("503 Service Unavailable")
        assert [alert["type"] for alert in receiver.alerts(secret)] == [
            "alert.waiting_approval",
            "alert.test",
        ]
    assert_accessible(page)

    for action in ("Turn off", "Edit"):
        page.get_by_role("button", name="Actions for").click()
        page.get_by_role("menuitem", name=action).click()
        expect(page.get_by_text("Off", exact=True)).to_be_visible()
    expect(dialog.get_by_label("Signing secret")).to_have_value("")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Actions for").click()
    page.get_by_role("menuitem", name="Remove").click()
    dialog.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("You have no alert rules")).to_be_visible()
    site.steer(run["id"], "cancel")
