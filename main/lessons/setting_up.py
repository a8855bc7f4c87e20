"""Giving a course a lesson's assignment, and its room and tournament if it has them."""

from datetime import timedelta

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from main.access import with_terms
from main.assignments.forms import is_full
from main.grading.rule import configuration_of, parse_rule
from main.lessons.catalogue import Cup, Lesson
from main.lessons.shelf import ReadyLesson
from main.matches import opening
from main.models import Assignment, State, Tournament
from main.models.assignments import is_free_play
from main.models.locks import lock_course
from main.naming import unused_name
from main.people.enrolment import default_section
from main.reflections.questions import checked_questions

CUP_STAYS_OPEN = timedelta(weeks=8)
"""A tournament needs a deadline. Running it earlier closes its entries."""


class TooManyAssignments(Exception):
    """The course has MOST_ASSIGNMENTS, so nothing was set up."""


def briefing_of(lesson: Lesson) -> str:
    """The handout's address names no course, so the link holds in a room's next game and in a copy of the course."""
    link = _("[Open the handout](%s), which you can also print.") % reverse("handout", args=[lesson.key])
    return f"{_(lesson.briefing)}\n\n{link}"


@transaction.atomic
def set_up(ready: ReadyLesson, course: Course, host: User, copies_seen: int = 0) -> tuple[Assignment, bool]:
    """The assignment, and whether this call made it.

    `copies_seen` is how many of this lesson the course had on the page that was clicked. If it has more by now, the
    click came twice or a colleague was quicker. If it raises, it has made nothing.
    """
    lock_course(course.pk)
    lesson, assignments = ready.lesson, Assignment.objects.of(course)
    if len(copies := list(assignments.filter(lesson=lesson.key))) > copies_seen:
        return copies[-1], False
    if is_full(course):
        raise TooManyAssignments
    first, *others = ready.arms
    assignment = Assignment(
        section=default_section(course),
        state=first,
        lesson=lesson.key,
        title=unused_name(_(lesson.title), list(assignments.values_list("title", flat=True))),
        briefing=briefing_of(lesson),
        questions=checked_questions([_(question) for question in lesson.questions]),
        attempts=None if lesson.is_live else lesson.attempts,
        shared_luck=lesson.shared_luck,
    )
    if lesson.is_live:
        room = opening.usual_room(host, course, first, name=assignment.title, briefing=assignment.briefing)
        room.seconds, room.shared_luck = lesson.round_seconds, lesson.shared_luck
        assignment.room = opening.add_room(room)
    assignment.rule = parse_rule(lesson.rule, configuration_of(assignment)).data()
    assignment.save()
    assignment.other_states.set(others)
    _hide_free_play(course, ready.arms)
    if lesson.cup:
        _open_cup(lesson.cup, course, ready.states[lesson.cup.state])
    return assignment, True


def _hide_free_play(course: Course, states: list[State]) -> None:
    """A shipped scenario's name and description can give away an arm or an answer, and playing it earns no grade."""
    free = [one.pk for one in with_terms(course).filter(state__in=states) if is_free_play(one)]
    Assignment.objects.filter(pk__in=free).update(is_visible=False)


def _open_cup(cup: Cup, course: Course, state: State) -> None:
    Tournament.ready_made(
        state,
        course=course,
        name=unused_name(_(cup.name), list(course.tournaments.values_list("name", flat=True))),
        instructions=_(cup.instructions),
        deadline=timezone.now() + CUP_STAYS_OPEN,
        format=Tournament.Format.LADDER if cup.is_ladder else Tournament.Format.ROUND_ROBIN,
        rounds=cup.rounds,
    ).save()
