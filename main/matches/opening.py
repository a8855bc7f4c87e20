"""Opening a room, opening another like it, and deleting one."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from main.configurations.rules import rules_of
from main.matches import seating
from main.matches.record import holds_plans
from main.models import Attendee, Game, Room, State, UserInput
from main.models.courses import new_join_code
from main.models.locks import lock_user
from main.naming import unused_name

USUAL_SECONDS = 120
MOST_ROOMS = 500
DOUBLE_CLICK = timedelta(seconds=10)
_SETTINGS = (
    *("course_id", "briefing", "starting_state_id", "configuration_id", "user_input_id", "rulebook_id", "start"),
    *("is_rehearsal", "shared_luck", "table_size", "house_bots", "switches", "pacing", "seconds", "has_chat"),
    "section_id",
)


class TooManyRooms(Exception):
    """The course has MOST_ROOMS, so nothing was opened."""


def usual_room(
    host: User,
    course: Course,
    state: State,
    user_input: UserInput | None = None,
    deciders: Mapping[str, str] | None = None,
    **terms: Any,
) -> Room:
    """Unsaved. Students who play alone wait for the instructor; a table goes at its own pace, under a timer."""
    room = seating.new_room(host, course, state, user_input, deciders, **terms)
    engine = rules_of(room.rulebook_id).engine
    room.table_size = min(engine.table_sizes(room.start), key=lambda size: abs(size - room.table_size))
    if room.table_size > 1:
        room.seconds = USUAL_SECONDS
    elif holds_plans(engine, 1):
        room.pacing = Room.Pacing.HOST
    return room


@transaction.atomic
def open_lobby(host: User, room: Room) -> Room:
    """Save the room, unless its host already has a lobby for the same game. So a double click opens one."""
    lock_user(host.pk)
    waiting = host.rooms_hosted.filter(course=room.course_id, status=Room.Status.LOBBY, is_rehearsal=False)
    for other in waiting.filter(
        starting_state=room.starting_state_id, rulebook=room.rulebook_id, section=room.section_id
    ):
        if other.start == room.start:
            return other
    return add_room(room)


def add_room(room: Room) -> Room:
    """Save a new room, under a name that no other in its course has. Raises TooManyRooms."""
    room.name = _unused_name(room, room.name)
    room.save()
    return room


@transaction.atomic
def play_again(room: Room, host: User, same_tables: bool) -> tuple[Room, bool]:
    """The lobby that follows an ended room, with its code and its class, and whether this call opened it."""
    room = seating.locked(room)
    if successor := Room.objects.filter(previous=room).first():
        return successor, False
    Room.objects.filter(pk=room.pk).update(code=new_join_code())
    name = _unused_name(room, re.sub(r" \(\d+\)$", "", room.name))
    successor = _copy(room, host=host, name=name, code=room.code, previous=room)
    tables = dict(Game.objects.filter(match__room=room).values_list("player", "match__number")) if same_tables else {}
    Attendee.objects.bulk_create(
        Attendee(room=successor, user_id=user_id, table=tables.get(user_id), is_removed=is_removed)
        for user_id, is_removed in room.attendees.order_by("pk").values_list("user", "is_removed")
    )
    return successor, True


@transaction.atomic
def rehearse(room: Room, host: User) -> Room:
    """Begin a copy of the room in which the host sits with bots. The room itself stays as it is."""
    lock_user(host.pk)
    recent = host.rooms_hosted.filter(is_rehearsal=True, created__gt=timezone.now() - DOUBLE_CLICK)
    if same := recent.filter(
        course=room.course_id, starting_state=room.starting_state_id, section=room.section_id
    ).first():
        return same
    name = _unused_name(room, _("Rehearsal: %s") % room.name)
    rehearsal = _copy(room, host=host, name=name, is_rehearsal=True)
    seating.enter(rehearsal, host)
    seating.begin(rehearsal)
    return rehearsal


@transaction.atomic
def delete_room(room: Room) -> bool:
    """With its games. False, having deleted nothing, if a class is playing in it."""
    room = seating.locked(room)
    if room.is_under_way and not room.is_rehearsal:
        return False
    room.matches.update(revision=F("revision") + 1)  # So that no step is stored meanwhile.
    Game.objects.filter(match__room=room).delete()
    room.delete()
    return True


def _copy(room: Room, **changes: Any) -> Room:
    return Room.objects.create(**{name: getattr(room, name) for name in _SETTINGS} | changes)


def _unused_name(room: Room, wanted: str) -> str:
    """For one more room in this one's course. Raises TooManyRooms."""
    taken = list(Room.objects.filter(course=room.course_id).values_list("name", flat=True))
    if len(taken) >= MOST_ROOMS:
        raise TooManyRooms
    return unused_name(wanted, taken)
