"""Reads an assignment's file, and checks all of it that does not depend on a course."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.events import Event
from engine.events_file import import_events
from engine.faults import Faults
from engine.files import UnreadableFile
from engine.state_file import FORMAT as STATE_FORMAT
from engine.state_file import ImportedState, parse_json, read_state, tidied
from engine.text import listed, quoted
from engine.variables import Variable
from main.assignments.files.writing import FORMAT, FORMAT_VERSION
from main.assignments.forms import MOST_ARMS
from main.configurations.rules import Rules, current_rules
from main.grading.rule import FEWEST_POINTS, MOST_POINTS, InvalidRule, parse_rule
from main.models import Configuration
from main.reflections.questions import checked_questions
from main.web.moments import FIRST_YEAR, LAST_YEAR

LONGEST_LESSON = 50
MOST_FAULTS_SHOWN = 20
LONGEST_FAULT = 500

# Each name with its type, and what it is if it is left out or null.
Layout = dict[str, tuple[type, Any]]
_FILE: Layout = {
    "format": (str, ""),
    "format_version": (int, None),
    "engine": (str, ""),
    "engine_version": (int, 1),
    "configuration": (str, ""),
    "title": (str, ""),
    "lesson": (str, ""),
    "briefing": (str, ""),
    "terms": (dict, {}),
    "room": (dict, None),
    "questions": (list, []),
    "rule": (dict, {}),
    "out_of": (float, 100),
    "states": (list, []),
    "events": (str, ""),
}
_TERMS: Layout = {
    "opens": (str, None),
    "closes": (str, None),
    "attempts": (int, None),
    "shared_luck": (bool, False),
    "shows_yardstick": (bool, False),
    "high_scores": (str, "off"),
    "decisions": (list, None),
    "deciders": (dict, {}),
}
_ROOM: Layout = {
    "briefing": (str, ""),
    "table_size": (int, None),
    "house_bots": (list, []),
    "pacing": (str, "table"),
    "seconds": (int, None),
    "has_chat": (bool, False),
    "switches": (dict, {}),
}
_MUST_BE = {
    str: gettext_lazy("Must be text."),
    int: gettext_lazy("Must be a whole number."),
    float: gettext_lazy("Must be a number."),
    bool: gettext_lazy("Must be true or false."),
    list: gettext_lazy("Must be a list."),
    dict: gettext_lazy("Must be an object."),
}


@dataclass
class AssignmentFile:
    configuration: Configuration
    title: str
    lesson: str
    briefing: str
    # These two have values of the right types. The forms that faculty fill in judge the values.
    terms: dict[str, Any]
    room: dict[str, Any] | None
    questions: list[dict[str, str]]
    rule: dict[str, Any]
    out_of: float
    states: list[ImportedState]
    events: list[tuple[Event, bool]]


def read_assignment(text: str) -> AssignmentFile:
    """Raises UnreadableFile, with the path of each fault."""
    document, faults = parse_json(text), Faults()
    _check_format(document)
    given = _laid_out(document, _FILE, "", faults)
    terms = _laid_out(given["terms"], _TERMS, "terms.", faults)
    room = None if given["room"] is None else _laid_out(given["room"], _ROOM, "room.", faults)
    refuse(faults)
    configuration = _configuration(given["engine"], given["engine_version"], given["configuration"])
    rules = current_rules(configuration)
    terms |= {name: _moment(terms[name], f"terms.{name}", faults) for name in ("opens", "closes")}
    if not FEWEST_POINTS <= given["out_of"] <= MOST_POINTS:
        limits = {"lowest": FEWEST_POINTS, "highest": f"{MOST_POINTS:,}"}
        faults.add("out_of", _("Must be a number from %(lowest)s to %(highest)s.") % limits)
    if len(given["lesson"]) > LONGEST_LESSON:
        faults.add("lesson", _("Must be at most %d characters long.") % LONGEST_LESSON)
    file = AssignmentFile(
        configuration=configuration,
        title=" ".join(given["title"].split()),
        lesson=given["lesson"],
        briefing=given["briefing"],
        terms=terms,
        room=room,
        questions=_questions(given["questions"], faults),
        rule=_rule(given["rule"], configuration, faults),
        out_of=given["out_of"],
        states=_states(given["states"], MOST_ARMS if room is None else 1, rules, faults),
        events=_events(given["events"], rules, faults),
    )
    refuse(faults)
    return file


def refuse(faults: Faults) -> None:
    """Raise UnreadableFile if there are any."""
    problems = [f"{path}: {message}"[:LONGEST_FAULT] for path, message in faults.items()]
    if len(problems) > MOST_FAULTS_SHOWN:
        problems[MOST_FAULTS_SHOWN:] = [_("%d more") % (len(problems) - MOST_FAULTS_SHOWN)]
    if problems:
        raise UnreadableFile(*problems)


def _check_format(document: Any) -> None:
    kind = document.get("format") if isinstance(document, dict) else None
    if kind == STATE_FORMAT:
        raise UnreadableFile(_("It is a starting state, not an assignment. Import it under “Starting states”."))
    if kind != FORMAT:
        raise UnreadableFile(_("It is not an assignment’s file. Choose one that was exported from an assignment."))
    if type(version := _as_number(document.get("format_version"))) is not int or version < 1:
        raise UnreadableFile(f"format_version: {_MUST_BE[int]}")
    if version > FORMAT_VERSION:
        message = _("It was saved by a newer MVSim, in format %(theirs)s. This one reads up to format %(ours)d.")
        raise UnreadableFile(message % {"theirs": quoted(version), "ours": FORMAT_VERSION})


def _laid_out(given: dict[str, Any], layout: Layout, path: str, faults: Faults) -> dict[str, Any]:
    values = {name: default for name, (_kind, default) in layout.items()}
    for name, value in given.items():
        if name not in layout:
            faults.add(path + name[:100], _("This is not known here. Use %s.") % listed(map(quoted, layout)))
            continue
        kind = layout[name][0]
        meant = _as_number(value) if kind in (int, float) else value
        if type(meant) is kind or (kind, type(meant)) == (float, int):
            values[name] = meant
        elif value is not None:
            faults.add(path + name, str(_MUST_BE[kind]))
    return values


def _as_number(value: Any) -> Any:
    """As in a state's file, a whole number may have a point, and a number may be in quotation marks."""
    value = tidied(Variable("number", "float"), value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _configuration(key: str, version: int, name: str) -> Configuration:
    """The one of that name, as an admin may have added variables to it. Otherwise the usual one for those rules."""
    if not key:
        raise UnreadableFile(_("It does not say which game it is for, as “engine”."))
    rows = [row for row in Configuration.objects.order_by("-is_default", "pk") if row.is_installed]
    if not (rows := [row for row in rows if row.engine_key.casefold() == key.strip().casefold()]):
        raise UnreadableFile(_("It is for the game %s, which this site does not have.") % quoted(key))
    if not (rows := [row for row in rows if row.engine_version == version]):
        message = _("It is for version %(version)s of the game %(game)s, which this site does not have.")
        raise UnreadableFile(message % {"version": quoted(version), "game": quoted(key)})
    return next((row for row in rows if row.name == name), rows[0])


def _moment(text: str | None, path: str, faults: Faults) -> datetime | None:
    if not text:
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment and moment.tzinfo and FIRST_YEAR <= moment.year <= LAST_YEAR:
        return moment
    faults.add(path, _("Must be a time with its offset, such as 2030-01-31T17:30:00+00:00."))
    return None


def _questions(texts: list[Any], faults: Faults) -> list[dict[str, str]]:
    try:
        return checked_questions(texts)
    except ValidationError as error:
        faults.add("questions", " ".join(error.messages))
        return []


def _rule(data: dict[str, Any], configuration: Configuration, faults: Faults) -> dict[str, Any]:
    try:
        return parse_rule(data, configuration).data() if data else {}
    except InvalidRule as error:
        faults.update({f"rule.{path}": message for path, message in error.faults.items()})
        return {}


def _states(documents: list[Any], most: int, rules: Rules, faults: Faults) -> list[ImportedState]:
    if not 1 <= len(documents) <= most:
        wanted = _("A room has one starting state.") if most == 1 else _("Must hold 1 to %d starting states.") % most
        faults.add("states", wanted)
        return []
    states = []
    for at, document in enumerate(documents):
        try:
            states.append(read_state(json.dumps(document), rules.engine, rules.state_shape))
        except UnreadableFile as error:
            faults.add(f"states.{at}", " ".join(error.problems))
    return states


def _events(text: str, rules: Rules, faults: Faults) -> list[tuple[Event, bool]]:
    if not text:
        return []
    try:
        events, problems, _notes = import_events(text, rules.engine, rules.state_shape)
    except UnreadableFile as error:
        events, problems = [], list(error.problems)
    if problems:
        faults.add("events", " ".join(problems))
    return events
