"""The gallery's graphs that decide, from a click on the home page to their result."""

from playwright.sync_api import expect

from tests import example_scripts
from tests.browser.run_page import card, expect_cards, expect_run, panel, press


def run_example(page, title):
    page.goto("/")
    page.get_by_role("region", name="Examples").get_by_role("button", name=title).click()
    expect(page.get_by_text("No problems")).to_be_visible()
    press(page, "Run")
    press(page, "Start run")
    page.wait_for_url("**/runs/*/")


def test_the_trip_planner_takes_one_branch_and_joins_once(page, provider):
    provider.script = example_scripts.trip
    run_example(page, "Trip planner")
    expect_run(page, "Completed")
    expect_cards(page, City="skipped", Outdoors="completed", Coast="skipped", Savings="completed")
    expect(panel(page, "Skipped")).to_contain_text("Skipped because Kind was outdoors.")
    assert [prompt.split()[0] for prompt in provider.prompts] == [
        "Choose",
        "Choose",
        "Estimate",
        "Bring",
        "Write",
    ]
    for words in ("Answer to Choose a base", "Answer to Bring these costs down to 700", "Beds 600"):
        assert words in provider.calls[-1].prompt


def test_the_research_grows_twice_and_the_briefing_hears_every_finding(page, provider):
    provider.script = example_scripts.research
    run_example(page, "Research that grows")
    expect_run(page, "Completed")
    added = ("Riders", "Costs", "Traffic", "Doubts")
    expect_cards(page, **dict.fromkeys(added, "completed"))
    assert all(f"Answer to Study {name}" in provider.calls[-1].prompt for name in added)


def test_the_writer_rewrites_once_and_the_result_waits_for_approval(page, provider):
    provider.script = example_scripts.writing
    run_example(page, "Write and review")
    expect_cards(page, Polish="completed", Approve="waiting")
    card(page, "Approve").click()
    expect(panel(page)).to_contain_text("Second draft")
    press(page, "Approve")
    expect_run(page, "Completed")
    press(page, "Back to the run")
    expect(panel(page, "Result")).to_contain_text("Second draft")
    assert len(provider.calls) == 4
