"""From a roster to a student signed in by the campus."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.cas_server import cas_server
from tests.helpers import ROOT

pytestmark = pytest.mark.browser


def test_a_rostered_student_signs_in_through_the_campus(page, visit, teacher, course, settings):
    visit(page, reverse("roster", args=[course.pk]), teacher)
    assert_accessible(page)
    page.get_by_label("Or paste a list").fill("Awa Diallo")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("alert")).to_contain_text("Row 1")
    assert_accessible(page)

    page.get_by_label("Or paste a list").clear()
    page.get_by_label("Upload a file").set_input_files(ROOT / "tests" / "data" / "rosters" / "canvas.csv")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("row", name="Zoë Müller")).to_contain_text("New account")
    assert_accessible(page)
    page.get_by_role("button", name="Apply the roster").click()
    expect(page.get_by_text("3 added")).to_be_visible()

    page.context.clear_cookies()
    with cas_server() as cas:
        settings.CAS_SERVER_URL, cas.person = cas.url, ("zm12", {})
        visit(page, f"{reverse('campus_sign_in')}?next={reverse('my_games', args=[course.pk])}")
        expect(page.get_by_role("navigation", name="Account")).to_contain_text("Zoë Müller")
    assert page.url.endswith(reverse("my_games", args=[course.pk]))
