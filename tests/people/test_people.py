"""The People page: sections, students, co-teachers and invitations."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from main.models import CourseSection, Game, Invitation
from main.models.courses import create_course
from main.people import invitations_for
from main.people.enrolment import default_section, enrol
from main.people.faculty import teachers_of
from main.people.sections import add_section
from tests.helpers import text_of


@pytest.fixture
def post(client_of, teacher, course):
    """As the teacher, to one of the course's routes."""
    client = client_of(teacher)
    return lambda route, *ids, **data: client.post(reverse(route, args=[course.pk, *ids]), data, follow=True)


@pytest.fixture
def lab(course):
    return add_section(course, "Lab")


def answer(client, invitation, choice):
    return client.post(reverse("answer_invitation", args=[invitation.pk]), {"answer": choice}, follow=True)


def test_a_new_section_has_the_courses_assignments(post, course):
    default = default_section(course)
    default.offerings.update(briefing="Read chapter 3", attempts=2, shared_luck=True)
    assert "has been added" in text_of(post("add_section", name="  Lab   A "))
    section = course.sections.get(name="Lab A")
    terms = {each.terms_table().of(section.pk) for each in default.offerings.all()}
    assert {(each.attempts, each.is_left_out) for each in terms} == {(2, False)}


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("everyone", "already has a section"),
        (" ", "required"),
        ("x" * 101, "at most 100"),
        ("a\0b", "control character"),
    ],
)
def test_bad_section_names(post, course, lab, name, fault):
    assert fault in text_of(post("add_section", name=name))
    assert fault in text_of(post("rename_section", lab.pk, name=name))
    assert [section.name for section in course.sections.all()] == ["Everyone", "Lab"]


def test_rename_a_section(post, lab):
    assert "now called “LAB”" in text_of(post("rename_section", lab.pk, name="LAB"))


def test_deleting_a_section_moves_its_students_to_the_default(post, course, lab, student, game):
    enrol(student, lab)
    Game.objects.update(section=lab)
    assert "has games" in text_of(post("delete_section", lab.pk))
    assert "is the default section" in text_of(post("delete_section", default_section(course).pk))
    Game.objects.update(is_practice=True)
    assert "has been deleted" in text_of(post("delete_section", lab.pk))
    assert student.sections.get() == Game.objects.get().section == course.sections.get()


def test_a_move_takes_games_along_and_touches_nobody_else(post, lab, student, classmate, other_teacher, teacher, game):
    closes = timezone.now() + timedelta(days=1)
    game.offering.exceptions.create(section=lab, closes=closes)
    elsewhere = default_section(create_course("Ecology"))
    enrol(student, elsewhere)
    ticked = [student.pk, other_teacher.pk, teacher.pk, "x", "9" * 30]
    assert "which section?" in text_of(post("move_students", student=ticked, to=elsewhere.pk))
    assert "1 student is now in Lab" in text_of(post("move_students", student=ticked, to=lab.pk))
    game.refresh_from_db()
    assert (game.section, game.closes) == (lab, closes)
    assert list(lab.students.all()) == [student]
    assert set(student.sections.all()) == {lab, elsewhere}


def test_removing_asks_first_and_keeps_games(post, course, student, teacher, game, as_student):
    assert "Tick some students" in text_of(post("remove_students"))
    assert "Remove 1 student?" in text_of(post("remove_students", student=[student.pk, teacher.pk]))
    assert course.is_true_member(student)
    assert "has been removed" in text_of(post("remove_students", student=[student.pk, teacher.pk], confirmed=1))
    assert "no longer in this course" in text_of(post("remove_students", student=student.pk, confirmed=1))
    assert list(course.members) == [teacher]
    assert as_student.get(game.get_absolute_url()).status_code == 404
    assert student.games.get() == game


def test_search_ignores_case_and_accents(client_of, teacher, course, student, classmate, lab):
    User.objects.filter(pk=classmate.pk).update(first_name="Élodie", last_name="<b>Núñez")
    enrol(classmate, lab)
    client, url = client_of(teacher), reverse("people", args=[course.pk])
    for query in ({"q": "nunez, ELODIE"}, {"section": lab.pk}):
        text = text_of(client.get(url, query))
        assert ("Élodie <b>Núñez" in text, "Ada Mensah" in text) == (True, False)
    assert "0 students match" in text_of(client.get(url, {"q": "\1", "section": "9" * 30, "page": "x"}))


def test_a_thousand_students_take_no_more_queries_than_one(client_of, teacher, course, student, lab):
    client = client_of(teacher)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            page = client.get(reverse("people", args=[course.pk]))
            client.get(reverse("password_links", args=[course.pk]))
        return len(captured), page

    few, _ = queries()
    crowd = User.objects.bulk_create(User(username=f"s{number}") for number in range(1200))
    course.group.user_set.add(*crowd[:1000])
    lab.students.add(*crowd[:500])
    Invitation.objects.bulk_create(Invitation(course=course, user=user, section=lab) for user in crowd[1000:])
    many, page = queries()
    assert many == few
    assert "Students (1,001)" in text_of(page)
    assert page.content.count(b'name="student"') == 100


def test_a_co_teacher_is_invited_and_accepts(post, course, other_teacher, client_of, rf):
    assert "is invited to teach" in text_of(post("invite_teacher", who="Other-Teacher"))
    post("invite_teacher", who="other-teacher")
    assert not course.is_true_member(other_teacher)
    [invitation] = invitations = invitations_for(other_teacher)
    shown = render_to_string("people/invitations.html", {"invitations": invitations}, rf.get("/"))
    assert "invited to teach <strong>Development Economics" in shown
    assert "You have joined" in text_of(answer(client_of(other_teacher), invitation, "accept"))
    assert other_teacher in teachers_of(course)
    assert "already teaches" in text_of(post("invite_teacher", who="other-teacher"))


def test_an_address_must_be_confirmed_and_unambiguous(post, student, classmate):
    assert "No active account" in text_of(post("invite_teacher", who="nobody@example.org"))
    assert "is a student in your course" in text_of(post("invite_teacher", who="STUDENT@example.org"))
    assert not Invitation.objects.exists()
    post("invite_teacher", who=student.email, confirmed=student.pk)
    assert Invitation.objects.get().user == student
    User.objects.filter(pk=classmate.pk).update(email=student.email)
    assert "Several accounts" in text_of(post("invite_teacher", who=student.email))


def test_only_the_invited_answer_and_only_once(course, lab, other_teacher, teacher, client_of):
    invitation = Invitation.objects.create(course=course, user=other_teacher, section=lab)
    assert answer(client_of(teacher), invitation, "accept").status_code == 404
    answer(client_of(other_teacher), invitation, "accept")
    assert (other_teacher.sections.get(), course.is_true_faculty(other_teacher)) == (lab, False)
    assert "no longer open" in text_of(answer(client_of(other_teacher), invitation, "decline"))


def test_decline_and_withdraw(post, course, other_teacher, client_of):
    client = client_of(other_teacher)
    assert "declined" in text_of(
        answer(client, Invitation.objects.create(course=course, user=other_teacher), "decline")
    )
    invitation = Invitation.objects.create(course=course, user=other_teacher)
    foreign = Invitation.objects.create(course=create_course("Ecology"), user=other_teacher)
    assert "has been withdrawn" in text_of(post("withdraw_invitation", invitation.pk))
    post("withdraw_invitation", foreign.pk)
    assert answer(client, invitation, "accept").status_code == 404
    assert (course.is_true_member(other_teacher), invitations_for(other_teacher)) == (False, [foreign])


def test_the_last_teacher_stays(post, course, teacher, classmate, student):
    assert "needs an instructor" in text_of(post("remove_teacher", teacher.pk))
    assert post("remove_teacher", student.pk).status_code == 404
    classmate.groups.add(course.faculty_group)
    assert "You have left" in text_of(post("remove_teacher", teacher.pk))
    assert (list(teachers_of(course)), teacher.groups.count()) == ([classmate], 0)


@pytest.fixture
def twin(course, teacher):
    """A course with the same faculty group."""
    twin = create_course("Twin")
    twin.faculty_group = course.faculty_group
    twin.save()
    teacher.groups.add(twin.group)
    return twin


def test_a_new_teacher_gains_nothing_where_the_faculty_group_is_shared(course, twin, teacher, student, as_student):
    student.groups.add(twin.group)
    answer(as_student, Invitation.objects.create(course=course, user=student, as_faculty=True), "accept")
    course.refresh_from_db()
    assert (set(teachers_of(course)), set(teachers_of(twin))) == ({teacher, student}, {teacher})


def test_a_removed_teacher_keeps_a_course_that_shares_the_group(post, course, twin, teacher, classmate):
    classmate.groups.add(course.faculty_group, twin.group)
    post("remove_teacher", classmate.pk)
    course.refresh_from_db()
    assert (set(teachers_of(course)), set(teachers_of(twin))) == ({teacher}, {teacher, classmate})


def test_joining_as_a_student_grants_nothing_through_a_shared_group(course, twin, classmate, client_of):
    classmate.groups.add(course.faculty_group)
    answer(client_of(classmate), Invitation.objects.create(course=twin, user=classmate), "accept")
    twin.refresh_from_db()
    assert (classmate in twin.students, classmate in teachers_of(course)) == (True, True)


def test_a_course_without_a_faculty_group_gets_one(course, student, as_student):
    course.faculty_group.delete()
    answer(as_student, Invitation.objects.create(course_id=course.pk, user=student, as_faculty=True), "accept")
    course.refresh_from_db()
    assert list(teachers_of(course)) == [student]


def test_only_its_teachers_reach_a_course(request, course, lab, teacher, classmate, client_of):
    classmate.groups.add(course.faculty_group)
    student = request.getfixturevalue("student")
    routes = {
        **dict.fromkeys(["people", "move_students", "remove_students", "password_links"], ()),
        **dict.fromkeys(["add_section", "invite_teacher"], ()),
        **dict.fromkeys(["rename_section", "delete_section", "section_code", "section_qr"], (lab.pk,)),
        "password_link": (student.pk,),
        "remove_teacher": (classmate.pk,),
        "withdraw_invitation": (1,),
    }
    for person in ("student", "other_teacher", "site_admin"):
        client = client_of(request.getfixturevalue(person))
        for route, ids in routes.items():
            url = reverse(route, args=[course.pk, *ids])
            assert {client.get(url).status_code, client.post(url).status_code} - {405} == {404}, (person, route)
    foreign = CourseSection.objects.exclude(course=course).get()
    assert client_of(teacher).get(reverse("section_code", args=[course.pk, foreign.pk])).status_code == 404
