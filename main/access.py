"""The loaders through which views get their objects. Each checks who is asking, and answers 404 to anyone else.

Staff status grants nothing here: an admin sees a course's games only as its faculty.
"""

from typing import cast

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from main.models import CourseSection, Game, Offering, State


def user_of(request: HttpRequest) -> User:
    """LoginRequiredMiddleware has turned away everyone else."""
    return cast(User, request.user)


def my_courses(request: HttpRequest) -> QuerySet[Course]:
    courses: QuerySet[Course] = Course.objects.filter(group__user=request.user).order_by("title")
    return courses


def my_course(request: HttpRequest, course_id: int) -> Course:
    return get_object_or_404(my_courses(request), pk=course_id)


def taught_course(request: HttpRequest, course_id: int) -> Course:
    return get_object_or_404(my_courses(request), pk=course_id, faculty_group__user=request.user)


def taught_section(request: HttpRequest, course_id: int, section_id: int) -> CourseSection:
    course = taught_course(request, course_id)
    return get_object_or_404(CourseSection.objects.select_related("course"), course=course, pk=section_id)


def course_states(course: Course) -> QuerySet[State]:
    """The starting states that a course can use: its own and the shipped ones."""
    return State.objects.filter(Q(course=course) | Q(course=None), game=None).select_related("configuration")


def taught_state(request: HttpRequest, course_id: int, state_id: int) -> tuple[Course, State]:
    """One of those, or a turn of one of the course's games."""
    course = taught_course(request, course_id)
    turns = State.objects.filter(game__course=course).select_related("configuration", "game__player")
    return course, course_states(course).filter(pk=state_id).first() or get_object_or_404(turns, pk=state_id)


def my_offerings(request: HttpRequest, course: Course) -> QuerySet[Offering]:
    """Those of the user's sections, or else of the default one. Faculty have every section's."""
    sections = CourseSection.objects.filter(course=course)
    if not course.is_true_faculty(request.user):
        sections = sections.filter(students=user_of(request)) or sections.filter(is_default=True)
    return Offering.objects.filter(section__in=sections).select_related("section", "state__configuration")


def my_game(request: HttpRequest, game_id: int) -> Game:
    """A game of the user's own, in a course that they still belong to."""
    user = user_of(request)
    return get_object_or_404(Game, pk=game_id, player=user.pk, course__group__user=user.pk)


def visible_game(request: HttpRequest, game_id: int) -> Game:
    """The user's own game, or one in a course that they teach."""
    try:
        return my_game(request, game_id)
    except Http404:
        user = user_of(request)
        return get_object_or_404(
            Game.objects.select_related("player"),
            pk=game_id,
            course__group__user=user.pk,
            course__faculty_group__user=user.pk,
        )


def current_state(game: Game) -> State:
    state = get_object_or_404(State.objects.only("game", "steps", "data"), game=game.pk, turn=game.turn)
    state.game = game
    return state
