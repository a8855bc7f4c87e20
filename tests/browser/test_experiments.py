import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.helpers import run_jobs

pytestmark = [pytest.mark.browser, pytest.mark.jobs]


def test_a_student_breeds_a_champion_and_enters_it_in_a_tournament(page, visit, student, course):
    page.set_viewport_size({"width": 360, "height": 800})
    visit(page, reverse("my_games", args=[course.pk]), student)
    page.get_by_role("link", name="Lab", exact=True).click()
    expect(page.get_by_role("link", name="Lab", exact=True)).to_have_attribute("aria-current", "page")
    assert_accessible(page)

    state = course.sections.get().offerings.get(state__key="dilemma-1/default").state
    page.get_by_label("Starting state").select_option(str(state.pk))
    page.get_by_role("button", name="Evolve a champion").click()
    page.get_by_label("Bots in the pool").fill("3")
    page.get_by_label("Generations").fill("2")
    page.get_by_role("button", name="Run the experiment").click()
    expect(page.get_by_text("greater than or equal to 4")).to_be_visible()
    assert_accessible(page)

    page.get_by_label("Bots in the pool").fill("6")
    page.get_by_role("button", name="Run the experiment").click()
    expect(page.get_by_text("The results will appear here.")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("heading", name="The champion")).to_be_visible(timeout=15_000)
    assert_accessible(page)

    page.get_by_role("link", name="Enter it in a tournament").click()
    expect(page.get_by_role("checkbox", name="Evolution of memory-one")).to_be_checked()
