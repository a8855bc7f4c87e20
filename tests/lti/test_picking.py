"""An instructor adds a link from the LMS, and copies it with the course."""

import pytest
from courseaffils.models import Course
from django.test import Client
from django.urls import reverse

from main.lti.claims import DEEP_LINKING_CLAIM
from main.matches import seating
from main.models import Assignment, LmsAssignment, LmsCourse, State
from main.models.courses import create_course
from tests.grading.graded import homework, marks, scored
from tests.helpers import text_of
from tests.lti.launches import account_of, answer_for, launch, path_of, pick, reply_in, send_grades
from tests.lti.mock_platform import ASSISTANT, CONTENT_ITEMS, TEACHER

pytestmark = pytest.mark.usefixtures("linked")


@pytest.fixture
def assignment(course):
    return homework(course, marks(0, 100), out_of=20)


@pytest.fixture
def room(course, teacher):
    room = seating.new_room(teacher, course, State.objects.get(key="dilemma-1/default"), table_size=2)
    room.save()
    return room


def settings_of(lms, **changes):
    usual = {"deep_link_return_url": f"{lms.url}/return/econ", "accept_types": ["ltiResourceLink"]}
    return {DEEP_LINKING_CLAIM: usual | {"accept_presentation_document_targets": ["iframe"]} | changes}


@pytest.mark.parametrize("lms_kind", ["canvas", "moodle"])
def test_a_pick_makes_a_link_and_a_column_that_is_found_before_anyone_opens_it(lms, course, assignment):
    for number in range(12):
        lms.add_column({"label": "On the first page", "resourceId": f"other-{number}"})
    link = pick(lms, f"assignment-{assignment.pk}", "changes")
    assert (link["title"], link["lineItem"]["scoreMaximum"], "window" in link) == ("Homework", 20, True)
    launch(lms, "ada")
    scored(account_of("ada"), assignment, 60)
    send_grades()
    assert [one.grades for one in lms.columns.values()] == [{}] * 12 + [{"ada": 12}]
    assert path_of(launch(lms, "ada", custom=link["custom"])) == reverse("assignment", args=[course.pk, assignment.pk])


def test_a_room_gets_a_column_and_the_instructor_is_told_that_it_needs_a_rule(lms, room):
    assert ("lineItem" in pick(lms, f"room-{room.pk}", "never"), Assignment.objects.filter(room=room).count()) == (0, 0)
    link = pick(lms, f"room-{room.pk}")
    assert "no grading rule yet" in lms.replies[-1]["https://purl.imsglobal.org/spec/lti-dl/claim/msg"]
    assert path_of(launch(lms, "ada", custom=link["custom"])) == reverse("room_lobby", args=[room.pk])
    assert Assignment.objects.get(room=room).lms.columns.get().url == lms.columns["1"].item["id"]


def test_a_platform_that_makes_no_column_for_a_link_is_asked_for_one(lms, assignment):
    page = launch(lms, "prof", deep_linking=True, claims=settings_of(lms, accept_lineitem=False))
    page.client.post(path_of(page), {"target": f"assignment-{assignment.pk}", "timing": "changes"})
    send_grades()
    assert [one.item["label"] for one in lms.columns.values()] == ["Homework"]


def test_only_the_instructor_who_launched_can_pick_and_only_from_the_course(lms, course, as_teacher):
    lms.enrol("ta", ASSISTANT)
    assert [launch(lms, subject, deep_linking=True).status_code for subject in ("ada", "ta")] == [403, 403]
    page = launch(lms, "prof", deep_linking=True, claims=settings_of(lms, data="theirs"))
    assert as_teacher.get(path_of(page)).status_code == 400
    foreign = {"target": f"assignment-{homework(create_course('Other')).pk}", "timing": "changes"}
    assert "no longer in this course" in text_of(page.client.post(path_of(page), foreign))
    cancelled = page.client.post(path_of(page), {"cancel": ""})
    reply = lms.from_tool(reply_in(cancelled), lms.issuer)
    assert (reply[CONTENT_ITEMS], reply["https://purl.imsglobal.org/spec/lti-dl/claim/data"]) == ([], "theirs")
    assert f"form-action {lms.url};" in cancelled["Content-Security-Policy"] + ";"
    assert ("frame-ancestors 'none'" in page["Content-Security-Policy"], LmsAssignment.objects.count()) == (True, 0)


def test_a_request_that_cannot_be_answered_is_refused_before_the_choice(lms):
    for change, cause in [
        ({"deep_link_return_url": "javascript:1"}, "HTTPS"),
        ({"accept_types": ["file"]}, "Must support"),
    ]:
        page = launch(lms, "prof", deep_linking=True, claims=settings_of(lms, **change))
        assert (page.status_code, cause in text_of(page)) == (400, True)


def test_a_link_that_is_edited_takes_its_column_along(lms, course, assignment):
    link, other = pick(lms, f"assignment-{assignment.pk}", "changes"), homework(course, marks(0, 100))
    launch(lms, "ada", custom=link["custom"])
    lms.columns["1"].item["resourceLinkId"] = f"link-econ-assignment{other.pk}"
    launch(lms, "ada", custom={"assignment": other.pk})
    scored(account_of("ada"), assignment, 60)
    send_grades()
    assert (lms.columns["1"].grades, other.lms.columns.count()) == ({}, 1)


@pytest.fixture
def next_term(lms, assignment):
    """The instructor's first page in a copy of the LMS's course, and the copied link's parameters."""
    custom = pick(lms, f"assignment-{assignment.pk}", "changes")["custom"]
    launch(lms, "ada", custom=custom)
    lms.copy_course("econ", "spring")
    lms.enrol("prof", TEACHER, "spring")
    lms.enrol("bo", context="spring")
    return launch(lms, "prof", context="spring", custom=custom), custom


def test_a_copied_course_starts_from_a_copy_and_its_links_and_grades_follow(lms, course, assignment, next_term):
    page, custom = next_term
    assert f'value="copy-{course.pk}"' in page.text.partition("checked")[0].rpartition("<input")[2]
    foreign = {"course": f"copy-{create_course('Other').pk}", "title": "Spring"}
    assert "can no longer be linked" in text_of(page.client.post(path_of(page), foreign))
    for _click in range(2):
        page.client.post(path_of(page), {"course": f"copy-{course.pk}", "title": "Spring"})
    spring = LmsCourse.objects.get(context_id="spring").course
    copy = Assignment.objects.of(spring).get(title="Homework")
    Assignment.objects.filter(pk=copy.pk).update(title="Renamed")
    arrived = launch(lms, "bo", context="spring", custom=custom)
    assert path_of(arrived) == reverse("assignment", args=[spring.pk, copy.pk])
    scored(account_of("ada"), assignment, 60)
    scored(account_of("bo"), copy, 50)
    send_grades()
    assert [one.grades for one in lms.columns.values()] == [{"ada": 12}, {"bo": 10}]
    assert (Course.objects.filter(title="Spring").count(), course.is_member(account_of("bo"))) == (1, False)


def test_a_copied_link_to_a_graded_room_opens_the_rooms_copy(lms, course, room, next_term):
    custom, page = pick(lms, f"room-{room.pk}")["custom"], next_term[0]
    page.client.post(path_of(page), {"course": f"copy-{course.pk}", "title": "Spring"})
    copy = LmsCourse.objects.get(context_id="spring").course.rooms.get()
    assert path_of(launch(lms, "bo", context="spring", custom=custom)) == reverse("room_lobby", args=[copy.pk])


def test_in_a_new_course_a_copied_link_finds_the_one_assignment_with_its_name(lms, next_term):
    page, custom = next_term
    page.client.post(path_of(page), {"course": "new", "title": "Spring"})
    spring = LmsCourse.objects.get(context_id="spring").course
    first, second = homework(spring), homework(spring)
    assert "not open to you" in text_of(launch(lms, "bo", context="spring", custom=custom))
    second.delete()
    for title in ("Homework", "Renamed"):
        Assignment.objects.filter(pk=first.pk).update(title=title)
        arrived = launch(lms, "bo", context="spring", custom=custom)
        assert path_of(arrived) == reverse("assignment", args=[spring.pk, first.pk])


def test_a_pop_up_keeps_its_opener_all_the_way_back_to_the_platform(lms, linked):
    browser = Client()
    login = browser.post("/lti/login/", lms.login_form("prof", deep_linking=True))
    launched = browser.post("/lti/launch/", answer_for(browser, lms, "prof", deep_linking=True))
    arrived = browser.get(launched.url)
    steps = [login, launched, arrived, browser.get(arrived.url), browser.post(arrived.url, {"cancel": "1"})]
    assert {step["Cross-Origin-Opener-Policy"] for step in steps} == {"unsafe-none"}
    assert browser.get("/", follow=True)["Cross-Origin-Opener-Policy"] == "same-origin"
