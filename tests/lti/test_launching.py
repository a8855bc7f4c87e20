"""Launches that succeed, and where they lead."""

import time
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from main.matches import seating
from main.models import Assignment, LmsLaunch, State
from main.models.courses import create_course
from main.operations.archiving import archive
from main.web.middleware import POLICY
from tests.grading.graded import homework
from tests.helpers import begin, let_bot_play, text_of
from tests.lti.launches import account_of, answer_for, launch, path_of, register, signed_in
from tests.lti.mock_platform import ASSISTANT, CLAIM, OBSERVER, STUDENT, TEACHES_ELSEWHERE, Answer

pytestmark = pytest.mark.usefixtures("linked")


@pytest.fixture
def assignment(course):
    return Assignment.objects.of(course).get(state__key="village-1/default")


@pytest.fixture
def room(teacher, course):
    room = seating.new_room(teacher, course, State.objects.get(key="dilemma-1/default"), table_size=2)
    room.save()
    return room


@pytest.mark.parametrize("lms_kind", ["canvas", "moodle"])
def test_a_student_arrives_in_the_course_with_an_account_of_their_own(lms, course):
    page = launch(lms, "ada")
    ada = signed_in(page.client)
    assert path_of(page) == reverse("my_games", args=[course.pk])
    assert (ada.get_full_name(), ada.email, ada.has_usable_password()) == ("Ada Lovelace", "ada@example.edu", False)
    assert page["Content-Security-Policy"] == POLICY
    lms.enrol("ada", name="Ada King")
    assert signed_in(launch(lms, "ada").client) == ada
    assert list(course.students.values_list("last_name", "email")) == [("King", "ada@example.edu")]


def test_a_link_to_an_assignment_shows_its_briefing_and_then_resumes_the_game(lms, course, assignment):
    link = {"assignment": assignment.pk}
    briefing = reverse("assignment", args=[course.pk, assignment.pk])
    page = launch(lms, "ada", custom=link)
    assert path_of(page) == briefing
    assert reverse("start_game", args=[course.pk, assignment.pk]).encode() in page.content
    game = begin(account_of("ada"), course)
    assert path_of(launch(lms, "ada", custom=link)) == game.get_absolute_url()
    let_bot_play(game, "idle")
    assert path_of(launch(lms, "ada", custom=link)) == briefing


def test_a_link_to_a_room_puts_a_student_in_its_lobby_and_a_teacher_at_its_controls(lms, course, room):
    assert path_of(launch(lms, "ada", custom={"room": str(room.pk)})) == reverse("room_lobby", args=[room.pk])
    assert path_of(launch(lms, "prof", custom={"room": room.pk})) == reverse("room", args=[course.pk, room.pk])
    assert [one.user for one in room.attendees.all()] == [account_of("ada")]


@pytest.mark.parametrize("given", ["hidden", "another course’s", "9" * 30, "²"])
def test_a_link_to_nothing_here_leads_to_the_course_and_says_so(lms, course, assignment, given):
    Assignment.objects.filter(pk=assignment.pk).update(is_visible=False)
    ids = {"hidden": assignment.pk, "another course’s": homework(create_course("Other")).pk}
    page = launch(lms, "ada", custom={"assignment": ids.get(given, given)})
    assert (path_of(page), "not open to you" in text_of(page)) == (reverse("my_games", args=[course.pk]), True)


def test_a_link_never_leads_to_a_room_of_the_students_other_course(lms, teacher):
    other = create_course("Last term")
    launch(lms, "ada")
    account_of("ada").groups.add(other.group)
    room = seating.new_room(teacher, other, State.objects.get(key="dilemma-1/default"), table_size=2)
    room.save()
    assert "not open to you" in text_of(launch(lms, "ada", custom={"room": room.pk}))
    assert not room.attendees.exists()


def test_only_roles_in_the_course_count(lms, course):
    lms.enrol("dean", STUDENT + TEACHES_ELSEWHERE)
    lms.enrol("ta", ASSISTANT)
    lms.enrol("parent", OBSERVER + TEACHES_ELSEWHERE)
    statuses = [launch(lms, subject).status_code for subject in ("dean", "ta", "prof", "parent")]
    assert statuses == [200, 200, 200, 403]
    assert list(course.faculty) == [account_of("prof")]
    assert [one.user for one in course.assistants.all()] == [account_of("ta")]
    assert (User.objects.count(), User.objects.filter(is_staff=False, is_superuser=False).count()) == (3, 3)


def test_in_a_frame_the_launch_moves_to_a_window_of_its_own(lms):
    browser = Client()
    framed = browser.post("/lti/login/", lms.login_form("ada"), headers={"Sec-Fetch-Dest": "iframe"})
    assert "frame-ancestors *" in framed["Content-Security-Policy"]
    assert ("X-Frame-Options" in framed, bool(framed.cookies), LmsLaunch.objects.exists()) == (False, False, False)
    assert b'target="_blank"' in framed.content


def test_a_frame_is_told_to_go_on_asking_only_while_an_instructor_chooses(lms):
    for secret, subject, deep_linking, status in [
        ("a" * 40, "ada", False, "done"),
        ("b" * 40, "prof", True, "choosing"),
    ]:
        browser, address = Client(), reverse("lti_frame_status", args=[secret])
        sent = browser.get("/lti/login/", lms.login_form(subject, deep_linking=deep_linking) | {"frame": secret})
        assert Client().get(address).json() == {"status": "waiting"}
        browser.post("/lti/launch/", lms.authorize(dict(parse_qsl(urlsplit(sent.url).query))))
        assert Client().get(address).json() == {"status": status}
        assert Client().get(reverse("lti_frame_reply", args=[secret])).status_code == 400


def test_the_cookie_survives_a_post_from_another_site(lms):
    (cookie,) = Client().get("/lti/login/", lms.login_form("ada"), secure=True).cookies.values()
    assert (cookie["samesite"], cookie["secure"], cookie["httponly"]) == ("None", True, True)


def test_two_launches_may_be_under_way_in_one_browser_and_the_second_keeps_the_session(lms):
    browser = Client()
    first, second = (answer_for(browser, lms, "ada") for _tab in range(2))
    assert browser.post("/lti/launch/", second, follow=True).status_code == 200
    cookies = [browser.cookies[name].value for name in ("sessionid", "csrftoken")]
    assert browser.post("/lti/launch/", first, follow=True).status_code == 200
    assert [browser.cookies[name].value for name in ("sessionid", "csrftoken")] == cookies


def test_the_next_student_at_a_shared_computer_is_themselves(lms):
    lms.enrol("bo")
    page = launch(lms, "ada")
    arrival = page.redirect_chain[0][0]
    assert signed_in(launch(lms, "bo", page.client).client) == account_of("bo")
    assert (page.client.get(arrival).status_code, signed_in(page.client)) == (400, account_of("bo"))


@pytest.mark.parametrize("lms_kind", ["moodle"])
@pytest.mark.parametrize("seconds", [-65, 65])
def test_a_clock_a_minute_off_is_fine(lms, seconds):
    now = int(time.time()) + seconds
    assert launch(lms, "ada", claims={"iat": now, "nbf": now, "exp": now + 60}).status_code == 200


def test_keys_are_fetched_once_and_again_when_the_platform_changes_them(lms):
    assert [launch(lms, "ada").status_code for _again in range(2)] == [200, 200]
    assert lms.count("keys") == 1
    lms.rotate_key()
    assert (launch(lms, "ada").status_code, lms.count("keys")) == (200, 2)


def test_a_new_key_under_the_old_name_is_found(lms):
    launch(lms, "ada")
    lms.rotate_key(kid=lms.kid)
    assert launch(lms, "ada").status_code == 200


def test_stored_keys_serve_while_the_platform_cannot_be_asked(lms, platform):
    launch(lms, "ada")
    platform.refresh_from_db()
    platform.keys_fetched = platform.keys_fetched.replace(year=2000)
    lms.upcoming["keys"] = [Answer("Down", 503)] * 2
    platform.save()
    assert launch(lms, "ada").status_code == 424
    platform.keys_fetched = account_of("ada").last_login - timedelta(hours=2)
    platform.save()
    assert launch(lms, "ada").status_code == 200


def test_two_canvas_sites_with_one_issuer_and_the_same_ids_stay_apart(lms, elsewhere, course):
    elsewhere.issuer = lms.issuer
    register(elsewhere, "Another Canvas")
    ada = signed_in(launch(lms, "ada").client)
    elsewhere.enrol("ada", lms.courses["econ"]["prof"].roles, email=ada.email)
    page = launch(elsewhere, "ada")
    assert signed_in(page.client) not in (ada, None)
    assert ("Set up MVSim" in text_of(page), course.title in text_of(page)) == (True, False)
    assert page.client.get(reverse("my_games", args=[course.pk])).status_code == 404


def test_an_archived_course_lets_its_members_read_and_takes_no_others(lms, course):
    launch(lms, "ada")
    archive(course)
    lms.enrol("late")
    assert (launch(lms, "ada").status_code, launch(lms, "late").status_code) == (200, 403)
    assert list(course.students) == [account_of("ada")]


def test_odd_details_are_tidied_and_stay_text(lms):
    odd = {"given_name": "<b>A\0d\ud800a\u202e</b>", "family_name": "L" * 500, "email": ["x"], "name": 7}
    page = launch(lms, "ada", claims=odd | {CLAIM + "custom": {"sections": "[" * 5000, "room": {}}})
    ada = signed_in(page.client)
    assert (ada.first_name, len(ada.last_name), ada.email) == ("<b>Ada</b>", 150, "")
    assert b"<b>Ada" not in page.content


def test_a_returning_students_launch_takes_few_queries(lms, course):
    launch(lms, "ada")
    begin(account_of("ada"), course)
    browser = Client()
    with CaptureQueriesContext(connection) as queries:
        browser.get(browser.post("/lti/launch/", answer_for(browser, lms, "ada")).url)
    assert len([query for query in queries if "SAVEPOINT" not in query["sql"]]) <= 30
