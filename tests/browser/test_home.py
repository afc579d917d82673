import re

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.graphs import chain


def test_search_duplicate_delete_undo_and_the_bin(page, site):
    site.create_graph(chain(2, name="apiary", title="Apiary <b>plan</b>"))
    site.create_graph(chain(1, name="orchard"))
    page.goto("/")
    titles = page.locator(".graph-title")
    page.get_by_role("searchbox").fill("APIARY")
    expect(titles).to_have_text(["Apiary <b>plan</b>"])
    assert_accessible(page)

    def choose(action):
        page.get_by_role("button", name="Actions for").first.click()
        page.get_by_role("menuitem", name=action).click()

    choose("Duplicate")
    expect(titles).to_have_text(["Apiary <b>plan</b> (copy)", "Apiary <b>plan</b>"])
    choose("Delete")
    expect(titles).to_have_count(1)
    assert_accessible(page)
    page.get_by_role("button", name="Undo").click()
    expect(titles).to_have_count(2)

    choose("Delete")
    expect(titles).to_have_count(1)
    page.get_by_role("button", name="Bin").click()
    page.get_by_role("button", name="Restore").click()
    expect(titles).to_have_count(0)
    names = {listed["name"] for listed in site.api.get("graphs/").json()}
    assert {"apiary", "apiary-2"} <= names


def test_a_new_graph_and_an_example_open_in_the_editor(page, site):
    page.goto("/")
    page.get_by_role("button", name="New graph").click()
    expect(page).to_have_url(re.compile("/graphs/"))
    page.go_back()
    page.get_by_role("region", name="Examples").get_by_role("button").first.click()
    example = site.api.get("examples/").json()[0]["document"]
    expect(page.locator("[data-task-id]")).to_have_count(len(example["tasks"]))
