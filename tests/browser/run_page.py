"""Ways to find and work things on a run's page."""

import json

from playwright.sync_api import expect


def card(page, task_id):
    return page.locator(f"[data-task-id={json.dumps(task_id, ensure_ascii=False)}]")


def expect_cards(page, **statuses):
    for task_id, status in statuses.items():
        expect(card(page, task_id)).to_have_attribute("data-status", status)


def expect_run(page, word):
    expect(page.get_by_role("banner").locator("[data-status]")).to_have_text(word)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def panel(page, name="Task"):
    return page.get_by_role("region", name=name, exact=True)


def part(page, name):
    return page.get_by_role("article", name=name, exact=True)


def watch(page, site, document, task="", **body):
    run_id = site.start_run(document, **body)
    page.goto(f"/runs/{run_id}/" + (task and f"?task={task}"))
    return run_id


def show(page, task_id):
    """Select a task wherever its card is."""
    card(page, task_id).dispatch_event("click")
    expect(panel(page).get_by_role("heading", level=2)).to_have_text(task_id)
