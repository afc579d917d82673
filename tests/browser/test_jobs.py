"""Whole jobs, done as a newcomer would do them. The first is the tutorial's."""

import json
import os
import subprocess
import sys
import threading
from collections import Counter
from subprocess import PIPE

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor
from tests.browser.mouse import drag
from tests.browser.run_page import card, expect_cards, expect_run, panel, part, press
from tests.graphs import graph, task
from tests.installation import wait_until
from tests.provider import Reply
from tests.reruns import deterministic
from tests.team import PASSWORD

UNDECIDED = json.dumps({"converged": False, "reason": "They differ on cost."})


def write(editor, label, text):
    editor.field(label).click()
    editor.press("Control+a")
    editor.page.keyboard.type(text)


def name_task(editor, title):
    write(editor, "Title", f"{title}\n")
    expect(editor.field("Id")).to_have_value(title)


def start(page, button="Run", **inputs):
    page.get_by_role("banner").get_by_role("button", name=button, exact=button == "Run").click()
    for name, value in inputs.items():
        page.get_by_role("dialog").get_by_label(name).fill(value)
    press(page, "Start run")
    page.wait_for_url("**/runs/*/")
    return page.url.split("/")[-2]


def correct(page, task_id, text):
    card(page, task_id).click()
    press(page, "Correct the result")
    page.get_by_role("dialog").get_by_label("Result", exact=True).fill(text)
    press(page, "Save the correction")
    expect(card(page, task_id)).to_contain_text("Corrected")
    press(page, "Back to the run")


def export(page, entry):
    press(page, "Compare or export")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name=entry).click()
    return download.value.path().read_text()


def draw_research(page, site):
    page.goto("/")
    press(page, "New graph")
    editor = Editor.arrive(page, site)
    page.get_by_label("Graph title").click()
    page.keyboard.type("Quick research")
    press(page, "Task")
    name_task(editor, "Facts")
    write(editor, "Prompt", "In one sentence, give the main fact about {{ topic }}.")
    press(page, "Add the input “topic”")
    press(page, "Debate")
    name_task(editor, "Debate")
    write(editor, "Question", "Should a city pay for {{ topic }}? Answer in one sentence.")
    for speaker in ("optimist", "sceptic"):
        write(editor, "Add a speaker", f"{speaker}\n")
    write(editor, "Rounds at most", "2")
    press(page, "Task")
    write(editor, "Title", "Report")  # Leaving the field names it too, and loses nothing typed meanwhile.
    write(editor, "Prompt", "Advise the mayor in one sentence: {{ Debate }}")
    expect(editor.field("Id")).to_have_value("Report")
    return editor


def test_research_with_a_debate_from_an_empty_canvas_to_an_exported_report(page, site, provider):
    release = threading.Event()

    def script(call):
        if call.prompt.startswith("In one sentence"):
            return Reply("Night trains fly.", hold=release)
        return UNDECIDED if "response_format" in call.body else deterministic(call)

    provider.script = script
    editor = draw_research(page, site)
    drag(page, editor.port("Report", "out"), editor.port("Facts", "in"))
    expect(page.get_by_role("main")).to_contain_text("Facts → Debate → Report → Facts")
    assert editor.saved_parents() == {"Facts": [], "Debate": ["Facts"], "Report": ["Debate"]}
    assert editor.saved()["name"] == "quick-research"
    assert_accessible(page)

    start(page, topic="night trains")
    expect_cards(page, Facts="running")
    press(page, "Pause")
    expect_run(page, "Pausing…")
    release.set()
    expect_run(page, "Paused")
    correct(page, "Facts", "Night trains replace short flights.")
    press(page, "Resume")
    expect_run(page, "Completed")
    assert len(provider.calls) == 1 + 2 * 3 + 1 + 1
    assert "replace short flights" in provider.calls[1].prompt
    card(page, "Debate").click()
    expect(part(page, "sceptic, round 2")).to_contain_text("Answer")

    page.get_by_role("link", name="Edit graph").click()
    editor.card("Report").click()
    write(editor, "Prompt", "Advise the mayor in one blunt sentence: {{ Debate }}")
    expect(editor.card("Report")).to_contain_text("Stale")
    provider.calls.clear()
    run_id = start(page, "Run changes")
    expect_run(page, "Completed")
    assert [call.prompt[:29] for call in provider.calls] == ["Advise the mayor in one blunt"]
    report = export(page, "Export as Markdown")
    for text in (site.run(run_id)["output"], "replace short flights", "They differ on cost."):
        assert text in report


# As Excel saves it on a Chinese Windows: a title, stray spaces, a repeat, a gap and a total.
SALES = """2026年销售明细,,,
,,,
日期,地区,销售额,备注
2026/1/5,华东,"¥1,200.50",
2026/1/9, 华东 ,¥800,加急
2026/2/1,华北,"¥2,750",
2026/2/1,华北,"¥2,750",
2026/2/7,华南,N/A,待定
,,,
合计,,"¥7,500.50",
""".replace("\n", "\r\n").encode("gb18030")
BY_REGION = "SELECT 地区, sum(销售额) AS 合计 FROM 'clean.parquet' GROUP BY 1 HAVING 合计 > 0 ORDER BY 2 DESC"
CHINESE_TASKS = {
    "Clean": ("清洗", "清洗这张表，去掉重复的行，存为 clean.parquet：{{ table }}"),
    "Statistics": ("统计", "统计 'clean.parquet' 里各地区的销售额。"),
    "Charts": ("图表", "画出 'clean.parquet' 里各地区的销售额。"),
    "Report": ("报告", "用一句话回答：{{ question }} {{ 统计 }} {{ 图表 }}"),
}
TOOL_CALLS = {
    "清洗": ("sql", {"query": "SELECT DISTINCT * FROM 'inputs/销售 2026.csv'", "save_as": "clean.parquet"}),
    "统计": ("sql", {"query": BY_REGION}),
    "画出": ("chart", {"query": BY_REGION, "kind": "bar", "title": "各地区销售额", "save_as": "地区.svg"}),
}
REPORT = "华北销售额为{}元，华东为2,000.50元。\n\n![各地区销售额](地区.svg)"


def analysts(call):
    """Each makes one tool call and repeats its result. The writer invents a number."""
    last = call.body["messages"][-1]
    if last["role"] == "tool":
        return last["content"]
    if call.prompt[:2] not in TOOL_CALLS:
        return REPORT.format("9,999")
    name, arguments = TOOL_CALLS[call.prompt[:2]]
    wanted = {"index": 0, "id": "1", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return Reply(deltas=[{"tool_calls": [wanted]}], finish_reason="tool_calls")


def start_chinese_report(page, site):
    page.goto("/")
    page.get_by_role("region", name="Examples").get_by_role("button", name="Data report").click()
    editor = Editor.arrive(page, site)
    for old, (new, prompt) in CHINESE_TASKS.items():
        editor.card(old).click()
        write(editor, "Title", new)
        write(editor, "Id", f"{new}\n")
        editor.card(new).wait_for()
        editor.field("Prompt").fill(prompt)
    press(page, "Run")
    dialog = page.get_by_role("dialog")
    with page.expect_file_chooser() as chooser:
        dialog.get_by_label("table").click()
    chooser.value.set_files({"name": "销售 2026.csv", "mimeType": "text/csv", "buffer": SALES})
    expect(dialog).to_contain_text("5 rows, 4 columns: 日期 (DATE), 地区 (VARCHAR), 销售额 (DOUBLE)")
    dialog.get_by_label("question").fill("哪个地区卖得最好？")
    press(page, "Start run")


def test_a_messy_spreadsheet_becomes_a_checked_report_in_chinese(page, site, provider):
    provider.script = analysts
    start_chinese_report(page, site)
    expect_run(page, "Failed")
    expect(panel(page, "Run").get_by_text("No source gives these numbers")).to_have_text(
        "No source gives these numbers: 9,999"
    )
    calls = len(provider.calls)
    correct(page, "报告", REPORT.format("2,750"))
    press(page, "Resume")
    expect_run(page, "Completed")
    result = page.get_by_role("region", name="Result")
    expect(result).to_contain_text("华北销售额为2,750元")
    expect(result.get_by_role("img", name="各地区销售额")).to_be_visible()
    assert len(provider.calls) == calls
    assert "data:image/svg+xml" in export(page, "Export as one HTML file")


def test_a_debate_in_a_mapped_subgraph_outlasts_a_pause_its_budget_and_a_crash_and_is_reused(
    open_page, installation, provider
):
    debate = {
        "participants": ["pro", "con"],
        "judge": "judge",
        "max_rounds": 2,
        "context_template": "{{ city }}?",
    }
    inner = graph(
        {"id": "Debate", "type": "DELIBERATION", "deliberation": debate},
        name="weigh",
        variables=[{"name": "city", "required": True}],
        agents=[{"id": name, "role": name} for name in ("pro", "con", "judge")],
    )
    cities = {"id": "Cities", "type": "SUBGRAPH", "graph": "weigh", "inputs": {"city": "{{ item }}"}}
    document = graph(
        cities | {"for_each": "['Oslo', 'Lima']"},
        task("Pick", "Cities"),
        subgraphs=[{"document": inner}],
        max_concurrency=1,
    )
    holds = {3: threading.Event(), 11: threading.Event()}  # By the call's number. Each uses 20 tokens.
    provider.script = lambda call: Reply(
        UNDECIDED if "response_format" in call.body else deterministic(call),
        hold=holds.get(len(provider.calls)),
    )
    site = installation.serve()
    page = open_page(site)
    editor = Editor.open(page, site, document)
    press(page, "Run")
    page.get_by_text("Spending limit").click()
    page.get_by_label("Token budget").fill("140")
    press(page, "Start run")
    wait_until(lambda: len(provider.calls) == 3)
    press(page, "Pause")
    expect_run(page, "Pausing…")
    holds[3].set()
    expect_run(page, "Paused")
    assert len(provider.calls) == 3

    press(page, "Resume")
    expect(page.get_by_role("main")).to_contain_text("budget")
    expect_run(page, "Paused")
    assert len(provider.calls) <= 7
    press(page, "Resume")
    page.get_by_label("Token budget").fill("100,000")
    press(page, "Raise and resume")
    wait_until(lambda: len(provider.calls) == 11)
    site.kill()
    site.serve()
    expect_run(page, "Completed")
    requests = Counter(json.dumps(call.body) for call in provider.calls)
    assert sorted(requests.values()) == [1] * (2 * 7) + [2]  # Only the call in flight was made twice.

    holds.clear()
    provider.calls.clear()
    page.get_by_role("link", name="Edit graph").click()
    editor.card("Cities").click()
    editor.field("For each").fill("['Rome', 'Lima', 'Oslo']")
    start(page, "Run changes")
    expect_run(page, "Completed")
    assert provider.prompts[-1] == "Pick"
    assert ["Rome" in json.dumps(call.body) for call in provider.calls[:-1]] == [True] * 7
    assert "Traceback" not in site.log


PRESET = b"""
name: garden_advice
title: Garden advice
agents:
  - {id: botanist, role: Botanist, system_prompt: "Answer in one sentence. {upstream_context}", skills: [pruning]}
tasks:
  - {id: task-soil, agent_id: botanist, prompt_template: "Which soil suits {plant}?"}
  - id: task-plan
    agent_id: botanist
    prompt_template: "How should I plant {plant}?"
    depends_on: [task-soil]
    input_from: {soil: task-soil}
variables: [{name: plant, required: true}]
"""


def import_and_share(page, site):
    page.goto("/people/")
    press(page, "Add a person")
    page.get_by_label("Name").fill("colleague")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Add")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.get_by_role("link", name="Graphs").click()
    with page.expect_file_chooser() as chooser:
        press(page, "Import")
    chooser.value.set_files({"name": "garden.yaml", "mimeType": "text/yaml", "buffer": PRESET})
    press(page, "Open as a new graph")
    editor = Editor.arrive(page, site)
    press(page, "Share")
    page.get_by_label("Account name").fill("colleague")
    page.get_by_label("Access to give").select_option("run")
    page.get_by_label("Account name").press("Enter")
    expect(page.get_by_label("Access of colleague")).to_have_value("run")
    press(page, "Done")
    press(page, "Use")
    press(page, "Publish")
    page.get_by_role("tab", name="OpenAI client").wait_for()
    return editor


def copy_client(guest):
    """Signs the colleague in. Gives a function that starts the page's own snippet, with a token of theirs."""
    guest.context.clear_cookies()
    guest.goto("/")
    guest.get_by_label("Name").fill("colleague")
    guest.get_by_label("Password").fill(PASSWORD)
    guest.keyboard.press("Enter")
    guest.get_by_role("link", name="Garden advice", exact=True).click()
    guest.get_by_role("button", name="Use").click()
    guest.get_by_role("tab", name="OpenAI client").click()
    press(guest, "Python")
    snippet = guest.get_by_role("tabpanel").locator("pre").inner_text().replace("Your plant", "figs")
    guest.get_by_role("link", name="your account").click()
    press(guest, "New token")
    guest.get_by_label("Name").fill("Garden script")
    guest.keyboard.press("Enter")
    environment = os.environ | {"SWARM_TOKEN": guest.locator(".new-token").inner_text()}
    return lambda: subprocess.Popen(
        [sys.executable, "-c", snippet], env=environment, text=True, stdout=PIPE, stderr=PIPE
    )


def find_in_admin(page, words):
    page.goto("/")
    page.get_by_role("link", name="Admin").click()
    page.get_by_role("rowheader", name="Runs", exact=True).get_by_role("link").click()
    page.get_by_role("search").get_by_role("textbox").fill(words)
    page.keyboard.press("Enter")
    page.wait_for_url("**?q=*")
    page.locator("#result_list tbody th a").click()


def test_a_shared_preset_is_called_as_a_model_through_a_crash_and_found_in_the_admin(
    open_page, installation, provider
):
    provider.script = lambda call: Reply(
        "Plant them in loam." if call.prompt.startswith("How") else "Loam.",
        hold=threading.Event() if len(provider.calls) == 2 else None,
    )
    site = installation.serve()
    page = open_page(site)
    import_and_share(page, site)
    call = copy_client(open_page(site))
    with call() as cut_off:
        wait_until(lambda: len(provider.calls) == 2, seconds=60)
        site.kill()
        cut_off.communicate()
    assert cut_off.returncode == 1
    site.serve()
    with call() as again:  # The same request joins the run, which has gone on by itself.
        assert again.communicate(timeout=90) == ("Plant them in loam.", "")
    assert provider.prompts == ["Which soil suits figs?", *["How should I plant figs?"] * 2]

    find_in_admin(page, "figs")
    for text in ("Garden advice", "Completed", "colleague", "Plant them in loam."):
        expect(page.get_by_role("main")).to_contain_text(text)
    assert "Traceback" not in site.log
