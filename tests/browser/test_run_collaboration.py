"""Debates, teams, tools and questions, as they are read and answered in the page."""

import json
import re
import threading

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.run_page import card, expect_run, panel, part, press, watch
from tests.graphs import graph, task
from tests.provider import Reply
from tests.tool_use import GRANTED, script_tools, sh, tool_graph, use

PHONE = {"width": 375, "height": 667}


def cast(*names):
    return [{"id": name, "system_prompt": f"<{name}>"} for name in names]


def speaker_of(call):
    return re.search(r"<(\w+)>", call.system)[1]


@pytest.fixture
def gate():
    gate = threading.Event()
    yield gate
    gate.set()


def test_a_debate_streams_side_by_side_to_a_verdict_with_its_dissent(page, site, provider, gate):
    speeches = {
        "bull": "Margins have **widened** for six quarters, and the order book covers all of next year.",
        "bear": "Two customers make **half** of revenue, and one of them has begun to build its own parts.",
    }

    def script(call):
        if (name := speaker_of(call)) in speeches:
            return Reply(speeches[name], hold=gate if "turn in round 2" in call.prompt else None)
        if "Write your verdict" in call.prompt:
            return "Buy a **small** position.\n\n## Dissent\n\nBear still fears losing a customer."
        if "Round 3 of" in call.prompt:
            return json.dumps({"converged": True, "reason": "Nothing new was said."})
        asked = {"bear": "How soon could they leave?"}
        return json.dumps({"converged": False, "reason": "The risk is not priced yet.", "questions": asked})

    provider.script = script
    rules = {
        "participants": ["bull", "bear"],
        "judge": "chair",
        "order": "parallel",
        "context_template": "Buy?",
    }
    debate = {"id": "Debate", "type": "DELIBERATION", "deliberation": rules}
    watch(page, site, graph(debate, agents=cast("bull", "bear", "chair")))
    expect(card(page, "Debate")).to_contain_text("round 2 of 3")
    card(page, "Debate").click()
    expect(part(page, "bull, round 2").locator(".streaming")).to_have_text(
        "Margins have widened for six quarters, and"
    )
    expect(part(page, "bear, round 2")).to_contain_text("Asked: How soon could they leave?Two customers")
    expect(part(page, "Ruling on round 1")).to_contain_text(
        "Not convergedThe risk is not priced yet.To bear:"
    )
    first, second = (part(page, f"bear, round {number}").bounding_box() for number in (1, 2))
    assert first["y"] == second["y"]
    assert first["x"] + first["width"] < second["x"]
    expect(card(page, "Debate")).to_be_in_viewport(ratio=0.99)
    assert_accessible(page)

    gate.set()
    expect(panel(page, "Dissent")).to_have_text("DissentBear still fears losing a customer.")
    expect(panel(page)).to_contain_text("Converged in round 3.")
    assert_accessible(page)
    page.set_viewport_size(PHONE)
    expect(part(page, "Verdict")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert_accessible(page)

    press(page, "Open bear, round 2")
    expect(panel(page).get_by_role("heading", level=2)).to_be_focused()
    page.reload()
    page.get_by_role("tab", name="Prompt").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("The judge asks you: How soon")
    press(page, "Back to Debate")
    expect(part(page, "Verdict")).to_be_visible()


def test_a_team_shows_its_delegation_and_its_leader_is_answered_in_place(page, site, provider, gate):
    def give(name, member, instructions, *needs):
        return {"id": name, "member": member, "instructions": instructions, "depends_on": needs}

    survey, fix = give("survey", "scout", "List the callers."), give("fix", "coder", "Mend the parser.")
    plans = iter(
        [
            {"action": "assign", "assignments": [survey, fix, give("test", "scout", "Test it.", "fix")]},
            {"action": "ask_person", "question": "May we change the **format**?"},
            {"action": "assign", "assignments": [fix | {"member": "scout"}, survey | {"id": "again"}]},
            {"action": "finish"},
        ]
    )

    def script(call):
        if speaker_of(call) == "lead":
            is_final = "final answer to the goal" in call.prompt
            return (
                "The parser is mended." if is_final else json.dumps({"reason": "It is next.", **next(plans)})
            )
        if speaker_of(call) == "coder":
            return Reply("ESCALATE: the format itself is ambiguous", hold=gate)
        return "Done, with three callers."

    provider.script = script
    team = {"leader": "lead", "members": ["scout", "coder"], "context_template": "Mend it"}
    document = graph({"id": "Build", "type": "TEAM", "team": team}, agents=cast("lead", "scout", "coder"))
    watch(page, site, document, "Build")
    nodes = page.get_by_role("navigation", name="Delegation").get_by_role("button")
    expect(nodes).to_contain_text(["lead · Done", "scout · Done", "coder · Running", "scout · Pending"])
    expect(part(page, "fix, by coder")).to_contain_text("Mend the parser.ESCALATE: the format")

    gate.set()
    question = page.get_by_role("group", name="A question from the team's leader")
    expect(part(page, "test, by scout")).to_contain_text("whose outcome was: escalated")
    expect(question.get_by_role("button", name="Send")).to_be_disabled()
    expect(page.get_by_role("link", name=re.compile("^Inbox: "))).to_be_visible()
    question.get_by_label("Your answer").fill("Yes, freely.")
    assert_accessible(page)
    press(question, "Send")
    expect(part(page, "Final answer")).to_contain_text("The parser is mended.")
    expect(part(page, "Question in round 2")).to_contain_text("Yes, freely.")
    expect(part(page, "fix, by scout")).to_contain_text("Handed on from coder (hand-off 1).")
    expect(part(page, "again, by scout")).to_contain_text(re.compile("Refused.*already given exactly this"))
    expect(page.locator(".delegation > div > svg path")).to_have_count(12)
    assert_accessible(page)
    nodes.filter(has_text="Escalated").click()
    expect(part(page, "fix, by coder")).to_be_focused()


def test_tools_ask_in_place_and_show_their_arguments_errors_and_files(page, site, provider):
    writes = [use("write_file", path=name, content="Twelve **hives**") for name in ("notes.md", "spam.md")]
    script_tools(provider, work=[*writes, [use("read_file", path=name) for name in ("notes.md", "lost.md")]])
    watch(page, site, tool_graph(), grants=GRANTED | {"write_file": "ask"})
    press(page, "Answer")
    question = page.get_by_role("group", name="Permission to use a tool")
    expect(question.get_by_role("definition")).to_have_text(["notes.md", "Twelve **hives**"])
    assert_accessible(page)
    press(question, "Allow")
    expect(question).to_contain_text("spam.md")
    press(question, "Refuse…")
    question.get_by_role("textbox").fill("One is enough.")
    press(question, "Refuse")
    expect_run(page, "Completed")

    steps = panel(page, "Along the way").get_by_role("listitem")
    steps.filter(has_text="write_file").filter(has_text="Error").locator("summary").click()
    expect(panel(page, "Error")).to_contain_text("A person refused this call. They said: One is enough.")
    expect(steps.filter(has_text="read_file").locator(".badge", has_text="Error")).to_have_count(1)
    expect(panel(page, "Files").get_by_role("definition")).to_have_text(["notes.md version 1"] * 2)
    assert_accessible(page)
    panel(page, "Files").get_by_role("button").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Twelve hives")


def test_a_tool_that_was_cut_off_asks_whether_to_repeat_it(page, site, provider):
    script_tools(provider, work=[sh("sleep 60")])
    watch(page, site, tool_graph(), "work", grants=GRANTED | {"shell": "ask"})
    press(page, "Allow")
    step = panel(page, "Along the way").get_by_role("listitem").filter(has_text="shell")
    expect(step).to_contain_text("Running")
    press(page, "Cancel")
    expect(step).to_contain_text("Interrupted")
    press(page, "Resume")
    question = page.get_by_role("group", name="An interrupted tool")
    expect(question).to_contain_text(re.compile("may or may not have had its effect.*sleep 60"))
    press(question, "Do not repeat it…")
    press(question, "Do not repeat it")
    expect_run(page, "Completed")
    assert "chose not to repeat it" in provider.calls[-1].body["messages"][-1]["content"]


def test_repairs_condensing_and_a_fallback_model_are_told_with_the_structured_answer(page, site, provider):
    too_long = Reply(status=400, error={"message": "This model's maximum context length is 8 tokens"})
    down = Reply(status=400, error={"message": "Model retired"})
    spare = iter([too_long, '{"score": 9, "tags": ["a", "b"]}'])
    replies = iter(['{"score": "high"}', too_long, "Notes.", down])
    provider.script = lambda call: next(spare if call.body["model"] == "spare" else replies)
    schema = {"type": "object", "properties": {"score": {"type": "integer"}}, "required": ["score"]}
    agents = [{"id": "writer", "fallback_models": ["spare"]}]
    watch(page, site, graph(task("Rate", output_schema=schema), agents=agents), "Rate")
    answer = panel(page, "Answer")
    expect(answer.get_by_role("definition")).to_have_text(["9", "ab"])
    expect(answer).to_contain_text(
        re.compile("A fallback model answered, because scripted failed.*Model retired")
    )
    steps = panel(page, "Along the way")
    expect(steps.locator(".step-name")).to_contain_text(
        ["Repair turn", "Condensing", "on the fallback spare"]
    )
    steps.locator("summary").first.click()
    expect(steps).to_contain_text(re.compile("That reply cannot be used: .*score"))
    assert_accessible(page)


def test_the_inbox_approves_edits_and_rejects(open_page, site, provider):
    for question in site.api.get("inbox/").json()["questions"]:
        site.steer(question["run_id"], "cancel")
    provider.script = lambda call: "Dear **all**, we open on Monday."
    asks = [
        {"id": name, "type": "APPROVAL", "depends_on": ["Draft"], "prompt_template": f"Send by {name}?"}
        for name in ("post", "mail", "fax")
    ]
    run_id = site.finish(graph(task("Draft"), *asks, title="Opening"))["id"]
    page = open_page(site, viewport=PHONE)
    page.goto(f"/runs/{run_id}/")
    expect(page.get_by_text("post is waiting for you.")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Inbox: 3 waiting").click()
    post, mail, fax = (page.get_by_role("group").filter(has_text=f"by {ask['id']}?") for ask in asks)
    press(mail, "Edit")
    expect(mail.get_by_label("Your version")).to_have_value("Dear **all**, we open on Monday.")
    mail.get_by_label("Your version").fill("We open on Tuesday.")
    page.reload()
    expect(mail.get_by_label("Your version")).to_have_value("We open on Tuesday.")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert_accessible(page)
    page.set_viewport_size({"width": 1280, "height": 720})
    press(post, "Approve")
    expect(page.get_by_role("link", name="Inbox")).to_have_text("Inbox2")
    press(fax, "Reject…")
    fax.get_by_role("textbox").fill("Nobody has one.")
    assert_accessible(page)
    press(fax, "Reject")
    press(mail, "Approve my version")
    expect(page.get_by_role("heading", name="Nothing is waiting for you")).to_be_visible()

    outcomes = [each["summary"] or each["error"] for each in site.wait_for_run(run_id, "failed")["tasks"][1:]]
    assert outcomes == [
        provider.script(None),
        "We open on Tuesday.",
        "A person rejected this: Nobody has one.",
    ]
    page.goto(f"/runs/{run_id}/?task=mail")
    expect(panel(page)).to_contain_text("Edited and approved")
    expect(panel(page, "Passed on")).to_contain_text("Tuesday")
