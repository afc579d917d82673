"""Re-running what changed, and steering a run, from the editor and the run page."""

import json
import subprocess
import threading

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor, placed, three_in_a_row
from tests.browser.mouse import drag
from tests.browser.run_page import card, expect_cards, expect_run, panel, press, show, watch
from tests.graphs import graph, task
from tests.installation import wait_until
from tests.provider import Reply
from tests.reruns import deterministic


def tag(page, task_id):
    return card(page, task_id).locator("[data-tag]")


def expect_tags(page, **tags):
    for task_id, name in tags.items():
        expect(tag(page, task_id)).to_have_attribute("data-tag", name)


def choose(page, task_id, entry):
    card(page, task_id).click(button="right")
    page.get_by_role("menuitem", name=entry).click()


def test_an_edit_marks_what_is_stale_and_running_the_changes_pays_for_that_alone(page, site, provider):
    provider.script = deterministic
    document = three_in_a_row(variables=[{"name": "topic", "required": True}])
    document["tasks"][0]["prompt_template"] = "A {{ topic }}"
    first = site.finish(document, inputs={"topic": "tea"})
    asked = []
    page.on(
        "request", lambda request: request.url.endswith("/changes/") and asked.append(request.post_data_json)
    )
    editor = Editor(page, site, first["graph_id"])
    expect(page.get_by_role("button", name="Run changes")).to_have_text("Run changes")
    drag(page, editor.card("C"), (700, 450))
    editor.saved()
    editor.card("B").click()
    editor.field("Prompt").fill("B, but better")
    expect(tag(page, "B")).to_have_text("StaleIts prompt changed.")
    expect_tags(page, C="depends")
    expect(tag(page, "A")).to_have_count(0)
    assert len(asked) == 2  # One on opening, and one for the edit. None for the move.

    page.get_by_role("button", name="Run changes").click()
    preview, topic = (
        page.get_by_role("region", name="What is reused"),
        page.get_by_role("dialog").get_by_label("topic"),
    )
    expect(topic).to_have_value("tea")
    expect(preview).to_contain_text("Saves 1 model call: 20 tokens")
    assert_accessible(page)
    topic.fill("rice")
    expect(preview).to_contain_text('The input "topic" changed.')
    topic.fill("tea")
    provider.calls.clear()
    press(page, "Start run")
    expect_run(page, "Completed")
    assert provider.prompts == ["B, but better", "C"]
    expect_tags(page, A="reused")
    expect(panel(page, "Run")).to_contain_text("1 of 3 tasks reused. That saved 1 model call: 20 tokens")

    provider.calls.clear()
    page.go_back()
    expect(page.get_by_role("button", name="Run changes")).to_have_text("Run changes")
    choose(page, "C", "Run from here")
    page.get_by_label("Reuse the run").select_option(first["id"])
    expect(preview).to_contain_text("Runs again: 2")
    press(page, "Start run")
    expect_run(page, "Completed")
    page.get_by_role("link", name="an earlier run").click()
    page.wait_for_url(f"**/runs/{first['id']}/")


def test_a_pin_follows_its_task_and_stands_in_and_a_task_runs_alone(page, site, provider):
    first = site.finish(three_in_a_row())
    editor = Editor(page, site, first["graph_id"])

    def expect_pins(**pins):
        wait_until(lambda: site.api.get(f"graphs/{editor.graph_id}/pins/").json()["pins"] == pins)

    editor.card("A").click()
    editor.press("p")
    press(page, "Use the last run's")
    expect(page.get_by_label("Result", exact=True)).to_have_value("Answer to A")
    page.get_by_label("Result", exact=True).fill("By hand")
    press(page, "Pin")
    expect_tags(page, A="pinned", B="depends")
    editor.field("Id").fill("Start")
    editor.press("Enter")
    expect_tags(page, Start="pinned")
    expect_pins(Start="By hand")
    editor.card("Start").click()
    editor.press("Delete")
    expect_pins()
    editor.press("Control+z")
    expect_pins(Start="By hand")
    press(page, "Run and debug")
    expect(page.get_by_role("menuitem", name="Run this task alone")).to_be_enabled()
    editor.press("Escape")

    provider.calls.clear()
    press(page, "Run")
    expect(page.get_by_label("Use the pinned results of Start")).to_be_checked()
    press(page, "Start run")
    expect_run(page, "Completed")
    expect_tags(page, Start="pinned")
    expect(panel(page, "Run")).to_contain_text("Pinned results stand in for Start.")
    assert (provider.prompts, provider.calls[0].prompt.endswith("By hand")) == (["B", "C"], True)

    provider.calls.clear()
    page.go_back()
    page.get_by_role("button", name="Run changes").wait_for()
    editor.card("C").click()
    editor.press("Control+k")
    page.get_by_role("combobox", name="A command or a task").fill("alone")
    editor.press("Enter")
    expect(page.get_by_label("Result of B")).to_have_value("Answer to B")
    page.get_by_label("Result of B").fill("Typed")
    press(page, "Start run")
    expect_run(page, "Completed")
    expect_tags(page, B="given")
    assert [call.prompt for call in provider.calls] == ["C\n\n## B\n\nTyped"]


def test_breakpoints_steps_a_correction_and_a_fork(page, site, provider):
    tasks = [placed("A", 0, 80), *(placed(name, 300, 110 * n, "A") for n, name in enumerate("BCD"))]
    editor = Editor.open(
        page, site, graph(*tasks, placed("E", 600, 80, "B", "C"), placed("F", 600, 220, "E"))
    )
    editor.card("B").click()
    editor.press("b")
    expect(editor.card("B").get_by_role("img", name="Breakpoint")).to_be_visible()
    editor.card("D").click()
    page.get_by_text("Breakpoint and scheduling").click()
    editor.field("Priority").fill("-2.5")
    assert editor.saved_tasks("priority")["D"] == -2.5
    press(page, "Run")
    expect(page.get_by_role("dialog")).to_contain_text("It will pause before B.")
    press(page, "Start run")
    expect_run(page, "Paused")
    for name, wait in {"B": "at its breakpoint", "C": "ready, but paused", "E": "needs B +1"}.items():
        expect(card(page, name)).to_contain_text(wait)

    show(page, "A")
    press(page, "Correct the result")
    page.get_by_role("dialog").get_by_label("Result").fill("Mended")
    press(page, "Save the correction")
    expect_tags(page, A="corrected")
    page.get_by_text("The original, before").click()
    expect(panel(page)).to_contain_text("Answer to A")
    expect(panel(page, "Answer")).to_contain_text("Mended")
    assert_accessible(page)

    release = threading.Event()
    provider.script = lambda call: Reply("An answer", hold=release)
    show(page, "C")
    press(page, "Run this task")
    expect(card(page, "D")).to_contain_text("for a later step")
    release.set()
    expect_cards(page, C="completed")
    expect_run(page, "Paused")
    press(page, "Step one layer")
    expect_cards(page, B="completed", D="completed", E="pending")
    expect_run(page, "Paused")
    press(page, "Step one task")
    expect_cards(page, E="completed", F="pending")
    expect_run(page, "Paused")
    assert "Mended" in provider.calls[1].prompt

    provider.calls.clear()
    show(page, "E")
    press(page, "Fork here")
    page.get_by_label("Write its result myself").check()
    page.get_by_role("dialog").get_by_label("Result", exact=True).fill("Another way")
    press(page, "Start the fork")
    expect_run(page, "Completed")
    expect_tags(page, A="corrected", B="reused", E="corrected")
    expect(panel(page, "Run")).to_contain_text("A fork of an earlier run")
    assert [call.prompt for call in provider.calls] == ["F\n\n## E\n\nAnother way"]


def test_a_step_and_runs_up_to_a_task_build_on_each_other(page, site, provider):
    document = three_in_a_row()
    document["tasks"].append(placed("D", 600, 150, "C"))
    Editor.open(page, site, document)
    choose(page, "A", "Step through the graph")
    press(page, "Start run")
    expect_run(page, "Paused")
    page.go_back()
    page.get_by_role("button", name="Run changes").wait_for()
    choose(page, "B", "Run up to here")
    press(page, "Start run")
    expect(page.get_by_text('Ran up to "B".')).to_be_visible()
    show(page, "D")
    press(page, "Run up to here")
    expect_run(page, "Completed")
    assert provider.prompts == ["A", "B", "C", "D"]


def test_the_copied_curl_command_makes_the_same_request_whatever_the_prompt_holds(page, site, provider):
    awkward = 'It\'s "$HOME" `date` $(date) \\n !! é 茶\nREQUEST\n\ttab ' + "long " * 30_000
    watch(page, site, graph(task("a", prompt_template=awkward)), "a")
    expect_run(page, "Completed")
    page.get_by_role("tab", name="Prompt").click()
    press(page, "Copy as curl")
    page.get_by_text("Copied", exact=True).wait_for()
    command = page.evaluate("navigator.clipboard.readText()")
    assert provider.environment["OPENAI_API_KEY"] not in command
    assert command.startswith(f"curl '{provider.url}/chat/completions'")
    # A function stands in for curl, so that this needs only a shell.
    script = 'curl() { echo "$3"; cat; }\nOPENAI_API_KEY=mine\n' + command
    shell = subprocess.run(["sh"], input=script, capture_output=True, encoding="utf-8", check=True)
    header, _, body = shell.stdout.partition("\n")
    sent = {name: value for name, value in provider.calls[0].body.items() if not name.startswith("stream")}
    assert (header, json.loads(body)) == ("Authorization: Bearer mine", sent)


def test_a_wrong_guess_shows_what_it_cost(page, site, provider):
    release = threading.Event()
    provider.script = lambda call: Reply("It is no", hold=release) if call.prompt == "Slow" else "Guessed"
    condition = {"id": "If", "type": "CONDITION", "expression": "'yes' in Slow", "depends_on": ["Slow"]}
    guess = task("Guess", "If", when={"If": True}, include_upstream=False)
    editor = Editor.open(page, site, graph(task("Slow"), condition, guess))
    editor.card("If").locator(".task-title").click()
    page.get_by_text("Breakpoint and scheduling").click()
    editor.field("Start the likelier branch early").check()
    editor.press("Escape", "r")
    press(page, "Start run")
    expect_run(page, "Running")
    show(page, "Guess")
    expect(panel(page, "Answer")).to_contain_text("Guessed")
    release.set()
    expect(panel(page)).to_contain_text("Discarded work. Tokens: 12 in, 8 out.")
    press(page, "Back to the run")
    expect(panel(page, "Run")).to_contain_text("started on a wrong guess, and discarded. It took 20 tokens")
