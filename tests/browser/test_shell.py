from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible


def test_the_theme_follows_the_system_until_one_is_chosen(page):
    light, dark = "rgb(247, 247, 249)", "rgb(15, 16, 19)"
    page.goto("/")
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)

    page.get_by_role("button", name="Theme").click()
    page.get_by_role("menuitem", name="Light").click()
    expect(page.locator("body")).to_have_css("background-color", light)
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_an_unknown_address_leads_home(page):
    assert page.goto("/nowhere/").status == 404
    assert_accessible(page)
    page.get_by_role("link", name="Go to your graphs").click()
    expect(page.get_by_role("heading", name="Graphs", exact=True)).to_be_visible()


def test_signing_out_ends_the_session_and_says_how_to_return(open_page, installation):
    page = open_page(installation.serve())  # A server of its own, so that other tests keep their session.
    page.goto("/")
    page.get_by_role("button", name="Account").click()
    page.get_by_role("menuitem", name="Sign out").click()
    expect(page.get_by_text("swarm login", exact=True)).to_be_visible()
    assert_accessible(page)
    page.goto("/runs/")
    expect(page.get_by_role("heading", name="Sign in to Swarm Canvas")).to_be_visible()
