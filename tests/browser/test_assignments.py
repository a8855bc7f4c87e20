import pytest
from django.urls import reverse
from playwright.sync_api import expect

from main.models import Assignment, Game
from tests.browser.checks import assert_accessible
from tests.helpers import address

pytestmark = pytest.mark.browser


def test_a_homework_is_set_extended_and_begun(page, visit, teacher, student, course):
    course.sections.create(name="Tuesday")
    visit(page, reverse("teach", args=[course.pk]), teacher)
    page.get_by_role("link", name="New assignment").click()
    page.get_by_role("link", name="The fever comes").click()
    page.get_by_label("Title").fill("Homework 1")
    page.get_by_label("Briefing").fill("# Your task\n\nKeep **everyone** alive.")
    page.get_by_role("group", name="Closes").get_by_label("Date").fill("2040-01-01")
    expect(page.get_by_label("Tuesday")).to_be_hidden()
    page.get_by_label("Only some sections").check()
    page.get_by_label("Everyone (those in no other").check()
    page.get_by_role("button", name="Set the assignment").click()
    page.get_by_role("button", name="Hide all the others").click()
    homework = Assignment.objects.get(is_visible=True)

    visit(page, address("assignment_exceptions", homework))
    page.get_by_label("Student or section").select_option(label="Ada Mensah (student)")
    page.get_by_role("button", name="Give an exception").click()
    page.get_by_role("group", name="Closes").get_by_label("Date").fill("2040-01-08")
    assert_accessible(page)
    page.get_by_role("button", name="Save the exception").click()
    expect(page.get_by_text("closes 8 Jan 2040")).to_be_visible()

    visit(page, "/", student)
    page.get_by_role("link", name="Homework 1").click()
    expect(page.get_by_role("heading", name="Your task")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("heading", name="Your briefing")).to_be_visible()
    assert Game.objects.get().closes > homework.closes
