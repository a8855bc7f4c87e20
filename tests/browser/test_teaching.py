import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from main.models import Event, Game, Offering, State
from main.operations.archiving import archive
from tests.browser.checks import assert_accessible
from tests.browser.test_playing import end_season, field
from tests.helpers import PASSWORD, let_bot_play

pytestmark = pytest.mark.browser


def search(page, words):
    page.get_by_role("searchbox").fill(words)


def test_from_an_empty_course_to_a_student_playing_an_edited_scenario(browser, page, visit, teacher):
    visit(page, "/", teacher)
    page.get_by_role("button", name="Copy and edit the default").click()
    page.locator("#id_name").fill("A hard year")
    search(page, "family's money")
    page.get_by_role("textbox", name="Cash").fill("7,500")
    search(page, "living members")
    people = page.locator("#setting-people")
    people.get_by_role("button", name="Add one : People").click()
    people.get_by_label("Name").last.fill("Ama")
    people.get_by_role("button", name="Remove").first.click()
    search(page, "diseases adds")
    diseases = page.locator("#setting-custom_diseases")
    diseases.get_by_role("button", name="Add one").click()
    diseases.get_by_label("Name").fill("cholera")
    diseases.get_by_label("Chance").fill("1")
    diseases.get_by_label("latrines").check()
    page.get_by_role("button", name="Save and assign").click()

    page.get_by_label("Briefing").fill("Keep Ama alive.")
    page.get_by_label("Attempts").fill("1")
    page.get_by_text("Give students fewer decisions").click()
    page.get_by_label("Borrow").uncheck()
    page.get_by_role("button", name="Set the assignment").click()
    page.get_by_role("link", name="Show the join code").click()
    code = teacher.groups.get(course__isnull=False).course.sections.get().join_code

    with browser.new_context(viewport={"width": 390, "height": 800}) as phone:
        student = phone.new_page()
        visit(student, reverse("join_section", args=[code]))
        student.get_by_label("Full name").fill("Yaw Boateng")
        student.get_by_label("Username").fill("yaw")
        for password in student.locator("[type=password]").all():
            password.fill(PASSWORD)
        student.locator("main .btn-primary").click()
        student.get_by_role("button", name="Start A hard year").click()
        expect(student.get_by_text("Keep Ama alive.")).to_be_visible()
        expect(student.locator("#tally-cash")).to_have_text("7,500 CFA")
        expect(field(student, "borrow")).to_have_count(0)
        end_season(student)
        student.get_by_role("link", name="Full report").click()
        expect(student.locator(".report-top")).to_contain_text("cholera")
    variables = Game.objects.get().states.get(turn=0).data["variables"]
    assert [person["name"] for person in variables["people"]] == ["Fatou", "Ama"]


def test_changes_are_marked_and_reverted_and_an_untouched_save_changes_nothing(page, visit, teacher, own_state):
    visit(page, reverse("view_state", args=[own_state.course_id, own_state.pk]), teacher)
    search(page, "doctor fee")
    fee = page.locator("#setting-doctor_fee")
    fee.get_by_role("textbox").fill("50")
    search(page, "market buy")
    market = page.locator("#setting-market")
    market.get_by_role("button", name="Remove").first.click()
    search(page, "")
    page.get_by_label("Only what is changed").check()
    expect(page.locator(".setting:visible")).to_have_count(2)

    fee.get_by_role("button", name="Revert to 300").click()
    expect(fee.get_by_role("textbox")).to_have_value("300")
    market.get_by_role("button", name="Revert to the default").click()
    expect(market.get_by_role("button", name="Remove")).to_have_count(8)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Nothing had changed.")).to_be_visible()

    page.set_viewport_size({"width": 360, "height": 740})
    buttons = page.locator(".play-bar button")
    expect(buttons).to_have_count(4)
    assert len({button.bounding_box()["y"] for button in buttons.all()}) == 1


@pytest.mark.parametrize(
    ("key", "words", "setting"),
    [
        ("village-1/default", "children", "people"),
        ("village-1/default", "people education", "people"),
        ("village-1/default", "babies", "children"),
        ("risk-1/classic", "alaska", "armies"),
        ("dilemma-1/default", "grudger", "opponents"),
    ],
)
def test_a_search_opens_what_faculty_mean(page, visit, teacher, course, key, words, setting):
    visit(page, reverse("view_state", args=[course.pk, State.objects.get(key=key).pk]), teacher)
    search(page, words)
    expect(page.locator(f"#setting-{setting}")).to_be_visible()


def test_the_terms_can_be_saved_straight_after_a_test_play(page, visit, teacher, course, own_state):
    visit(page, reverse("offer_state", args=[course.pk, own_state.pk]), teacher)
    page.get_by_text("Give students fewer decisions").click()
    with page.expect_popup():
        page.get_by_role("button", name="Test-play with the ticked decisions").click(no_wait_after=True)
    page.get_by_role("button", name="Set the assignment").click()
    expect(page.get_by_text("” is set.")).to_be_visible()


def test_the_overview_folds_the_games_that_nobody_plays(page, visit, teacher, course, game):
    visit(page, reverse("teach", args=[course.pk]), teacher)
    expect(page.locator(".offered[open] h3")).to_have_text(["The village"])
    page.get_by_role("heading", name="Risk").click()
    duel = page.get_by_role("form", name="A duel")
    duel.get_by_role("button", name="Hide").click()
    expect(duel.get_by_role("button", name="Show", exact=True)).to_be_visible()


def test_an_archived_course_offers_no_change(page, visit, teacher, course, game, own_state):
    archive(course)
    tabs = ("teach", "people", "states", "events", "experiments", "tournaments", "my_games")
    editor = reverse("view_state", args=[course.pk, own_state.pk])
    changes = re.compile("^(Add|Delete|Edit|Import|New|Assign$|Password link|Remove|Rename|Upload)")
    for at, path in enumerate([*(reverse(tab, args=[course.pk]) for tab in tabs), editor]):
        visit(page, path, None if at else teacher)
        expect(page.get_by_text("This course is archived")).to_be_visible()
        expect(page.locator("main form[method=post] button:visible")).to_have_count(0)
        expect(page.get_by_role("link", name=changes)).to_have_count(0)
    search(page, "doctor fee")
    expect(page.locator("#field-doctor_fee")).to_be_disabled()


def test_faculty_pages_are_accessible(page, visit, teacher, course, game, own_state):
    let_bot_play(game, "idle", turns=2)
    state, shipped = [course.pk, own_state.pk], State.objects.get(key="village-1/fever")
    for path in [
        *(reverse(route, args=[course.pk]) for route in ("teach", "states", "import_state", "events", "my_games")),
        *(reverse(route, args=state) for route in ("offer_state", "delete_state")),
        reverse("view_state", args=[course.pk, shipped.pk]),
        reverse("edit_offering", args=[course.pk, Offering.objects.first().pk]),
        reverse("import_events", args=[course.pk, own_state.configuration_id]),
        reverse("report", args=[game.pk, 1]),
        reverse(
            "edit_event", args=[course.pk, Event.objects.get(name="Enough rain", configuration__key="village-1").pk]
        ),
    ]:
        visit(page, path, teacher)
        assert_accessible(page)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview")).to_be_visible()
    assert_accessible(page)

    visit(page, reverse("view_state", args=state))
    search(page, "plots")
    page.locator("#field-plots").fill("none")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("Plots")
    page.evaluate("document.querySelectorAll('details').forEach((category) => (category.open = true))")
    assert_accessible(page)
