"""Every page, with real data in it and with errors showing."""

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from playwright.sync_api import expect

from main import demo
from main.models.courses import create_course
from tests.browser.checks import assert_accessible
from tests.helpers import begin, let_bot_play

pytestmark = pytest.mark.browser


def test_account_pages(page, visit, student, settings):
    settings.MVSIM_DEMO = True
    demo.install()
    link = [urlsafe_base64_encode(str(student.pk).encode()), default_token_generator.make_token(student)]
    for path in [
        reverse("password_reset"),
        reverse("password_reset_done"),
        reverse("password_reset_confirm", args=link),
        reverse("password_reset_confirm", args=["x", "y"]),
        "/nowhere/",
        reverse("login"),
    ]:
        visit(page, path)
        assert_accessible(page)
    page.get_by_label("Username").fill("student")
    page.get_by_label("Password").fill("wrong")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("alert")).to_be_visible()
    assert_accessible(page)


def test_game_pages(page, visit, student, teacher, course):
    student.groups.add(create_course("Ecology").group)
    rich, dead = begin(student, course), begin(student, course)
    let_bot_play(rich, "steward", turns=60)
    let_bot_play(dead, "idle")
    paths = {
        student: [
            reverse("home"),
            reverse("password_change"),
            reverse("my_games", args=[course.pk]),
            *(reverse(route, args=[rich.pk]) for route in ("game", "history", "rename_game", "delete_game")),
            reverse("report", args=[rich.pk, 60]),
            dead.get_absolute_url(),
        ],
        teacher: [reverse("class_games", args=[course.pk]), rich.get_absolute_url()],
    }
    for user, own_paths in paths.items():
        for path in own_paths:
            visit(page, path, user)
            page.wait_for_load_state("networkidle")
            assert_accessible(page)


def test_the_form_with_faults_and_its_help_open(page, visit, student, course):
    visit(page, begin(student, course, variables={"food_store": 600_000.0}).get_absolute_url(), student)
    page.get_by_label("Farming").fill("lots")
    page.get_by_text("Rest", exact=True).click()
    page.get_by_label("Hours that Fatou works").fill("20")
    page.get_by_role("button", name="End the season").click()
    expect(page.get_by_role("alert")).to_be_focused()
    page.get_by_role("alert").get_by_role("link", name="Fatou’s hours").click()
    expect(page.get_by_label("Hours that Fatou works")).to_be_focused()
    page.evaluate("document.querySelectorAll('details').forEach((help) => (help.open = true))")
    assert_accessible(page)
