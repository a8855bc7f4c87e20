"""Writing a reflection against a deadline, and marking by keyboard."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from main.models import Assignment, Mark, Reflection
from tests.browser.checks import assert_accessible
from tests.helpers import address, begin, let_bot_play

pytestmark = pytest.mark.browser


def test_late_text_is_kept_and_marking_needs_no_mouse(page, visit, student, classmate, assistant, course, game):
    assignment, debrief = game.offering, reverse("debrief", args=[game.pk])
    assignment.questions = [{"key": "a", "text": "Why?"}, {"key": "b", "text": "What next?"}]
    assignment.save()
    visit(page, debrief, student)
    page.get_by_label("Why?").fill("Saved")
    page.get_by_role("button", name="Save the reflection").click()
    expect(page.get_by_text("Your instructor can read it.")).to_be_visible()
    page.get_by_label("Why?").fill("Never saved")
    page.get_by_label("What next?").fill("For a removed question")
    assignment.closes, assignment.questions = timezone.now() - timedelta(minutes=1), assignment.questions[:1]
    assignment.save()
    visit(page, debrief)
    expect(page.get_by_text("not saved in time")).to_be_visible()
    expect(page.get_by_label("Why?")).to_have_value("Never saved")
    expect(page.get_by_text("For a removed question")).to_be_visible()

    assignment.closes = None
    assignment.save()
    Reflection.objects.create(game=begin(classmate, course), text="Mine")
    visit(page, address("mark_reflection", assignment, classmate.pk), assistant)
    expect(page.get_by_label("Mark, out of 10")).to_be_focused()
    page.keyboard.type("7\n")
    expect(page.get_by_role("heading", name="Ada Mensah")).to_be_visible()
    expect(page.get_by_label("Mark, out of 10")).to_be_focused()
    page.keyboard.type("9")
    page.keyboard.press("Tab")
    page.keyboard.type("Good")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("2 of 2 marked")).to_be_visible()
    assert set(Mark.objects.values_list("points", "comment")) == {(7, ""), (9, "Good")}


def test_the_way_to_the_reflection_fits_a_small_phone(page, visit, student, game):
    Assignment.objects.filter(pk=game.offering_id).update(questions=[{"key": "a", "text": "Why?"}])
    let_bot_play(game, "random")
    visit(page, game.get_absolute_url(), student)
    expect(page.get_by_role("link", name="write your reflection")).to_be_visible()
    assert_accessible(page)
