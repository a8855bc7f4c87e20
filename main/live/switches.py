"""The rules that an instructor may change in a room, and their words."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from engine.contract import Engine, State
from engine.variables import Variable
from main.configurations.rules import rules_of
from main.models import Room
from main.presentation import advice_for


def switches_of(room: Room, table_size: int) -> list[Variable]:
    """Those of a game for several seats are about how the seats get on, so a student alone has none."""
    rules = rules_of(room.rulebook_id)
    if table_size == 1 and rules.engine.is_simultaneous:
        return []
    declared = rules.state_shape.attributes_by_name["coefficients"].attributes_by_name
    return [declared[name] for name in rules.engine.switches if name in declared]


def in_force(room: Room) -> Mapping[str, Any]:
    coefficients: Mapping[str, Any] = rules_of(room.rulebook_id).engine.switched(room.start, room.switches)[
        "coefficients"
    ]
    return coefficients


def in_force_at(engine: Engine, state: State) -> dict[str, Any]:
    """The switches under which a table plays its coming round."""
    meanwhile = {name: delay.meanwhile for name, delay in engine.delayed_switches(state).items()}
    return {name: state["coefficients"][name] for name in engine.switches} | meanwhile


def label_of(variable: Variable) -> str:
    return _(variable.caption) + (f" ({_(variable.unit)})" if variable.unit_after_caption else "")


def value_in_words(engine: Engine, variable: Variable, value: Any) -> str:
    if variable.type == "bool":
        return _("Yes") if value else _("No")
    choices = advice_for(engine).choices().get(variable.name)
    return str(choices.words.get(str(value), value) if choices else value)


def switches_in_words(room: Room) -> list[str]:
    """Those that the instructor has set, and the first, which is the engine's main one, unless it is off."""
    engine, values = rules_of(room.rulebook_id).engine, in_force(room)
    delays, told = engine.delayed_switches(room.start), []
    for at, variable in enumerate(switches_of(room, room.table_size)):
        words = value_in_words(engine, variable, values[variable.name])
        if (delay := delays.get(variable.name)) and variable.name not in room.switches:
            words = _("%(meanwhile)s. After %(round)s %(number)d: %(value)s") % {
                "meanwhile": value_in_words(engine, variable, delay.meanwhile),
                "round": _(engine.round_name).lower(),
                "number": delay.rounds,
                "value": words,
            }
        if (at == 0 and values[variable.name]) or variable.name in room.switches:
            told.append(f"{label_of(variable)}: {words}")
    return told
