"""Branches, handled failures, loops, subgraphs and planners, as a run's page explains them."""

import json
import re
import threading

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.run_page import card, expect_cards, expect_run, panel, part, press, show, watch
from tests.graphs import graph, task
from tests.provider import Reply


def free(task_id, kind, *parents, **keys):
    return {"id": task_id, "type": kind, "depends_on": list(parents), **keys}


def test_every_skip_failure_check_vote_and_pass_is_explained(page, site, provider):
    answers = {"Poll": iter(["Paris", "Lyon", "paris."]), "Polish": iter(["rough", "smooth"])}
    broken = Reply(status=400, error={"message": "Feed is down"})
    provider.script = lambda call: (
        broken if call.prompt.startswith("Feed") else next(answers.get(call.prompt, iter(["Fine"])))
    )
    document = graph(
        free("Worthwhile", "CONDITION", expression="1 > 2"),
        task("Buy", "Worthwhile", when={"Worthwhile": True}),
        free("Sane", "CHECK", "Worthwhile", expression="2 > 1", when={"Worthwhile": False}),
        task("Feed", fallback="Cache"),
        free("Cache", "TEMPLATE", template="Old prices"),
        task("Feed2", on_failure="skip"),
        task("Poll", "Feed", votes=3, include_upstream=False),
        task("Polish", "Feed", repeat={"until": "result == 'smooth'"}, include_upstream=False),
        free("Files", "TOOL", "Feed", tool="list_files", arguments={"path": "."}),
    )
    watch(page, site, document)
    expect_run(page, "Completed")
    expect(card(page, "Buy")).to_contain_text("Worthwhile was false")
    expect(card(page, "Feed2")).to_contain_text("Failedhandled")
    expect(panel(page, "Skipped")).to_contain_text("Buy Skipped because Worthwhile was false.")
    expect(panel(page, "What went wrong")).to_contain_text("Handled. The result of Cache stands in.")
    assert_accessible(page)
    for task_id, words in {
        "Buy": "Skipped because Worthwhile was false.",
        "Sane": "The check passed.What must hold2 > 1",
        "Feed": "This failure was handled. The result of Cache stands in.",
        "Feed2": "its children see it as skipped",
        "Cache": "it was started because Feed failed.",
        "Files": "Arguments of list_filespath.",
    }.items():
        show(page, task_id)
        expect(panel(page)).to_contain_text(words)

    show(page, "Worthwhile")
    expect(panel(page, "Outcome").get_by_role("listitem")).to_have_text(["true", "false (chosen)"])
    expect(panel(page, "Branches").get_by_role("button")).to_have_text(
        ["Buyif trueSkipped", "Saneif falseCompleted"]
    )
    assert_accessible(page)
    show(page, "Poll")
    split = panel(page, "The split").get_by_role("listitem")
    expect(split).to_have_text([re.compile(r"paris\.?2 votes", re.I), "Lyon1 vote"])
    show(page, "Polish")
    expect(panel(page).get_by_role("article")).to_have_text(["Pass 1Not yetrough", "Pass 2Resultsmooth"])
    assert_accessible(page)


def test_a_large_map_is_paged_and_its_failure_is_found(page, site, provider):
    gate = threading.Event()

    def script(call):
        if (item := call.prompt.split()[1]) == "119":
            return Reply(status=400, error={"message": "Too odd"})
        return Reply(f"Rated {item} just now", hold=gate if item == "3" else None)

    provider.script = script
    rate = task("Rate", for_each="range(120) | list", prompt_template="Rate {{ item }}")
    watch(page, site, graph(rate), "Rate")
    expect(panel(page, "118 of 120 items completed")).to_contain_text("1 failed1 running")
    expect(card(page, "Rate")).to_contain_text("118 of 120")
    items = page.get_by_role("list", name="Items").get_by_role("button")
    expect(items).to_have_count(50)
    assert_accessible(page)
    items.nth(3).click()
    expect(panel(page, "Answer").locator(".markdown")).to_have_text("Rated 3")
    gate.set()
    expect(panel(page, "Answer")).to_contain_text("Rated 3 just now")
    press(page, "Back to Rate")
    press(page, "Last page")
    expect(items).to_have_count(20)
    items.first.click()
    press(page, "Back to Rate")
    expect(page.get_by_role("navigation", name="Pages")).to_have_text("101–120 of 120")
    page.get_by_label("Show items").select_option("Failed")
    expect(items).to_have_text([re.compile(r"120\. 119Failed.*Too odd")])

    provider.script = lambda call: "Rated at last"
    press(page, "Resume")
    page.get_by_text("All results, in order").click()
    expect(panel(page, "Result")).to_contain_text(re.compile(r"Rated 118 just now\s*Rated at last"))


def test_a_subgraph_opens_in_place_and_a_planner_grows_the_graph_that_is_then_saved(page, site, provider):
    writing, planning = threading.Event(), threading.Event()
    added = [{"id": name, "agent_id": "writer", "prompt": name} for name in ("Bees", "Wasps")]
    plan = json.dumps({"reason": "Two {{ kinds }} matter.", "add": added, "drop": ["Ants"]})
    scripts = {"Write": Reply("A first full draft", hold=writing), "Plan": Reply(plan, hold=planning)}
    provider.script = lambda call: scripts.get(call.prompt.split()[0], "Fine")
    inner = graph(task("Outline"), task("Write", "Outline"), task("Review", "Write"), name="essay")
    document = graph(
        free("Essay", "SUBGRAPH", graph="essay", position={"x": 0, "y": 0}),
        task("Plan", "Essay", type="PLANNER", position={"x": 300, "y": 0}),
        task("Ants", "Plan", position={"x": 600, "y": 120}),
        task("Nests", "Ants", position={"x": 900, "y": 120}),
        task("Report", "Plan", position={"x": 600, "y": 0}),
        subgraphs=[{"document": inner}],
    )
    watch(page, site, document, "Essay")
    inside = panel(page, "Inner graph")
    expect_cards(inside, Outline="completed", Write="running", Review="pending")
    card(inside, "Write").click()
    expect(part(page, "Write").locator(".markdown")).to_have_text("A first")
    assert_accessible(page)
    writing.set()
    expect_cards(inside, Review="completed")
    press(page, "Open Write")
    expect(panel(page, "Answer")).to_contain_text("A first full draft")
    press(page, "Back to Essay")
    press(page, "Back to the run")

    expect_cards(page, Plan="running")
    planning.set()
    expect_cards(page, Bees="completed", Wasps="completed", Ants="skipped", Report="completed")
    expect(card(page, "Report")).to_be_in_viewport(ratio=0.99)
    lefts = [card(page, name).bounding_box()["x"] for name in ("Plan", "Bees", "Report")]
    assert lefts == sorted(set(lefts))
    show(page, "Plan")
    expect(panel(page, "Added").get_by_role("button")).to_contain_text(["Bees", "Wasps"])
    assert_accessible(page)

    press(page, "Save the final graph as a new one")
    page.wait_for_url("**/graphs/*/")
    saved = site.api.get(f"graphs/{page.url.split('/')[-2]}/").json()["document"]
    assert [each["id"] for each in saved["tasks"]] == ["Essay", "Plan", "Report", "Bees", "Wasps"]
    planned = sorted(call.prompt for call in provider.calls if not call.prompt.startswith("Plan"))
    provider.calls.clear()
    assert site.finish(saved)["status"] == "completed"
    assert sorted(call.prompt for call in provider.calls) == planned
