import re
import threading
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.run_page import card, expect_cards, expect_run, panel, press, watch
from tests.graphs import chain, graph, task
from tests.installation import wait_until
from tests.provider import Reply


@pytest.fixture
def gate(provider):
    """Task t1 stops half way through its answer until this is set."""
    gate = threading.Event()
    provider.script = lambda call: (
        Reply("**Early** words come later", hold=gate) if call.prompt.startswith("t1") else "Quick answer"
    )
    yield gate
    gate.set()


def test_colours_and_the_selected_answer_arrive_live(page, site, provider, gate):
    watch(page, site, chain(3))
    expect_cards(page, t0="completed", t1="running", t2="pending")
    assert_accessible(page)
    card(page, "t2").click()
    expect(panel(page)).to_contain_text("Waits for t1.")

    press(panel(page), "t1")
    answer = panel(page, "Answer").locator(".markdown")
    expect(answer).to_have_text("Early words")
    expect(answer.locator("strong")).to_have_text("Early")
    page.reload()
    expect(answer).to_have_text("Early words")

    gate.set()
    expect(answer).to_have_text("Early words come later")
    expect_cards(page, t1="completed", t2="completed")
    expect_run(page, "Completed")
    expect(panel(page)).to_contain_text("12 in, 8 out")
    page.get_by_role("tab", name="Prompt").click()
    assert page.locator("section[aria-label=Prompt] pre").text_content() == provider.calls[1].prompt
    assert_accessible(page)

    press(page, "Back to the run")
    press(page, "Copy the result")
    expect(page.get_by_text("Copied", exact=True)).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "Quick answer"


def test_a_failure_shows_its_chain_and_resume_keeps_finished_work(page, site, provider):
    refusal = Reply(status=400, error={"message": "No such ticker"})
    provider.script = lambda call: refusal if call.prompt == "Market" else "Fine"
    watch(page, site, graph(task("Market"), task("Debate", "Market"), task("Trader", "Debate"), task("News")))
    expect_cards(page, Market="failed", Debate="blocked", Trader="blocked", News="completed")
    expect(page.get_by_role("alert")).to_have_text("Market failed → Debate blocked → Trader blocked")
    expect(panel(page, "What went wrong")).to_contain_text("No such ticker")
    assert_accessible(page)
    card(page, "Debate").click()
    expect(panel(page).locator(".chain")).to_have_text("Market failed → Debate blocked")
    expect(card(page, "Market")).to_have_attribute("data-mark", "path")

    provider.script = lambda call: Reply("Fine", usage=False)
    press(page, "Resume")
    expect_run(page, "Completed")
    assert provider.prompts.count("News") == 1
    card(page, "Market").click()
    expect(panel(page).get_by_role("definition").last).to_have_text("unknown")
    page.get_by_role("tab", name="Steps (2)").click()
    expect(page.get_by_role("tabpanel").get_by_role("listitem")).to_contain_text(["No such ticker", "Fine"])
    assert_accessible(page)


def test_pause_lets_the_call_in_flight_finish_and_a_second_tab_sees_it(page, site, provider, gate):
    watch(page, site, chain(3))
    other = page.context.new_page()
    other.goto(page.url)
    expect_cards(page, t1="running")
    press(page, "Pause")
    expect_run(other, "Pausing…")
    gate.set()
    expect_run(page, "Paused")
    expect_cards(page, t1="completed", t2="pending")
    assert provider.prompts == ["t0", "t1"]

    press(other, "Resume")
    expect_run(page, "Completed")
    assert provider.prompts == ["t0", "t1", "t2"]


def test_cancel_drops_the_call_in_flight(page, site, provider, gate):
    watch(page, site, chain(3))
    wait_until(lambda: len(provider.calls) == 2)
    press(page, "Cancel")
    expect_run(page, "Cancelled")
    expect_cards(page, t0="completed", t1="cancelled", t2="cancelled")
    wait_until(lambda: provider.calls[1].dropped)


def test_a_spent_budget_asks_for_a_higher_one(page, site):
    run_id = watch(page, site, chain(3), token_budget=30)
    expect_run(page, "Paused")
    press(page, "Resume")
    page.get_by_role("textbox", name="Token budget").fill("lots")
    press(page, "Raise and resume")
    expect(page.get_by_role("alert")).to_contain_text("whole number")
    page.get_by_role("textbox", name="Token budget").fill("1,000")
    press(page, "Raise and resume")
    expect_run(page, "Completed")
    assert site.run(run_id)["token_budget"] == 1000


def test_a_changed_provider_is_used_only_once_the_person_agrees(page, site, provider):
    site.api.post("providers/", json={"name": "moving", "base_url": provider.url}).raise_for_status()
    provider.script = lambda call: Reply(status=400)
    watch(page, site, chain(1, agents=[{"id": "writer", "model": "moving:scripted"}]))
    expect_run(page, "Failed")
    provider.reset()
    site.api.patch("providers/moving/", json={"base_url": f"{provider.url}/new"}).raise_for_status()
    press(page, "Resume")
    expect(page.get_by_role("dialog")).to_contain_text("moving")
    assert not provider.calls
    press(page, "Resume with the current models")
    expect_run(page, "Completed")
    site.api.delete("providers/moving/")


REACHABLE_SOCKET = """WebSocket = class extends WebSocket {
    constructor(url) { super(url); window.socket = this; if (window.cutOff) this.close() }
}"""


@contextmanager
def cut_off(page):
    """Playwright's own offline mode stalls a socket without closing it."""
    page.route("**/api/**", lambda route: route.abort())
    page.evaluate("window.cutOff = true; socket.close()")
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    yield
    page.unroute("**/api/**")
    page.evaluate("window.cutOff = false")
    expect(page.get_by_text("Reconnecting")).to_be_hidden()


def test_a_dropped_socket_catches_up_and_streams_again(page, site, gate):
    page.add_init_script(REACHABLE_SOCKET)
    run_id = watch(page, site, chain(3))
    expect_cards(page, t1="running")
    with cut_off(page):
        card(page, "t1").click()
    expect(panel(page, "Answer")).to_contain_text("Early words")

    with cut_off(page):
        gate.set()
        site.wait_for_run(run_id, "completed")
        expect_run(page, "Running")
    expect_run(page, "Completed")
    expect(panel(page, "Answer")).to_contain_text("come later")


def test_a_socket_that_goes_silent_is_noticed(page, site, gate):
    page.add_init_script(REACHABLE_SOCKET)
    page.clock.install()
    run_id = watch(page, site, chain(3))
    expect_cards(page, t1="running")
    page.evaluate("socket.onmessage = null")
    gate.set()
    site.wait_for_run(run_id, "completed")
    expect_run(page, "Running")
    page.clock.fast_forward(20_000)
    expect_run(page, "Completed")


def test_the_page_follows_a_run_through_a_killed_server(page, site, provider, gate):
    watch(page, site, chain(3))
    wait_until(lambda: len(provider.calls) == 2)
    expect_cards(page, t1="running")
    site.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    gate.set()
    site.serve()
    expect(panel(page, "Result")).to_contain_text("Quick answer", timeout=30_000)
    expect_cards(page, t1="completed", t2="completed")
    assert provider.prompts == ["t0", "t1", "t1", "t2"]


def test_hostile_answers_and_odd_ids_stay_text(page, site, provider):
    odd_id = '研究 "a/b" %41&#'
    html = "<img src=/planted onerror=\"document.title='planted'\"><script>document.title='planted'</script>"
    answers = {
        odd_id: f"{html}\n\n![chart]({provider.url}/image) [link](javascript:alert(1))\n\n|a|\n|-|\n|1|",
        "__proto__": "> " * 5000 + "deep",
    }
    provider.script = lambda call: answers[call.prompt]
    run_id = site.start_run(graph(task(odd_id), task("__proto__")))
    page.goto(f"/runs/{run_id}/?{urlencode({'task': odd_id})}")
    answer = panel(page, "Answer")
    expect(answer.get_by_role("cell")).to_have_text("1")
    expect(answer).to_contain_text(html)
    expect(answer.locator("img, script")).to_have_count(0)
    expect(answer.get_by_role("link")).to_have_text(["[image: chart]"])
    assert provider.model_lists == 0  # It counts every GET, so the image was never fetched.
    card(page, "__proto__").click()
    expect(answer).to_contain_text("deep")


def test_a_phone_can_read_and_steer_a_run(open_page, site, gate):
    page = open_page(site, viewport={"width": 375, "height": 667}, is_mobile=True, has_touch=True)
    watch(page, site, chain(3, title="A graph whose title is far too long for a phone"))
    page.get_by_role("tab", name="Tasks").tap()
    page.get_by_role("tabpanel").get_by_role("button", name=re.compile("^t1")).tap()
    expect(page.get_by_text("Early", exact=True)).to_be_in_viewport()
    for name in ("Pause", "Cancel"):
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert_accessible(page)
    page.get_by_role("button", name="Cancel").tap()
    expect_run(page, "Cancelled")


def test_run_again_starts_from_the_same_inputs_and_shows_errors_beside_them(page, site, provider):
    variables = [
        {"name": "topic", "required": True},
        {"name": "count", "type": "number"},
        {"name": "brief", "type": "boolean"},
        {"name": "tone", "type": "choice", "choices": ["dry", "warm"]},
    ]
    prompt = "{{ topic }} {{ count }} {{ brief }} {{ tone }}"
    document = graph(task("t0", prompt_template=prompt), variables=variables)
    watch(page, site, document, inputs={"topic": "bees", "count": 2})
    press(page, "Run again")
    topic, count = page.get_by_label("topic"), page.get_by_label("count")
    expect(topic).to_have_value("bees")
    topic.fill("")
    count.fill("many")
    press(page, "Start run")
    expect(topic).to_have_accessible_description(re.compile("required"))
    expect(count).to_have_accessible_description(re.compile("must be a number"))
    assert_accessible(page)

    page.get_by_label("brief").select_option("Yes")
    page.get_by_label("tone").select_option("warm")
    topic.fill("ants")
    count.fill("3")
    count.press("Enter")
    expect(panel(page, "Result")).to_contain_text("Answer to ants 3 true warm")
    page.get_by_role("tab", name="Details").click()
    expect(panel(page, "Inputs").get_by_role("definition")).to_have_text(["ants", "3", "Yes", "warm"])
    expect(panel(page, "Models")).to_contain_text("scripted")


def test_the_run_dialog_lists_the_problems_of_a_draft(page, site):
    page.goto(f"/graphs/{site.create_graph(graph(task('Lost', agent_id='nobody')))}/")
    press(page, "Run")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("nobody")
    expect(page.get_by_role("button", name="Start run")).to_be_disabled()
    press(page.get_by_role("dialog"), "Show")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_an_unknown_run_says_so(page):
    page.goto("/runs/00000000-0000-0000-0000-000000000000/")
    expect(page.get_by_role("heading", name="There is no such run")).to_be_visible()


def test_run_in_the_editor_starts_the_graph_and_the_run_leads_back(page, site, provider):
    editor = f"/graphs/{site.create_graph(chain(2))}/"
    page.goto(editor)
    press(page, "Run")
    expect(page.get_by_role("button", name="Start run")).to_be_focused()
    page.keyboard.press("Enter")
    expect(panel(page, "Result")).to_contain_text("Answer to t1")
    assert provider.prompts == ["t0", "t1"]
    page.get_by_role("link", name="Edit graph").click()
    expect(page).to_have_url(editor)
