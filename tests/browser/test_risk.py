import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.helpers import variables_of
from tests.presentation.test_risk_pages import BRAZIL, PERU, VENEZUELA, send, skirmish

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


def test_the_odds_follow_the_armies_box(page, visit, as_student, student, course):
    game = skirmish(student, course, armies=[30 if at == BRAZIL else 1 for at in range(42)])
    send(as_student, game, move="place", route=BRAZIL)
    visit(page, game.get_absolute_url(), student)
    page.locator("#field-route").select_option(f"{BRAZIL}-{PERU}")
    armies, odds, badge = page.get_by_label("Armies", exact=True), page.locator("#odds"), f"#at-{PERU} .chance"
    armies.fill("1")
    expect(odds).to_contain_text("42% to conquer with 1 against 1")
    expect(page.locator(badge)).to_have_text("42%")
    for typed, words in {"0": "1 or more", "33": "at most 32", "": ">99% to conquer with 32 against 1"}.items():
        armies.fill(typed)
        expect(odds).to_contain_text(words)
    armies.press_sequentially("2a")
    wait_for(page, "Peru")
    assert variables_of(game)["log"][0]["amount"] == 2


def test_a_phone_shows_the_dice_with_their_button_and_then_the_rivals_turns(page, visit, as_student, student, course):
    game = skirmish(student, course, armies=[{BRAZIL: 90, VENEZUELA: 90, PERU: 9}.get(at, 2) for at in range(42)])
    send(as_student, game, move="place", route=BRAZIL)
    page.set_viewport_size({"width": 360, "height": 640})
    visit(page, game.get_absolute_url(), student)
    page.locator("#field-route").select_option(f"{BRAZIL}-{PERU}")
    page.get_by_role("button", name="Roll once").click()
    wait_for(page, "Peru held.")
    expect(page.locator(".rolls")).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("button", name="Roll once")).to_be_in_viewport(ratio=0.9)
    page.get_by_role("button", name="Stop attacking").click()
    wait_for(page, "Fortify once")
    page.get_by_role("button", name="End the turn without").click()
    wait_for(page, "Blue: ")
    expect(page.locator(".account")).to_be_in_viewport(ratio=0.99)
