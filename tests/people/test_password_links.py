import csv
import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.contrib.auth.tokens import default_token_generator
from django.test import Client
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from main.models import CampusIdentity, Invitation
from main.models.courses import create_course
from main.people import password_links
from tests.helpers import PASSWORD, text_of

NEW = {"password": "a quite new phrase", "password_again": "a quite new phrase"}
LINK = r"/accounts/link/[^/]+/"


@pytest.fixture
def ask(client_of, teacher, course, student):
    return lambda: client_of(teacher).post(reverse("password_link", args=[course.pk, student.pk]))


@pytest.fixture
def link(ask):
    return re.search(LINK, text_of(ask()))[0]


def is_dead(link, student):
    statuses = {Client().get(link).status_code, Client().post(link, NEW).status_code}
    student.refresh_from_db()
    return statuses == {404} and student.check_password(PASSWORD)


def change(user, **fields):
    User.objects.filter(pk=user.pk).update(**fields)


def test_a_link_works_once_and_signs_the_student_in(client, link, ask, student):
    second = re.search(LINK, text_of(ask()))[0]
    assert "no-store" in client.get(link)["Cache-Control"]
    assert "too common" in text_of(client.post(link, dict.fromkeys(NEW, "password")))
    assert "Start a game" in text_of(client.post(link, NEW, follow=True))
    student.refresh_from_db()
    assert student.check_password(NEW["password"])
    assert "no longer works" in text_of(Client().post(link, NEW))
    assert Client().get(second).status_code == 404


def test_looking_at_the_page_makes_no_link(client_of, teacher, course, student):
    page = client_of(teacher).get(reverse("password_link", args=[course.pk, student.pk]))
    assert "Make a link" in text_of(page)
    assert not re.search(LINK, page.content.decode())


BARS = {
    "campus": ("campus sign-in", lambda user, course: CampusIdentity.objects.create(user=user, name="ab1")),
    "staff": ("administrator", lambda user, course: change(user, is_staff=True)),
    "superuser": ("administrator", lambda user, course: change(user, is_superuser=True)),
    "inactive": ("switched off", lambda user, course: change(user, is_active=False)),
    "faculty": ("teach a course", lambda user, course: user.groups.add(create_course("B").faculty_group)),
    "invited": ("invited", lambda user, course: Invitation.objects.create(course=course, user=user, as_faculty=True)),
    "permission": ("permissions", lambda user, course: user.user_permissions.add(Permission.objects.first())),
    "group permission": ("permissions", lambda user, course: course.group.permissions.add(Permission.objects.first())),
    "other course": ("you do not teach", lambda user, course: user.groups.add(create_course("B").group)),
    "other group": ("group outside", lambda user, course: user.groups.add(Group.objects.create(name="Library"))),
}


@pytest.mark.parametrize("bar", BARS)
def test_what_bars_a_new_link_also_ends_an_old_one(link, ask, student, course, bar):
    reason, apply = BARS[bar]
    apply(student, course)
    text = text_of(ask())
    assert reason in text
    assert not re.search(LINK, text)
    assert is_dead(link, student)


def test_another_course_is_no_bar_only_if_the_maker_teaches_it(link, student, teacher):
    other = create_course("Ecology")
    other.group.user_set.add(student, teacher)
    assert is_dead(link, student)
    teacher.groups.add(other.faculty_group)
    assert Client().post(link, NEW).status_code == 302


def test_promotion_ends_a_link(link, ask, student, course):
    student.groups.add(course.faculty_group)
    assert ask().status_code == 404
    assert is_dead(link, student)


def test_leaving_ends_a_link_for_good(link, student, course):
    student.groups.remove(course.group)
    assert is_dead(link, student)
    student.groups.add(course.group)
    assert is_dead(link, student)


def test_a_link_ends_when_its_maker_stops_teaching(link, student, teacher, course):
    teacher.groups.remove(course.faculty_group)
    assert is_dead(link, student)


def test_a_link_ends_when_the_student_signs_in(link, student, client_of):
    client_of(student)
    assert is_dead(link, student)


def test_a_link_expires(link, student, monkeypatch):
    monkeypatch.setattr(password_links, "LIFETIME", timedelta(seconds=-1))
    assert is_dead(link, student)


def test_a_link_fits_no_other_account_and_is_no_reset_token(link, student, classmate):
    token = link.split("/")[-2]
    course_id, issuer_id, _, signature = token.split(".", 3)
    reset = default_token_generator.make_token(student)
    forged = [f"{course_id}.{issuer_id}.{classmate.pk}.{signature}", f"{course_id}.{issuer_id}.{student.pk}.{reset}"]
    for wrong in [*forged, token[:-1], reset, f"{'9' * 30}.1.1.x", "\0"]:
        assert is_dead(reverse("use_password_link", args=[wrong]), student)
    as_reset = reverse("password_reset_confirm", args=[urlsafe_base64_encode(str(student.pk).encode()), token])
    assert "no longer works" in text_of(Client().get(as_reset, follow=True))


def test_the_spreadsheet_has_eligible_students_without_passwords_and_no_formula(client_of, teacher, course, student):
    fresh = User.objects.create_user("-fresh", "+a@example.org", first_name="=1+1", last_name="Zoë;@SUM(1)")
    busy = User.objects.create_user("busy")
    course.group.user_set.add(fresh, busy)
    busy.groups.add(create_course("Ecology").group)
    client, url = client_of(teacher), reverse("password_links", args=[course.pk])
    assert "(busy). They are also in a course" in text_of(client.get(url))
    [row] = csv.DictReader(client.post(url).content.decode("utf-8-sig").splitlines())
    assert list(row.values())[:4] == ["'-fresh", "'=1+1 Zoë;'@SUM(1)", "'+a@example.org", "Everyone"]
    assert Client().post(row["link"], NEW).status_code == 302
    assert "None of the students" in text_of(client.post(url))
