import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.helpers import begin, let_bot_play

pytestmark = [pytest.mark.browser, pytest.mark.debrief]

DRAWN = "() => { const image = document.querySelector('.graph-image'); return image.naturalWidth && image.currentSrc }"


def test_making_a_graph_of_two_games_and_saving_it(page, visit, student, course):
    game, other = begin(student, course), begin(student, course, seed=2)
    let_bot_play(game, "steward", turns=4)
    visit(page, reverse("graphs", args=[game.pk]), student)
    page.get_by_role("link", name="Score", exact=True).click()
    page.get_by_role("searchbox").fill("fatou")
    page.get_by_role("checkbox", name="Health: Fatou").check()
    page.get_by_role("checkbox", name=other.name).check()
    page.get_by_role("button", name="Draw the graph").click()
    expect(page.get_by_role("img", name="Graph: Score and Health")).to_be_visible()
    assert f"with={other.pk}" in page.wait_for_function(DRAWN).json_value()

    page.get_by_text("The numbers, as a table").click()
    expect(page.get_by_role("columnheader", name="Health: Fatou (health points)")).to_have_count(2)
    assert_accessible(page)
    with page.expect_download() as saving:
        page.get_by_role("link", name="CSV").click()
    assert saving.value.suggested_filename.endswith("score-and-health.csv")

    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    assert "narrow=1" in page.wait_for_function(DRAWN).json_value()
