import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.helpers import begin

pytestmark = pytest.mark.browser


def test_a_series_by_keyboard_through_a_lost_connection(page, visit, student, course):
    series = {"opponents": ["grudger", "cooperator"], "shuffled": False}
    game = begin(student, course, "dilemma-1/default", variables=series, coefficients={"turns": 2})
    visit(page, game.get_absolute_url(), student)

    def press(key, announced):
        page.keyboard.press(key)
        expect(page.locator("#announcer")).to_contain_text(announced)
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")

    press("d", "You defected, and they cooperated. You got 5 points")
    expect(page.locator("#defect")).to_be_focused()
    page.context.set_offline(True)
    press("Enter", "The move may not have arrived.")
    page.context.set_offline(False)
    press("Enter", "You both defected.")
    press("c", "You both cooperated.")
    assert_accessible(page)

    page.keyboard.press("c")
    expect(page.get_by_role("heading", name="Opponent 1 was Grudger")).to_be_visible()
    assert_accessible(page)
