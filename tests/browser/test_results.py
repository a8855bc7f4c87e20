"""The live view's refreshing, and the accessibility of class results."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from main.models import Game, Offering
from tests.browser.checks import assert_accessible
from tests.results.class_helpers import game_like, new_student

pytestmark = [pytest.mark.browser, pytest.mark.debrief]

SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
COUNT_FETCHES = (
    "() => { const real = fetch; window.fetches = 0; window.fetch = (...all) => (fetches++, real(...all)); }"
)


def test_the_live_view_refreshes_in_place_and_rests_while_hidden(page, visit, teacher, course, game):
    games = [game_like(game, new_student(course, f"s{number}"), score=-number) for number in range(30)]
    page.clock.install()
    visit(page, reverse("class_games", args=[course.pk]) + "?order=score", teacher)
    link = page.locator(f"#debrief-{games[20].pk}")
    link.focus()
    scroll = page.evaluate("scrollY")
    assert scroll > 0

    Game.objects.filter(pk=games[20].pk).update(score=-17.5)
    page.clock.fast_forward(10_000)
    expect(page.locator("tbody tr").nth(19)).to_contain_text("−17.5")
    expect(link).to_be_focused()
    assert page.evaluate("scrollY") == scroll

    page.evaluate(COUNT_FETCHES)
    page.evaluate(SET_HIDDEN, True)
    Game.objects.filter(pk=games[20].pk).update(score=-17.7)
    page.clock.fast_forward(60_000)
    assert page.evaluate("fetches") == 0
    page.evaluate(SET_HIDDEN, False)
    expect(page.locator("tbody")).to_contain_text("−17.7")

    page.context.clear_cookies()
    page.clock.fast_forward(10_000)
    expect(page.locator("#live-status")).to_contain_text("Not up to date")
    expect(link).to_be_focused()


def test_class_results_are_accessible(page, visit, teacher, course, game, student, classmate):
    game_like(game, student, trouble="Kodjo is ill.", trouble_severity="warning")
    Offering.objects.update(high_scores="aliases")
    paths = [reverse(route, args=[course.pk]) for route in ("class_statistics", "class_high_scores", "exports")]
    for path in [*paths, reverse("high_scores", args=[course.pk, game.offering_id])]:
        visit(page, path, teacher)
        assert_accessible(page)


def test_statistics_cut_no_number_short_on_a_phone(page, visit, teacher, course, game, student, classmate):
    game_like(game, student, score=102_382_780)
    page.set_viewport_size({"width": 360, "height": 800})
    visit(page, reverse("class_statistics", args=[course.pk]), teacher)
    region = page.get_by_role("region", name="Statistics")
    expect(region).to_contain_text("102,382,780")
    assert region.evaluate("region => region.scrollWidth <= region.clientWidth")
