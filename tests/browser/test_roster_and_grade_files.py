"""The choices that a browser sends from the roster's preview and from Exports."""

import pytest
from django.urls import reverse

from main.models import Assignment, Game
from tests.helpers import begin

pytestmark = pytest.mark.browser


def test_the_preview_takes_an_encoding_and_a_column(page, visit, teacher, course):
    visit(page, reverse("roster", args=[course.pk]), teacher)
    content = "Name;Email;Grupa\nŁukasz Wrona;lw@example.edu;Środa".encode("cp1250")
    page.get_by_label("Upload a file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Encoding", exact=True).select_option("cp1250")
    page.get_by_label("Grupa").select_option(label="Section")
    page.get_by_role("button", name="Preview again").click()
    page.get_by_role("cell", name="Środa").wait_for()
    page.get_by_role("button", name="Apply the roster").click()
    page.get_by_text("1 added").wait_for()
    assert course.sections.get(name="Środa").students.get().first_name == "Łukasz"


def test_a_download_follows_the_dropdown_without_show(page, visit, teacher, course, student, game):
    other = begin(student, course, "village-2/default")
    Assignment.objects.filter(pk=other.offering_id).update(title="Second homework")
    Game.objects.update(turn=1, score=1)
    Game.objects.filter(pk=other.pk).update(score=42)
    visit(page, f"{reverse('exports', args=[course.pk])}?state={game.starting_state_id}", teacher)
    page.locator("select[name=state]").select_option(label="Second homework")
    assert page.get_by_text("The files follow your new choice").is_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the grades").click()
    headings, row = download.value.path().read_text(encoding="utf-8").splitlines()
    assert (headings.endswith('"MVSim Second homework"'), row.endswith(",42")) == (True, True)
