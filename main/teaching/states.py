"""Making and changing a course's starting states. An invalid one is never stored."""

from typing import Any

from courseaffils.models import Course
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from engine.faults import Faults
from main.access import course_states
from main.configurations.rules import current_rules
from main.configurations.schemas import InvalidData
from main.models import Configuration, State
from main.models.locks import lock_course
from main.naming import name_key, unused_name

MOST_STATES_IN_A_COURSE = 200


class EditConflict(Exception):
    """Someone else has saved the state since this editor was opened."""


class NameTaken(Exception):
    """Another of the course's states, or a shipped one, has this name."""


@transaction.atomic
def create_state(course: Course, configuration: Configuration, name: str, description: str, data: Any) -> State:
    """A name that is taken gets a number."""
    lock_course(course.pk)
    names = list(course_states(course).values_list("name", flat=True))
    if course_states(course).filter(course=course).count() >= MOST_STATES_IN_A_COURSE:
        raise InvalidData(Faults({"": _("A course holds at most %d starting states.") % MOST_STATES_IN_A_COURSE}))
    return State.objects.create(
        course=course,
        configuration=configuration,
        name=unused_name(name, names),
        description=description,
        data=current_rules(configuration).valid_start(data),
    )


def copy_state(course: Course, state: State) -> State:
    """A new starting state from another, or from a turn of a game."""
    if not state.game:
        name = _("%s (copy)") % state.name if state.course_id else _("%s (ours)") % state.name
        return create_state(course, state.configuration, name, state.description, state.data)
    if state.game.match_id:
        raise InvalidData(
            Faults({"": _("A turn of a live game holds only one seat’s view, so no game can start from it.")})
        )
    engine = state.configuration.engine
    if engine.ending(state.data, 0):
        raise InvalidData(Faults({"": _("The game is over at this turn. Choose an earlier one.")}))
    name = _("%(game)s, from turn %(turn)d") % {"game": state.game.name, "turn": state.turn}
    return create_state(course, state.configuration, name, "", engine.restart(state.data))


@transaction.atomic
def update_state(state: State, revision: int, name: str, description: str, data: Any) -> bool:
    """Save an edit that began at `revision`, and say whether it changed anything."""
    fields = {"name": name, "description": description, "data": current_rules(state.configuration).valid_start(data)}
    if all(getattr(state, field) == value for field, value in fields.items()):
        return False
    # A state that shares its name already may keep it.
    if state.course and name_key(name) != name_key(state.name):
        lock_course(state.course.pk)
        others = course_states(state.course).exclude(pk=state.pk).values_list("name", flat=True)
        if name_key(name) in map(name_key, others):
            raise NameTaken
    if not State.objects.filter(pk=state.pk, revision=revision).update(revision=F("revision") + 1, **fields):
        raise EditConflict
    return True
