"""The debrief in a browser."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from main.models import Reflection
from tests.browser.checks import assert_accessible
from tests.helpers import let_bot_play

pytestmark = [pytest.mark.browser, pytest.mark.debrief]


def test_a_reflection_survives_leaving_and_prints_and_a_what_if_is_compared(page, visit, student, game):
    let_bot_play(game, "idle", 3)
    debrief, words = reverse("debrief", args=[game.pk]), "We fished too much.\nNext time, less."
    visit(page, debrief, student)
    page.get_by_label("What did you try").fill(words)
    page.get_by_role("link", name="Reports").click()
    visit(page, debrief)
    expect(page.get_by_label("What did you try")).to_have_value(words)
    expect(page.get_by_text("Not saved yet")).to_be_visible()

    page.emulate_media(media="print")
    expect(page.locator("#reflection-printed")).to_be_visible()
    expect(page.locator("#reflection-printed")).to_have_text(words)
    expect(page.get_by_role("button")).to_have_count(0)
    page.emulate_media(media="screen")

    page.get_by_role("button", name="Save the reflection").click()
    expect(page.get_by_text("Your instructor can read it.")).to_be_visible()
    assert (Reflection.objects.get().text, page.evaluate("localStorage.length")) == (words, 0)
    assert_accessible(page)

    page.get_by_label("Play again from").select_option(label="Season 3")
    page.get_by_role("button", name="Start a what-if").click()
    expect(page.get_by_text("This is a what-if")).to_be_visible()
    let_bot_play(game.branches.get(), "steward", 1)
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_role("heading", name="Since the paths parted")).to_be_visible()
    page.wait_for_function("() => [...document.images].every((image) => image.naturalWidth)")
    assert_accessible(page)
