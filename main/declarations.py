"""Converts between an engine's nested declarations and flat Variable rows."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.variables import TYPES, Variable

Row = dict[str, Any]
"""The fields of a `main.models.Variable`."""

ROW_FIELDS = ("name", "type", "extra_type_information", "default", "label", "unit", "category", "description")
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


def from_rows(name: str, rows: Mapping[str, Row], within: tuple[str, ...] = ()) -> Variable:
    """The declaration of the row with this name. Raises ValueError if its type information is malformed."""
    if name in within:
        raise ValueError(f"The variable {name} contains itself.")
    if name not in rows:
        raise ValueError(f"There is no variable {name}.")
    row = dict(rows[name])
    extra = dict(row.pop("extra_type_information"))
    if unknown := extra.keys() - {*_LIMITS, "choices", "listof", "attributes"}:
        raise ValueError(f"The variable {name} has unknown type information: {', '.join(sorted(unknown))}.")
    if row["type"] == "list":
        entry = extra.get("listof", "")
        extra["listof"] = Variable("entry", entry) if entry in TYPES else from_rows(entry, rows, (*within, name))
    extra["attributes"] = tuple(from_rows(part, rows, (*within, name)) for part in extra.get("attributes", ()))
    extra["choices"] = tuple(extra.get("choices", ()))
    return Variable(**{**row, **extra, "name": name.rpartition(".")[2]})
