import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.helpers import begin, variables_of

pytestmark = pytest.mark.browser


def test_dealing_skipping_and_choosing_a_triplet(page, visit, student, course):
    game = begin(student, course, "mod10-1/winnable")
    visit(page, game.get_absolute_url(), student)
    page.get_by_role("button", name="Deal a card").dblclick()
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    assert variables_of(game)["turns"] == 1
    expect(page.get_by_role("group", name="Pile 2, the current one").get_by_role("img")).to_have_count(3)

    page.keyboard.press("s")
    expect(page.locator("#announcer")).to_contain_text("Now it matters which triplet you take.")
    expect(page.locator(".triplet").first).to_be_focused()
    assert_accessible(page)

    second = variables_of(game)["valid_triplets"][1]
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    page.keyboard.press("2")
    expect(page.locator("#announcer")).to_contain_text("for the deck.")
    assert variables_of(game)["last_moves"][0]["move"] == second


def test_on_a_phone_the_next_move_stays_in_sight(page, visit, student, course):
    page.set_viewport_size({"width": 360, "height": 640})
    visit(page, begin(student, course, "mod10-1/winnable").get_absolute_url(), student)
    page.get_by_role("button", name="Skip to the next choice").click()
    expect(page.locator(".triplet").first).to_be_in_viewport(ratio=0.99)
