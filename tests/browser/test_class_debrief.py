"""The class debrief, on a projector and a phone."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from main.models import Reflection
from tests.browser.checks import assert_accessible
from tests.helpers import begin, let_bot_play

pytestmark = [pytest.mark.browser, pytest.mark.debrief]


def test_names_stay_hidden_from_the_debrief_to_the_reflections(page, visit, teacher, course, game, classmate):
    let_bot_play(game, "steward", 3)
    let_bot_play(begin(classmate, course), "random")
    Reflection.objects.create(game=game, text="Ada fished too much.")
    visit(page, reverse("class_debrief", args=[course.pk]), teacher)
    expect(page.get_by_role("link", name="Ada Mensah")).to_be_visible()

    page.get_by_label("Paths of").select_option("cash")
    page.get_by_label("Hide names").check()
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("heading", name="Every student’s path: Cash (CFA)")).to_be_visible()
    page.wait_for_load_state()
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    expect(page.locator("main")).not_to_contain_text("Mensah")
    page.locator("#paths summary").click()
    assert_accessible(page)

    page.get_by_role("link", name="Reflections").click()
    expect(page.get_by_text("[name] fished too much.")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="Results", exact=True).first.click()
    expect(page.get_by_role("rowheader", name="Student 2")).to_be_visible()
    page.get_by_label("Hide names").uncheck()
    page.get_by_role("button", name="Show").click()
    page.get_by_role("link", name="Statistics").click()
    expect(page.get_by_role("link", name="Ada Mensah")).to_be_visible()


def test_the_first_chart_is_on_a_projectors_first_screen(page, visit, teacher, course, game):
    let_bot_play(game, "steward", 3)
    page.set_viewport_size({"width": 1100, "height": 780})
    visit(page, reverse("class_debrief", args=[course.pk]), teacher)
    assert page.locator(".class-chart").first.bounding_box()["y"] < 350

    page.get_by_text("More choices").click()
    page.get_by_label("Compare decisions in").select_option("whole")
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url("**span=whole*")
