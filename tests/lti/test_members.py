"""Members, roles and sections stay in step."""

import threading
import time
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from main.lti import background, syncing
from main.lti.claims import CLAIM, MEMBERS_CLAIM, role_of
from main.lti.members import role_in
from main.models import LmsCourse, LmsIdentity, LmsMember, LmsPlatform
from main.models.courses import create_course, section_of, students_of
from main.people.students import move_students, remove_students
from tests.helpers import begin, text_of
from tests.lti.launches import account_of, launch, register, sync_now
from tests.lti.mock_platform import ASSISTANT, OBSERVER, STUDENT, STUDENT_VIEW, TEACHER, Answer

pytestmark = pytest.mark.usefixtures("linked")


@pytest.fixture
def roles(course):
    return lambda: {one.subject: role_in(course, one.user) for one in LmsIdentity.objects.all()}


@pytest.fixture
def sections(course):
    students = LmsIdentity.objects.filter(user__in=students_of(course))
    return lambda: {one.subject: section_of(one.user_id, course.pk).name for one in students.all()}


@pytest.mark.parametrize("lms_kind", ["canvas", "moodle"])
def test_the_list_brings_everyone_in_and_takes_leavers_out(lms, course, classmate, roles):
    lms.enrol("ta", ASSISTANT)
    lms.enrol("parent", OBSERVER)
    suspended = lms.enrol("bo")
    sync_now()
    assert roles() == {"prof": "teacher", "ada": "student", "ta": "assistant", "bo": "student"}
    ada = launch(lms, "ada").client
    game = begin(account_of("ada"), course)
    del lms.courses["econ"]["ada"]
    suspended.status = "Inactive"
    lms.enrol("ta", STUDENT)
    lms.enrol("prof", ASSISTANT)
    sync_now()
    assert roles() == {"prof": "assistant", "ada": "none", "ta": "student", "bo": "none"}
    assert (ada.get(game.get_absolute_url()).status_code, role_in(course, classmate)) == (404, "student")
    lms.enrol("ada")
    sync_now()
    assert ada.get(game.get_absolute_url()).status_code == 200


def test_a_launch_changes_a_role_at_once(lms, course, roles):
    page = launch(lms, "prof")
    lms.enrol("prof", STUDENT)
    launch(lms, "prof")
    assert page.client.get(reverse("teach", args=[course.pk])).status_code == 404
    assert page.client.get(page.redirect_chain[0][0]).status_code == 400
    lms.enrol("prof", OBSERVER)
    assert (launch(lms, "prof").status_code, roles()) == (403, {"prof": "none"})


def test_the_lms_brings_back_a_student_who_was_removed_only_here(lms, course, roles):
    sync_now()
    remove_students([account_of("ada").pk], course)
    sync_now()
    assert roles()["ada"] == "student"


def test_an_assistant_keeps_the_sections_that_faculty_gave_them(lms, course):
    lms.enrol("ta", ASSISTANT)
    sync_now()
    course.assistants.update(has_all_sections=False)
    sync_now()
    assert not course.assistants.get().has_all_sections


def test_pages_are_followed_through_throttling_and_only_changes_are_written(
    lms, course, monkeypatch, django_assert_max_num_queries
):
    waits = []
    monkeypatch.setattr(syncing, "sleep", waits.append)
    for number in range(50):
        lms.enrol(f"student-{number}")
    lms.upcoming["members"] = [None, Answer("", 429, {"Retry-After": 3}), Answer("403 (Rate Limit Exceeded)", 403)]
    sync_now()
    assert (students_of(course).count(), waits[:2], lms.count("members"), lms.count("token")) == (51, [3, 1], 4, 1)
    lms.enrol("student-7", name="New Name")
    with django_assert_max_num_queries(45):
        sync_now()
    assert account_of("student-7").last_name == "Name"


def test_other_ways_to_name_the_next_page_are_followed(lms, roles):
    address = f"{lms.url}/members/econ?page="
    lms.upcoming["members"] = [
        Answer({"members": [{"user_id": 1, "roles": STUDENT}]}, headers={"link": f"<{address}2>;rel=next"}),
        Answer({"members": [{"user_id": 2, "roles": STUDENT}], "next": f"{address}3"}),
        Answer({"members": [{"user_id": 3, "roles": STUDENT}]}),
    ]
    sync_now()
    assert roles().keys() == {"1", "2", "3"}


def test_a_list_that_fails_anywhere_changes_nobody_and_faculty_see_why(lms, elsewhere, course, as_teacher, roles):
    sync_now()
    before, page = roles(), {"members": [{"user_id": "new", "roles": STUDENT}]}

    def leading_to(address):
        return Answer(page, headers={"Link": f'<{address}>; rel="next"'})

    for answers, reason in [
        ([leading_to(f"{lms.url}/members/econ?page=2"), Answer("", 500)], "out of order (HTTP 500)"),
        ([leading_to(f"{lms.url}/members/econ")], "did not come to an end"),
        ([leading_to(f"{elsewhere.url}/members/econ")], f"did not call {elsewhere.url}"),
        ([Answer("", 403)], "does not give MVSim permission"),
        ([Answer("", 429, {"Retry-After": 600})], "slow down"),
        ([Answer("<p>Sign in</p>")], "could not be read"),
        ([Answer({})], "could not be read"),
        ([Answer({"members": [*page["members"], {"roles": STUDENT}]})], "could not be read"),
        ([Answer({"members": []})], "listed nobody"),
        ([Answer(page | {"context": {"id": "physics"}})], "another course"),
    ]:
        lms.upcoming["members"] = answers
        sync_now()
        assert roles() == before
        assert reason in text_of(as_teacher.get(reverse("lms", args=[course.pk])))
        assert LmsCourse.objects.get().sync_due > timezone.now()
    assert elsewhere.asked == []
    sync_now()
    assert "failed" not in text_of(as_teacher.get(reverse("lms", args=[course.pk])))


def test_a_launch_outranks_a_list_that_was_asked_for_before_it(lms, roles):
    launch(lms, "ada")
    del lms.courses["econ"]["ada"]
    LmsMember.objects.update(last_launch=timezone.now() + timedelta(minutes=1))
    sync_now()
    assert roles()["ada"] == "student"


def test_visitors_whom_no_list_has_stay_for_a_day_of_work(lms, roles):
    lms.enrol("view", STUDENT_VIEW)
    lms.enrol("moodle-admin", TEACHER)
    for subject in ("view", "moodle-admin", "prof"):
        launch(lms, subject)
    del lms.courses["econ"]["moodle-admin"]
    sync_now()
    del lms.courses["econ"]["prof"]
    sync_now()
    assert roles() == {"view": "student", "moodle-admin": "teacher", "prof": "none", "ada": "student"}
    LmsMember.objects.update(last_launch=timezone.now() - syncing.VISITORS_STAY)
    sync_now()
    assert roles() == {"view": "none", "moodle-admin": "none", "prof": "none", "ada": "student"}


def test_students_follow_their_sections(lms, course, as_teacher, sections):
    tuesday = course.sections.create(name="Tuesday")
    ada, bo = lms.enrol("ada", sections=["Lecture", "tuesday"]), lms.enrol("bo", sections=["Friday"])
    launch(lms, "ada")
    game = begin(account_of("ada"), course)
    sync_now()
    assert sections() == {"ada": "Tuesday", "bo": "Everyone"}
    as_teacher.post(reverse("set_lms_sections", args=[course.pk]), {"makes_sections": "on"})
    sync_now()
    assert sections() == {"ada": "Tuesday", "bo": "Friday"}

    course.sections.filter(name="Friday").update(name="Late")
    move_students([account_of("bo").pk], tuesday)
    ada.sections = ["Friday"]
    sync_now()
    game.refresh_from_db()
    assert (sections(), game.section.name) == ({"ada": "Late", "bo": "Tuesday"}, "Late")
    bo.sees_links = False
    sync_now()
    assert sections() == {"ada": "Late", "bo": "Tuesday"}


def test_the_button_asks_and_the_page_tells_the_outcome(lms, platform, course, as_teacher, student):
    asked = as_teacher.post(reverse("sync_lms", args=[course.pk]), follow=True)
    assert ("Asking Canvas" in text_of(asked), lms.asked) == (True, [])
    background.work_off(platform.pk)
    page = text_of(as_teacher.get(reverse("lms", args=[course.pk])))
    assert "1 student · 0 teaching assistants · 1 teacher" in page
    assert "1 more student joined another way" in page


def test_a_course_that_nobody_opens_is_left_in_peace_until_somebody_does(lms):
    LmsCourse.objects.update(last_launch=timezone.now() - timedelta(days=31))
    sync_now()
    assert LmsCourse.objects.get().sync_due is None
    launch(lms, "ada")
    assert LmsCourse.objects.get().sync_due <= timezone.now()


def test_unlinking_keeps_people_and_ignores_an_old_form(lms, linked, course, as_teacher, roles):
    launch(lms, "ada")
    address = reverse("unlink_lms", args=[course.pk])
    assert as_teacher.post(address, {"link": linked.pk + 1}).status_code == 200
    assert "no longer linked" in text_of(as_teacher.post(address, {"link": linked.pk}, follow=True))
    assert (roles(), launch(lms, "ada").status_code) == ({"ada": "student"}, 403)


@pytest.mark.django_db(transaction=True)
def test_a_slow_platform_delays_no_other_and_two_processes_do_not_share_one(lms, elsewhere, course, monkeypatch):
    monkeypatch.setattr(background, "SECONDS_BETWEEN_LOOKS", 0.02)
    release, is_asked = threading.Event(), threading.Event()
    listing = lms.routes["members"]
    lms.routes["members"] = lambda asked: (is_asked.set(), release.wait(30), listing(asked))[-1]
    elsewhere.tool_keys = lms.tool_keys
    elsewhere.enrol("bo")
    quick = register(elsewhere).courses.create(
        deployment_id="1", context_id="econ", course=create_course("Quick"), members_url=f"{elsewhere.url}/members/econ"
    )
    LmsCourse.objects.update(sync_due=timezone.now())

    def wait_until_synced(**which):
        deadline = time.monotonic() + 30
        while LmsCourse.objects.filter(synced=None, **which).exists():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    with background.keeping_in_step(), background.keeping_in_step():
        assert is_asked.wait(30)
        wait_until_synced(pk=quick.pk)
        assert LmsPlatform.objects.get(client_id=lms.client_id).leased_until > timezone.now()
        release.set()
        wait_until_synced()
    assert (lms.count("members"), elsewhere.count("members"), students_of(course).count()) == (1, 1, 1)


@pytest.mark.parametrize("lms_kind", ["moodle"])
@pytest.mark.parametrize("is_listed_first", [True, False])
def test_moodles_non_editing_teacher_is_not_demoted_as_they_arrive(lms, roles, is_listed_first):
    service = {MEMBERS_CLAIM: {"context_memberships_url": f"{lms.url}/members/econ/mod/lti/services.php/memberships"}}
    launch(lms, "prof", claims=service)
    lms.enrol("tutor", STUDENT)
    if is_listed_first:
        sync_now()
    launch(lms, "tutor", claims=service | {CLAIM + "roles": TEACHER})
    sync_now()
    lms.enrol("prof", STUDENT)
    sync_now()
    assert roles() == {"prof": "student", "ada": "student", "tutor": "teacher"}
    LmsMember.objects.update(last_launch=timezone.now() - syncing.VISITORS_STAY)
    sync_now()
    assert roles()["tutor"] == "student"


@pytest.mark.parametrize(
    ("urn", "role"),
    [
        ("role:ims/lis/Learner", "student"),
        ("role:ims/lis/Learner/Instructor", "student"),
        ("role:ims/lis/Instructor", "teacher"),
        ("role:ims/lis/TeachingAssistant", "assistant"),
        ("instrole:ims/lis/Instructor", "none"),
    ],
)
def test_a_course_role_may_come_as_its_old_urn(urn, role):
    assert role_of([f"urn:lti:{urn}"]) == role


def test_members_are_asked_for_again_as_soon_as_an_admin_adds_their_address(lms, platform, elsewhere):
    LmsCourse.objects.update(members_url=f"{elsewhere.url}/members/econ")
    sync_now()
    background.work_off(platform.pk)
    assert elsewhere.asked == []
    call_command("add_lms", *lms.options(), "--service-url", elsewhere.url, stdout=StringIO())
    background.work_off(platform.pk)
    assert elsewhere.count("members")
