"""The games that a class page is about: those of one starting state, in one section or in all."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest

from main import access
from main.models import CourseSection, Game, Offering, State
from main.people.students import students_by_section, students_of
from main.presentation.grouping import by_game

HIDING_NAMES = "hiding_names"
"""Its key in the session."""


@dataclass(frozen=True)
class Cohort:
    course: Course
    state: State | None
    """None only when the course has neither offered nor played any."""
    section: CourseSection | None
    states: list[State]
    sections: list[CourseSection]
    hides_names: bool = False

    def games(self) -> QuerySet[Game]:
        """The attempts that count, finished or not, of those who are students of the course now."""
        return self.games_of_anyone().filter(player__in=students_of(self.course))

    def games_of_anyone(self) -> QuerySet[Game]:
        """With those of students who have since been removed."""
        games = Game.objects.filter(course=self.course, starting_state=self.state, is_practice=False)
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
        chosen = {"state": self.state, "section": self.section}
        names = "&names=hidden" if self.hides_names else ""
        return urlencode({name: row.pk for name, row in chosen.items() if row}) + names

    def identity(self) -> object:
        """Changes whenever one of its games does."""
        return self.course.pk, self.query, self.games().aggregate(Count("pk"), Max("pk"), Max("last_played"))


def taught_cohort(request: HttpRequest, course_id: int) -> Cohort:
    """By `?state=` and `?section=`. Without them: the starting state played most recently, in every section."""
    course = access.taught_course(request, course_id)
    counted = Game.objects.filter(course=course, starting_state=OuterRef("pk"), is_practice=False)
    offered = Offering.objects.filter(section__course=course, state=OuterRef("pk"))
    states = list(
        access.course_states(course)
        .defer("data")
        .annotate(last_played=Subquery(counted.order_by("-last_played").values("last_played")[:1]))
        .filter(Q(last_played__isnull=False) | Exists(offered))
    )
    sections = list(CourseSection.objects.filter(course=course))
    played = [state for state in states if state.last_played]
    usual = max(played, key=lambda state: state.last_played) if played else next(iter(states), None)
    try:
        state = {"": usual, **{str(one.pk): one for one in states}}[request.GET.get("state", "")]
        section = {"": None, **{str(one.pk): one for one in sections}}[request.GET.get("section", "")]
    except KeyError:
        raise Http404 from None
    names = request.GET.get("names")
    hides_names = names != "shown" if names else request.session.get(HIDING_NAMES, False)
    return Cohort(course, state, section, list(states), sections, hides_names)
