"""Settings that are folded away, and changing a task's type."""

import json

from playwright.sync_api import expect

from tests.browser.editor import Editor, placed, three_in_a_row
from tests.browser.mouse import drag
from tests.browser.run_page import expect_cards, expect_run, press
from tests.graphs import graph


def test_a_task_becomes_a_condition_that_its_agent_decides_and_then_a_template(page, site, provider):
    provider.script = lambda call: (
        json.dumps({"reason": "It is sunny.", "choice": "false"})
        if "response_format" in call.body
        else "Done"
    )
    tasks = placed("Rain", 0, 0, max_retries=0, votes=3), placed("Stay", 320, -80), placed("Walk", 320, 120)
    editor = Editor.open(page, site, graph(*tasks))

    def retype(label):
        editor.card("Rain").click()
        page.get_by_role("button", name="Change the type").click()
        page.get_by_role("menuitem", name=label).click()

    retype("Condition")
    expect(editor.field("Decided by")).to_have_value("agent")
    for outcome, target in (("true", "Stay"), ("false", "Walk")):
        drag(page, editor.card("Rain").locator(f'[data-outcome="{outcome}"]'), editor.card(target))
    assert editor.saved_tasks("when") == {"Rain": None, "Stay": {"Rain": True}, "Walk": {"Rain": False}}
    press(page, "Run")
    press(page, "Start run")
    expect_run(page, "Completed")
    expect_cards(page, Stay="skipped", Walk="completed")

    page.go_back()
    retype("Template")
    rain, stay, _ = editor.saved()["tasks"]
    assert (rain["template"], rain["max_retries"], stay["depends_on"], stay.get("when")) == (
        "Rain",
        0,
        ["Rain"],
        None,
    )


def test_identical_calls_and_a_run_up_to_a_task(page, site, provider):
    editor = Editor.open(page, site, three_in_a_row())
    page.get_by_role("tab", name="Graph").click()
    page.get_by_text("Identical calls").click()
    editor.field("Hours to cache answers").fill("2")
    for _ in range(2):
        press(page, "Run")
        press(page, "Start run")
        expect_run(page, "Completed")
        page.go_back()
    assert provider.prompts == ["A", "B", "C"]

    editor.card("B").click(button="right")
    page.get_by_role("menuitem", name="Run up to here").click()
    expect(page.get_by_role("region", name="What is reused").locator("dl")).to_have_text("Reused: 2A, B")


def test_a_limit_that_cannot_be_is_refused_beside_its_field(page):
    for path, opener in (("/providers/?add", "Ollama"), ("/tool-servers/", "Add server")):
        page.goto(path)
        page.get_by_role("button", name=opener).first.click()
        page.get_by_role("dialog").get_by_text("Limits").click()
        page.get_by_label("Calls at once").fill("0")
        press(page, "Save")
        expect(page.get_by_label("Calls at once")).to_have_accessible_description(
            "Enter a whole number from 1 to a billion."
        )
