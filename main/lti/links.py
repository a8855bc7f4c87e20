"""What a link in the LMS names, and what that is in the linked course.

A course that is copied in the LMS keeps its links as they were, so they name last term's assignments and rooms.
"""

import re
from typing import NamedTuple

from django.db.models import Q

from main.lti.claims import Message
from main.models import Assignment, LmsCourse, Room
from main.naming import name_key

ASSIGNMENT, ROOM = "assignment", "room"
_TARGET = re.compile(rf"({ASSIGNMENT}|{ROOM})-([0-9]{{1,18}})")


class Target(NamedTuple):
    kind: str
    id: int

    def __str__(self) -> str:
        return f"{self.kind}-{self.id}"

    @property
    def resource_id(self) -> str:
        """By this its column is told from the others."""
        return f"mvsim-{self}"


def parse_target(text: str) -> Target | None:
    """From its string or its resource ID."""
    parts = _TARGET.fullmatch(text.removeprefix("mvsim-"))
    return Target(parts[1], int(parts[2])) if parts else None


def target_for(thing: Assignment | Room) -> Target:
    if isinstance(thing, Room):
        return Target(ROOM, thing.pk)
    return Target(ROOM, thing.room_id) if thing.room_id else Target(ASSIGNMENT, thing.pk)


def named_by(message: Message) -> Target | None:
    kind = ASSIGNMENT if message.custom(ASSIGNMENT) else ROOM
    return parse_target(f"{kind}-{message.custom(kind)}")


def own_target(lms_course: LmsCourse, named: Target) -> Target | None:
    """The course's own assignment or room that is meant, if that is certain."""
    if _is_in(lms_course.course_id, named):
        return named
    if named.kind == ASSIGNMENT and (heir_id := _heir(lms_course.course_id, named.id)):
        return Target(ASSIGNMENT, heir_id)
    copies = lms_course.copied_links.filter(kind=named.kind, named_id=named.id)
    if (known := copies.first()) and _is_in(lms_course.course_id, own := Target(named.kind, known.own_id)):
        return own
    if (own_id := _counterpart(lms_course, named)) is None:
        return None
    lms_course.copied_links.update_or_create(kind=named.kind, named_id=named.id, defaults={"own_id": own_id})
    return Target(named.kind, own_id)


def assignment_at(target: Target) -> Assignment | None:
    """None for a room that is not graded."""
    return Assignment.objects.filter(Q(room=target.id) if target.kind == ROOM else Q(pk=target.id)).first()


def course_id_of(target: Target) -> int | None:
    if target.kind == ROOM:
        return Room.objects.filter(pk=target.id).values_list("course", flat=True).first()
    return Assignment.objects.filter(pk=target.id).values_list("section__course", flat=True).first()


def _is_in(course_id: int, target: Target) -> bool:
    return course_id_of(target) == course_id


def _heir(course_id: int, assignment_id: int) -> int | None:
    """The copy that was made of it along with its course."""
    rows = Assignment.objects.of(course_id).values_list("pk", "former_ids")
    return next((pk for pk, former_ids in rows if assignment_id in former_ids), None)


def _counterpart(lms_course: LmsCourse, named: Target) -> int | None:
    """The one with the original's name and game, if each course has only one such."""
    if (former := course_id_of(named)) is None:
        return None
    if LmsCourse.objects.filter(course=former).exclude(platform=lms_course.platform_id).exists():
        return None
    theirs, ours = _likenesses(former, named.kind), _likenesses(lms_course.course_id, named.kind)
    if (likeness := theirs.get(named.id)) is None:
        return None
    alike = [pk for pk in ours if ours[pk] == likeness]
    return alike[0] if len(alike) == 1 and list(theirs.values()).count(likeness) == 1 else None


def _likenesses(course_id: int, kind: str) -> dict[int, tuple[str, str]]:
    """Each one's name and game. A room that was played again is reached through its first."""
    if kind == ROOM:
        rooms = Room.objects.filter(course=course_id, is_rehearsal=False, previous=None)
        rows = list(rooms.values_list("pk", "name", "configuration__engine_key"))
    else:
        assignments = Assignment.objects.of(course_id).alone().select_related("state__configuration")
        rows = [(one.pk, one.name, one.configuration.engine_key) for one in assignments]
    return {pk: (name_key(name), game) for pk, name, game in rows}
