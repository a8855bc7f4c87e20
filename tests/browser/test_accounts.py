"""Joining two accounts, and a deadline in the browser's own zone."""

from datetime import UTC, datetime

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.accounts.test_merging import CANVAS, add_roster
from tests.browser.checks import assert_accessible
from tests.browser.test_people import press
from tests.helpers import address
from tests.tournaments.tournament_helpers import set_up

pytestmark = pytest.mark.browser


def test_joining_a_suggested_pair(page, visit, course, teacher, student):
    add_roster(course, CANVAS)
    visit(page, reverse("people", args=[course.pk]), teacher)
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_label("Keep “student”")).to_be_checked()
    assert_accessible(page)
    press(page, "Join the accounts")
    expect(page.get_by_text("Tell them to sign in as student")).to_be_visible()


def test_a_deadline_in_the_browsers_zone(browser, visit, course, teacher, as_teacher):
    cup = set_up(as_teacher, course)
    with browser.new_context(timezone_id="Asia/Tokyo", locale="en-US", reduced_motion="reduce") as context:
        page = context.new_page()
        visit(page, reverse("account"), teacher)
        visit(page, address("edit_tournament", cup))
        date, time = page.get_by_label("Date", exact=True), page.get_by_label("Time", exact=True)
        expect(time).to_have_value("21:00")
        time.press("Backspace")
        press(page, "Save")
        expect(time).to_be_focused()  # Half a time is not sent as none.
        time.fill("")
        date.fill("2998-06-01")
        press(page, "Save")
        expect(page.get_by_text("Enter by 1 Jun 2998, 23:59 JST")).to_be_visible()
    cup.refresh_from_db()
    assert cup.deadline == datetime(2998, 6, 1, 14, 59, tzinfo=UTC)
