"""A room is graded through an assignment of its own."""

from main.models import Assignment, Room, State
from main.people.enrolment import default_section


def assignment_of(room: Room) -> Assignment | None:
    """Made once, without a rule. None if its game has no starting state left. Hold the course's lock."""
    if assignment := Assignment.objects.filter(room=room).first():
        return assignment
    # An assignment is deleted with its starting state. A room needs none, so it gets one that nobody can delete.
    shipped = State.objects.shipped().filter(configuration=room.configuration_id).order_by("pk")
    if not (state := shipped.filter(pk=room.starting_state_id or 0).first() or shipped.first() or room.starting_state):
        return None
    section = default_section(room.course)
    return Assignment.objects.create(room=room, section=section, state=state, title=room.name, briefing=room.briefing)
