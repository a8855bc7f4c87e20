"""A course's dates, and moving them to another term."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import NamedTuple, Self

from courseaffils.models import Course
from django.db.models import Min
from django.utils import timezone
from django.utils.translation import gettext as _

from main.models import Assignment, Game, TermException

WEEK = 7


class Times(NamedTuple):
    opens: datetime | None
    closes: datetime | None


class Shift(NamedTuple):
    days: int
    zone: tzinfo
    """On its clocks, every moment keeps its time of day."""

    @classmethod
    def between(cls, old_start: date, new_start: date, keeps_weekday: bool, zone: tzinfo) -> Self:
        days = (new_start - old_start).days
        return cls(round(days / WEEK) * WEEK if keeps_weekday else days, zone)

    @classmethod
    def to_now(cls, course: Course) -> Self:
        """By whole weeks, so that a term which has begun begins again within the next seven days."""
        behind = (timezone.localdate() - term_start(course)).days
        return cls(max(behind // WEEK + 1, 0) * WEEK, timezone.get_current_timezone())

    def moved(self, opens: datetime | None, closes: datetime | None) -> Times:
        if not self.days:
            return Times(opens, closes)
        # A time that the clocks skip becomes an hour later. Of one that they repeat, the wider reading is taken.
        new_opens, new_closes = opens and self._readings(opens)[0], closes and max(self._readings(closes))
        if opens and closes and new_opens and new_closes and new_closes <= new_opens:
            new_closes = new_opens + (closes - opens)
        return Times(new_opens, new_closes)

    def _readings(self, moment: datetime) -> list[datetime]:
        wall = moment.astimezone(self.zone) + timedelta(days=self.days)
        return [wall.replace(fold=fold).astimezone(UTC) for fold in (0, 1)]


class Dated(NamedTuple):
    name: str
    times: Times


def dated_in(course: Course) -> list[Dated]:
    """Whatever has a date that a copy moves, the earliest first."""
    return sorted((one for one in _timed(course) if any(one.times)), key=lambda one: min(filter(None, one.times)))


def _timed(course: Course) -> Iterator[Dated]:
    assignments = {one.pk: one for one in Assignment.objects.of(course).select_related("state").defer("state__data")}
    for one in assignments.values():
        yield Dated(one.name, Times(one.opens, one.closes))
    for exception in TermException.objects.filter(section__course=course).select_related("section"):
        names = {
            "assignment": assignments[exception.assignment_id],
            "section": exception.section and exception.section.name,
        }
        yield Dated(_("%(assignment)s, for %(section)s") % names, Times(exception.opens, exception.closes))
    for name, deadline in course.tournaments.values_list("name", "deadline"):
        yield Dated(_("%s (tournament)") % name, Times(None, deadline))


def term_start(course: Course) -> date:
    """A guess, as a course does not record it: the day of its first date, or of a student's first game if earlier."""
    first_game = Game.objects.filter(course=course, is_practice=False).aggregate(first=Min("started"))["first"]
    moments = [first_game, *(moment for one in dated_in(course) for moment in one.times)]
    return timezone.localdate(min(filter(None, moments), default=timezone.now()))
