"""The loaders through which views get their objects. Each checks who is asking, and answers 404 to anyone else.

Staff status grants nothing here: an admin sees a course's games only as its faculty. Every course and game is loaded
here, so this is also where an archived course refuses changes.
"""

from typing import cast

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import Case, F, Q, QuerySet, When
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from main.models import CourseSection, Event, Game, Job, Offering, Room, State
from main.presentation import FLAGSHIP
from main.web.archived import refuse_if_archived


def user_of(request: HttpRequest) -> User:
    """LoginRequiredMiddleware has turned away everyone else."""
    return cast(User, request.user)


def my_courses(request: HttpRequest) -> QuerySet[Course]:
    """Each has `archived`: since when, or None."""
    courses: QuerySet[Course] = Course.objects.filter(group__user=request.user).annotate(archived=F("archive__since"))
    return courses.order_by("title", "pk")


def _course(request: HttpRequest, **conditions: object) -> Course:
    course = get_object_or_404(my_courses(request), **conditions)
    refuse_if_archived(request, course.pk, course.archived)
    return course


def my_course(request: HttpRequest, course_id: int) -> Course:
    return _course(request, pk=course_id)


def taught_course(request: HttpRequest, course_id: int) -> Course:
    return _course(request, pk=course_id, faculty_group__user=request.user)


def taught_section(request: HttpRequest, course_id: int, section_id: int) -> CourseSection:
    course = taught_course(request, course_id)
    return get_object_or_404(CourseSection.objects.select_related("course"), course=course, pk=section_id)


def course_states(course: Course) -> QuerySet[State]:
    """The starting states that a course can use: its own and the shipped ones, the flagship's default first."""
    states = State.objects.starting().filter(Q(course=course) | Q(course=None)).select_related("configuration")
    return states.order_by(flagship_first("configuration__"), "-configuration__is_default", "pk")


def flagship_first(path_to_configuration: str = "") -> Case:
    return Case(When(Q(**{f"{path_to_configuration}engine_key": FLAGSHIP}), then=0), default=1)


def taught_state(request: HttpRequest, course_id: int, state_id: int) -> tuple[Course, State]:
    """One of those, or a turn of one of the course's games."""
    course = taught_course(request, course_id)
    turns = State.objects.filter(game__course=course).select_related("configuration", "game__player")
    return course, course_states(course).filter(pk=state_id).first() or get_object_or_404(turns, pk=state_id)


def own_state(request: HttpRequest, course_id: int, state_id: int) -> tuple[Course, State]:
    """A starting state that the course's faculty may change."""
    course = taught_course(request, course_id)
    return course, get_object_or_404(course_states(course), course=course, pk=state_id)


def taught_offering(request: HttpRequest, course_id: int, offering_id: int) -> tuple[Course, Offering]:
    course = taught_course(request, course_id)
    offerings = Offering.objects.select_related("section", "state__configuration")
    return course, get_object_or_404(offerings, section__course=course, pk=offering_id)


def taught_event(request: HttpRequest, course_id: int, event_id: int) -> tuple[Course, Event]:
    """The course's own event or a Configuration's, or rather the course's version of it if there is one."""
    course = taught_course(request, course_id)
    events = Event.objects.select_related("configuration")
    event = get_object_or_404(events, Q(course=course) | Q(course=None), pk=event_id)
    return course, events.filter(course=course, configuration=event.configuration, name=event.name).first() or event


def my_sections(request: HttpRequest, course: Course) -> QuerySet[CourseSection]:
    """A student who was put in none is in the default one."""
    sections = CourseSection.objects.filter(course=course)
    return sections.filter(students=user_of(request)) or sections.filter(is_default=True)


def my_offerings(request: HttpRequest, course: Course) -> QuerySet[Offering]:
    """The visible ones of the user's sections. Faculty have all of every section's."""
    offerings = Offering.objects.filter(section__course=course)
    if not course.is_true_faculty(request.user):
        offerings = offerings.filter(section__in=my_sections(request, course), is_visible=True)
    own_states_first = F("state__course").desc(nulls_last=True)
    return offerings.select_related("section", "state__configuration").order_by(
        own_states_first, flagship_first("state__configuration__"), "pk"
    )


def _games_in_my_courses(request: HttpRequest) -> QuerySet[Game]:
    """A join tells whether the course is archived, so that a turn needs no further query."""
    games = Game.objects.filter(course__group__user=user_of(request).pk)
    return games.annotate(archived=F("course__archive__since"))  # type: ignore[no-redef]


def _game(request: HttpRequest, games: QuerySet[Game], **conditions: object) -> Game:
    game = get_object_or_404(games, **conditions)
    refuse_if_archived(request, game.course_id, game.archived)
    return game


def my_game(request: HttpRequest, game_id: int) -> Game:
    """A game of the user's own, in a course that they still belong to."""
    return _game(request, _games_in_my_courses(request), pk=game_id, player=user_of(request).pk)


def visible_game(request: HttpRequest, game_id: int) -> Game:
    """The user's own game, or one in a course that they teach."""
    try:
        return my_game(request, game_id)
    except Http404:
        games = _games_in_my_courses(request).select_related("player")
        return _game(request, games, pk=game_id, course__faculty_group__user=user_of(request).pk)


def teaches(request: HttpRequest, game: Game) -> bool:
    """Whether someone who can see this game is faculty of its course. Their own games are always practice."""
    if game.player_id != request.user.pk:
        return True
    return game.is_practice and Course.objects.filter(pk=game.course_id, faculty_group__user=request.user).exists()


def current_state(game: Game) -> State:
    return get_object_or_404(game.states.only("game", "steps", "data"), turn=game.turn)


def visible_job(request: HttpRequest, course_id: int, job_id: int) -> Job:
    """The user's own job, one that is shared with their course, or any in a course that they teach."""
    course = my_course(request, course_id)
    jobs = Job.objects.filter(course=course).select_related("course", "owner")
    if not course.is_true_faculty(request.user):
        jobs = jobs.filter(Q(owner=user_of(request)) | Q(is_shared=True))
    return get_object_or_404(jobs, pk=job_id)


def taught_room(request: HttpRequest, course_id: int, room_id: int) -> Room:
    course = taught_course(request, course_id)
    room: Room = get_object_or_404(course.rooms, pk=room_id)
    return room


def my_room(request: HttpRequest, room_id: int) -> Room:
    """A room in one of the user's courses. A rehearsal is for faculty alone."""
    room = get_object_or_404(Room.objects.defer("start"), pk=room_id)
    room.course = (taught_course if room.is_rehearsal else my_course)(request, room.course_id)
    return room
