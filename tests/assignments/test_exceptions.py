"""The page for exceptions, and what students and the class pages then show."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from main.horizon import horizon_of
from main.models import Assignment, CourseSection, Game, TermException
from main.people.enrolment import enrol
from main.playing import start_game
from tests.helpers import address, form_of, send_plan, text_of

DAY = timedelta(days=1)


@pytest.fixture
def homework(course, own_state):
    section, closes = course.sections.get(is_default=True), timezone.now() + DAY
    return Assignment.objects.create(section=section, state=own_state, title="Homework", closes=closes, attempts=1)


@pytest.fixture
def url_for(homework):
    def url_for(whom):
        kind = "section" if isinstance(whom, CourseSection) else "student"
        return f"{address('assignment_exceptions', homework)}?for={kind}-{whom.pk}"

    return url_for


@pytest.fixture
def give(as_teacher, url_for):
    def give(whom, **terms):
        return as_teacher.post(url_for(whom), form_of(as_teacher.get(url_for(whom))) | terms, follow=True)

    return give


def close(homework, **terms):
    vars(homework).update(closes=timezone.now() - DAY, **terms)
    homework.save()


def test_more_time_reopens_one_students_game_until_it_is_removed(homework, give, student, classmate, as_student):
    game, theirs = start_game(student, homework), start_game(classmate, homework)
    close(homework)
    page = lambda: text_of(as_student.get(address("assignment", homework)))  # noqa: E731
    assert ("It has closed" in page(), "Resume" in page()) == (True, False)
    assert "Closed assignments Homework" in text_of(as_student.get("/", follow=True))

    assert "closes 1 Jan 2040, 23:59" in text_of(give(student, closes_date="2040-01-01", note="Ill"))
    assert all(words in page() for words in ("1 Jan 2040", "left extended", "Resume"))
    assert "Ill" not in page()
    assert "Finish by 1 Jan 2040" in text_of(as_student.get("/", follow=True))
    assert send_plan(as_student, game).status_code == 302
    assert Game.objects.get(pk=theirs.pk).has_closed

    assert "has the usual terms" in text_of(give(student, remove=""))
    assert (Game.objects.get(pk=game.pk).has_closed, TermException.objects.count()) == (True, 0)


def test_another_attempt_brings_the_start_button_back(homework, give, student, as_student):
    start_game(student, homework)
    Game.objects.update(ending="survived")
    assert "used all your attempts" in text_of(as_student.get(address("assignment", homework)))
    give(student, attempts=2)
    page = as_student.get(address("assignment", homework))
    assert ("1 of 2 left" in text_of(page), page.text.count("btn-primary")) == (True, 1)


def test_the_excused_are_told_and_the_left_out_see_nothing(homework, give, student, as_student, course):
    give(student, part="excused")
    assert "You are excused" in text_of(as_student.get(address("assignment", homework)))
    give(student, part="")
    give(course.sections.get(), part="left_out")
    assert as_student.get(address("assignment", homework)).status_code == 404
    give(student, part="included")
    assert as_student.get(address("assignment", homework)).status_code == 200


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ({"closes_date": "2020-01-01"}, "Choose a later time"),
        ({"attempts": 1}, "Give a larger number"),
        ({"attempts": 101}, "less than or equal to 100"),
        ({"opens_date": "2020-01-01"}, "open to them from the start"),
        ({"part": "included"}, "valid choice"),
        ({}, "A note alone"),
    ],
)
def test_an_exception_that_would_change_nothing_is_refused(give, student, terms, reason):
    page = give(student, note="Keep me", **terms)
    assert (reason in text_of(page), "Keep me" in page.text, TermException.objects.count()) == (True, True, 0)


def test_an_older_form_neither_undoes_nor_removes_an_extension(give, url_for, as_teacher, student):
    older = form_of(as_teacher.get(url_for(student)))
    give(student, closes_date="2040-01-01")
    assert as_teacher.post(url_for(student), older | {"remove": ""}).status_code == 409
    assert [as_teacher.post(url_for(student), older | {"attempts": 2}).status_code for _twice in range(2)] == [302, 302]
    exception = TermException.objects.get()
    assert (exception.closes.year, exception.attempts) == (2040, 2)


def test_an_assistant_reaches_only_their_own_sections(
    homework, give, url_for, client_of, other_assistant, student, classmate, course
):
    enrol(classmate, course.sections.get(name="Thursday"))
    give(student, attempts=5)
    client = client_of(other_assistant)
    assert "Ada" not in client.get(address("assignment_exceptions", homework)).text
    for whom, status in ((student, 404), (course.sections.get(is_default=True), 404), (classmate, 302)):
        assert client.post(url_for(whom), {"attempts": 2}).status_code == status
    assert list(homework.exceptions.values_list("attempts", "made_by__username")) == [
        (5, "teacher"),
        (2, "other-assistant"),
    ]


@pytest.mark.parametrize("shared_luck", [False, True])
def test_released_luck_waits_for_an_extension(homework, give, student, classmate, shared_luck):
    homework.shared_luck = shared_luck
    games = [start_game(player, homework).pk for player in (student, classmate)]
    close(homework, luck_released=True)

    def held():
        return [horizon_of(Game.objects.get(pk=pk)) is not None for pk in games]

    assert held() == [False, False]
    give(student, closes_date="2040-01-01")
    assert held() == [True, shared_luck]
    TermException.objects.update(closes=timezone.now() - DAY / 2)
    homework.update_games()
    assert held() == [False, False]


def test_live_tells_who_is_out_of_time_extended_or_excused(homework, give, as_teacher, student, classmate, course):
    def live():
        return text_of(as_teacher.get(reverse("class_games", args=[course.pk]), {"assignment": homework.pk}))

    start_game(student, homework)
    close(homework)
    give(classmate, part="excused")
    assert "Not started 0 Out of time 1 Finished 0 Excused 1" in live()
    assert "Playing" not in live()
    give(student, closes_date="2040-01-01")
    give(classmate, part="left_out")
    assert "Not started 0 Playing 1" in live()
    assert ("Ada Mensah extended to 1 Jan 2040" in live(), "classmate" in live()) == (True, False)


def test_a_move_says_when_it_closes_a_game(as_teacher, homework, course, student):
    early = course.sections.create(name="Monday")
    homework.exceptions.create(section=early, closes=timezone.now())
    start_game(student, homework)
    url, move = reverse("move_students", args=[course.pk]), {"student": student.pk, "to": early.pk}
    first, again = (text_of(as_teacher.post(url, move, follow=True)) for _ in range(2))
    assert "1 unfinished game has closed" in first
    assert "is now in Monday" in again
    assert "has closed" not in again
