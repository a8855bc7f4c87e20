"""The rules that a game is pinned to, frozen into a Rulebook and compiled once for each process."""

import hashlib
import json
from functools import lru_cache, partial
from typing import Any

from courseaffils.models import Course
from django.db.models import Q

from engine.contract import State, decisions_shape, state_shape
from engine.events import CompiledEvent, Event, InvalidEvent
from engine.expressions import Decides
from engine.logic import check_starting_state
from engine.registry import get_engine
from main import models
from main.configurations.declarations import ROW_FIELDS, from_rows, optional_default
from main.configurations.schemas import InvalidData, schema_for, validate
from main.models import Configuration, Rulebook, UserInput, Variable
from main.models.retired import engine_or_retired


class Rules:
    def __init__(self, content: dict[str, Any]) -> None:
        rows = {row["name"]: row for row in content["rows"]}
        variables, coefficients, decisions = (
            [from_rows(name, rows) for name in content[part]] for part in ("variables", "coefficients", "decisions")
        )
        self.engine = engine_or_retired(content["engine"], content["version"], variables, content["decisions"])
        self.state_shape = state_shape(variables, coefficients)
        self.input_shape = decisions_shape(decisions)
        self.state_schema = schema_for(self.state_shape)
        self.input_schema = schema_for(self.input_shape)
        self.event_definitions = {definition["name"]: definition for definition in content["events"]}
        self.events = []
        self.broken_events: dict[str, str] = {}
        for definition in content["events"]:
            try:
                self.events.append(CompiledEvent(Event(**definition), self.state_shape, self.engine.event_scopes))
            except InvalidEvent as error:
                self.broken_events[definition["name"]] = str(error)

    def decides(self, view: State) -> Decides:
        """Tells which decisions the player makes in the turn after this view."""
        return partial(self.engine.player_decides, view, self.input_shape.attributes_by_name)

    def events_for(self, view: State) -> list[CompiledEvent]:
        """Those to try on the step that led to this view. In mid-round they would only tell the last round again."""
        return [] if self.engine.is_mid_round(view) else self.events

    def valid_start(self, data: Any) -> State:
        """A starting state as it is stored, or InvalidData with all of its faults."""
        if faults := check_starting_state(self.engine, data, self.state_shape):
            raise InvalidData(faults)
        return validate(self.state_schema, data)

    def with_defaults(self, state: State) -> State:
        """The state with the default of each optional variable that it lacks, as a new game gets it.

        This is no part of `valid_start`, because a stored game must replay from exactly what it began with.
        """
        filled = dict(state)
        for part in self.state_shape.attributes:
            given = state[part.name]
            lacking = {one.name: optional_default(one) for one in part.attributes if one.name not in given}
            filled[part.name] = given | {name: value for name, value in lacking.items() if value is not None}
        return filled

    def valid_turn(self, state: State) -> State:
        """A game's state, or InvalidData."""
        return validate(self.state_schema, state)


def events_of(configuration: Configuration, course: Course | None) -> dict[str, models.Event]:
    """By name: the Configuration's events, with the course's changes."""
    rows = configuration.events.filter(Q(course=None) | Q(course=course))
    return {event.name: event for event in sorted(rows, key=lambda event: event.course_id is not None)}


def freeze(configuration: Configuration, user_input: UserInput, course: Course | None = None) -> Rulebook:
    """The Rulebook for these rows as they are now."""
    content = _content(configuration, user_input)
    content["events"] = [event.definition() for event in events_of(configuration, course).values() if event.enabled]
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    return Rulebook.objects.only("pk").get_or_create(digest=digest, defaults={"content": content})[0]


@lru_cache(maxsize=64)
def rules_of(digest: str) -> Rules:
    """A Rulebook never changes, so this cache is never stale, however many processes serve."""
    return Rules(Rulebook.objects.get(digest=digest).content)


def current_rules(configuration: Configuration) -> Rules:
    """The Configuration as it is now, without its events. It stores nothing."""
    get_engine(configuration.engine_key, configuration.engine_version)  # Nothing new is made under retired rules.
    return _compiled(json.dumps(_content(configuration, configuration.default_user_input)))


def compile_event(event: Event, configuration: Configuration) -> CompiledEvent:
    """Check an event against the Configuration as it is now. Raises InvalidEvent."""
    rules = current_rules(configuration)
    return CompiledEvent(event, rules.state_shape, rules.engine.event_scopes)


@lru_cache(maxsize=16)
def _compiled(content: str) -> Rules:
    return Rules(json.loads(content))


def _content(configuration: Configuration, user_input: UserInput) -> dict[str, Any]:
    variables = list(configuration.variables.values_list("pk", "name", "namespace"))
    coefficients = list(configuration.coefficients.values_list("pk", "name", "namespace"))
    chosen = {pk for pk, _name, _namespace in variables + coefficients}
    namespaces = {namespace for _pk, _name, namespace in variables + coefficients}
    candidates = Variable.objects.filter(namespace__in=namespaces).values_list("pk", *ROW_FIELDS)
    # Parts come from the namespaces in use; the Configuration's own choice of a variable wins over a namesake.
    rows = {
        fields[0]: dict(zip(ROW_FIELDS, fields, strict=True))
        for _pk, *fields in sorted(candidates, key=lambda row: row[0] in chosen)
    }
    return {
        "engine": configuration.engine_key,
        "version": configuration.engine_version,
        "rows": list(rows.values()),
        "variables": [name for _pk, name, _namespace in variables],
        "coefficients": [name for _pk, name, _namespace in coefficients],
        "decisions": list(user_input.variables.values_list("name", flat=True)),
        "events": [],
    }
