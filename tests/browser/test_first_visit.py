import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.graphs import chain
from tests.installation import Installation


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A server with no provider."""
    site = Installation(tmp_path_factory.mktemp("first-visit"))
    yield site.serve()
    site.close()


def test_one_click_lights_up_a_graph_with_no_provider(page):
    page.goto("/")
    expect(page.get_by_role("button", name="Rehearse an example")).to_be_enabled()
    assert_accessible(page)
    page.get_by_role("button", name="Rehearse an example").click()
    expect(page.locator("[data-task-id][data-status=completed]").first).to_be_visible()
    expect(page.get_by_role("banner")).to_contain_text("Rehearsal")
    expect(page.get_by_role("region", name="Result")).to_be_visible()

    page.get_by_role("button", name="Run again").click()
    expect(page.get_by_role("link", name="Connect a model")).to_be_visible()
    expect(page.get_by_role("button", name="Start run")).to_be_hidden()


def test_connecting_a_model_contacts_it_only_on_a_click_and_never_shows_its_key(page, site, provider):
    provider.key = "sk-right-key"
    dialog = page.get_by_role("dialog")
    page.goto("/")
    page.get_by_role("link", name="Connect a model").click()
    page.get_by_role("button", name="Ollama").click()
    page.get_by_label("Base URL").fill("not an address")
    dialog.get_by_role("button", name="Save").click()
    expect(page.get_by_label("Base URL")).to_have_accessible_description(re.compile("The address"))
    page.get_by_label("Base URL").fill(provider.url)
    page.get_by_label("API key").fill("sk-wrong-key")
    page.get_by_label("Default model").fill("scripted")
    assert (provider.model_lists, provider.calls) == (0, [])

    dialog.get_by_role("button", name="Test").click()
    expect(dialog.get_by_role("alert")).to_contain_text("key")
    assert_accessible(page)
    page.get_by_label("API key").fill(provider.key)
    page.get_by_role("button", name="List models").click()
    expect(page.get_by_label("Listed models")).to_contain_text("2 listed models")
    dialog.get_by_role("button", name="Save").click()
    row = page.get_by_role("main").get_by_role("listitem")
    expect(row).to_contain_text("Default")
    assert (provider.model_lists, provider.calls) == (1, [])

    page.get_by_role("button", name="Actions for ollama").click()
    page.get_by_role("menuitem", name="Edit").click()
    expect(page.get_by_label("API key")).to_have_value("")
    page.get_by_label("Listed models").select_option("scripted-large")
    dialog.get_by_role("button", name="Save").click()
    row.get_by_role("button", name="Test").click()
    expect(row).to_contain_text("scripted-large answered")
    assert_accessible(page)
    assert provider.key not in page.content() + site.api.get("providers/").text
    site.wait_for_run(site.start_run(chain(1)), "completed")

    page.get_by_role("button", name="Actions for ollama").click()
    page.get_by_role("menuitem", name="Remove").click()
    dialog.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("heading", name="No model is connected")).to_be_visible()
