"""The rules that a game is pinned to, frozen into a Rulebook and compiled once for each process."""

import hashlib
import json
import logging
from functools import lru_cache
from typing import Any

from engine.contract import State, decisions_shape, state_shape
from engine.events import CompiledEvent, Event, InvalidEvent
from engine.logic import check_starting_state
from engine.registry import get_engine
from main.declarations import ROW_FIELDS, from_rows
from main.models import Configuration, Rulebook, UserInput, Variable
from main.schemas import InvalidData, schema_for, validate

logger = logging.getLogger(__name__)


class Rules:
    def __init__(self, content: dict[str, Any]) -> None:
        self.engine = get_engine(content["engine"], content["version"])
        rows = {row["name"]: row for row in content["rows"]}
        variables, coefficients, decisions = (
            [from_rows(name, rows) for name in content[part]] for part in ("variables", "coefficients", "decisions")
        )
        self.state_shape = state_shape(variables, coefficients)
        self.input_shape = decisions_shape(decisions)
        self.state_schema = schema_for(self.state_shape)
        self.input_schema = schema_for(self.input_shape)
        self.events = []
        for definition in content["events"]:
            try:
                self.events.append(CompiledEvent(Event(**definition), self.state_shape, self.engine.event_scopes))
            except InvalidEvent as error:
                logger.warning("The event %r is left out: %s", definition["name"], error)

    def valid_start(self, data: Any) -> State:
        """A starting state as it is stored, or InvalidData with all of its faults."""
        if faults := check_starting_state(self.engine, data):
            raise InvalidData(faults)
        return validate(self.state_schema, data)

    def valid_turn(self, state: State) -> State:
        """A game's state, or InvalidData."""
        return validate(self.state_schema, state)


def freeze(configuration: Configuration, user_input: UserInput) -> Rulebook:
    """The Rulebook for these rows as they are now."""
    variables, coefficients = list(configuration.variables.all()), list(configuration.coefficients.all())
    # Parts come from the namespaces in use; the Configuration's own choice of a variable wins over a namesake.
    parts = Variable.objects.filter(namespace__in={variable.namespace for variable in variables + coefficients})
    rows = {
        variable.name: {field: getattr(variable, field) for field in ROW_FIELDS}
        for variable in (*parts, *variables, *coefficients)
    }
    content = {
        "engine": configuration.engine_key,
        "version": configuration.engine_version,
        "rows": list(rows.values()),
        "variables": [variable.name for variable in variables],
        "coefficients": [variable.name for variable in coefficients],
        "decisions": list(user_input.variables.values_list("name", flat=True)),
        "events": [event.definition() for event in configuration.events.filter(enabled=True)],
    }
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    return Rulebook.objects.only("pk").get_or_create(digest=digest, defaults={"content": content})[0]


@lru_cache(maxsize=64)
def rules_of(digest: str) -> Rules:
    """A Rulebook never changes, so this cache is never stale, however many processes serve."""
    return Rules(Rulebook.objects.get(digest=digest).content)
