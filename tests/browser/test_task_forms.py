"""Builds each type of task from the palette and the forms alone, and runs it."""

import json
import re

from playwright.sync_api import expect

from tests.agents import FINISH, assign, calls_of, job, ruling, script_agents
from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor, placed
from tests.browser.mouse import drag
from tests.graphs import graph
from tests.installation import statuses, task_of
from tests.provider import Reply


class Builder(Editor):
    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def add(self, kind, task_id):
        """From the keyboard, after the selected task."""
        self.page.get_by_role("application").focus()
        self.press("a")
        self.page.get_by_role("combobox", name="A type of task").fill(kind)
        self.press("Enter")
        self.name(task_id)

    def name(self, task_id):
        expect(self.field("Id")).to_have_value(re.compile("task_"))
        self.enter("Id", task_id)
        self.card(task_id).wait_for()

    def enter(self, label, *texts):
        for text in texts:
            self.field(label).fill(text)
            self.press("Enter")

    def unfold(self, title):
        self.page.locator("summary", has_text=title).click()

    def complete(self, label, typed, choice):
        self.field(label).press_sequentially(typed)
        self.page.get_by_role("listbox").get_by_text(choice, exact=True).click()

    def outcome(self, task_id, outcome):
        return self.card(task_id).locator(f'[data-outcome="{outcome}"]')

    def tidy(self):
        self.page.get_by_role("application").focus()
        self.press("l")

    def run(self, status="completed"):
        expect(self.page.get_by_text("No problems")).to_be_visible()
        self.saved()
        started = self.site.api.post(f"graphs/{self.graph_id}/runs/", json={"inputs": {}})
        assert started.status_code == 201, started.text
        return self.site.wait_for_run(started.json()["id"], status)


def blank(page, site, **keys):
    return Builder.open(page, site, {"name": "built", "tasks": [], **keys})


def test_a_debate_and_a_team(page, site, provider):
    editor = blank(page, site)
    editor.button("Debate").click()
    editor.name("Debate")
    editor.field("Question").fill("Buy ACME?")
    editor.enter("Add a speaker", "bull", "bear")
    editor.button("Move bear up").click()
    editor.field("Rounds at most").fill("2")
    editor.field("They speak").select_option("In turn, rotating")
    expect(editor.card("Debate")).to_contain_text("bear vs bull")
    assert_accessible(page)

    editor.button("Team").click()
    editor.name("Build")
    editor.complete("Goal", "Act on {{", "Debate")
    editor.button("Use a new agent").click()
    editor.field("Role").fill("lead")
    editor.unfold("Fallback models")
    editor.field("Fallback model 1").fill("scripted-large")
    expect(editor.card("Build").get_by_role("img", name="fallback models")).to_be_visible()
    page.get_by_role("tab", name="Task").click()
    editor.enter("Add a member", "Bull", "ann")

    lead = [assign(job("buy", "ann")), FINISH, "Bought."]
    script_agents(provider, lead=lead, **{"Helpful assistant": [ruling(False), ruling(False), "Buy it."]})
    run = editor.run()
    assert run["output"] == "Bought."
    assert "Buy it." in calls_of(provider, "lead")[0].prompt
    saved = editor.saved()
    assert [agent["id"] for agent in saved["agents"]] == ["assistant", "bull", "bear", "agent_1", "ann"]
    assert saved["tasks"][1]["team"]["members"] == ["bull", "ann"]
    speeches = [call.system.split()[2] for call in provider.calls if re.match("Your role: b", call.system)]
    assert speeches == ["bear", "bull", "bull", "bear"]


def test_a_condition_with_two_branches_and_a_join(page, site, provider):
    editor = Builder.open(page, site, graph(placed("Review", 0, 0)))
    editor.card("Review").click()
    editor.unfold("Answer fields")
    editor.button("Add a field").click()
    editor.enter("Name", "score")
    editor.field("Holds").select_option("Number")
    editor.add("Condition", "Good")
    editor.complete("Expression", "Rev", "Review.score")
    page.keyboard.type(" >= 8")
    editor.add("Template", "Ship")
    editor.field("Template").fill("shipped")
    editor.tidy()
    drag(page, editor.outcome("Good", "false"), (650, 520))
    editor.name("Redo")
    editor.field("Prompt").fill("Redo")
    editor.add("Template", "Join")
    editor.field("Template").fill("{{ Ship }}{{ Redo }}")
    editor.tidy()
    drag(page, editor.port("Ship", "out"), editor.card("Join"))
    editor.tidy()
    guards = editor.saved_tasks("when")
    assert (guards["Ship"], guards["Redo"]) == ({"Good": True}, {"Good": False})
    editor.card("Good").click()
    assert_accessible(page)

    provider.script = lambda call: '{"score": 9}'
    run = editor.run()
    assert (statuses(run)["Redo"], run["output"]) == ("skipped", "shipped")

    editor.field("Outcome").select_option("One of a list")
    editor.enter("Choice 1", "great")
    editor.button("Add a choice").click()
    drag(page, editor.outcome("Good", "choice_3"), editor.card("Ship"))
    expect(page.locator(".edge-label")).to_have_text(["great, choice_3", "choice_2"])
    editor.card("Redo").click()
    editor.press("Shift+C")
    page.get_by_role("option", name="Good").click()
    guards = editor.saved_tasks("when")
    assert (guards["Ship"], guards["Redo"]) == ({"Good": ["great", "choice_3"]}, None)

    page.goto(f"/runs/{run['id']}/")
    expect(page.locator(".edge-label")).to_have_text(["true", "false"])
    expect(editor.connection("Good", "Redo")).to_have_attribute("data-tone", "untaken")


def test_a_map_with_a_fallback_survives_duplication(page, site, provider):
    editor = Builder.open(page, site, graph(placed("Plan", 0, 0)))
    editor.card("Plan").click()
    editor.unfold("Answer fields")
    editor.button("Add a field").click()
    editor.enter("Name", "stops")
    editor.field("Holds").select_option("Group of fields")
    editor.field("A list").check()
    editor.button("Add a field to stops").click()
    page.get_by_role("group", name="Field field_1").get_by_label("Name").fill("city")
    editor.press("Enter")
    assert_accessible(page)

    editor.add("Task", "Visit")
    editor.unfold("For each and repeat")
    editor.complete("For each", "Plan.", "stops")
    editor.complete("Prompt", "See {{", "item.city")
    editor.unfold("Failures and limits")
    editor.field("Retries").fill("0")
    editor.button("Fall back on a new task").click()
    editor.name("Spare")
    editor.complete("Prompt", "Mend {{", "error")
    editor.card("Visit").click()
    expect(editor.card("Visit").get_by_role("img", name="each item of Plan.stops")).to_be_visible()
    expect(page.locator('[data-fallback-of="Visit"][data-fallback="Spare"]')).to_be_visible()
    assert_accessible(page)

    editor.card("Plan").click()
    page.get_by_role("group", name="Field city").get_by_label("Name").fill("town")
    editor.press("Enter")
    expect(page.get_by_role("group", name="Field town")).to_be_visible()
    editor.card("Visit").click()
    expect(editor.field("Prompt")).to_contain_text("item.town")

    plan = json.dumps({"stops": [{"town": "Lima"}, {"town": "Oslo"}]})
    provider.script = lambda call: plan if call.prompt.startswith("Plan") else call.prompt
    assert re.findall("See \\w+", editor.run()["output"]) == ["See Lima", "See Oslo"]
    provider.script = lambda call: {"Plan": plan, "Mend": "Mended"}.get(call.prompt[:4], Reply(status=400))
    assert task_of(editor.run(), "Spare")["summary"] == "Mended"

    page.get_by_role("application").focus()
    editor.press("Control+a", "Control+d")
    editor.card("Visit_2").wait_for()
    assert editor.saved_tasks("for_each")["Visit_2"] == "Plan_2.stops"
    assert editor.saved_tasks("fallback")["Visit_2"] == "Spare_2"


def test_a_subgraph_is_pinned_until_its_pin_is_updated(page, site):
    def inner(greeting):
        say = {"id": "Say", "type": "TEMPLATE", "template": greeting + " {{ who }}"}
        return {"name": "greeter", "variables": [{"name": "who", "required": True}], "tasks": [say]}

    inner_id = site.create_graph(inner("Hello"))
    editor = blank(page, site)
    editor.button("More types").click()
    assert_accessible(page)
    drag(page, page.get_by_role("button", name="Subgraph"), (500, 400))
    editor.name("Greet")
    editor.field("Graph").and_(page.locator("select")).select_option(inner_id)
    editor.field("who").fill("Ada")
    editor.card("Greet").dblclick()
    page.get_by_role("dialog").locator('[data-task-id="Say"]').click()
    assert_accessible(page)
    editor.press("Escape")

    revision = site.api.get(f"graphs/{inner_id}/").json()["revision"]
    site.api.put(f"graphs/{inner_id}/", json={"document": inner("Goodbye"), "base_revision": revision})
    assert editor.run()["output"] == "Hello Ada"
    page.goto(f"/graphs/{editor.graph_id}/?task=Greet")
    editor.button("Update the pin").wait_for()
    editor.button("Update the pin").click()
    expect(page.get_by_text("Pinned at version 2")).to_be_visible()
    expect(editor.button("Update the pin")).to_have_count(0)
    assert editor.run()["output"] == "Goodbye Ada"

    editor.card("Greet").click()
    editor.press("Delete")
    assert "subgraphs" not in editor.saved()


def test_a_tool_a_check_an_approval_and_a_planner(page, site, provider):
    editor = blank(page, site)
    editor.add("Tool", "Count")
    editor.field("Tool").select_option("sql")
    editor.field("query").fill("SELECT 4870 AS n")
    editor.field("max_rows").fill("few")
    expect(page.get_by_role("alert").filter(has_text="A whole number")).to_be_visible()
    editor.field("max_rows").fill("5")
    assert editor.saved_tasks("arguments")["Count"] == {"query": "SELECT 4870 AS n", "max_rows": 5}
    assert_accessible(page)
    editor.add("Template", "Report")
    editor.field("Template").fill("There are 4,870, of which 77 are new.")
    editor.add("Check", "Numbers")
    editor.button("Check the numbers in Report").click()
    editor.add("Approval", "Sign")
    editor.field("Question").fill("Send it?")
    editor.add("Planner", "More")
    editor.field("Prompt").fill("What next?")
    assert task_of(editor.run("failed"), "Numbers")["error"].endswith("No source gives these numbers: 77")
