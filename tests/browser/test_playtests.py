"""A test-play in a browser."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from main.playtests import starting
from tests.browser.checks import assert_accessible
from tests.helpers import run_jobs

pytestmark = [pytest.mark.browser, pytest.mark.jobs]


def test_from_the_library_to_a_bots_game(page, visit, teacher, course, own_state, monkeypatch):
    monkeypatch.setattr(starting, "GAMES", 3)
    visit(page, reverse("states", args=[course.pk]), teacher)
    page.get_by_role("button", name="Test-play").first.click()
    expect(page.get_by_text("The first results appear here")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("heading", name="About as hard as the default")).to_be_visible(timeout=15_000)
    page.wait_for_function("() => [...document.images].every((image) => image.naturalWidth)")
    assert_accessible(page)

    page.get_by_role("link", name="typical game: Strong bot").click()
    page.get_by_role("link", name="Next step").click()
    expect(page.get_by_role("link", name="Next step")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Season 2", exact=True)).to_be_visible()
    assert_accessible(page)
