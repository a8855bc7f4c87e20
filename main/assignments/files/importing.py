"""Puts an assignment's file into a course, whole or not at all.

The terms go through the forms that faculty fill in, so that a file can set nothing that a person could not.
"""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from courseaffils.models import Course
from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import NON_FIELD_ERRORS
from django.db import transaction
from django.utils.translation import gettext as _

from engine.events import MOST_EVENTS, Event
from engine.events_file import write_events
from engine.faults import Faults
from engine.files import UnreadableFile
from engine.state_file import ImportedState
from main import access
from main.assignments.files.reading import AssignmentFile, refuse
from main.assignments.forms import AssignmentForm, is_full, too_many_assignments
from main.configurations.rules import events_of
from main.configurations.schemas import InvalidData
from main.live.forms import SWITCH_PREFIX, LobbyForm
from main.matches import opening
from main.models import Assignment, Room, State
from main.models.locks import lock_course
from main.naming import is_visible, name_key
from main.people.enrolment import default_section
from main.presentation.delegation import FIELD_PREFIX
from main.teaching.events import TooManyEvents, left_on, put_events
from main.teaching.states import create_state


class Choices(NamedTuple):
    """What whoever imports it decides."""

    title: str
    opens: datetime | None = None
    closes: datetime | None = None
    is_visible: bool = False
    replaces_events: bool = True


class Placed(NamedTuple):
    """Where one of the file's starting states went."""

    name_in_file: str
    state: State
    is_new: bool


class EventChanges(NamedTuple):
    added: list[tuple[Event, bool]]
    differing: list[tuple[Event, bool]]
    # Names: of the differing ones that the course's faculty wrote or changed, and of those on but not in the file.
    own: list[str]
    left_on: list[str]
    # The course's side of each differing one, in their order.
    present: list[tuple[Event, bool]]


class Imported(NamedTuple):
    assignment: Assignment
    states: list[Placed]


def event_changes(file: AssignmentFile, course: Course) -> EventChanges:
    rows = events_of(file.configuration, course)
    present = {name: (Event(**row.definition()), row.enabled) for name, row in rows.items()}
    # Compared as they are written, since writing tidies them.
    written = {name: write_events([one]) for name, one in present.items()}
    differing = [one for one in file.events if one[0].name in rows and write_events([one]) != written[one[0].name]]
    return EventChanges(
        added=[(event, enabled) for event, enabled in file.events if event.name not in rows],
        differing=differing,
        own=[event.name for event, _enabled in differing if rows[event.name].course_id],
        left_on=left_on(course, file.configuration, file.events),
        present=[present[event.name] for event, _enabled in differing],
    )


@transaction.atomic
def rehearse(file: AssignmentFile, course: Course, user: User, title: str) -> Imported:
    """Import it and take that back, so that a preview tells what would really happen."""
    imported = import_assignment(file, course, user, Choices(title))
    transaction.set_rollback(True)
    return imported


@transaction.atomic
def import_assignment(file: AssignmentFile, course: Course, user: User, choices: Choices) -> Imported:
    """Raises UnreadableFile, having stored nothing."""
    lock_course(course.pk)
    if is_full(course):
        raise UnreadableFile(too_many_assignments())
    try:
        changes = event_changes(file, course)
        replaced = changes.differing if choices.replaces_events else []
        put_events(course, file.configuration, changes.added + replaced)
        placed: list[Placed] = []
        for given in file.states:
            placed.append(_place(given, file, course, taken=[one.state.pk for one in placed]))
        assignment = _set(file, course, user, choices, [one.state for one in placed])
        if file.room is not None:
            assignment.room = _open_room(file, file.room, course, user, assignment)
            assignment.opens, assignment.user_input, assignment.deciders = None, None, {}
    except InvalidData as error:
        raise UnreadableFile(str(error)) from None
    except TooManyEvents:
        raise UnreadableFile(_("That would make more than %d events.") % MOST_EVENTS) from None
    except opening.TooManyRooms:
        raise UnreadableFile(_("A course keeps at most %d rooms. Delete one first.") % opening.MOST_ROOMS) from None
    assignment.lesson, assignment.questions = file.lesson, file.questions
    assignment.rule, assignment.out_of = file.rule, file.out_of
    assignment.save()
    return Imported(assignment, placed)


def _place(given: ImportedState, file: AssignmentFile, course: Course, taken: list[int]) -> Placed:
    """A state that the course has already, shipped or from an earlier import, is not made again."""
    name = given.name if is_visible(given.name) else _("Imported state")
    alike = access.course_states(course).filter(configuration=file.configuration, description=given.description)
    for state in alike.exclude(pk__in=taken):
        if (
            name_key(name) in (name_key(state.name), name_key(re.sub(r" \(\d+\)$", "", state.name)))
            and state.data == given.state
        ):
            return Placed(name, state, is_new=False)
    return Placed(name, create_state(course, file.configuration, name, given.description, given.state), is_new=True)


def _set(file: AssignmentFile, course: Course, user: User, choices: Choices, states: list[State]) -> Assignment:
    terms, assignment = file.terms, Assignment(section=default_section(course), state=states[0])
    usual = file.configuration.default_user_input.variables.values_list("name", flat=True)
    deciders = {FIELD_PREFIX + matter: str(decider) for matter, decider in terms["deciders"].items()}
    data = {
        **{name: terms[name] for name in ("attempts", "shared_luck", "shows_yardstick", "high_scores")},
        **deciders,
        "title": choices.title,
        "briefing": file.briefing,
        "is_visible": choices.is_visible,
        "audience": "all",
        "arms": [state.pk for state in states[1:]],
        "decisions": list(usual) if terms["decisions"] is None else terms["decisions"],
    }
    form = AssignmentForm(data, course, assignment)
    paths = {name: f"terms.{name}" for name in terms} | _paths(deciders, FIELD_PREFIX, "terms.deciders.")
    _check(form, paths | {NON_FIELD_ERRORS: "terms"}, must_know=deciders)
    if form.twin:
        raise UnreadableFile(_("This course has “%s” already. Give this one a title of its own.") % form.twin)
    assignment = form.save_by(user)
    assignment.opens, assignment.closes = choices.opens, choices.closes
    return assignment


def _open_room(file: AssignmentFile, given: dict[str, Any], course: Course, host: User, assignment: Assignment) -> Room:
    room = opening.usual_room(host, course, assignment.state, assignment.user_input, name=assignment.title)
    if room.configuration != file.configuration:
        raise UnreadableFile(_("This site does not play “%s” in a room.") % file.configuration)
    room.start = assignment.state.data
    if (size := given["table_size"]) is not None:
        if size not in file.configuration.engine.table_sizes(room.start):
            refuse(Faults({"room.table_size": _("This game has no table of that size.")}))
        room.table_size = size
    switches = {SWITCH_PREFIX + name: value for name, value in given["switches"].items()}
    data = {
        **LobbyForm(None, room).initial,
        **{name: given[name] for name in ("briefing", "house_bots", "pacing", "has_chat")},
        **switches,
        "timer": given["seconds"],
        "timer_unit": 1,
        "shared_luck": file.terms["shared_luck"],
    }
    form = LobbyForm(data, room)
    paths = {name: f"room.{name}" for name in given} | _paths(switches, SWITCH_PREFIX, "room.switches.")
    _check(form, paths | {"timer": "room.seconds", NON_FIELD_ERRORS: "room"}, must_know=switches)
    for name, value in form.terms().items():
        setattr(room, name, value)
    return opening.add_room(room)


def _paths(fields: Mapping[str, Any], prefix: str, path: str) -> dict[str, str]:
    return {name: path + name.removeprefix(prefix)[:100] for name in fields}


def _check(form: forms.BaseForm, paths: Mapping[str, str], must_know: Mapping[str, Any]) -> None:
    """Refuse the file for the form's faults, each under the path that its field has in the file."""
    faults = Faults({paths[name]: _("This game has no such setting.") for name in must_know if name not in form.fields})
    faults.update({paths.get(name, name): " ".join(map(str, errors)) for name, errors in form.errors.items()})
    refuse(faults)
