"""Join codes, and signing in afterwards."""

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.test import Client
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from main.models import CampusIdentity, Invitation, RosterEntry
from main.people.enrolment import default_section, enrol
from main.people.join_codes import plain_code, spaced_code
from main.people.sections import add_section
from tests.helpers import PASSWORD, text_of

NEWCOMER = {"name": "Kofi  van Dijk", "username": " Kofi ", "password": PASSWORD, "password_again": PASSWORD}


@pytest.fixture(autouse=True)
def _no_wrong_codes_yet():
    cache.clear()
    yield
    cache.clear()


@pytest.fixture
def lab(course):
    return add_section(course, "Lab")


@pytest.fixture
def link(lab):
    return reverse("join_section", args=[lab.join_code])


def sign_in(username, password=PASSWORD):
    return Client().post(reverse("login"), {"username": username, "password": password})


@given(st.lists(st.sampled_from(["", " ", "-", "–", "\t", "\xa0", "\u200b"]), min_size=8, max_size=8), st.booleans())
def test_a_code_survives_any_spacing_and_case(gaps, lower):
    typed = "".join(char + gap for char, gap in zip("BCD2FGH9", gaps, strict=True))
    assert plain_code(typed.lower() if lower else typed) == "BCD2FGH9"


def test_a_newcomer_joins_and_lands_on_my_games(client, lab, link):
    assert "Join a course with a code" in text_of(client.get(reverse("login")))
    assert client.post(reverse("join"), {"code": spaced_code(lab.join_code).lower()}).url == link
    page = client.post(link, NEWCOMER, follow=True)
    assert page.redirect_chain[-1][0] == reverse("my_games", args=[lab.course_id])
    user = lab.students.get()
    assert (user.username, user.get_full_name(), user.email) == ("kofi", "Kofi van Dijk", "")
    assert list(user.groups.all()) == [lab.course.group]
    assert sign_in("KOFI").status_code == 302


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"username": "STUDENT"}, "already has that"),
        ({"username": "student@example.org"}, "already has that"),
        ({"email": "Student@example.org"}, "already has that"),
        ({"username": "AB123"}, "ask your instructor for a password link"),
        ({"username": "ab@Uni.example"}, "on a class roster"),
        ({"email": "ab@uni.example"}, "on a class roster"),
        ({"username": "uni42"}, "campus account"),
        ({"username": "stud\u0435nt"}, "letters a to z"),
        ({"username": "a\0"}, "Null characters"),
        ({"name": "x" * 151}, "at most 150"),
        ({"password": "password", "password_again": "password"}, "too common"),
        ({"username": "kofi-annan", "password": "kofi-annan1", "password_again": "kofi-annan1"}, "too similar"),
        ({"password_again": "other"}, "not the same"),
    ],
)
def test_a_newcomer_is_refused(client, link, course, student, change, fault):
    RosterEntry.objects.create(course=course, user=student, username="ab123", email="AB@uni.example")
    CampusIdentity.objects.create(user=student, name="UNI42")
    assert fault in text_of(client.post(link, NEWCOMER | change))
    assert User.objects.count() == 1


def test_an_account_signs_in_on_the_way_and_confirms(client, link, lab, other_teacher):
    assert f'href="{reverse("login")}?next={link}"' in client.get(link).content.decode()
    page = client.post(reverse("login"), {"username": "other-teacher", "password": PASSWORD, "next": link}, follow=True)
    assert "Join Development Economics · Lab?" in text_of(page)
    client.post(link, NEWCOMER)
    assert not lab.students.exists()
    client.post(link, {"join_as": other_teacher.pk})
    assert list(lab.course.students) == list(lab.students.all()) == [other_teacher]


def test_an_invitations_section_outranks_the_code(client_of, link, course, other_teacher):
    seminar = add_section(course, "Seminar")
    Invitation.objects.create(course=course, user=other_teacher, section=seminar)
    client_of(other_teacher).post(link, {"join_as": other_teacher.pk})
    assert (other_teacher.sections.get(), Invitation.objects.count()) == (seminar, 0)


def test_a_code_changes_nothing_for_a_member(client_of, link, lab, course, student, teacher):
    enrol(student, default_section(course))
    for member in (student, teacher):
        assert "already in" in text_of(client_of(member).get(link))
        client_of(member).post(link, {"join_as": member.pk})
    assert (lab.students.count(), course.is_true_faculty(teacher)) == (0, True)


def test_close_reopen_and_renew(client, client_of, teacher, lab, link):
    faculty, url = client_of(teacher), reverse("section_code", args=[lab.course_id, lab.pk])
    assert client.get(link).status_code == 200
    assert "The code is closed" in text_of(faculty.post(url, {"action": "close"}, follow=True))
    assert "code is closed" in text_of(client.post(link, NEWCOMER))
    faculty.post(url, {"action": "open"})
    assert client.get(link).status_code == 200
    page = faculty.post(url, {"action": "renew"}, follow=True)
    assert "No course has that code" in text_of(client.post(link, NEWCOMER))
    lab.refresh_from_db()
    assert spaced_code(lab.join_code) in text_of(page)
    assert not lab.students.exists()


def test_a_code_never_hands_out_a_faculty_group(client, course, link):
    course.faculty_group = course.group
    course.save()
    assert client.post(link, NEWCOMER).status_code == 403


def test_the_projector_warns_of_a_loopback_link(client_of, teacher, lab):
    client, ids = client_of(teacher), [lab.course_id, lab.pk]
    assert "cannot reach" in text_of(client.get(reverse("section_code", args=ids), HTTP_HOST="localhost:8000"))
    assert "cannot reach" not in text_of(client.get(reverse("section_code", args=ids)))
    image = client.get(reverse("section_qr", args=ids))
    assert (image["Content-Type"], b"<svg" in image.content) == ("image/svg+xml", True)


def test_only_different_wrong_codes_count_and_those_under_way_carry_on(link, monkeypatch):
    monkeypatch.setattr("main.people.join_codes.MOST_WRONG_CODES", most := 5)
    early = Client()
    for _ in range(most + 1):
        assert Client().get(reverse("join_section", args=["OLD"])).status_code == 404
        assert early.get(link).status_code == 200
    for number in range(most):
        Client().get(reverse("join_section", args=[number]))
    assert Client().get(link).status_code == 429
    assert Client(REMOTE_ADDR="192.0.2.7").get(link).status_code == 200
    assert early.post(link, NEWCOMER).status_code == 302


def test_sign_in_forgives_case_only_where_one_account_fits(student):
    assert sign_in("Student").status_code == 302
    User.objects.create_user("STUDENT", password="another phrase")
    assert [sign_in(name).status_code for name in ("student", "Student", "STUDENT")] == [302, 200, 200]


def test_changing_case_gives_no_more_guesses(student):
    for name in ("Student", "sTudent", "stUdent", "stuDent", "studEnt") * 2:
        sign_in(name, "wrong")
    assert "Too many tries" in text_of(sign_in("studenT"))
