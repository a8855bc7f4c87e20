"""The games that a class page is about: those of one assignment or one room, in one section or in all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from urllib.parse import urlencode

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import Count, Max, Prefetch, Q
from django.http import Http404, HttpRequest

from engine.contract import Engine
from main import access
from main.models import Assignment, CourseSection, Game, Room, State
from main.models.assignments import Terms
from main.models.courses import students_of
from main.models.games import GameQuerySet
from main.people.students import students_by_section
from main.presentation.grouping import by_game

HIDING_NAMES = "hiding_names"
"""Its key in the session."""

Subject = Assignment | Room | State
"""A starting state stands for every game that was begun alone from it, under any assignment or none."""


@dataclass(frozen=True)
class Cohort:
    course: Course
    subject: Subject | None
    """None only when the course has neither set nor played anything."""
    section: CourseSection | None
    subjects: Sequence[Subject]
    """All that a page offers."""
    sections: list[CourseSection]
    hides_names: bool = False
    arm: State | None = None
    within: frozenset[int] | None = None
    """The ids of the only sections that the reader may see, if they are an assistant of some."""

    @property
    def assignment(self) -> Assignment | None:
        """If this is about one that is played alone."""
        return self.subject if isinstance(self.subject, Assignment) else None

    @property
    def state(self) -> State | None:
        """The starting state, or the first of several, if this is about games that were played alone."""
        if isinstance(self.subject, Assignment):
            return self.subject.state
        return self.subject if isinstance(self.subject, State) else None

    @property
    def room(self) -> Room | None:
        return self.subject if isinstance(self.subject, Room) else None

    @property
    def rooms(self) -> list[Room]:
        return [one for one in self.subjects if isinstance(one, Room)]

    @cached_property
    def arms(self) -> dict[int | None, State]:
        """By id. Empty unless students are dealt between several starting states."""
        arms = self.assignment.arms if self.assignment else []
        return {state.pk: state for state in arms} if len(arms) > 1 else {}

    @property
    def key(self) -> str:
        return key_of(self.subject) if self.subject else ""

    @property
    def engine(self) -> Engine | None:
        return self.subject.configuration.engine if self.subject else None

    @property
    def may_open_room(self) -> bool:
        """Whether the reader may see the whole of the room, with its other students."""
        return self.room is not None and (self.within is None or self.room.section_id in self.within)

    def games(self) -> GameQuerySet:
        """The attempts that count, finished or not, of those who are students of the course now."""
        return self.games_of_anyone().filter(player__in=students_of(self.course))

    def games_of_anyone(self) -> GameQuerySet:
        """With those of students who have since been removed."""
        games = self.games_of_any_subject()
        if self.assignment:
            return games.filter(offering=self.assignment, **({"starting_state": self.arm} if self.arm else {}))
        return games.filter(match__room=self.room) if self.room else games.alone().filter(starting_state=self.state)

    def games_of_any_subject(self) -> GameQuerySet:
        games = _counted(self.course, self.within)
        return games.filter(section=self.section) if self.section else games

    @cached_property
    def students(self) -> list[tuple[User, CourseSection]]:
        """In order of section and family name, whether they have played or not. An arm has only those dealt to it."""
        by_section = students_by_section(self.course)
        allowed = [section for section in by_section if self.within is None or section.pk in self.within]
        students = [
            (one, section) for section in allowed if self.section in (None, section) for one in by_section[section]
        ]
        if not self.arm:
            return students
        dealt = set(self.games_of_anyone().values_list("player", flat=True))
        return [(one, section) for one, section in students if one.pk in dealt]

    @cached_property
    def terms(self) -> dict[int, Terms]:
        """By student."""
        table = self.assignment.terms_table() if self.assignment else None
        return {one.pk: table.of(section.pk, one.pk) if table else Terms() for one, section in self.students}

    @property
    def choices(self) -> dict[str, list[tuple[str, Assignment | State]]]:
        """What is played alone, with its key, by game."""
        alone = [(key_of(one), one) for one in self.subjects if not isinstance(one, Room)]
        return by_game(alone, lambda pair: pair[1].state if isinstance(pair[1], Assignment) else pair[1])

    @property
    def query(self) -> str:
        """The query string that asks for this cohort again."""
        chosen = {"state": self.key, "section": self.section and self.section.pk, "arm": self.arm and self.arm.pk}
        names = "&names=hidden" if self.hides_names else ""
        return urlencode({name: value for name, value in chosen.items() if value}) + names

    def identity(self) -> object:
        """Changes whenever one of its games does."""
        within = None if self.within is None else sorted(self.within)
        return self.course.pk, self.query, within, self.games().aggregate(Count("pk"), Max("pk"), Max("last_played"))


def _counted(course: Course, within: frozenset[int] | None) -> GameQuerySet:
    """Without the games that an assistant played while still a student."""
    games = Game.objects.filter(course=course, is_practice=False).exclude(player__in=course.assistants.values("user"))
    return games if within is None else games.filter(section__in=within)


def key_of(subject: Subject) -> str:
    if isinstance(subject, Room):
        return _key(room=subject.pk)
    return _key(assignment=subject.pk) if isinstance(subject, Assignment) else _key(state=subject.pk)


def _key(room: int | None = None, assignment: int | None = None, state: int | None = None) -> str:
    return f"room-{room}" if room else f"assignment-{assignment}" if assignment else str(state)


def keys_played(games: GameQuerySet) -> dict[str, tuple[datetime, int]]:
    """By subject's key: when these games were last played, and by how many students."""
    # Dealing a room's tables makes its games, but it counts as played only from its first move.
    played = games.filter(Q(match=None) | Q(turn__gt=0)).values_list("match__room", "offering", "starting_state")
    found: dict[str, tuple[datetime, int]] = {}
    for *ids, last, players in played.annotate(Max("last_played"), Count("player", distinct=True)):
        latest, others = found.get(key := _key(*ids), (last, 0))
        found[key] = max(latest, last), others + players
    return found


def taught_cohort(request: HttpRequest, course_id: int) -> Cohort:
    """By `?assignment=` or `?state=`, `?section=` and `?arm=`. Without them: what was played last, by everyone.

    `?state=` takes `assignment-7`, `room-12` or the id of a starting state.
    """
    staff = access.course_staff(request, course_id)
    course, sections = staff.course, list(staff.sections())
    counted = _counted(course, staff.section_ids)
    played = keys_played(counted)
    arms = Prefetch("other_states", State.objects.defer("data"))
    assignments = list(access.course_assignments(course).defer("state__data", "briefing").prefetch_related(arms))
    rooms = Room.objects.filter(course=course, is_rehearsal=False).select_related("configuration")
    if staff.section_ids is not None:
        # They cannot run a room of the whole course, but see how their own students did in it.
        rooms = rooms.filter(
            Q(section=None) | Q(section__in=staff.section_ids) | Q(pk__in=counted.values("match__room"))
        )
    rooms = rooms.exclude(status=Room.Status.LOBBY, assignment=None).defer("start", "briefing").order_by("-pk")
    states = access.course_states(course).defer("data")
    loose = states.filter(pk__in=[key for key in played if key.isdecimal()])
    alone = sorted((one for one in assignments if not one.room_id), key=lambda one: not one.is_visible)
    offered: list[Subject] = [*alone, *loose, *rooms]
    subjects = {key_of(one): one for one in offered}

    asked = request.GET.get("state") or (f"assignment-{pk}" if (pk := request.GET.get("assignment")) else "")
    asked = _other_keys(assignments).get(asked, asked)
    if not asked:
        known = [key for key in played if key in subjects]
        asked = max(known, key=played.__getitem__) if known else next(iter(subjects), "")
    elif asked not in subjects:
        # A released address names a starting state.
        state = next((one for one in states if key_of(one) == asked), None)
        if state is None or not (subject := _subject_for(state, alone, counted)):
            raise Http404
        subjects[asked := key_of(subject)] = subject
    try:
        section = {"": None, **{str(one.pk): one for one in sections}}[request.GET.get("section", "")]
    except KeyError:
        raise Http404 from None
    names = request.GET.get("names")
    hides_names = names != "shown" if names else request.session.get(HIDING_NAMES, False)
    chosen = subjects.get(asked)
    arm = _arm(chosen, request.GET)
    return Cohort(course, chosen, section, list(subjects.values()), sections, hides_names, arm, staff.section_ids)


def _other_keys(assignments: Sequence[Assignment]) -> dict[str, str]:
    """Those of assignments that an upgrade joined into another, and of those that stand for a room."""
    return {_key(assignment=pk): _key(one.room_id, one.pk) for one in assignments for pk in (one.pk, *one.former_ids)}


def _subject_for(state: State, assignments: Sequence[Assignment], counted: GameQuerySet) -> Subject | None:
    """Its assignment, if that comes to the same games."""
    own = [one for one in assignments if one.state_id == state.pk]
    if len(own) == 1 and not own[0].has_arms:
        others = counted.alone().filter(starting_state=state).exclude(offering=own[0])
        return state if others.exists() else own[0]
    return state if own or counted.alone().filter(starting_state=state).exists() else None


def _arm(subject: Subject | None, asked: Mapping[str, object]) -> State | None:
    """One of another assignment is passed over, as a page's form sends it along with a change of assignment."""
    arms = subject.arms if isinstance(subject, Assignment) and asked.get("arm") else []
    return next((one for one in arms if len(arms) > 1 and str(one.pk) == asked["arm"]), None)
