"""One's own details, signing in by address, and a rostered student's first password."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from main.models import CampusIdentity, Game, Invitation
from main.models.courses import create_course
from main.people.enrolment import default_section, enrol
from main.people.students import remove_students
from tests.accounts.test_accounts import NEW_PASSWORD, sign_in
from tests.accounts.test_merging import PLAIN, add_roster, usernames
from tests.helpers import PASSWORD, address, form_of, text_of
from tests.tournaments.tournament_helpers import set_up

PHRASE = NEW_PASSWORD["new_password1"]


def who_gets_in(typed, password=PASSWORD):
    return sign_in(typed, password).wsgi_request.user.username


def save(client, **changes):
    return text_of(client.post(reverse("account"), form_of(client.get(reverse("account"))) | changes, follow=True))


def test_a_student_edits_their_name_and_address(as_student, student, classmate):
    assert "have been saved" in save(as_student, first_name="Efua")
    assert "Give a name" in save(as_student, first_name="", last_name="\u200b")
    assert "Type your password" in save(as_student, email="new@example.org")
    assert "not your password" in save(as_student, email="new@example.org", password="wrong")
    assert "Another account has" in save(as_student, email=classmate.email.upper(), password=PASSWORD)
    student.refresh_from_db()
    assert (student.get_full_name(), student.email) == ("Efua Mensah", "student@example.org")
    save(as_student, email="new@example.org", password=PASSWORD)
    assert (who_gets_in("NEW@example.org"), who_gets_in("student@example.org")) == ("student", "")


def test_a_campus_address_cannot_be_typed(as_student, student):
    CampusIdentity.objects.create(user=student, name="ada9")
    save(as_student, email="someone.else@example.edu", password=PASSWORD)
    assert User.objects.get(pk=student.pk).email == "student@example.org"


def test_a_fixed_zone_beats_the_browsers_and_follows_the_account(as_teacher, teacher, course, client_of):
    page = address("tournament", set_up(as_teacher, course))
    as_teacher.cookies["zone"] = "Asia/Dubai"
    save(as_teacher, zone="Asia/Tokyo")
    for client in (as_teacher, client_of(teacher)):
        assert "21:00 JST" in text_of(client.get(page))
    save(as_teacher, zone="")
    assert "16:00 UTC+04" in text_of(as_teacher.get(page))


def test_guesses_by_address_and_by_username_count_as_one(student):
    for typed in ["student", "Student@example.org"] * 5:
        sign_in(typed, "wrong")
    for typed in ("student", student.email):
        assert "Too many tries" in text_of(sign_in(typed))


def test_a_shared_address_opens_and_locks_neither_account(student, classmate):
    User.objects.update(email="home@example.org")
    assert "use your username" in text_of(sign_in("home@example.org"))
    for _ in range(10):
        sign_in("home@example.org", "wrong")
    assert (who_gets_in("student"), who_gets_in("classmate")) == ("student", "classmate")


def first_password_link(mailoutbox):
    Client().post(reverse("password_reset"), {"email": "AM@example.edu"})
    mails = [mail for mail in mailoutbox if "account amensah" in mail.body]
    return mails and re.search(r"http://testserver(\S+)", mails[-1].body)[1]


def test_a_student_on_two_rosters_sets_a_first_password_by_mail(client, course, student, mailoutbox):
    for each in (create_course("Ecology"), course):
        add_roster(each, PLAIN)
    User.objects.filter(pk=student.pk).update(email="am@example.edu")  # Someone else has typed it, too.
    link = first_password_link(mailoutbox)
    assert "as amensah" in text_of(client.post(client.get(link).url, NEW_PASSWORD, follow=True))
    assert (who_gets_in("am@example.edu", PHRASE), who_gets_in("am@example.edu")) == ("amensah", "")


def test_a_login_that_is_an_address_gets_the_mail(course, mailoutbox):
    add_roster(course, 'Student,ID,SIS Login ID\n"Mensah, Ada",6103,am@example.edu')
    Client().post(reverse("password_reset"), {"email": "am@example.edu"})
    assert [mail.to for mail in mailoutbox] == [["am@example.edu"]]


def test_a_roster_cannot_readdress_an_account_that_is_in_another_course_too(course):
    add_roster(course, PLAIN)
    enrol(User.objects.get(username="amensah"), default_section(create_course("Ecology")))
    add_roster(course, PLAIN.replace("am@", "teacher@"))
    assert User.objects.get(username="amensah").email == "am@example.edu"


@pytest.mark.parametrize(
    "promote",
    [
        lambda user, course: User.objects.filter(pk=user.pk).update(is_staff=True),
        lambda user, course: CampusIdentity.objects.create(user=user, name="amensah"),
        lambda user, course: Invitation.objects.create(course=create_course("B"), user=user, as_faculty=True),
        lambda user, course: Invitation.objects.create(course=create_course("B"), user=user, as_assistant=True),
        lambda user, course: user.groups.add(course.faculty_group),
        lambda user, course: course.assistants.create(user=user),
    ],
)
def test_a_rosters_address_opens_only_a_students_account(course, mailoutbox, promote):
    add_roster(course, PLAIN)
    link = first_password_link(mailoutbox)
    promote(User.objects.get(username="amensah"), course)
    assert "no longer works" in text_of(Client().get(link, follow=True))
    mailoutbox.clear()
    assert not first_password_link(mailoutbox)


def let_in(as_teacher, course, user):
    """Send the form twice, make the link, and give the account that it opens."""
    url = reverse("let_in", args=[course.pk, user.pk])
    (link_page,) = {as_teacher.post(url).url for _ in range(2)}
    link = re.search(r"/accounts/link/[^<]+", as_teacher.post(link_page).text)[0]
    return Client().post(link, {"password": PHRASE, "password_again": PHRASE}).wsgi_request.user


def test_a_second_teacher_lets_a_student_in_and_gets_nothing_of_the_firsts(as_teacher, course):
    first = create_course("Ecology")
    for each in (first, course):
        add_roster(each, PLAIN)
    shared = User.objects.get(username="amensah")
    assert "Cannot sign in?" in text_of(as_teacher.get(reverse("people", args=[course.pk])))
    own = let_in(as_teacher, course, shared)
    add_roster(course, PLAIN)
    assert (own.username, own.get_full_name(), own.sections.get().name) == ("amensah-2", "Ada Mensah", "Lab 1")
    assert (usernames(first), usernames(course), Invitation.objects.count()) == (["amensah"], ["amensah-2"], 0)
    assert not User.objects.get(pk=shared.pk).has_usable_password()


def test_an_unused_account_that_its_course_has_dropped_keeps_its_username(as_teacher, course):
    first = create_course("Ecology")
    add_roster(first, PLAIN.replace("am@", "first.teacher@"))
    shared = User.objects.get(username="amensah")
    remove_students([shared.pk], first)
    add_roster(course, PLAIN)
    own = let_in(as_teacher, course, shared)
    assert (own.pk, own.email) == (shared.pk, "am@example.edu")
    assert own.roster_entries.get(made_account=True).course == course


def test_a_member_of_two_courses_is_let_in_with_their_games(as_teacher, course, student, game):
    enrol(student, default_section(create_course("Ecology")))
    assert "Let them in another way" in text_of(as_teacher.get(reverse("password_link", args=[course.pk, student.pk])))
    own = let_in(as_teacher, course, student)
    assert Game.objects.get().player.username == own.username == "student-2"
    assert who_gets_in("student") == "student"


def test_an_account_that_an_admin_switched_off_is_not_let_in(as_teacher, course, student):
    User.objects.filter(pk=student.pk).update(is_active=False)
    assert "switched off" in text_of(as_teacher.post(reverse("let_in", args=[course.pk, student.pk])))
    assert usernames(course) == ["student"]
