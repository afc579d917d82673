"""Prices, budgets, estimates, batches and the dashboard, as a person meets them."""

from playwright.sync_api import expect

from tests.batches import quiz
from tests.browser.accessibility import assert_accessible
from tests.graphs import chain
from tests.provider import Reply


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_price_set_in_the_page_gives_costs_a_budget_an_estimate_and_a_dashboard(page, site):
    document = chain(2, name="priced", agents=[{"id": "writer", "model": "homemade"}])
    unpriced = site.finish(document)
    page.goto(f"/runs/{unpriced['id']}/")
    page.get_by_role("tab", name="Cost").click()
    expect(page.get_by_role("table", name="Cost by agent")).to_contain_text("unknown")
    page.get_by_role("link", name="Set one").click()
    press(page, "Set the price of homemade")
    page.get_by_role("textbox", name="Input", exact=True).fill("$1,000")
    page.get_by_role("textbox", name="Output").fill("1000")
    press(page, "Save price")
    expect(page.get_by_role("row", name="homemade")).to_contain_text("Set here")

    page.goto(f"/graphs/{unpriced['graph_id']}/")
    press(page, "Run")
    expect(page.get_by_test_id("estimate")).to_contain_text("40 tokens, at an unknown price")
    page.get_by_text("Spending limit").click()
    page.get_by_role("textbox", name="Budget in US dollars").fill("0.01")
    press(page, "Start run")
    press(page, "Resume")
    expect(page.get_by_role("textbox", name="Budget in US dollars")).to_have_value("0.04")
    press(page, "Raise and resume")
    page.get_by_role("tab", name="Cost").click()
    expect(page.get_by_role("table", name="Cost by agent")).to_contain_text("$0.04")
    press(page, "Run again")
    expect(page.get_by_test_id("estimate")).to_contain_text("About $0.04")

    page.goto(f"/graphs/{unpriced['graph_id']}/dashboard/")
    expect(page.get_by_role("region", name="Success rate")).to_contain_text("2 of 2 runs completed")
    expect(page.get_by_role("region", name="Cost of a run")).to_contain_text("at least $0.04")
    assert_accessible(page)


def test_a_table_is_run_on_two_models_retried_and_exported(page, site, provider, tmp_path):
    provider.script = lambda call: Reply(status=400) if call.body["model"] == "cheap" else call.prompt
    page.goto(f"/graphs/{site.create_graph(quiz(name='quiz'))}/")
    press(page, "Graph menu")
    page.get_by_role("menuitem", name="Run a batch").click()
    (tmp_path / "words.csv").write_text("wrod\n007\n")
    page.get_by_label("Table", exact=True).set_input_files(tmp_path / "words.csv")
    expect(page.get_by_role("alert")).to_contain_text("is named after an input")
    (tmp_path / "words.csv").write_text("Word;Note\n007;<b>spy</b>\nrude;no\n")
    page.get_by_label("Table", exact=True).set_input_files(tmp_path / "words.csv")
    page.get_by_text("Compare versions or models").click()
    press(page, "Add a variant")
    page.get_by_role("group", name="Variant 2").get_by_label("Model").fill("cheap")
    press(page, "Start 4 runs")

    progress = page.get_by_role("region", name="Progress")
    expect(progress).to_contain_text("1 completed · 3 failed")
    provider.script = lambda call: "fine"
    press(page, "Retry failed rows")
    expect(progress).to_contain_text("3 completed · 1 failed")
    expect(page.get_by_role("table", name="Scores").get_by_role("row").nth(1)).to_contain_text("50% 1 of 2")
    expect(page.get_by_role("row", name="<b>spy</b>")).to_contain_text("fine")
    assert_accessible(page)
    page.get_by_role("link", name="Open run").first.click()
    page.get_by_role("link", name="Batch", exact=True).click()
    press(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="CSV").click()
    assert "2,007,<b>spy</b>,completed,007," in download.value.path().read_text(encoding="utf-8-sig")
