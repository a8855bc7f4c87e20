"""Writes a starting state as JSON, and reads one: our own, or another program's that the engine knows."""

import json
import re
from typing import Any, NamedTuple

from engine.contract import Engine, State
from engine.faults import Faults
from engine.files import UnreadableFile
from engine.logic import check_starting_state
from engine.registry import split_name
from engine.text import gettext as _
from engine.text import quoted
from engine.variables import Variable

FORMAT = "mvsim-state"
FORMAT_VERSION = 1
LONGEST_LABELS = {"name": 80, "description": 2000}
HEADING = ("format", "format_version", "engine", "engine_version", *LONGEST_LABELS)
_VERSION = Variable("version", "int", minimum=1)


class ImportedState(NamedTuple):
    state: State
    name: str
    description: str
    notes: list[str]
    """What was left out or adjusted, for whoever imports it."""


def write_state(engine: Engine, state: State, name: str = "", description: str = "") -> str:
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "engine": engine.key,
        "engine_version": engine.version,
        "name": name,
        "description": description,
        "variables": state["variables"],
        "coefficients": state["coefficients"],
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def engine_named_in(text: str) -> str | None:
    """The key of the engine that a file says it is for. None if it does not say, or cannot be read."""
    name = _document_in(text).get("engine")
    return (split_name(name.strip())[0] or None) if isinstance(name, str) else None


def version_named_in(text: str) -> int | None:
    """The version of the engine that a file says it is for. None if it does not say, or cannot be read."""
    try:
        version: int = _VERSION.accept(tidied(_VERSION, _version_in(_document_in(text))))
    except ValueError:
        return None
    return version


def _document_in(text: str) -> dict[str, Any]:
    try:
        given = parse_json(text)
    except UnreadableFile:
        return {}
    return given if isinstance(given, dict) else {}


def _version_in(document: dict[str, Any], default: int | None = None) -> Any:
    return split_name(str(document.get("engine")).strip())[1] or document.get("engine_version", default)


def read_state(text: str, engine: Engine, shape: Variable | None = None) -> ImportedState:
    """The state in its stored form, with defaults for what it leaves out, or UnreadableFile naming every fault.

    `shape` stands in for the engine's own declarations, where a site has narrowed or added to them.
    """
    shape = shape or engine.state_shape
    document = parse_json(text)
    if isinstance(document, dict):
        _check_meant_for(engine, document)
    if not isinstance(document, dict) or not document.keys() & shape.attributes_by_name.keys():
        raise UnreadableFile(_("It must be a JSON object with “variables”, “coefficients” or both."))

    notes = _notes_on_version(engine, document)
    given = {key: value for key, value in document.items() if key not in HEADING}
    if "format" not in document and (foreign := engine.foreign_state(given)):
        given, notes = foreign
    given = _with_defaults(shape, given)

    state: State = shape.clean(given, "", faults := Faults())
    if not faults and (restarted := engine.restart(state)) != state:
        if engine.ending(state, 0) is not None:
            raise UnreadableFile(_("It is the last turn of a finished game, so no game can start from it."))
        notes.append(_("It is a turn of a game. Its score, its results and its count of turns were reset."))
        given = state = restarted
    if found := _faults_in_labels(document) | check_starting_state(engine, given, shape):
        problems = [f"{path[:100]}: {message}" for path, message in found.items()]
        if _notes_on_version(engine, document):
            versions = {"theirs": quoted(_version_in(document)), "ours": engine.version}
            problems[0] += " " + _("The file was made for version %(theirs)s of the rules, not %(ours)d.") % versions
        raise UnreadableFile(*problems)
    return ImportedState(state, document.get("name") or "", document.get("description") or "", notes)


def _check_meant_for(engine: Engine, document: dict[str, Any]) -> None:
    if document.get("format", FORMAT) != FORMAT:
        raise UnreadableFile(_("Its format is %s, which is not a starting state’s.") % quoted(document["format"]))
    try:
        version = _VERSION.accept(tidied(_VERSION, document.get("format_version", FORMAT_VERSION)))
    except ValueError as error:
        raise UnreadableFile(f"format_version: {error}") from None
    if version > FORMAT_VERSION:
        message = _("It was saved by a newer MVSim, in format %(theirs)s. This one reads up to format %(ours)d.")
        raise UnreadableFile(message % {"theirs": quoted(version), "ours": FORMAT_VERSION})
    key, named = split_name(str(document.get("engine", engine.key)).strip())
    if named is not None and tidied(_VERSION, document.get("engine_version", named)) != named:
        raise UnreadableFile(_("Its “engine” and its “engine_version” name different versions."))
    if key.casefold() != engine.key.casefold():
        keys = {"theirs": quoted(document["engine"]), "ours": quoted(engine.key)}
        raise UnreadableFile(_("It is a starting state for the simulation %(theirs)s, not for %(ours)s.") % keys)


def _notes_on_version(engine: Engine, document: dict[str, Any]) -> list[str]:
    version = _version_in(document, engine.version)
    if tidied(_VERSION, version) == engine.version:
        return []
    message = _("It was made for version %(theirs)s of the rules. Under version %(ours)d it may play differently.")
    return [message % {"theirs": quoted(version), "ours": engine.version}]


def _faults_in_labels(document: dict[str, Any]) -> Faults:
    faults = Faults()
    for key, longest in LONGEST_LABELS.items():
        label = document.get(key)
        if not isinstance(label, str | None):
            faults.add(key, _("Must be text."))
        elif label and len(label) > longest:
            faults.add(key, _("Must be at most %d characters long.") % longest)
    return faults


def _with_defaults(shape: Variable, given: State) -> State:
    defaults = shape.fresh_default()
    state: State = tidied(shape, defaults | given)
    for part, values in defaults.items():
        if isinstance(state[part], dict):
            state[part] = values | state[part]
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


def parse_json(text: str) -> Any:
    """Raises UnreadableFile, also for a name that is given twice or a character that cannot be stored."""
    try:
        given = json.loads(text, object_pairs_hook=_without_repeats)
        _check_characters(given)
        return given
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
            _check_characters(name)
            raise UnreadableFile(_("%s is given twice.") % quoted(name))
        values[name] = value
    return values


def _check_characters(value: Any) -> None:
    """JSON can spell characters that no database or page can hold, not even in a message about them."""
    written = json.dumps(value, ensure_ascii=False).replace("\\\\", "")
    if re.search(r"\\u0000|[\ud800-\udfff]", written):
        raise UnreadableFile(_("It has an escape, such as \\u0000, that stands for no character of text."))
