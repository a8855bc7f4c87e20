import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.helpers import begin, let_bot_play

pytestmark = pytest.mark.browser


def test_finding_a_coefficient_and_following_its_equations(page, visit, student, teacher, course):
    game = begin(student, course, coefficients={"boat_factor": 3.5})
    let_bot_play(game, "steward", turns=4)
    visit(page, reverse("game_equations", args=[game.pk]), student)
    assert_accessible(page)
    page.get_by_role("searchbox").fill("zebra")
    expect(page.get_by_text("Nothing matches.")).to_be_visible()
    page.get_by_role("searchbox").fill("boat")
    expect(page.locator("[data-search]:visible")).to_have_count(2)
    assert_accessible(page)

    page.get_by_role("link", name="Boat factor", exact=True).click()
    assert_accessible(page)
    page.get_by_role("link", name="lake abundance").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Lake abundance")
    page.get_by_role("link", name="Work", exact=True).first.click()
    expect(page.get_by_text("Health and schooling make a better worker.")).to_be_in_viewport()
    page.get_by_role("button", name="Open all").click()
    expect(page.get_by_role("button", name="Close all")).to_be_visible()
    expect(page.get_by_text("One net covers two people.")).to_be_visible()

    visit(page, reverse("state_equations", args=[course.pk, game.starting_state_id]) + "?q=boat", teacher)
    expect(page.get_by_text("default 2")).to_be_visible()
    assert_accessible(page)
    visit(page, reverse("state_equation", args=[course.pk, game.starting_state_id, "people"]))
    assert_accessible(page)
