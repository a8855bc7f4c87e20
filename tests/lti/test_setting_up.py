"""An instructor's first launch, and linking an account that someone already had."""

import re

import pytest
from courseaffils.models import Course
from django.contrib.auth.models import User
from django.urls import reverse

from main.models import LmsCourse, LmsIdentity
from main.people.password_links import links_for
from tests.grading.graded import homework
from tests.helpers import PASSWORD, begin, text_of
from tests.lti.launches import account_of, launch, path_of, register, signed_in
from tests.lti.mock_platform import TEACHER


def sign_in_to_link(page, username):
    """From a page that offers to link an account, to the one that asks for confirmation."""
    offered = re.search(r'href="(/lti/launches/\w+/account/)"', page.text)
    sign_in = page.client.post(offered[1] if offered else path_of(page))
    assert signed_in(page.client) is None
    return page.client.post(sign_in.url, {"username": username, "password": PASSWORD}, follow=True)


def confirm(page):
    return page.client.post(reverse("lti_confirm_link"), follow=True)


def test_an_instructors_first_launch_makes_a_course_once(lms):
    early = launch(lms, "ada")
    assert (early.status_code, "has not set up MVSim" in text_of(early), User.objects.count()) == (403, True, 0)
    page = launch(lms, "prof")
    assert b'value="Econ 101"' in page.content
    assert "Give the new course a name" in text_of(page.client.post(path_of(page), {"course": "new", "title": " "}))
    for _click in range(2):
        made = page.client.post(path_of(page), {"course": "new", "title": "Economics"}, follow=True)
    course = Course.objects.get()
    assert (path_of(made), course.title) == (reverse("teach", args=[course.pk]), "Economics")
    assert path_of(launch(lms, "ada")) == reverse("my_games", args=[course.pk])
    assert course.lms.line_items_url == f"{lms.url}/line_items/econ"


def test_an_instructor_links_their_own_account_and_then_their_course(lms, teacher, other_teacher, course):
    page = confirm(sign_in_to_link(launch(lms, "prof"), "teacher"))
    assert (account_of("prof"), User.objects.count()) == (teacher, 2)
    assert ("In Development Economics" in text_of(page), "Another course" in text_of(page)) == (True, False)
    others = Course.objects.get(title="Another course")
    assert "can no longer be linked" in text_of(page.client.post(path_of(page), {"course": others.pk}))
    page.client.post(path_of(page), {"course": course.pk})
    assert path_of(launch(lms, "prof")) == reverse("teach", args=[course.pk])
    assert account_of("prof").email == "teacher@example.org"


def test_a_course_with_members_from_another_platform_cannot_be_linked(lms, platform, elsewhere, teacher, student):
    platform.identities.create(subject="prof", user=teacher)
    assert "In Development Economics" in text_of(launch(lms, "prof"))
    register(elsewhere).identities.create(subject="someone", user=student)
    assert "In Development Economics" not in text_of(launch(lms, "prof"))


def test_only_the_instructor_who_launched_can_link_the_course(lms, as_teacher):
    page = launch(lms, "prof")
    assert as_teacher.post(path_of(page), {"course": "new", "title": "Mine"}).status_code == 400
    assert not LmsCourse.objects.exists()


def test_a_copied_course_does_not_lead_into_last_terms(lms, linked, course):
    launch(lms, "prof")
    link = {"assignment": homework(course).pk}
    lms.enrol("prof", TEACHER, "spring")
    lms.enrol("bo", context="spring")
    assert launch(lms, "bo", context="spring", custom=link).status_code == 403
    page = launch(lms, "prof", context="spring", custom=link)
    assert "can no longer be linked" in text_of(page.client.post(path_of(page), {"course": course.pk}))
    made = page.client.post(path_of(page), {"course": "new", "title": "Spring"}, follow=True)
    assert "copied from another course" in text_of(made)
    launch(lms, "bo", context="spring", custom=link)
    assert [one.title for one in Course.objects.filter(group__user=account_of("bo"))] == ["Spring"]


def test_a_tool_that_was_installed_again_can_be_linked_to_the_same_course(lms, linked, course):
    launch(lms, "prof")
    lms.deployment_id = "8:again"
    register(lms)
    page = launch(lms, "prof")
    page.client.post(path_of(page), {"course": course.pk})
    assert (LmsCourse.objects.get().pk, launch(lms, "ada").status_code) == (linked.pk, 200)


def test_a_matching_name_and_address_only_bring_the_question(lms, linked, student, course):
    lms.enrol("student", name="Ada Mensah", email=student.email)
    page = launch(lms, "student")
    assert "Do you already have an MVSim account?" in text_of(page)
    assert signed_in(page.client) not in (student, None)
    onwards = re.search(r'href="([^"]+)">No, I am new', page.text)[1]
    assert path_of(page.client.get(onwards, follow=True)) == reverse("my_games", args=[course.pk])


def test_a_student_links_their_account_by_signing_in_once(lms, linked, student, game):
    link = {"assignment": game.offering_id}
    asking = sign_in_to_link(launch(lms, "ada", custom=link), "student")
    assert ("Ada Lovelace in Canvas" in text_of(asking), account_of("ada") == student) == (True, False)
    assert path_of(confirm(asking)) == path_of(confirm(asking)) == game.get_absolute_url()
    assert signed_in(launch(lms, "ada").client) == student == User.objects.get()
    assert User.objects.get().last_name == "Mensah"


def test_being_signed_in_already_links_nothing(lms, linked, as_student, student):
    assert as_student.post(reverse("lti_confirm_link")).status_code == 400
    assert signed_in(launch(lms, "ada", as_student).client) != student


def test_an_account_that_has_played_cannot_be_swapped_for_fresh_attempts(lms, linked, course, classmate):
    asking = sign_in_to_link(launch(lms, "ada"), "classmate")
    begin(account_of("ada"), course)
    assert (confirm(asking).status_code, account_of("ada") == classmate) == (403, False)
    assert "already have an MVSim account" not in text_of(launch(lms, "ada"))


def test_accounts_that_cannot_be_linked(lms, linked, elsewhere, site_admin, other_teacher, classmate):
    other = register(elsewhere)
    other.courses.create(deployment_id="1", context_id="1", course=Course.objects.get(title="Another course"))
    other.identities.create(subject="someone", user=classmate)
    for account, reason in [(site_admin, "an admin’s"), (other_teacher, "another LMS"), (classmate, "already linked")]:
        refused = confirm(sign_in_to_link(launch(lms, "ada"), account.username))
        assert (refused.status_code, reason in text_of(refused)) == (403, True)
    assert LmsIdentity.objects.get(subject="ada").made_account


@pytest.mark.usefixtures("linked")
def test_faculty_get_no_password_link_for_a_student_from_the_lms(lms, course, teacher):
    launch(lms, "ada")
    (link,) = links_for(course.students, course, teacher)
    assert (link.token, "LMS" in link.refusal) == ("", True)


def test_a_choice_that_has_gone_is_explained_even_when_only_a_new_course_is_left(lms):
    page = launch(lms, "prof")
    refused = page.client.post(path_of(page), {"course": "404", "title": "Econ"})
    assert "can no longer be linked" in text_of(refused)
    assert 'type="radio" name="course" value="new"' in refused.text
