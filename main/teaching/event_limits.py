"""Warns faculty of events that would pass a turn's limits, by trying them on the first turns of a bot's game."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, pairwise

from courseaffils.models import Course
from django.core.cache import cache
from django.utils.translation import gettext as _

from engine.events import CompiledEvent, Event, InvalidEvent, report
from main import models
from main.access import course_states
from main.configurations.rules import Rules, current_rules
from main.configurations.schemas import InvalidData
from main.teaching.events import bot_states

TURNS_TRIED = 3
KEPT_FOR_SECONDS = 600


def limit_warning(course: Course, configuration: models.Configuration, rows: Iterable[models.Event]) -> str:
    """Empty if the events that are on stay within the limits in the course's largest starting state."""
    definitions = [row.definition() for row in rows if row.enabled]
    starts = course_states(course).filter(configuration=configuration).values_list("name", "data")
    # Events cost more as a state's lists grow, and so does its JSON.
    largest = max(starts.iterator(), key=lambda start: len(json.dumps(start[1])), default=None)
    if largest is None:
        return ""
    key = "event-limits/" + hashlib.sha256(json.dumps([configuration.pk, definitions, largest]).encode()).hexdigest()
    warning = cache.get_or_set(key, lambda: _try(current_rules(configuration), definitions, *largest), KEPT_FOR_SECONDS)
    return warning or ""


def _try(rules: Rules, definitions: list[dict[str, str]], start_name: str, data: dict[str, object]) -> str:
    try:
        start = rules.valid_start(rules.with_defaults(data))
    except InvalidData:
        return ""
    events = []
    for definition in definitions:
        with suppress(InvalidEvent):
            events.append(CompiledEvent(Event(**definition), rules.state_shape, rules.engine.event_scopes))
    views = (rules.engine.view(state, 0) for _turn, state in bot_states(rules.engine, start))
    for before, after in islice(pairwise(views), TURNS_TRIED):
        result = report(events, before, after)
        if name := result.get("stopped_at"):
            warning = _(
                "These events are too much for one turn. In a trial game of “%(state)s”, the report stopped at "
                "“%(event)s”. %(reason)s Switch some events off, or simplify those that repeat."
            )
            return warning % {"state": start_name, "event": name, "reason": result["failures"][name]}
    return ""
