"""Opening a room with sensible settings."""

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction

from main.configurations.rules import rules_of
from main.matches import seating
from main.models import Offering, Room, State

USUAL_TABLE = 5
"""For a game that has one seat until a class plays it."""


@transaction.atomic
def open_room(host: User, course: Course, state: State, offering: Offering | None = None) -> Room:
    """With an offering, its briefing and decisions. Raises InvalidData.

    A lobby that the host has just left untouched is used again, so a double click opens one room.
    """
    User.objects.select_for_update().get(pk=host.pk)
    if offering:
        briefing = offering.briefing or state.description
        room = seating.new_room(host, course, state, offering.user_input, offering.deciders, briefing=briefing)
    else:
        room = seating.new_room(host, course, state)
    sizes = rules_of(room.rulebook_id).engine.table_sizes(room.start)
    if room.table_size not in sizes:
        room.table_size = min(sizes, key=lambda size: abs(size - USUAL_TABLE))
    waiting = host.rooms_hosted.filter(course=course, starting_state=state, status=Room.Status.LOBBY)
    for other in waiting.filter(is_rehearsal=False, rulebook=room.rulebook_id, briefing=room.briefing):
        if other.start == room.start:
            return other
    room.save()
    return room
