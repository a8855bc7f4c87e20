"""A state's values as text and tables. They go by the value's own type, because a view may mask what was declared."""

from decimal import Decimal
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.text import words
from engine.units import quantity
from engine.variables import Variable

MISSING: Any = object()
LONGEST_BRIEF = 24
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Table(NamedTuple):
    columns: list[Variable]
    rows: list[list[str]]
    """The first cell of each row heads it."""


def written(value: Any, variable: Variable, exact: bool) -> str:
    """A coefficient is `exact`, as 0.0004 matters. Anything else is rounded for reading."""
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, int | float):
        return _number(value, exact, grouped=bool(variable.unit) or abs(value) >= 10_000)
    if isinstance(value, list):
        between = "; " if any(isinstance(entry, dict | list) for entry in value) else ", "
        return between.join(written(entry, variable.listof or variable, exact) for entry in value) or _("none")
    if isinstance(value, dict):
        parts = variable.attributes_by_name
        return ", ".join(
            f"{words(key)}: {written(part, parts.get(key, variable), exact)}" for key, part in value.items()
        )
    if value is None or value == "":
        return "–"
    return words(value) if variable.choices else str(value)


def brief(value: Any, variable: Variable, exact: bool) -> str:
    """Short enough to stand under a term of a formula."""
    text = written(value, variable, exact)
    if len(text) <= LONGEST_BRIEF:
        return text
    if isinstance(value, list | dict):
        return ngettext("%d entry", "%d entries", len(value)) % len(value)
    return text[:LONGEST_BRIEF] + "…"


def table(value: Any, variable: Variable, exact: bool, only: str = "") -> Table | str:
    """A table for a dict or a list of dicts, and text for the rest. `only` keeps that column beside the first."""
    if isinstance(value, dict) and variable.attributes:
        columns = [Variable("part", "str", label=_("Part")), Variable("value", "str", label=_("Value"))]
        rows = [
            [part.caption, quantity(written(value[part.name], part, exact), part.unit)]
            for part in variable.attributes
            if part.name in value
        ]
        return Table(columns, rows)
    parts = variable.listof.attributes if variable.listof else ()
    if parts and value and isinstance(value, list) and all(isinstance(entry, dict) for entry in value):
        columns = [part for part in parts if part is parts[0] or only in ("", part.name)]
        return Table(columns, [[written(entry.get(part.name), part, exact) for part in columns] for entry in value])
    return written(value, variable, exact)


def _number(value: float, exact: bool, grouped: bool) -> str:
    if not exact:
        value = round(value, 2) if abs(value) >= 1 else float(f"{value:.3g}")
    digits = Decimal(f"{value + 0:.15g}")
    if abs(power := digits.adjusted()) >= 15:
        times = f"{digits.scaleb(-power).normalize():.3g}".replace("-", "−")
        return f"{times} × 10{str(power).translate(_RAISED)}".removeprefix("1 × ")
    return format(digits, ",f" if grouped else "f").replace("-", "−")
