"""Reads a starting state from JSON."""

import json
import re
from typing import Any

from engine.contract import Engine, State
from engine.faults import Faults
from engine.files import UnreadableFile
from engine.logic import check_starting_state
from engine.text import gettext as _
from engine.text import quoted
from engine.variables import Variable


def read_state(text: str, engine: Engine) -> State:
    """The state in its stored form, with defaults for what it leaves out, or UnreadableFile naming every fault."""
    given, defaults = _parse(text), engine.default_state()
    if not isinstance(given, dict) or not given.keys() & defaults.keys():
        raise UnreadableFile(_("It must be a JSON object with “variables”, “coefficients” or both."))
    given = tidied(engine.state_shape, defaults | given)
    for part, values in defaults.items():
        if isinstance(given[part], dict):
            given[part] = values | given[part]
    if faults := check_starting_state(engine, given):
        raise UnreadableFile(*(f"{path}: {message}" for path, message in faults.items()))
    state: State = engine.state_shape.clean(given, "", Faults())
    return state


def tidied(variable: Variable, value: Any) -> Any:
    """Forgive what people type and can mean only one thing: a choice in capitals, a number in quotation marks."""
    if variable.listof and isinstance(value, list):
        return [tidied(variable.listof, entry) for entry in value]
    if isinstance(value, dict):
        parts = variable.attributes_by_name
        return {name: tidied(parts[name], part) if name in parts else part for name, part in value.items()}
    if isinstance(value, str):
        plain = value.strip().casefold()
        if plain in variable.choices:
            return plain
        if variable.type in ("int", "float") and re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,2}|\.[0-9]{4,20})?", plain):
            return float(plain)  # Three decimals are left for the check to refuse: "1.500" may be 1500.
    return value


def _parse(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        where = {"line": error.lineno, "column": error.colno, "reason": error.msg}
        raise UnreadableFile(_("Line %(line)d, column %(column)d is not JSON: %(reason)s.") % where) from None
    except UnreadableFile:
        raise
    except (RecursionError, ValueError):
        raise UnreadableFile(_("It is nested too deeply, or has a number with too many digits.")) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name in values:
            raise UnreadableFile(_("%s is given twice.") % quoted(name))
        values[name] = value
    return values
