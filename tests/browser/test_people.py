"""From a projected code to a student's games, and each page about people on the way."""

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from playwright.sync_api import expect

from main.models import Invitation
from main.people.sections import add_section
from tests.browser.checks import assert_accessible
from tests.helpers import PASSWORD

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_load_state()


def choose_password(page, again=PASSWORD):
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(again)


def test_faculty_pages(page, visit, course, teacher, student, classmate, other_teacher):
    lab = add_section(course, "Lab")
    course.group.user_set.add(User.objects.create_user("rostered"))
    Invitation.objects.create(course=course, user=other_teacher, section=lab)
    routes = [("rename_section", lab.pk), ("delete_section", lab.pk), ("remove_teacher", teacher.pk)]
    for route, *ids in [*routes, ("password_links",), ("people",)]:
        visit(page, reverse(route, args=[course.pk, *ids]), teacher)
        assert_accessible(page)

    page.get_by_label("Tick all on this page").check()
    press(page, "Move")
    assert_accessible(page)
    page.get_by_label("Lab").check()
    press(page, "Move")
    expect(page.get_by_text("3 students are now in Lab")).to_be_visible()
    page.get_by_role("checkbox", name="Ada Mensah").check()
    press(page, "Remove…")
    assert_accessible(page)
    press(page, "Remove them")
    for who in ("nobody", classmate.email):
        page.get_by_label("Username or e-mail address").fill(who)
        press(page, "Invite to teach")
        assert_accessible(page)
    press(page, "Invite to teach")
    expect(page.get_by_text("Invited, and yet to answer")).to_be_visible()

    page.get_by_role("link", name="Password link").filter(has_text="rostered").click()
    press(page, "Make a link")
    press(page, "Copy the link")
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert_accessible(page)
    link = page.locator("#link").inner_text()
    page.goto(link)
    assert_accessible(page)
    choose_password(page)
    press(page, "Set password and sign in")
    expect(page.get_by_role("heading", name="My games")).to_be_visible()
    page.goto(link)
    assert_accessible(page)


def test_joining(page, visit, course, teacher, other_teacher):
    visit(page, reverse("people", args=[course.pk]), teacher)
    page.get_by_role("link", name="Show the join code").click()
    page.wait_for_load_state()
    assert page.get_by_alt_text("QR code").evaluate("(image) => image.naturalWidth") > 0
    assert_accessible(page)
    code = page.locator(".join-code").inner_text()
    press(page, "Sign out")

    page.get_by_role("link", name="Join a course with a code").click()
    for typed in ("wrong", code.lower()):
        page.get_by_label("Course code").fill(typed)
        press(page, "Continue")
        assert_accessible(page)
    page.get_by_label("Full name").fill("Kofi Boateng")
    page.get_by_label("Username").fill("Kofi")
    choose_password(page, again="a slip")
    press(page, "Create my account and join")
    assert_accessible(page)
    choose_password(page)
    press(page, "Create my account and join")
    expect(page.get_by_role("heading", name="My games")).to_be_visible()

    visit(page, reverse("join_section", args=[code]), other_teacher)
    assert_accessible(page)
    press(page, "That is not me")
    expect(page.get_by_label("Full name")).to_be_visible()
