"""A course's assignments in the Overview's order, apart from the scenarios that are merely open for play."""

from datetime import UTC, datetime
from typing import NamedTuple

from courseaffils.models import Course
from django.db.models import Count, Prefetch, QuerySet

from main import access
from main.models import Assignment, CourseSection, Game, State, TermException
from main.models.courses import students_of


class Row(NamedTuple):
    assignment: Assignment
    players: int
    sections: list[CourseSection] | None
    """Those that get it, unless all do."""

    @property
    def exceptions(self) -> int:
        """Besides the sections that are left out."""
        return sum(not (one.section_id and one.is_left_out) for one in self.assignment.exceptions.all())


def with_terms(course: Course) -> QuerySet[Assignment]:
    """Each with its arms and exceptions."""
    arms = Prefetch("other_states", State.objects.only("name"))
    return access.course_assignments(course).defer("state__data").prefetch_related("exceptions", arms)


def is_free_play(assignment: Assignment) -> bool:
    """Whether it is a shipped scenario as a new course gets it, with nothing asked of anybody."""
    terms: list[Assignment | TermException] = [assignment, *assignment.exceptions.all()]
    made_its_own = (
        *(assignment.title, assignment.briefing, assignment.lesson, assignment.rule, assignment.questions),
        *(assignment.room_id, assignment.state.course_id, assignment.user_input_id, assignment.deciders),
        assignment.has_arms,
    )
    return not (any(made_its_own) or any(one.opens or one.closes or one.attempts for one in terms))


def rows_of(course: Course, sections: list[CourseSection]) -> tuple[list[Row], list[Row]]:
    """What is set, the most pressing first; and what is free play."""
    games = Game.objects.filter(course=course, is_practice=False, player__in=students_of(course))
    counted = games.values_list("offering", "match__room").annotate(Count("player", distinct=True))
    players = {(assignment, room): count for assignment, room, count in counted}
    rows = []
    for one in with_terms(course):
        table = one.terms_table()
        audience = [section for section in sections if not table.of(section.pk).is_left_out]
        count = players.get((None, one.room_id) if one.room_id else (one.pk, None), 0)
        rows.append(Row(one, count, None if audience == sections else audience))
    free = [row for row in rows if is_free_play(row.assignment)]
    return sorted((row for row in rows if row not in free), key=_urgency), free


def _urgency(row: Row) -> tuple[bool, bool, float, int]:
    """Open ones by deadline, then closed ones from the latest back, then hidden ones."""
    one = row.assignment
    is_past = one.has_closed and not one.last_extension()
    closes = (one.closes or datetime.max.replace(tzinfo=UTC)).timestamp()
    return not one.is_visible, is_past, -closes if is_past else closes, -one.pk
