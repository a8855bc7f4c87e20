"""What a change of rules would do to the States and events that are stored already."""

from collections.abc import Iterator
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.fields.json import KeyTransform
from django.utils.translation import gettext as _

from engine import events
from engine.faults import Faults
from engine.logic import check_starting_state
from engine.variables import Variable
from main.configurations.rules import Rules
from main.configurations.shapes import tightened
from main.models import Configuration, Event, State


def what_would_break(configuration: Configuration, before: Rules | None, after: Rules) -> Iterator[str]:
    """An example each of a starting state, an event and a turn that the old rules could read and the new cannot."""
    for state in configuration.states.starting().select_related("course").iterator():
        if (fault := start_fault(after, state.data)) and not (before and start_fault(before, state.data)):
            details = {"name": _name_of(state), "fault": fault}
            yield _("The starting state %(name)s would become unreadable. %(fault)s") % details
            break
    for event in configuration.events.select_related("course").iterator():
        if (fault := _event_fault(after, event)) and not (before and _event_fault(before, event)):
            yield _("The event %(name)s would break. %(fault)s") % {"name": _name_of(event), "fault": fault}
            break
    if before:
        turns = configuration.states.turns()
        for turn in _turns_to_check(turns, before.state_shape, after.state_shape):
            if (fault := _fault(after.state_shape, turn.data)) and not _fault(before.state_shape, turn.data):
                details = {"turn": str(turn.turn), "game": str(turn.game_id), "fault": fault}
                yield _("Turn %(turn)s of game %(game)s would become unreadable. %(fault)s") % details
                break


def _turns_to_check(turns: QuerySet[State], before: Variable, after: Variable) -> Iterator[State]:
    """The turns worth reading whole. Where only limits changed, the database picks out the values concerned."""
    for old, new in zip(before.attributes, after.attributes, strict=True):
        for name in tightened(new, old):
            was, now = old.attributes_by_name.get(name), new.attributes_by_name.get(name)
            # SQLite hands back text that looks like JSON as if it were, so text is never picked out.
            if not (was and now and was.type == now.type != "str"):
                may_be_absent = now is None or now.optional
                holders = turns.filter(**{f"data__{old.name}__has_key": name}) if may_be_absent else turns
                yield from holders.iterator(chunk_size=100)
                continue
            values = turns.values_list("pk", KeyTransform(name, F(f"data__{old.name}")))
            for pk, value in values.iterator():
                if not (now.optional if value is None else now.holds(value)):
                    yield turns.get(pk=pk)


def start_fault(rules: Rules, data: Any) -> str:
    return _first(check_starting_state(rules.engine, data, rules.state_shape))


def _fault(shape: Variable, data: Any) -> str:
    shape.clean(data, "", faults := Faults())
    return _first(faults)


def _event_fault(rules: Rules, event: Event) -> str:
    try:
        events.CompiledEvent(events.Event(**event.definition()), rules.state_shape, rules.engine.event_scopes)
    except events.InvalidEvent as error:
        return _first(error.faults)
    return ""


def _first(faults: Faults) -> str:
    return next((f"{path}: {message}" for path, message in faults.items()), "")


def _name_of(row: State | Event) -> str:
    return f"“{row.name}” ({row.course})" if row.course else f"“{row.name}”"
