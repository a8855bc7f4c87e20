"""Converts between an engine's nested declarations and flat Variable rows."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from django.utils.translation import gettext as _

from engine.faults import Faults
from engine.text import quoted
from engine.variables import TYPES, Variable

Row = dict[str, Any]
"""The fields of a `main.models.Variable`."""

ROW_FIELDS = ("name", "type", "extra_type_information", "default", "label", "unit", "category", "description")
DEEPEST = 8
MOST_PARTS = 500
_PLAIN = Variable("", "")
_LIMITS = ("minimum", "above", "maximum", "min_length", "max_length", "optional")


def to_rows(variable: Variable, name: str) -> Iterator[Row]:
    """The variable's row, and then those of its parts."""
    extra = {limit: getattr(variable, limit) for limit in _LIMITS if getattr(variable, limit) != getattr(_PLAIN, limit)}
    parts = {f"{name}.{part.name}": part for part in variable.attributes}
    if variable.choices:
        extra["choices"] = list(variable.choices)
    if parts:
        extra["attributes"] = list(parts)
    if entry := variable.listof:
        if entry == Variable(entry.name, entry.type, label=entry.label):
            extra["listof"] = entry.type
        else:
            extra["listof"] = f"{name}.{entry.name}"
            parts = {extra["listof"]: entry}
    yield {field: getattr(variable, field, extra) for field in ROW_FIELDS} | {"name": name}
    for part_name, part in parts.items():
        yield from to_rows(part, part_name)


def from_rows(name: str, rows: Mapping[str, Row]) -> Variable:
    """The declaration of the row with this name. Raises ValueError if its parts are missing, circular or too many."""
    seen = count(1)

    def declare(part: str, within: tuple[str, ...]) -> Variable:
        path = (*within, part)
        if part in within:
            raise ValueError(_("A variable cannot contain itself: %s.") % " → ".join(path[path.index(part) :]))
        if part not in rows:
            raise ValueError(_("%(name)s needs a variable %(part)s.") % {"name": name, "part": quoted(part)})
        if len(path) > DEEPEST:
            raise ValueError(_("%(name)s is nested more than %(most)d deep.") % {"name": name, "most": DEEPEST})
        # Parts can be shared, so a few rows can describe a vast variable.
        if next(seen) > MOST_PARTS:
            raise ValueError(_("%(name)s has more than %(most)d parts.") % {"name": name, "most": MOST_PARTS})
        row = dict(rows[part])
        extra = dict(row.pop("extra_type_information"))
        if row["type"] == "list":
            entry = extra.get("listof", "")
            extra["listof"] = Variable("entry", entry) if entry in TYPES else declare(entry, path)
        extra["attributes"] = tuple(declare(attribute, path) for attribute in extra.get("attributes", ()))
        extra["choices"] = tuple(extra.get("choices", ()))
        return Variable(**{**row, **extra, "name": part.rpartition(".")[2]})

    return declare(name, ())


def optional_default(variable: Variable) -> Any:
    """What an optional variable is where a state leaves it out. None if it has no default that fits its limits."""
    if not variable.optional:
        return None
    default = variable.clean(variable.fresh_default(), variable.name, faults := Faults())
    return None if faults else default
