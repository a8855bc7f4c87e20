"""Previewing and applying a roster."""

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError, connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from main.models import Assignment, CampusIdentity, CourseSection, Game, Invitation, RosterEntry
from main.models.courses import create_course
from main.people.enrolment import default_section
from tests.helpers import ROOT, form_of, text_of

CANVAS = (ROOT / "tests" / "data" / "rosters" / "canvas.csv").read_text(encoding="utf-8")


class Page:
    def __init__(self, client, course):
        self.client, self.course = client, course

    def preview(self, text="", **fields):
        return self.client.post(reverse("roster", args=[self.course.pk]), {"text": text, **fields})

    def confirm(self, preview):
        return self.client.post(reverse("apply_roster", args=[self.course.pk]), form_of(preview))

    def apply(self, text):
        assert self.confirm(self.preview(text)).url == reverse("people", args=[self.course.pk])


@pytest.fixture
def rosters(client_of, teacher, course):
    return Page(client_of(teacher), course)


def everything():
    links = (User.groups.through, CourseSection.students.through)
    models = (User, CourseSection, Assignment, Invitation, RosterEntry, Game, *links)
    return [list(model.objects.order_by("pk").values()) for model in models]


def test_a_preview_changes_nothing_and_applying_twice_is_applying_once(rosters, course):
    before = everything()
    preview = rosters.preview(file=SimpleUploadedFile("class.csv", CANVAS.encode("utf-16")))
    assert "Zoë Müller zm12 Monday new section New account" in text_of(preview)
    assert everything() == before

    rosters.confirm(preview)
    zoe = course.students.get(username="zm12")
    assert (zoe.first_name, zoe.last_name, zoe.has_usable_password()) == ("Zoë", "Müller", False)
    assert zoe.sections.get().name == "Monday"
    assert ["SIS User ID", "0070"] in zoe.roster_entries.get().identifiers

    after = everything()
    assert rosters.confirm(preview).status_code == 302
    assert "already matches" in text_of(rosters.preview(CANVAS))
    rosters.apply(CANVAS)
    assert everything() == after


def test_new_sections_have_the_courses_assignments(rosters, course, client_of):
    rosters.apply("Username,Section\na1,Monday\na2,MONDAY\na3,everyone")
    assert [section.name for section in course.sections.all()] == ["Everyone", "Monday"]
    assert default_section(course).offerings.first().state.name in text_of(
        client_of(User.objects.get(username="a1")).get("/", follow=True)
    )


def test_an_outsider_is_only_invited_and_nothing_of_theirs_is_shown(rosters, course):
    User.objects.create_user("ÉMILE", "private@example.org", "secret", first_name="Hidden")
    before = list(User.objects.values())
    roster = "Username,Name,Email,Section\némile,Someone Else,mine@example.org,Monday"
    page = text_of(rosters.preview(roster))
    assert "Will be invited" in page
    assert not any(secret in page for secret in ("ÉMILE", "private@", "Hidden"))
    rosters.apply(roster)
    assert (list(User.objects.values()), course.students.count()) == (before, 0)
    assert Invitation.objects.get(user__username="ÉMILE").section.name == "Monday"
    assert "Already invited" in text_of(rosters.preview(roster))
    rosters.apply(roster.replace("Monday", "Friday"))
    assert Invitation.objects.get().section.name == "Friday"


def test_a_student_moves_with_their_games_and_nobody_is_removed(rosters, course, student, classmate, game):
    roster = "Username,Name,Section\nSTUDENT,Another Name,Monday"
    assert "Moves section from Everyone" in text_of(rosters.preview(roster))
    rosters.apply(roster)
    rosters.apply("Username\nstudent")
    game.refresh_from_db()
    assert (game.section.name, student.sections.get().name) == ("Monday", "Monday")
    assert game.player.get_full_name() == "Ada Mensah"
    assert set(course.students) == {student, classmate}


def test_faculty_and_invited_faculty_are_skipped(rosters, course, other_teacher):
    Invitation.objects.create(course=course, user=other_teacher, as_faculty=True)
    before = everything()
    roster = "Username,Section\nteacher,Monday\nother-teacher,Monday"
    assert "2 instructors skipped." in text_of(rosters.preview(roster))
    rosters.apply(roster)
    assert everything() == before


def test_a_member_is_found_by_address_but_an_outsider_is_not(rosters, student, other_teacher):
    roster = "Username,Email\nam1,Student@example.org\not1,other-teacher@example.org"
    assert "Already here in the course as student" in text_of(rosters.preview(roster))
    rosters.apply(roster)
    assert dict(RosterEntry.objects.values_list("username", "user__username")) == {"am1": "student", "ot1": "ot1"}
    assert "Row 2: “student” is the same person as “am1” in row 1" in text_of(rosters.preview("am1\nstudent"))


def test_a_namesake_under_another_username_is_warned_of_but_not_matched(rosters, student):
    page = text_of(rosters.preview("Username,Name\nam7,ada MENSAH"))
    assert "second accounts" in page
    assert "same name as student" in page
    assert "second accounts" not in text_of(rosters.preview("Username,Name\nam7,Ada Mensah\nstudent,Ada Mensah"))


def test_an_address_that_two_rows_share_finds_nobody(rosters, student):
    assert "2 new accounts." in text_of(rosters.preview(f"Username,Email\na1,{student.email}\na2,{student.email}"))


def test_a_campus_name_means_its_owner_rather_than_a_local_namesake(rosters, site_admin):
    owner = CampusIdentity.objects.create(user=User.objects.create_user("site-admin-2"), name="site-admin").user
    rosters.apply("site-admin")
    assert Invitation.objects.get().user == owner


def test_a_plainer_roster_keeps_the_gradebooks_identifiers(rosters):
    rosters.apply(CANVAS)
    rosters.apply("Username,Section\nzm12,Thursday")
    entry = RosterEntry.objects.get(username="zm12")
    assert (entry.name, entry.identifiers[2], entry.made_account) == ("Zoë Müller", ["SIS User ID", "0070"], True)


def test_a_removed_student_is_invited_back_unless_they_could_never_accept(rosters, course):
    rosters.apply("a1\na2")
    User.objects.filter(username="a2").update(password="set")
    course.group.user_set.remove(*course.students)
    rosters.apply("a1\na2")
    assert (course.students.get().username, Invitation.objects.get().user.username) == ("a1", "a2")


def test_what_is_applied_is_what_was_previewed(rosters, course):
    preview = rosters.preview(CANVAS)
    User.objects.create_user("jo7")
    before = everything()
    again = rosters.confirm(preview)
    assert "nothing was applied" in text_of(again)
    assert everything() == before
    rosters.confirm(again)
    assert (course.students.count(), Invitation.objects.count()) == (2, 1)


def test_a_failure_at_the_last_step_leaves_nothing(rosters, monkeypatch):
    def collide(entries):
        raise IntegrityError

    preview, before = rosters.preview(CANVAS), everything()
    monkeypatch.setattr(RosterEntry.objects, "bulk_create", collide)
    assert "nothing was applied" in text_of(rosters.confirm(preview))
    assert everything() == before


def test_a_preview_applies_only_in_its_course_and_for_its_faculty(rosters, teacher, student, other_teacher, client_of):
    second = create_course("Second")
    teacher.groups.add(second.group, second.faculty_group)
    preview = rosters.preview(CANVAS)
    assert Page(rosters.client, second).confirm(preview).url == reverse("roster", args=[second.pk])
    for person in (student, other_teacher):
        page = Page(client_of(person), rosters.course)
        assert page.preview(CANVAS).status_code == page.confirm(preview).status_code == 404
    assert not RosterEntry.objects.exists()


@pytest.mark.parametrize(
    ("text", "content", "message"),
    [
        (" ", None, "Choose a file or paste a list"),
        ("a1", b"a2", "both a file and a pasted list"),
        ("a\0", None, "Null characters"),
        ("", b"", "file is empty"),
        ("", b"PK\x03\x04", "damaged or locked workbook"),
        ("", b"a" * 2_000_001, "larger than 2 MB"),
        ("Email\n<b>a</b>", None, "Row 2: “<b>a</b>” is not an e-mail address"),
        ("Username,Section\n" + "".join(f"s{n},{n}\n" for n in range(201)), None, "more than 200 sections"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_explained_and_kept(rosters, text, content, message):
    file = {} if content is None else {"file": SimpleUploadedFile("class.csv", content)}
    page = text_of(rosters.preview(text, **file))
    assert message in page
    assert " ".join(text.split()) in page


def test_a_thousand_students_take_a_few_dozen_queries(rosters, course):
    for offset in (0, 1):
        preview = rosters.preview("Username,Section\n" + "".join(f"s{n},S{(n + offset) % 4}\n" for n in range(1000)))
        with CaptureQueriesContext(connection) as queries:
            rosters.confirm(preview)
        assert len(queries) <= 80
        assert course.sections.get(name=f"S{offset}").students.filter(username="s0").exists()
    assert course.students.count() == 1000
