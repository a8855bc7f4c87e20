"""Grades reach the LMS's gradebook, whatever it answers on the way."""

import json
import threading
import time
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from main.lti import background, client, outbox, own_keys, services
from main.models import Assignment, Game, LmsAssignment, LmsScore, Reflection
from main.operations.erasure import erase
from main.operations.student_export import export_student
from tests.grading.graded import REFLECTION, grade_by, grade_of, homework, marks, play, scored
from tests.helpers import text_of
from tests.lti.launches import account_of, launch, pick, send_grades
from tests.lti.mock_platform import OBSERVER, STUDENT, STUDENT_VIEW, Answer

pytestmark = pytest.mark.usefixtures("linked")
on_both = pytest.mark.parametrize("lms_kind", ["canvas", "moodle"])
AT_ONCE = timedelta(0)


@pytest.fixture
def assignment(course):
    """Its grade is the game's score."""
    return homework(course, marks(0, 100))


@pytest.fixture
def column(lms, assignment):
    """It gets grades as they change, and Ada has earned 60."""
    link = pick(lms, f"assignment-{assignment.pk}", "changes")
    launch(lms, "ada", custom=link["custom"])
    scored(account_of("ada"), assignment, 60)
    return lms.columns["1"]


@pytest.fixture
def report(as_teacher, course, assignment):
    return lambda: text_of(as_teacher.get(reverse("lms_grades", args=[course.pk, assignment.pk])))


@pytest.fixture
def post(as_teacher, course, assignment):
    def post(route, **fields):
        return as_teacher.post(reverse(route, args=[course.pk, assignment.pk]), fields, follow=True)

    return post


def override(assignment, points, subject="ada"):
    assignment.overrides.update_or_create(student=account_of(subject), defaults={"share": points / 100})


def arrive(lms, subject, roles=STUDENT):
    lms.enrol(subject, roles)
    launch(lms, subject)
    return account_of(subject)


def posted(lms):
    return [json.loads(asked.body)["scoreGiven"] for asked in lms.asked if asked.path.startswith("/scores/")]


@on_both
def test_a_grade_goes_when_it_changes_and_only_then(lms, assignment, column, report):
    column.item["scoreMaximum"], column.most_attempts = 10, 1
    arrive(lms, "absent")
    scored(arrive(lms, "test student", STUDENT_VIEW), assignment, 99)
    send_grades()
    send_grades()
    assert (column.grades, posted(lms)) == ({"ada": 6}, [60])
    for points in (80, 0):  # Within one second, which Moodle refuses unless their times differ.
        override(assignment, points)
        send_grades()
    assert (column.grades, posted(lms)) == ({"ada": 0}, [60, 80, 0])
    assert all(words in report() for words in ("Delivered 1", "Has not played.", "Not a student in the LMS"))


def test_grades_wait_for_their_release_and_stop_when_it_is_taken_back(lms, assignment, column, post, report):
    post("lms_grades", timing="released")
    send_grades()
    assert (posted(lms), "until you release" in report()) == ([], True)
    assert "Taking them back does not remove them" in text_of(post("release_grades"))
    send_grades()
    override(assignment, 70)
    lms.upcoming["scores"] = [Answer(status=503)]
    send_grades()
    post("release_grades", take_back="")
    override(assignment, 90)
    send_grades()
    assert (column.grades, "What was delivered stays" in report()) == ({"ada": 60}, True)
    post("release_grades")
    send_grades()
    assert posted(lms) == [60, 70, 90]


def test_an_unfinished_game_waits_for_its_deadline_and_a_reflection_for_its_mark(lms, assignment, column, report):
    grade_by(assignment, marks(0, 100), REFLECTION)
    Game.objects.update(ending="", turn=2, rounds=2)
    send_grades()
    assert (posted(lms), "unfinished and still open" in report()) == ([], True)
    assignment.closes = timezone.now()
    assignment.save()
    Reflection.objects.create(game=Game.objects.get(), text="I learned.")
    send_grades()
    assert (posted(lms), "waits for its mark" in report()) == ([], True)
    assignment.marks.create(student=account_of("ada"), points=1)
    send_grades()
    assert posted(lms) == [grade_of(account_of("ada"), assignment).points]


@pytest.mark.parametrize("cause", ["excused", "left out", "game deleted", "rule removed", "left the course"])
def test_a_grade_that_goes_away_here_is_not_cleared_there(lms, assignment, column, report, cause):
    send_grades()
    ada = account_of("ada")
    {
        "excused": lambda: assignment.exceptions.create(student=ada, is_excused=True),
        "left out": lambda: assignment.exceptions.create(student=ada, is_left_out=True),
        "game deleted": ada.games.all().delete,
        "rule removed": lambda: Assignment.objects.update(rule={}),
        "left the course": lambda: arrive(lms, "ada", OBSERVER),
    }[cause]()
    send_grades()
    assert (column.grades, posted(lms)) == ({"ada": 60}, [60])
    assert cause == "left the course" or "never clears a grade" in report()


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Answer(status=429, headers={"Retry-After": 600}), "Canvas is busy"),
        (Answer("403 Forbidden (Rate Limit Exceeded)", 403), "Canvas is busy"),
        (Answer(status=403), "does not give MVSim permission"),
        (Answer(status=502), "out of order"),
        (Answer(delay=30), "took too long"),
        (Answer("<h1>Sign in</h1>"), "could not be read"),
        (Answer(status=302, headers={"Location": "/keys"}), "redirected the request"),
    ],
)
def test_a_passing_fault_pauses_the_class_and_then_only_the_newest_grades_go(
    lms, assignment, column, report, monkeypatch, answer, words
):
    monkeypatch.setattr(client, "SECONDS_TO_ANSWER", 1 if answer.delay else 15)
    scored(arrive(lms, "bo"), assignment, 50)
    lms.upcoming["scores"] = [answer]
    send_grades()
    assert (posted(lms), words in report(), "Waiting 2" in report()) == ([60], True, True)
    override(assignment, 75)
    if "Retry-After" in answer.headers:
        send_grades(timedelta(minutes=9))
        assert posted(lms) == [60]
    send_grades()
    assert (column.grades, sorted(posted(lms)[1:])) == ({"ada": 75, "bo": 50}, [50, 75])
    assert words not in report()


@on_both
def test_a_grade_with_a_later_time_there_is_explained_and_tried_again(lms, column, report):
    column.times["ada"] = time.time() + 3600
    send_grades()
    assert (column.grades, "a later time" in report()) == ({}, True)
    column.times["ada"] -= 7200
    send_grades()
    assert column.grades == {"ada": 60}


@pytest.mark.parametrize(("lms_kind", "words"), [("canvas", "does not have them as a student"), ("moodle", "HTTP 400")])
def test_a_refused_grade_holds_up_no_other_and_goes_again_when_asked(lms, assignment, column, report, post, words):
    scored(arrive(lms, "bo"), assignment, 50)
    lms.enrol("ada", OBSERVER)
    send_grades()
    send_grades()
    assert (column.grades, posted(lms), words in report()) == ({"bo": 50}, [60, 50], True)
    assert "have not reached Canvas" in text_of(post("release_grades"))
    lms.enrol("ada")
    post("send_lms_grades")
    send_grades(AT_ONCE)
    post("send_lms_grades", student=account_of("bo").pk)
    send_grades(AT_ONCE)
    assert (posted(lms)[2:], "Delivered 2" in report()) == ([60, 50], True)
    post("send_lms_grades", all="")
    send_grades(AT_ONCE)
    assert sorted(posted(lms)[4:]) == [50, 60]
    assert "no such student" in text_of(post("send_lms_grades", student="²"))


def test_an_unpublished_column_is_filled_once_it_is_published_and_holds_up_no_other(lms, assignment, column, report):
    column.is_published = False
    send_grades()
    assert "Publish it there" in report()
    custom = {"assignment": assignment.pk, "second": "link"}
    second = lms.add_column({"scoreMaximum": 100}, custom=custom)
    scored(arrive(lms, "bo"), assignment, 50)
    launch(lms, "prof", custom=custom)
    send_grades()
    assert (column.grades, second.grades) == ({}, {"ada": 60, "bo": 50})
    column.is_published = True
    send_grades()
    assert column.grades == second.grades


@on_both
def test_a_deleted_column_is_made_again_only_when_asked_and_only_once(lms, column, report, post):
    lms.columns.clear()
    send_grades()
    send_grades()
    assert (lms.columns, "has no column for it" in report()) == ({}, True)
    making = lms.routes["line_items"]
    lms.routes["line_items"] = lambda asked: (making(asked), Answer(status=504))[asked.method == "POST"]
    post("send_lms_grades", make_column="")
    send_grades()
    send_grades()
    assert [one.grades for one in lms.columns.values()] == [{"ada": 60}]


def test_a_process_that_dies_while_sending_loses_nothing(lms, assignment, column):
    """The LMS got 90 unacknowledged, so 60 must go again though it was the last to be delivered."""
    send_grades()
    override(assignment, 90)
    sending = services.Connector.make_service_request

    def dying(*args, **options):
        sending(*args, **options)
        raise SystemExit

    with patch.object(services.Connector, "make_service_request", dying), pytest.raises(SystemExit):
        send_grades()
    assert column.grades == {"ada": 90}
    services.forget_tokens()
    assignment.overrides.all().delete()
    send_grades()
    assert column.grades == {"ada": 60}


def test_a_slow_look_at_the_grades_cannot_undo_a_later_one(lms, assignment, column, monkeypatch):
    old_grades, slow = outbox.grades_of(assignment), LmsAssignment.objects.get()
    override(assignment, 90)
    send_grades()
    monkeypatch.setattr(outbox, "grades_of", lambda *args, **options: old_grades)
    outbox.collect(slow)
    assert list(LmsScore.objects.values_list("points", "due")) == [(90, None)]


def test_grades_go_on_after_a_forgotten_token_and_a_replaced_key(lms, assignment, column, own_key):
    send_grades()
    own_keys.rotate(own_key.pk)
    keys = Client().get("/lti/keys/").json()
    lms.tool_keys = lambda: {"keys": keys["keys"][:1]}
    lms.tokens.clear()
    override(assignment, 90)
    send_grades()
    assert column.grades == {"ada": 90}


def test_grades_go_only_to_the_platforms_addresses(lms, elsewhere, assignment, column, report):
    lms.upcoming["scores"] = [Answer(status=307, headers={"Location": f"{elsewhere.url}/scores/1/scores"})]
    send_grades()
    LmsAssignment.objects.get().columns.all().delete()
    column.item["id"] = f"{elsewhere.url}/scores/1"
    launch(lms, "ada", custom={"assignment": assignment.pk})
    send_grades()
    assert (elsewhere.asked, "not among this LMS’s addresses" in report()) == ([], True)


def test_a_joined_accounts_game_counts_and_a_student_can_be_exported_and_erased(
    lms, course, assignment, column, student, as_teacher
):
    ada = account_of("ada")
    scored(student, assignment, 85)
    send_grades()
    as_teacher.post(reverse("join_accounts", args=[course.pk]), {"student": [ada.pk, student.pk], "keep": ada.pk})
    send_grades()
    assert posted(lms) == [60, 85]
    (grade,) = json.loads(export_student(ada))["lms_identities"][0]["grades"]
    assert (grade["assignment"], grade["delivered_points"]) == ("Homework", 85)
    erase(ada)
    send_grades()
    assert (LmsScore.objects.count(), column.grades) == (0, {"ada": 85})


@pytest.mark.django_db(transaction=True)
def test_turns_and_launches_go_on_while_the_platform_hangs(lms, assignment, column, monkeypatch):
    monkeypatch.setattr(background, "SECONDS_BETWEEN_LOOKS", 0.02)
    release, is_asked, scoring = threading.Event(), threading.Event(), lms.routes["scores"]
    lms.routes["scores"] = lambda asked: (is_asked.set(), release.wait(60), scoring(asked))[-1]
    with background.keeping_in_step():
        assert is_asked.wait(30)
        assert play(arrive(lms, "bo"), assignment, turns=2).states.count() == 3
        assert LmsAssignment.objects.get().failures == 0  # The request is still waiting.
        release.set()
        deadline = time.monotonic() + 30
        while any(thread.name.startswith("lms-") for thread in threading.enumerate()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
    assert column.grades == {"ada": 60}
