"""The projector, the instructor's view and the student's lobby keep up with a room by themselves."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from main.live import snapshot
from main.matches import clock, opening, seating
from tests.browser.checks import assert_accessible
from tests.live.hosting import page_of
from tests.matches.rooms import decide, games, lobby, new_student

pytestmark = pytest.mark.browser
PATIENCE_MS = 20_000


@pytest.fixture
def room(live_server):
    snapshot.forget()
    return lobby(1, "dilemma-1/default", table_size=2, seconds=600)


def test_the_projector_follows_the_room(page, visit, room):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, page_of(room, "projector") + "?names=yes", room.host)
    seating.enter(room, new_student(room.course, "latecomer"))
    expect(page.get_by_text("latecomer")).to_be_visible(timeout=PATIENCE_MS)

    seating.begin(room)
    expect(page.locator("#decided")).to_contain_text("0 of 2", timeout=PATIENCE_MS)
    expect(page.get_by_text("latecomer")).to_have_count(0)
    page.get_by_role("button", name="Pause").focus()
    for game in games(room):
        decide(game, {"move": "defect"})
    expect(page.locator("line-chart")).to_be_visible(timeout=PATIENCE_MS)
    expect(page.get_by_role("button", name="Pause")).to_be_focused()
    expect(page.get_by_role("timer")).to_contain_text("9:")
    assert page.evaluate("document.documentElement.scrollHeight") == 720
    assert_accessible(page)

    clock.end(room)
    successor, _is_new = opening.play_again(room, room.host, same_tables=True)
    page.wait_for_url("**" + page_of(successor, "projector"))


def test_a_waiting_student_is_taken_into_the_game(page, visit, room):
    visit(page, reverse("room_lobby", args=[room.pk]), room.attendees.get().user)
    seating.begin(room)
    page.wait_for_url("**" + games(room)[0].get_absolute_url())
