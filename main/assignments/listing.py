"""A course's assignments in the Overview's order, apart from the scenarios that are merely open for play."""

from datetime import UTC, datetime
from typing import NamedTuple

from courseaffils.models import Course
from django.db.models import Count

from main.access import with_terms
from main.models import Assignment, CourseSection, Game
from main.models.assignments import is_free_play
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
    is_past = one.has_closed_for_all
    closes = (one.closes or datetime.max.replace(tzinfo=UTC)).timestamp()
    return not one.is_visible, is_past, -closes if is_past else closes, -one.pk
