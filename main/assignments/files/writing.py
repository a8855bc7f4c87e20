"""Writes an assignment's file. docs/reference/files.md describes it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from engine.events import CompiledEvent, Event, InvalidEvent
from engine.events_file import write_events
from engine.state_file import write_state
from main.configurations.rules import Rules, current_rules, events_of
from main.grading.rule import configuration_of
from main.matches.record import opening_switches
from main.models import Assignment, Room, State

FORMAT = "mvsim-assignment"
FORMAT_VERSION = 1


def write_assignment(assignment: Assignment) -> str:
    """Nothing in it is about a student or a section, and it has no seed. Raises UnknownEngine."""
    configuration, room = configuration_of(assignment), assignment.room
    rules, played = current_rules(configuration), room or assignment
    states = [_start_of(room)] if room else assignment.arms
    user_input = played.user_input or configuration.default_user_input
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "engine": configuration.engine_key,
        "engine_version": configuration.engine_version,
        "configuration": configuration.name,
        "title": assignment.name,
        "lesson": assignment.lesson,
        "briefing": assignment.briefing,
        "terms": {
            "opens": assignment.opens and assignment.opens.isoformat(),
            "closes": assignment.closes and assignment.closes.isoformat(),
            "attempts": assignment.attempts,
            "shared_luck": played.shared_luck,
            "shows_yardstick": assignment.shows_yardstick,
            "high_scores": assignment.high_scores,
            "decisions": list(user_input.variables.values_list("name", flat=True)),
            "deciders": assignment.deciders,
        },
        "room": room and _settings_of(room),
        "questions": [question["text"] for question in assignment.questions],
        "rule": assignment.rule,
        "out_of": assignment.out_of,
        "states": [json.loads(write_state(rules.engine, one.data, one.name, one.description)) for one in states],
        "events": write_events(_working_events(assignment, rules)),
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _start_of(room: Room) -> State:
    """A room has a start of its own, which may be of another engine than the state that it was opened from."""
    source = room.starting_state or State(name=room.name)
    return State(name=source.name, description=source.description, data=room.start)


def _settings_of(room: Room) -> dict[str, Any]:
    names = ("briefing", "table_size", "house_bots", "pacing", "seconds", "has_chat")
    return {name: getattr(room, name) for name in names} | {"switches": opening_switches(room)}


def _working_events(assignment: Assignment, rules: Rules) -> Iterator[tuple[Event, bool]]:
    """One that an admin's change has broken is skipped in games, and would have the whole file refused."""
    for row in events_of(configuration_of(assignment), assignment.section.course).values():
        with suppress(InvalidEvent):
            event = Event(**row.definition())
            CompiledEvent(event, rules.state_shape, rules.engine.event_scopes)
            yield event, row.enabled
