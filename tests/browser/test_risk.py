import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.helpers import variables_of
from tests.site.test_risk_pages import BRAZIL, PERU, skirmish

pytestmark = pytest.mark.browser


def wait_for(page, words):
    expect(page.locator("#announcer")).to_contain_text(words)
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def test_a_turn_on_the_map_of_a_phone(page, visit, student, course):
    game = skirmish(student, course, brazil=30)
    page.set_viewport_size({"width": 360, "height": 740})
    visit(page, game.get_absolute_url(), student)
    page.get_by_role("button", name="Brazil: yours").click()
    page.get_by_role("button", name="Place", exact=True).click()
    wait_for(page, "Attack a neighbour")

    page.get_by_role("button", name="Brazil: yours").click()
    expect(page.locator(".marker.is-target")).to_have_count(3)
    page.get_by_role("button", name="Peru: Blue").click()
    expect(page.locator("#odds")).to_contain_text(">99% to conquer with 32 against 2")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="Attack to the end").click()
    wait_for(page, "You took Peru!")
    expect(page.locator(".marker.is-chosen")).to_have_id(f"at-{PERU}")
    assert_accessible(page)


def test_the_map_by_keyboard(page, visit, student, course):
    game = skirmish(student, course, brazil=200)
    visit(page, game.get_absolute_url(), student)
    page.locator("#world-window").focus()
    page.keyboard.press("Tab")
    expect(page.locator(f"#at-{BRAZIL}")).to_be_focused()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Venezuela")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("p")
    wait_for(page, "Placed 3 armies on Venezuela.")
    page.keyboard.press("s")
    wait_for(page, "Fortify once")
    page.keyboard.press("e")
    wait_for(page, "Blue: ")
    assert variables_of(game)["turns"] == 2
