import re
from datetime import date, timedelta

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.graphs import chain
from tests.provider import Reply


def test_filters_live_in_the_address(page, site, provider):
    site.wait_for_run(site.start_run(chain(1, title="Ledger kept")), "completed")
    site.start_run(chain(1, title="Ledger tried"), rehearsal=True)
    provider.script = lambda call: Reply(status=400)
    site.wait_for_run(site.start_run(chain(1, title="Ledger lost")), "failed")
    links = page.get_by_role("table").get_by_role("link")

    page.goto("/runs/")
    page.get_by_role("searchbox").press_sequentially("ledger")
    expect(links).to_have_text(["Ledger lost", "Ledger tried", "Ledger kept"])
    assert_accessible(page)
    page.get_by_label("Kind").select_option("Rehearsals")
    expect(page.locator("tbody tr")).to_have_text([re.compile("Ledger triedRehearsal")])
    page.get_by_label("Kind").select_option("Real runs")
    page.get_by_label("Status").select_option("Failed")
    page.reload()
    expect(links).to_have_text(["Ledger lost"])

    page.get_by_label("To", exact=True).fill(str(date.today() - timedelta(days=2)))
    expect(page.get_by_role("heading", name="No run matches")).to_be_visible()
    page.get_by_label("To", exact=True).fill(str(date.today()))
    links.click()
    expect(page.get_by_role("heading", name="Ledger lost")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Status")).to_have_value("failed")


def test_a_graphs_runs_come_in_pages(page, site):
    graph_id = site.create_graph(chain(1, title="Busy graph"))
    run_ids = [site.api.post(f"graphs/{graph_id}/runs/", json={}).json()["id"] for _ in range(51)]
    for run_id in run_ids:
        site.wait_for_run(run_id, "completed")
    links = page.get_by_role("table").get_by_role("link")
    page.goto("/")
    page.get_by_role("link", name="Runs of Busy graph").click()
    expect(links).to_have_count(50)
    page.get_by_role("button", name="Older").click()
    expect(links).to_have_count(1)
    expect(links).to_have_attribute("href", f"/runs/{run_ids[0]}/")
    page.get_by_role("button", name="Newer").click()
    expect(links).to_have_count(50)


def test_the_admin_finds_a_run_and_leads_back_to_its_canvas(page, site):
    run_id = site.start_run(chain(2, title="Audited graph"))
    site.wait_for_run(run_id, "completed")
    page.goto("/")
    page.get_by_role("link", name="Admin").click()
    page.locator(".model-run").get_by_role("link", name="Runs").click()
    page.locator("#searchbar").fill("Audited")
    page.keyboard.press("Enter")
    expect(page.locator("#result_list tbody tr")).to_have_text([re.compile("Completed")])
    page.locator("#result_list").get_by_role("link", name=f"Run {run_id[:8]}").click()
    expect(page.locator(".inline-group")).to_contain_text("Answer to t0")
    page.get_by_role("link", name="Open on the canvas").click()
    expect(page.locator("[data-task-id][data-status=completed]")).to_have_count(2)
