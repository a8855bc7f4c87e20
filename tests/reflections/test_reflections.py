"""Asking questions, answering them in time, and marking the answers."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from main.matches import clock, seating
from main.models import Assignment, Game, Mark, Reflection, State
from main.reflections.questions import checked_questions
from tests.helpers import address, begin, csv_of, form_of, let_bot_play, text_of

HOUR = timedelta(hours=1)


@pytest.fixture
def game(student, course):
    game = begin(student, course, "dilemma-1/default")
    let_bot_play(game, next(iter(game.configuration.engine.bots)), 1)
    return game


@pytest.fixture
def assignment(game):
    game.offering.questions = [{"key": "a", "text": "Why?"}, {"key": "b", "text": "What next?"}]
    game.offering.save()
    return game.offering


def debrief(client, game):
    return client.get(reverse("debrief", args=[game.pk]))


def write(client, game, opened=None, **answers):
    form = form_of(opened or debrief(client, game))
    data = {name: form[name] for name in ("version", "asked")} | {
        f"answer_{key}": text for key, text in answers.items()
    }
    return client.post(reverse("reflect", args=[game.pk]), data, follow=True)


def ask(client, assignment, rows, version=None, **button):
    url = address("assignment_questions", assignment)
    version = version or form_of(client.get(url))["version"]
    response = client.post(url, {"key": list(rows), "question": list(rows.values()), "version": version} | button)
    assignment.refresh_from_db()
    return response


def paper(client, assignment, student):
    return client.get(address("mark_reflection", assignment, student.pk))


def mark(client, assignment, student, opened=None, **given):
    form = form_of(opened or paper(client, assignment, student))
    data = {name: form[name] for name in ("opened_with", "version_read")} | given
    return client.post(address("mark_reflection", assignment, student.pk), data, follow=True)


def close(assignment, when):
    assignment.closes = timezone.now() + when
    assignment.save()


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        ("Why?", "a list"),
        (["Why?", " "], "Question 2"),
        ([7], "Question 1"),
        (["a\0b"], "cannot be stored"),
        (["x" * 501], "501 characters"),
        (["Why?"] * 11, "at most 10"),
    ],
)
def test_bad_questions_are_named(texts, words):
    with pytest.raises(ValidationError, match=words):
        checked_questions(texts)


def test_questions_are_added_once_moved_and_checked(as_teacher, assignment):
    old = form_of(as_teacher.get(address("assignment_questions", assignment)))["version"]
    rows = {"a": "Why?", "b": "What next?", "c": " And\r\nthen? "}
    for _twice in range(2):
        assert ask(as_teacher, assignment, rows, old, up="c").status_code == 302
        assert [one["text"] for one in assignment.questions] == ["Why?", "And then?", "What next?"]
    stale = ask(as_teacher, assignment, {"a": "Mine"}, old)
    assert (stale.status_code, "Mine" in stale.text, "And then?" in stale.text) == (409, True, True)
    assert "501 characters" in text_of(ask(as_teacher, assignment, {"a": "x" * 501}))
    assert ask(as_teacher, assignment, {"<": "Why?"}).status_code == 400
    assert len(assignment.questions) == 3


def test_no_edit_of_the_questions_loses_or_mislabels_an_answer(as_student, as_teacher, assignment, game, student):
    Reflection.objects.create(game=game, text="From before")
    write(as_student, game, a="Because")
    opened = debrief(as_student, game)
    ask(as_teacher, assignment, {"c": "Who?", "a": "How?", "b": "What next?"}, remove="b")
    write(as_student, game, opened, a="Because", b="Typed meanwhile")
    write(as_student, game, a="Because", c="Me")
    text = text_of(paper(as_teacher, assignment, student))
    assert "Who? Me Why? The question has been reworded since this answer. Because" in text
    assert "What next? This question is no longer asked. Typed meanwhile" in text
    assert "differently? This question is no longer asked. From before" in text
    write(as_student, game, a="Like so")
    assert "How? Like so" in text_of(as_teacher.get(reverse("reflections", args=[game.course_id])))


def test_it_closes_with_the_students_own_deadline(as_student, assignment, game, student):
    opened = debrief(as_student, game)
    write(as_student, game, opened, a="In time")
    written = Reflection.objects.get().written
    close(assignment, -HOUR)
    assert write(as_student, game, opened, a="In time").status_code == 200
    late = write(as_student, game, a="Too late")
    assert (late.status_code, "the reflection closed at" in late.text, "Too late" in late.text) == (422, True, True)
    assert Reflection.objects.get().written == written
    assignment.exceptions.create(student=student, closes=timezone.now() + HOUR)
    assignment.update_games()
    write(as_student, game, late, a="Too late")
    assert "Too late" in Reflection.objects.get().text


def test_a_student_is_told_until_every_question_is_answered(as_student, assignment, game):
    def my_games():
        return text_of(as_student.get(reverse("my_games", args=[game.course_id])))

    assert "reflection" not in my_games()
    let_bot_play(game, next(iter(game.configuration.engine.bots)))
    assert "You still owe a reflection" in my_games()
    assert "You still owe" in as_student.get(address("assignment", assignment)).text
    assert "write your reflection" in as_student.get(game.get_absolute_url(), follow=True).text
    write(as_student, game, a="Because")
    assert "unanswered questions" in my_games()
    write(as_student, game, b="Rest")
    assert "reflection" not in my_games()


def test_a_rooms_game_is_reflected_on_until_its_assignment_closes(as_student, student, teacher, course):
    state = State.objects.get(key="dilemma-1/default")
    room = seating.new_room(teacher, course, state, table_size=2)
    room.save()
    questions = [{"key": "a", "text": "Whom did you trust?"}]
    assignment = Assignment.objects.create(section=course.sections.get(), state=state, room=room, questions=questions)
    seating.enter(room, student)
    seating.begin(room)
    clock.end(room)
    game = Game.objects.get()
    assert "You still owe" in as_student.get(reverse("my_games", args=[course.pk])).text
    assert "Whom did you trust?" in write(as_student, game, a="Nobody").text
    close(assignment, -HOUR)
    assert write(as_student, game, a="Everybody").status_code == 422
    assert Reflection.objects.get().answers[0]["text"] == "Nobody"


def test_marking_goes_to_the_next_unmarked_and_notices_a_change(
    as_student, as_teacher, assignment, game, student, classmate, course
):
    write(as_student, game, a="Because")
    Reflection.objects.create(game=begin(classmate, course, "dilemma-1/default"), text="Mine")
    assert "<line-chart" in paper(as_teacher, assignment, student).text
    for bad in ("10.5", "-1", "nan", "seven"):
        assert "Nothing has been saved" in mark(as_teacher, assignment, student, points=bad).text
    following = mark(as_teacher, assignment, student, points="7.5", comment="Say <more>", next="")
    assert following.request["PATH_INFO"] == address("mark_reflection", assignment, classmate.pk)
    assert "2 of 2 marked" in mark(as_teacher, assignment, classmate, points="0", next="").text

    opened = paper(as_teacher, assignment, student)
    write(as_student, game, a="Changed")
    assert "Changed since marked" in as_teacher.get(address("mark_reflections", assignment)).text
    assert "while you were reading" in mark(as_teacher, assignment, student, opened, points="8", next="").text
    assert "2 of 2 marked" in mark(as_teacher, assignment, student, points="8", comment="Say <more>").text

    assert "out of 10" not in debrief(as_student, game).text
    assert "more&gt;" not in debrief(as_student, game).text
    Assignment.objects.update(grades_released=timezone.now())
    assert "Mark: 8 out of 10 Say <more>" in text_of(debrief(as_student, game))


def test_two_markers_do_not_overwrite_each_other_unseen(as_teacher, client_of, assistant, assignment, student):
    second = client_of(assistant)
    opened = paper(second, assignment, student)
    mark(as_teacher, assignment, student, points="9")
    refused = mark(second, assignment, student, opened, points="4", comment="Thin")
    assert (refused.status_code, "Thin" in refused.text, Mark.objects.get().points) == (409, True, 9)
    mark(second, assignment, student, refused, points="4", comment="Thin")
    assert (Mark.objects.get().points, Mark.objects.get().made_by) == (4, assistant)


def test_the_download_has_every_student_and_runs_no_formula(
    as_student, as_teacher, assignment, game, student, classmate
):
    write(as_student, game, a="=1+1", b="Two\nlines")
    mark(as_teacher, assignment, student, points="6", comment="@you")
    file = as_teacher.get(address("export_reflections", assignment))
    rows = [(r["username"], r["question"], r["answer"], r["mark"], r["comment"]) for r in csv_of(file)]
    assert rows == [
        ("classmate", "", "", "", ""),
        ("student", "Why?", "'=1+1", "6.0", "'@you"),
        ("student", "What next?", "Two\nlines", "6.0", "'@you"),
    ]


def test_more_students_take_no_more_queries(as_teacher, assignment, game, student, classmate, course):
    def counts():
        for url in (address("mark_reflections", assignment), address("mark_reflection", assignment, student.pk)):
            with CaptureQueriesContext(connection) as queries:
                as_teacher.get(url)
            yield len(queries)

    list(counts())
    few = list(counts())
    Reflection.objects.create(game=begin(classmate, course, "dilemma-1/default"), text="Mine")
    Mark.objects.create(assignment=assignment, student=classmate, points=3, made_by=student)
    assert list(counts()) == few
