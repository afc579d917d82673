import threading

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor, placed
from tests.graphs import graph
from tests.provider import Reply


def test_the_critical_path_a_simulation_and_the_time_remaining(page, site, provider):
    tasks = [placed("A", 0, 0), placed("B", 300, 0, "A"), placed("C", 0, 140), placed("D", 0, 280)]
    editor = Editor.open(page, site, graph(*tasks))
    critical = page.locator('[data-task-id][data-mark="critical"]')
    page.get_by_role("button", name="Show the critical path").click()
    expect(critical).to_contain_text(["A", "B"])
    expect(editor.connection("A", "B")).to_have_attribute("data-mark", "critical")
    expect(page.get_by_text("Critical path: 2 tasks, about 20 s. The time of 2 is a guess.")).to_be_visible()
    editor.card("B").click()
    editor.press("n")
    expect(critical).to_have_count(3)
    page.get_by_role("application").focus()
    editor.press("Control+z", "Escape")
    expect(critical).to_have_count(2)

    page.get_by_role("button", name="Graph menu").click()
    page.get_by_role("menuitem", name="Simulate").click()
    expect(page.get_by_role("dialog")).to_contain_text("guesses for 4 of 4 tasks")
    assert_accessible(page)
    page.get_by_role("button", name="Use: By priority, 1 at once").click()
    expect(page.get_by_role("region", name="Utilisation")).to_contain_text("100%By priority, 1 at once")
    editor.press("Escape")
    assert editor.saved().items() >= {"policy": "priority", "max_concurrency": 1}.items()

    hold = threading.Event()
    provider.script = lambda call: Reply("Done now", hold=None if call.prompt == "A" else hold)
    page.goto(f"/runs/{site.api.post(f'graphs/{editor.graph_id}/runs/', json={}).json()['id']}/")
    remaining = page.get_by_text("partly a guess")
    expect(remaining).to_be_visible()
    hold.set()
    expect(remaining).to_be_hidden()
