"""The games that a class page is about: those of one starting state or one room, in one section or in all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import Count, Exists, Max, OuterRef, Q, Subquery
from django.http import Http404, HttpRequest

from engine.contract import Engine
from main import access
from main.models import Assignment, CourseSection, Game, Room, State
from main.models.games import GameQuerySet
from main.people.students import students_by_section, students_of
from main.presentation.grouping import by_game

HIDING_NAMES = "hiding_names"
"""Its key in the session."""


@dataclass(frozen=True)
class Cohort:
    course: Course
    subject: State | Room | None
    """None only when the course has neither offered nor played anything."""
    section: CourseSection | None
    states: list[State]
    sections: list[CourseSection]
    hides_names: bool = False
    rooms: Sequence[Room] = ()

    @property
    def state(self) -> State | None:
        """The starting state, if this is about games that were played alone."""
        return self.subject if isinstance(self.subject, State) else None

    @property
    def room(self) -> Room | None:
        return self.subject if isinstance(self.subject, Room) else None

    @property
    def key(self) -> str:
        return _key_of(self.subject) if self.subject else ""

    @property
    def engine(self) -> Engine | None:
        return self.subject.configuration.engine if self.subject else None

    def games(self) -> GameQuerySet:
        """The attempts that count, finished or not, of those who are students of the course now."""
        return self.games_of_anyone().filter(player__in=students_of(self.course))

    def games_of_anyone(self) -> GameQuerySet:
        """With those of students who have since been removed."""
        games = Game.objects.filter(course=self.course, is_practice=False)
        games = games.filter(match__room=self.room) if self.room else games.alone().filter(starting_state=self.state)
        return games.filter(section=self.section) if self.section else games

    @cached_property
    def students(self) -> list[tuple[User, CourseSection]]:
        """In order of section and family name, whether they have played or not."""
        by_section = students_by_section(self.course)
        return [
            (one, section) for section in by_section if self.section in (None, section) for one in by_section[section]
        ]

    @property
    def states_by_game(self) -> dict[str, list[State]]:
        return by_game(self.states, lambda state: state)

    @property
    def query(self) -> str:
        """The query string that asks for this cohort again."""
        chosen = {"state": self.key, "section": self.section and self.section.pk}
        names = "&names=hidden" if self.hides_names else ""
        return urlencode({name: value for name, value in chosen.items() if value}) + names

    def identity(self) -> object:
        """Changes whenever one of its games does."""
        return self.course.pk, self.query, self.games().aggregate(Count("pk"), Max("pk"), Max("last_played"))


def _key_of(subject: State | Room) -> str:
    return f"room-{subject.pk}" if isinstance(subject, Room) else str(subject.pk)


def taught_cohort(request: HttpRequest, course_id: int) -> Cohort:
    """By `?state=`, which may be `room-12`, and `?section=`. Without them: what was played last, in every section."""
    course = access.taught_course(request, course_id)
    counted = Game.objects.alone().filter(course=course, starting_state=OuterRef("pk"), is_practice=False)
    offered = Assignment.objects.filter(section__course=course, state=OuterRef("pk"))
    states = list(
        access.course_states(course)
        .defer("data")
        .annotate(last_played=Subquery(counted.order_by("-last_played").values("last_played")[:1]))
        .filter(Q(last_played__isnull=False) | Exists(offered))
    )
    sections = list(CourseSection.objects.filter(course=course))
    # Dealing a room's tables makes its games, but it counts as played only from its first move.
    rooms = list(
        Room.objects.filter(course=course, is_rehearsal=False)
        .exclude(status=Room.Status.LOBBY)
        .select_related("configuration")
        .defer("start", "briefing")
        .annotate(last_played=Max("matches__games__last_played", filter=Q(matches__games__turn__gt=0)))
        .order_by("-pk")
    )
    subjects: list[State | Room] = [*states, *rooms]
    times = dict(zip(subjects, [one.last_played for one in states] + [one.last_played for one in rooms], strict=True))
    played = [one for one in subjects if times[one]]
    usual = max(played, key=times.__getitem__) if played else next(iter(subjects), None)
    try:
        subject = {"": usual, **{_key_of(one): one for one in subjects}}[request.GET.get("state", "")]
        section = {"": None, **{str(one.pk): one for one in sections}}[request.GET.get("section", "")]
    except KeyError:
        raise Http404 from None
    names = request.GET.get("names")
    hides_names = names != "shown" if names else request.session.get(HIDING_NAMES, False)
    return Cohort(course, subject, section, list(states), sections, hides_names, rooms)
