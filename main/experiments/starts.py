"""The starting states that someone may experiment on, and what the lab gets of each."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from courseaffils.models import Course
from django.http import HttpRequest
from django.utils.translation import gettext as _

from engine import contract
from engine.contract import Engine
from engine.files import UnreadableFile
from engine.public_start import public_start
from engine.state_file import read_state
from main import access
from main.models import State

MOST_OTHERS = 30


class OtherStart(NamedTuple):
    pk: int
    name: str
    start: contract.State


def other_starts(state: State, usable: Iterable[State], keeps_secrets: bool) -> dict[int, OtherStart]:
    """The first few that the lab can compare with this one: those for the same version of its game."""
    engine, others = state.configuration.engine, {}
    alike = [one.pk for one in usable if one.pk != state.pk and one.configuration.engine is engine][:MOST_OTHERS]
    whole = State.objects.select_related("configuration").in_bulk(alike)
    for pk in filter(whole.__contains__, alike):
        with suppress(UnreadableFile):
            others[pk] = OtherStart(pk, whole[pk].name, lab_start(whole[pk], keeps_secrets))
    return others


def usable_states(request: HttpRequest, course: Course) -> list[State]:
    """For a student, those of their assignments that have opened. One with arms would give their names away."""
    states = access.course_states(course).defer("data")
    if not course.is_true_faculty(request.user):
        offered = access.my_assignments(request, course)
        states = states.filter(
            pk__in=[one.state_id for one, terms in offered.items() if terms.has_opened and not one.has_arms]
        )
    return [state for state in states if state.configuration.is_installed]


def lab_start(state: State, keeps_secrets: bool) -> contract.State:
    """Without a Configuration's own variables, which no engine reads. Raises UnreadableFile if it cannot be played."""
    engine = state.configuration.engine
    declared = engine.default_state()
    start = checked(
        engine, {part: {n: v for n, v in state.data[part].items() if n in declared[part]} for part in declared}
    )
    if keeps_secrets:
        return start
    try:
        return checked(engine, public_start(engine, start))
    except UnreadableFile:
        raise UnreadableFile(_("It depends on something that is hidden from players.")) from None


def checked(engine: Engine, start: contract.State) -> contract.State:
    return read_state(json.dumps(start), engine).state


def has_secrets(engine: Engine, start: contract.State) -> bool:
    """Whether it fixes something that players cannot see, such as the deck."""
    return public_start(engine, start) != start
