import pytest
from django.urls import reverse
from playwright.sync_api import expect

from main.models import Tournament
from tests.browser.checks import assert_accessible
from tests.helpers import address, run_jobs
from tests.tournaments.tournament_helpers import play, send_entry, set_up


def test_a_tournament_from_its_form_to_a_replay(page, visit, course, teacher, student):
    home = reverse("tournaments", args=[course.pk])
    visit(page, home, teacher)
    page.get_by_role("link", name="New tournament").click()
    page.get_by_role("link", name="dilemma").click()
    page.get_by_label("Name", exact=True).fill("Autumn cup")
    page.get_by_role("group", name="Deadline").get_by_label("Date").fill("2999-01-01")
    page.get_by_role("button", name="Open it to students").click()
    expect(page.get_by_role("heading", name="Entered: 0 of 1")).to_be_visible()

    visit(page, home, student)
    page.get_by_role("link", name="Enter a strategy").click()
    page.get_by_label("Name of your entry").fill("Never forgets")
    page.get_by_role("button", name="State machine").click()
    page.get_by_role("group", name="Mood 2").get_by_label("If they cooperate").select_option("Mood 2")
    assert_accessible(page)
    page.get_by_role("button", name="Try it against house bots").click()
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("heading", name="Ranking")).to_be_visible(timeout=15_000)
    page.get_by_role("link", name="Change it, or enter it").click()
    page.get_by_role("button", name="Save my entry").click()
    expect(page.get_by_text("You entered “Never forgets”")).to_be_visible()
    assert Tournament.objects.get().entries.get().genes["mood_2_after_c"] == 2

    visit(page, home, teacher)
    page.get_by_role("link", name="Autumn cup").click()
    page.get_by_role("button", name="Close the entries now").click()
    expect(page.get_by_text("Students who have entered: 1 of 1")).to_be_visible()
    assert not Tournament.objects.get().has_closed
    page.get_by_role("button", name="Close the entries and run it").click()
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    run_jobs()
    page.get_by_role("button", name="Publish under entry names").click(timeout=15_000)
    expect(page.get_by_role("button", name="Hide from students")).to_be_visible()

    visit(page, home, student)
    page.get_by_role("link", name="See the results").click()
    assert_accessible(page)
    page.get_by_role("region", name="Heat map").get_by_role("link").first.click()
    expect(page.get_by_role("heading", name="Game 1 of 40")).to_be_visible()
    expect(page.get_by_text("Cooperated").first).to_be_visible()


def test_enter_in_the_name_box_saves_the_entry(page, visit, as_teacher, course, student):
    visit(page, address("tournament_entry", set_up(as_teacher, course)), student)
    page.get_by_label("Name of your entry").fill("Echo")
    page.keyboard.press("Enter")
    expect(page.get_by_text("You entered “Echo”")).to_be_visible()


@pytest.mark.parametrize("format_", Tournament.Format.values)
def test_a_long_name_leaves_the_scores_on_a_phone(page, visit, as_teacher, as_student, course, teacher, format_):
    cup = set_up(as_teacher, course, format=format_, house_bots=["defector"])
    send_entry(as_student, cup, "W" * 40)
    url = play(as_teacher, cup).get_absolute_url()
    page.set_viewport_size({"width": 360, "height": 800})
    for path in (url, f"{url}1/", f"{url}2/", f"{url}1/against/2/"):
        visit(page, path, teacher)
        spills = page.evaluate(
            "[...document.querySelectorAll('html, .sideways')].map(box => box.scrollWidth - box.clientWidth)"
        )
        assert set(spills) == {0}, path


def test_a_phone_shows_the_whole_name_in_the_head_to_head_table(page, visit, as_teacher, as_student, course, teacher):
    cup = set_up(as_teacher, course, house_bots=["defector"])
    send_entry(as_student, cup, "Bot’s guess at a strategy, number 12")
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, play(as_teacher, cup).get_absolute_url(), teacher)
    cut = page.locator(".heat tbody th").evaluate_all("cells => cells.map(cell => cell.scrollWidth > cell.clientWidth)")
    assert cut == [False, False]
