"""One browser and one real server, shared by the tests of this package.

Playwright's sync API holds an event loop open on the main thread, which pytest-asyncio and Django's ORM both
refuse. Its fixture therefore ends with this package, before any other test starts.
"""

from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.chromium import ARGUMENTS, find_chromium

SCREENSHOTS = Path(__file__).parents[2] / "test-results"
# Chromium logs these by itself when a request is refused or the server is down, which tests cause on purpose.
EXPECTED_NOISE = ("the server responded with a status of 4", "net::ERR_", "WebSocket connection to")

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS)


@pytest.fixture(scope="session")
def sessions():
    """Each server's session cookies, because a sign-in link works once."""
    return {}


@pytest.fixture
def open_page(browser, sessions, request):
    """Opens a signed-in page in a new browser profile. Any console error or CSP violation fails the test."""
    contexts, errors = [], []

    def note_console(message):
        if message.type == "error" and not any(noise in message.text for noise in EXPECTED_NOISE):
            errors.append(message.text)

    def open_page(site, **options):
        defaults = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}
        context = browser.new_context(base_url=site.url, **defaults | options)
        contexts.append(context)
        context.set_default_timeout(15_000)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.on("console", note_console)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        if site in sessions:
            context.add_cookies(sessions[site])
        else:
            # Any sign-in spends the link that the server printed.
            context.request.get(site.swarm("login").stdout.strip())
            sessions[site] = context.cookies()
        return context.new_page()

    failures_before = request.session.testsfailed
    yield open_page
    for number, context in enumerate(contexts):
        if request.session.testsfailed > failures_before and context.pages:
            context.pages[-1].screenshot(path=SCREENSHOTS / f"{request.node.originalname}-{number}.png")
        context.close()
    assert not errors


@pytest.fixture
def page(open_page, site):
    return open_page(site)
