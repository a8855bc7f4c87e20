import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.helpers import skip_without

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        skip_without("Chromium or Chrome, on PATH or named by CHROMIUM")
    # Playwright runs an event loop in this thread, which Django mistakes for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that fails its test on any script error or breach of the Content-Security-Policy."""
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce") as context:
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        yield page
    assert errors == []


@pytest.fixture
def visit(live_server, client_of):
    """Open a path of the test site in a page, signed in as someone."""

    def visit(page, path, user=None):
        if user:
            session = client_of(user).cookies["sessionid"].value
            page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        return page.goto(live_server.url + path)

    return visit
