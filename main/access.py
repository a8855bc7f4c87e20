"""The loaders through which views get their objects. Each checks who is asking, and answers 404 to anyone else.

Staff status grants nothing here: an admin sees a course's games only as its faculty. Every course and game is loaded
here, so this is also where an archived course refuses changes.
"""

from typing import NamedTuple, cast

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import Case, Exists, F, OuterRef, Prefetch, Q, QuerySet, When
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from main.models import Assignment, Assistant, CourseSection, Event, Game, Job, Room, State, TermException
from main.models.assignments import Terms
from main.models.courses import section_of
from main.presentation import FLAGSHIP
from main.web.archived import refuse_if_archived


def user_of(request: HttpRequest) -> User:
    """LoginRequiredMiddleware has turned away everyone else."""
    return cast(User, request.user)


def my_courses(request: HttpRequest) -> QuerySet[Course]:
    """Each has `archived`, which is since when or None, and `user_assists`: whether the user is an assistant in it."""
    assists = Exists(Assistant.objects.filter(course=OuterRef("pk"), user=user_of(request).pk))
    mine = Course.objects.filter(group__user=request.user)
    courses: QuerySet[Course] = mine.annotate(archived=F("archive__since"), user_assists=assists)
    return courses.order_by("title", "pk")


def _course(request: HttpRequest, **conditions: object) -> Course:
    course = get_object_or_404(my_courses(request), **conditions)
    refuse_if_archived(request, course.pk, course.archived)
    return course


def my_course(request: HttpRequest, course_id: int) -> Course:
    return _course(request, pk=course_id)


def taught_course(request: HttpRequest, course_id: int) -> Course:
    return _course(request, pk=course_id, faculty_group__user=request.user)


class Staff(NamedTuple):
    """Someone who teaches a course or assists in it."""

    course: Course
    is_faculty: bool
    section_ids: frozenset[int] | None = None
    """An assistant's own sections, unless they have all."""

    def covers(self, section_id: int) -> bool:
        return self.section_ids is None or section_id in self.section_ids

    def sections(self) -> QuerySet[CourseSection]:
        sections = CourseSection.objects.filter(course=self.course)
        return sections if self.section_ids is None else sections.filter(pk__in=self.section_ids)

    def rooms(self) -> QuerySet[Room]:
        """Those that they may run. A room for the whole course needs someone who has every section."""
        rooms: QuerySet[Room] = self.course.rooms.all()
        return rooms if self.section_ids is None else rooms.filter(section__in=self.section_ids)


def course_staff(request: HttpRequest, course_id: int) -> Staff:
    try:
        return Staff(taught_course(request, course_id), is_faculty=True)
    except Http404:
        assistant = get_object_or_404(Assistant, course=course_id, user=user_of(request))
    own = None if assistant.has_all_sections else frozenset(assistant.sections.values_list("pk", flat=True))
    return Staff(my_course(request, course_id), False, own)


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


def course_assignments(course: Course) -> QuerySet[Assignment]:
    """Those of the course's own starting states first, and then the flagship's."""
    assignments = Assignment.objects.of(course).select_related("section", "state__configuration")
    own_states_first = F("state__course").desc(nulls_last=True)
    return assignments.order_by(own_states_first, flagship_first("state__configuration__"), "pk")


def with_terms(course: Course) -> QuerySet[Assignment]:
    """The course's assignments, each with its arms and exceptions."""
    arms = Prefetch("other_states", State.objects.only("name"))
    return course_assignments(course).defer("state__data").prefetch_related("exceptions", arms)


def _assignment(course: Course, assignment_id: int) -> Assignment:
    assignments = course_assignments(course)
    if found := assignments.filter(pk=assignment_id).first():
        return found
    heirs = [pk for pk, former in assignments.values_list("pk", "former_ids") if assignment_id in former]
    return get_object_or_404(assignments, pk__in=heirs)


def taught_assignment(request: HttpRequest, course_id: int, assignment_id: int) -> tuple[Course, Assignment]:
    course = taught_course(request, course_id)
    return course, _assignment(course, assignment_id)


def staff_assignment(request: HttpRequest, course_id: int, assignment_id: int) -> tuple[Staff, Assignment]:
    staff = course_staff(request, course_id)
    return staff, _assignment(staff.course, assignment_id)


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


def is_on_staff(request: HttpRequest, course: Course) -> bool:
    """Faculty or assistant."""
    return bool(course.is_true_faculty(request.user) or course.assistants.filter(user=request.user).exists())


def my_assignments(request: HttpRequest, course: Course) -> dict[Assignment, Terms]:
    """Those that are set for the user, rooms' included, with the user's own terms. Staff have them all."""
    user = user_of(request)
    assignments = course_assignments(course).prefetch_related(Prefetch("other_states", State.objects.only("pk")))
    if is_on_staff(request, course):
        return {assignment: assignment.terms for assignment in assignments}
    section = section_of(user.pk, course.pk)
    exceptions = Prefetch("exceptions", TermException.objects.filter(Q(section=section) | Q(student=user)))
    visible = assignments.filter(is_visible=True).prefetch_related(exceptions)
    terms = {assignment: assignment.terms_table().of(section.pk, user.pk) for assignment in visible}
    return {assignment: mine for assignment, mine in terms.items() if not mine.is_left_out}


def my_assignment(request: HttpRequest, course: Course, assignment_id: int) -> tuple[Assignment, Terms]:
    assignment = _assignment(course, assignment_id)
    if is_on_staff(request, course):
        return assignment, assignment.terms
    user = user_of(request)
    terms = assignment.terms_table().of(section_of(user.pk, course.pk).pk, user.pk)
    if terms.is_left_out or not assignment.is_visible:
        raise Http404
    return assignment, terms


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
    """The user's own game, any in a course that they teach, or a student's in a section that they assist in."""
    try:
        return my_game(request, game_id)
    except Http404:
        games = _games_in_my_courses(request).select_related("player")
        return _game(request, games.filter(is_overseen_by(user_of(request))), pk=game_id)


def is_overseen_by(user: User) -> Q:
    """The condition on a game for the user to see it as staff. They must also be a member of its course."""
    teaches = Course.objects.filter(pk=OuterRef("course"), faculty_group__user=user)
    covers = Q(has_all_sections=True) | Q(sections=OuterRef("section"))
    assists = Assistant.objects.filter(covers, course=OuterRef("course"), user=user)
    return Q(Exists(teaches)) | Q(Exists(assists), is_practice=False)


def teaches(request: HttpRequest, game: Game) -> bool:
    """Whether someone who can see this game is faculty of its course. Their own games are always practice."""
    if game.player_id == request.user.pk and not game.is_practice:
        return False
    return bool(Course.objects.filter(pk=game.course_id, faculty_group__user=request.user).exists())


def current_state(game: Game) -> State:
    return get_object_or_404(game.states.only("game", "steps", "data"), turn=game.turn)


def visible_job(request: HttpRequest, course_id: int, job_id: int) -> Job:
    """The user's own job, one that is shared with their course, or any in a course that they teach."""
    course = my_course(request, course_id)
    jobs = course.jobs.select_related("owner")
    if not course.is_true_faculty(request.user):
        jobs = jobs.filter(Q(owner=user_of(request)) | Q(is_shared=True))
    job: Job = get_object_or_404(jobs, pk=job_id)
    return job


def taught_room(request: HttpRequest, course_id: int, room_id: int) -> Room:
    course = taught_course(request, course_id)
    room: Room = get_object_or_404(course.rooms, pk=room_id)
    return room


def staff_room(request: HttpRequest, course_id: int, room_id: int) -> Room:
    return get_object_or_404(course_staff(request, course_id).rooms(), pk=room_id)


def my_room(request: HttpRequest, room_id: int) -> Room:
    """A room in one of the user's courses. A rehearsal is for those alone who may run it."""
    room = get_object_or_404(Room.objects.defer("start"), pk=room_id)
    if room.is_rehearsal:
        return staff_room(request, room.course_id, room.pk)
    room.course = my_course(request, room.course_id)
    return room
