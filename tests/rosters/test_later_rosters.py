"""Saying how to read a roster, and bringing a second one."""

import html
import re
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from main.models import RosterEntry
from tests.helpers import ROOT, form_of, text_of
from tests.rosters.test_rosters import CANVAS, Page
from tests.rosters.test_workbooks import workbook

MORE = ROOT / "tests" / "data" / "rosters" / "more"


@pytest.fixture
def rosters(as_teacher, course):
    return Page(as_teacher, course)


def again(rosters, page, **choices):
    source = html.unescape(re.search(r'name="source" value="([^"]+)"', page.text)[1])
    return rosters.preview(source=source, **choices)


def grade_rows(rosters, system):
    return rosters.client.get(reverse("export_grades", args=[rosters.course.pk]), {"system": system}).text.split("\r\n")


def test_the_encoding_is_named_without_uploading_again(rosters, course):
    first = rosters.preview(file=SimpleUploadedFile("class.csv", (MORE / "code-page.csv").read_bytes()))
    assert "name its encoding: “£ukasz Wrona”" in text_of(first)
    apply = reverse("apply_roster", args=[course.pk])
    unseen = rosters.client.post(apply, form_of(first) | {"encoding": "cp1250"})
    assert "nothing was applied" in text_of(unseen)
    assert not course.students.exists()
    second = again(rosters, first, encoding="cp1250")
    rosters.client.post(apply, form_of(second) | {"encoding": "cp1250"})
    assert course.students.get(username="jcerny@example.edu").get_full_name() == "Jiří Černý"


def test_a_refused_file_can_be_explained_step_by_step(rosters):
    rows = ["ФИО;Логин", "Иван Петров;ip1"]
    page = rosters.preview(file=SimpleUploadedFile("class.csv", "\n".join(rows).encode("cp1251")))
    assert "“Èâàí Ïåòðîâ”. Name its encoding" in text_of(page)
    page = again(rosters, page, encoding="cp1251")
    assert "No column has usernames or addresses" in text_of(page)
    page = again(rosters, page, encoding="cp1251", column_1="USERNAME")
    assert "Иван Петров ip1 Everyone New account" in text_of(page)


def test_the_instructor_says_who_is_in_the_class(rosters, course):
    page = rosters.preview("Username;Rolle;Status\nib;Studentin;Registered from waitlist\nhq;Dozent;\nos;Studentin;")
    assert "1 row is left out for its role or status" in text_of(page)
    page = again(rosters, page, column_1="ROLE")
    assert "does not know the roles or statuses “Studentin” and “Dozent”" in text_of(page)
    settled = {"column_1": "ROLE", "standing": ["0 1 Dozent", "1 2 Registered from waitlist"]}
    assert all(f'<option value="{value}">' in page.text for value in settled["standing"])
    page = again(rosters, page, **settled)
    rosters.client.post(reverse("apply_roster", args=[course.pk]), form_of(page) | settled)
    assert sorted(one.username for one in course.students) == ["ib", "os"]


def test_another_sheet_is_chosen_without_uploading_again(rosters):
    book = workbook(Monday=[["Username"], ["ib1"]], Thursday=[["Username"], ["os2"]])
    page = rosters.preview(file=SimpleUploadedFile("class.xlsx", book))
    assert "The sheet “Monday” was read, and not “Thursday”" in text_of(page)
    assert "os2 Everyone New account" in text_of(again(rosters, page, sheet="Thursday"))


@pytest.mark.parametrize("choice", [{"encoding": "hex"}, {"header_row": "-1"}, {"column_0": "x"}, {"header_row": "99"}])
def test_a_bad_choice_is_explained(rosters, choice):
    page = rosters.preview(file=SimpleUploadedFile("class.csv", (MORE / "code-page.csv").read_bytes()))
    assert re.search('class="fault"|cannot be used yet', again(rosters, page, **choice).text)
    assert rosters.preview(source="forged").status_code == 302


def test_rows_that_cannot_be_read_are_shown_and_the_rest_applied(rosters, course):
    preview = rosters.preview("Name,Email\nAwa,awa\nWei Li,wei@example.edu")
    assert "Row 2: “awa” is not an e-mail address" in text_of(preview)
    rosters.confirm(preview)
    assert course.students.get().username == "wei@example.edu"


@pytest.mark.parametrize(
    ("kind", "row"),
    [
        ("lost-ids", '"Haas, Uli","6101","008001","uhaas","Lab 1",""'),
        ("late-names", '"Bell, Juno","","","jbell@example.edu","Everyone",""'),
        ("second-account", '"Stahl, Vera","6103","008003","vstahl","Lab 1",""'),
    ],
)
@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_two_rosters_make_one_student(rosters, course, kind, row, order):
    texts = [(MORE / f"{kind}-{number}.csv").read_text(encoding="utf-8") for number in order]
    for text in texts:
        rosters.apply(text)
    assert course.students.count() == 1
    assert grade_rows(rosters, "canvas")[1:-1] == [row]
    assert all("already matches" in text_of(rosters.preview(text)) for text in texts[1:])


def test_a_registrars_id_is_not_canvass(rosters, course):
    rosters.apply(CANVAS)
    rosters.apply('ID,Name,Username\n501,"MÜLLER, ZOË",zm12\n500,Wei Li,wl1')
    assert '"Müller, Zoë","500","0070","zm12","Monday",""' in grade_rows(rosters, "canvas")
    assert '"Li, Wei","","","wl1","Everyone",""' in grade_rows(rosters, "canvas")
    assert course.students.count() == 4


def test_a_roster_corrects_only_what_a_roster_wrote(rosters, course):
    rosters.apply("Username,Name,Email\na,Awa Dialo,a@x.edu\nb,Wei Lee,b@x.edu\nc,Omar Sad,c@x.edu")
    User.objects.filter(username__in="bc").update(password="set")
    User.objects.filter(username="c").update(first_name="Omi")
    later = "Username,Name,Email\na,Awa Diallo,a@y.edu\nb,Wei Li,b@y.edu\nc,Omar Said,c@y.edu"
    assert "name was Awa Dialo address was a@x.edu" in text_of(rosters.preview(later))
    rosters.apply(later)
    assert {(one.get_full_name(), one.email) for one in course.students} == {
        ("Awa Diallo", "a@y.edu"),
        ("Wei Li", "b@x.edu"),
        ("Omi Sad", "c@x.edu"),
    }
    assert RosterEntry.objects.get(username="b").email == "b@y.edu"


def test_a_renamed_section_is_remembered(rosters, course):
    rosters.apply(CANVAS)
    course.sections.filter(name="Monday").update(name="Early birds")
    assert "already matches" in text_of(rosters.preview(CANVAS))
    rosters.apply("Username,Section\nad301,monday\nnew1,Monday\nnew2,Early birds")
    assert course.sections.get(name="Early birds").students.count() == 5
    assert course.sections.count() == 3


def test_an_upgrade_remembers_the_sections_of_earlier_rosters(rosters, course):
    rosters.apply(CANVAS)
    course.sections.update(roster_names=[])
    import_module("main.migrations.0012_remember_a_sections_roster_names").remember_present_names(apps, None)
    assert [section.roster_names for section in course.sections.all()] == [[], ["Monday"], ["Thursday"]]


def test_long_sections_are_shortened_and_stay_apart(rosters, course):
    roster = "Username,Section\n" + "".join(f"s{n},{'a' * 60}{n}{'z' * 60}\n" for n in range(3))
    rosters.apply(roster)
    assert [section.students.count() for section in course.sections.filter(is_default=False)] == [1, 1, 1]
    assert max(len(section.name) for section in course.sections.all()) <= 100
    assert "already matches" in text_of(rosters.preview(roster))
