"""Copying a course for another term: what its faculty made, and nothing of its students."""

from collections.abc import Iterable
from typing import Any, TypeVar

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

from main.courses.dates import Shift
from main.matches.record import opening_switches
from main.models import Assignment, CourseSection, Event, Invitation, Room, State, TermException, Tournament
from main.models.courses import courses_taught_by, create_course
from main.models.locks import lock_course, lock_user

MOST_COURSES = 200

# The fields that a copy takes unchanged. Any other is given below or gets its default, as seeds and codes do.
KEPT: dict[type[Model], tuple[str, ...]] = {
    CourseSection: ("name", "is_default", "is_open_to_join", "roster_names"),
    State: ("configuration_id", "name", "description", "data"),
    Event: (
        *("configuration_id", "name", "enabled", "severity", "scope", "for_each", "condition", "message"),
        "position",
    ),
    Room: (
        *("name", "briefing", "configuration_id", "user_input_id", "rulebook_id", "start", "shared_luck"),
        *("table_size", "house_bots", "pacing", "seconds", "has_chat"),
    ),
    Assignment: (
        *("title", "lesson", "briefing", "is_visible", "attempts", "shared_luck", "shows_yardstick", "high_scores"),
        *("user_input_id", "deciders", "questions", "rule", "out_of"),
    ),
    TermException: ("attempts", "is_left_out", "is_excused", "note"),
    Tournament: (
        *("name", "instructions", "is_for_everyone", "engine_key", "engine_version", "start", "genomes"),
        *("house_bots", "format", "rounds"),
    ),
}

Row = TypeVar("Row", bound=Model)
# From an original's id to its copy's.
Ids = dict[int | None, int]


class TooManyCourses(Exception):
    """Its text is for the teacher."""


def graded_rooms(course: Course) -> QuerySet[Room]:
    """The others are only a record of what a class played."""
    return Room.objects.filter(course=course, assignment__isnull=False).order_by("pk")


@transaction.atomic
def copy_course(
    original: Course, teacher: User, title: str, shift: Shift | None = None, colleagues: Iterable[User] = ()
) -> Course:
    """A new course of the teacher's, to which the colleagues are invited as faculty. If it raises, it made nothing."""
    lock_user(teacher.pk)
    lock_course(original.pk)
    if courses_taught_by(teacher).count() >= MOST_COURSES:
        raise TooManyCourses(
            _("You teach %d courses, which is the limit for copies. Ask the site’s admin.") % MOST_COURSES
        )
    course, shift = create_course(title), shift or Shift.to_now(original)
    teacher.groups.add(course.group, course.faculty_group)
    Invitation.objects.bulk_create(Invitation(course=course, user=user, as_faculty=True) for user in colleagues)
    # With its section go the scenarios that a new course offers, which faculty may have deleted from the original.
    course.sections.all().delete()

    sections = _copy({one: {"course": course} for one in original.sections.order_by("pk")})
    states = _copy({one: {"course": course} for one in State.objects.starting().filter(course=original).order_by("pk")})
    states |= {pk: pk for pk in State.objects.shipped().values_list("pk", flat=True)}
    _copy({one: {"course": course} for one in original.events.all()})
    rooms = _copy(
        {
            room: {
                "course": course,
                "host": teacher,
                "section_id": sections.get(room.section_id),
                "starting_state_id": states.get(room.starting_state_id),
                "switches": opening_switches(room),
            }
            for room in graded_rooms(original)
        }
    )
    assignments = _copy_assignments(original, shift, sections, states, rooms)
    _copy(
        {
            one: {
                "assignment_id": assignments[one.assignment_id],
                "section_id": sections[one.section_id],
                "made_by": teacher,
                **shift.moved(one.opens, one.closes)._asdict(),
            }
            for one in TermException.objects.filter(section__course=original)
        }
    )
    _copy_tournaments(original, course, shift, sections, states)
    return course


def _copy_assignments(original: Course, shift: Shift, sections: Ids, states: Ids, rooms: Ids) -> Ids:
    assignments = _copy(
        {
            one: {
                "section_id": sections[one.section_id],
                "state_id": states[one.state_id],
                "room_id": rooms.get(one.room_id),
                # A course that is copied in an LMS keeps its links, which name the original.
                "former_ids": [one.pk, *one.former_ids],
                **shift.moved(one.opens, one.closes)._asdict(),
            }
            for one in Assignment.objects.of(original)
        }
    )
    arms = Assignment.other_states.through
    arms.objects.bulk_create(
        arms(assignment_id=assignments[assignment], state_id=states[state])
        for assignment, state in arms.objects.filter(assignment__in=assignments).values_list("assignment", "state")
    )
    return assignments


def _copy_tournaments(original: Course, course: Course, shift: Shift, sections: Ids, states: Ids) -> None:
    tournaments = _copy(
        {
            one: {
                "course": course,
                "state_id": states.get(one.state_id),
                "deadline": shift.moved(None, one.deadline).closes,
            }
            for one in original.tournaments.order_by("pk")
        }
    )
    audiences = Tournament.sections.through
    pairs = audiences.objects.filter(tournament__in=tournaments).values_list("tournament", "coursesection")
    audiences.objects.bulk_create(
        audiences(tournament_id=tournaments[tournament], coursesection_id=sections[section])
        for tournament, section in pairs
    )


def _copy(changes: dict[Row, dict[str, Any]]) -> Ids:
    """Store a copy of each row, with its KEPT fields and those given for it. The rows are of one model."""
    copies = [
        type(row)(**{name: getattr(row, name) for name in KEPT[type(row)]}, **own) for row, own in changes.items()
    ]
    if copies:
        type(copies[0])._default_manager.bulk_create(copies)
    return {row.pk: copy.pk for row, copy in zip(changes, copies, strict=True)}
