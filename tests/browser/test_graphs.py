import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.helpers import begin, let_bot_play

pytestmark = [pytest.mark.browser, pytest.mark.debrief]


def test_making_a_graph_of_two_games_and_saving_it(page, visit, student, course):
    game, other = begin(student, course), begin(student, course, seed=2)
    let_bot_play(game, "steward", turns=4)
    visit(page, reverse("graphs", args=[game.pk]), student)
    page.get_by_role("link", name="Score", exact=True).click()
    page.get_by_role("searchbox").fill("fatou")
    page.get_by_role("checkbox", name="Health: Fatou").check()
    page.get_by_role("checkbox", name=other.name).check()
    page.get_by_role("button", name="Draw the graph").click()
    expect(page.get_by_role("group", name="Graph: Score and Health")).to_contain_text(f"B: {other.name}")

    page.get_by_text("The numbers, as a table").click()
    expect(page.get_by_role("columnheader", name="Health: Fatou (health points)")).to_have_count(2)
    assert_accessible(page)
    with page.expect_download() as saving:
        page.get_by_role("link", name="CSV").click()
    assert saving.value.suggested_filename.endswith("score-and-health.csv")


def test_values_are_read_by_pointer_keyboard_and_touch(page, visit, student, course):
    game = begin(student, course)
    let_bot_play(game, "steward", turns=4)
    visit(page, reverse("graphs", args=[game.pk]) + "?y=rainfall", student)
    plot, readout = page.get_by_role("slider", name="Rainfall (mm)"), page.locator(".chart-readout")
    plot.hover()
    expect(readout).to_have_text("Season 2Rainfall745")
    page.mouse.move(0, 0)
    expect(readout).to_have_count(0)

    plot.focus()
    page.keyboard.press("ArrowRight")
    expect(readout).to_contain_text("Season 3Rainfall256Drought")
    page.keyboard.press("End")
    expect(plot).to_have_attribute("aria-valuetext", re.compile(r"^Season 4\. Rainfall: 1,179"))
    page.keyboard.press("Escape")
    expect(readout).to_have_count(0)

    page.set_viewport_size({"width": 360, "height": 800})
    plot.scroll_into_view_if_needed()
    box, finger = plot.bounding_box(), page.context.new_cdp_session(page)
    place = {"x": box["x"] + box["width"] / 4, "y": box["y"] + 20}
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [place]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(readout).to_contain_text("Season 1Rainfall1,562")
    shown = readout.bounding_box()
    assert 0 <= shown["x"] <= 360 - shown["width"]
