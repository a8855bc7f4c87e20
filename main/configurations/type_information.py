"""What makes a Variable row, or the rows of a namespace together, malformed."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.translation import gettext as _

from engine.faults import Faults
from engine.text import quoted
from engine.variables import Variable
from main import models
from main.configurations.declarations import ROW_FIELDS, Row, from_rows

MOST_CHOICES = 200
LONGEST = 20_000

_BOUNDS = ("minimum", "above", "maximum")
_LENGTHS = ("min_length", "max_length")
_KEYS = {
    "int": (*_BOUNDS, "choices", "optional"),
    "float": (*_BOUNDS, "choices", "optional"),
    "bool": ("optional",),
    "str": (*_LENGTHS, "choices", "optional"),
    "list": ("listof", *_LENGTHS, "optional"),
    "dict": ("attributes", "optional"),
}


def type_faults(kind: str, extra: Any) -> list[str]:
    """What is wrong with one row's `extra_type_information`, whatever other rows there are."""
    if not isinstance(extra, dict):
        return [_('This must be a JSON object, such as {"minimum": 0}.')]
    if faults := list(_key_faults(kind, extra)):
        return faults
    limits = Variable("", kind, **{key: extra[key] for key in (*_BOUNDS, *_LENGTHS) if key in extra})
    return list(_order_faults(limits)) or list(_choice_faults(limits, extra.get("choices", ())))


def _key_faults(kind: str, extra: dict[str, Any]) -> Iterator[str]:
    for key, value in extra.items():
        if key not in _KEYS[kind]:
            details = {"key": quoted(key), "type": kind, "keys": ", ".join(_KEYS[kind])}
            yield _("%(key)s does not apply to the type %(type)s, which takes: %(keys)s.") % details
        elif fault := _value_fault(key, value):
            yield f"{key}: {fault}"
    if kind == "list" and "listof" not in extra:
        yield _('A list needs listof, such as {"listof": "int"}.')
    if kind == "dict" and "attributes" not in extra:
        yield _('A dict needs attributes, such as {"attributes": ["well.depth"]}.')


def _value_fault(key: str, value: Any) -> str | None:
    if key == "optional":
        return None if type(value) is bool else _("Must be true or false.")
    if key == "listof":
        is_entry = isinstance(value, str) and value not in ("", "list", "dict")
        return None if is_entry else _("Must be int, float, bool, str or the name of another variable.")
    if key == "attributes":
        if not (value and isinstance(value, list) and all(isinstance(name, str) for name in value)):
            return _("Must be a list of one or more variables’ names.")
        names = Counter(name.rpartition(".")[2] for name in value)
        name, times = names.most_common(1)[0]
        return _("%s is there twice.") % quoted(name) if times > 1 else None
    if key == "choices":
        is_list = isinstance(value, list) and 0 < len(value) <= MOST_CHOICES
        return None if is_list else _("Must be a list of 1 to %d values.") % MOST_CHOICES
    if key in _BOUNDS:
        return _refusal(Variable(key, "float"), value)
    shortest, longest = int(key == "max_length"), LONGEST
    if type(value) is not int:
        return _("Must be a whole number.")
    return _refusal(Variable(key, "int", minimum=shortest, maximum=longest), value)


def _order_faults(limits: Variable) -> Iterator[str]:
    lowest, highest = value_range(limits)
    if lowest > highest:
        yield _("No value fits these bounds: minimum and above must lie below maximum.")
    if limits.min_length > limits.longest:
        yield _("min_length must not be more than max_length, which is %d.") % limits.longest


def _choice_faults(limits: Variable, choices: list[Any]) -> Iterator[str]:
    for index, choice in enumerate(choices):
        if fault := _refusal(limits, choice):
            yield f"choices: {quoted(choice)}: {fault}"
        elif choice in choices[:index]:
            yield "choices: " + _("%s is there twice.") % quoted(choice)


def _refusal(variable: Variable, value: Any) -> str | None:
    try:
        variable.accept(value)
    except ValueError as error:
        return str(error)
    return None


def value_range(variable: Variable) -> tuple[float, float]:
    """The lowest and the highest number that it admits."""
    lowest, highest = variable.extent
    if variable.type == "int" and lowest <= highest:
        return math.ceil(lowest), math.floor(highest)
    return lowest, highest


def rows_of(namespace: str) -> dict[str, Row]:
    return {row["name"]: dict(row) for row in models.Variable.objects.filter(namespace=namespace).values(*ROW_FIELDS)}


def namespace_faults(rows: Mapping[str, Row]) -> list[str]:
    """Malformed rows, missing parts, circles, and defaults that break their own types."""
    faults = [
        f"{name}: {fault}"
        for name, row in rows.items()
        for fault in type_faults(row["type"], row["extra_type_information"])
    ]
    if faults:
        return faults
    for name in rows:
        try:
            variable = from_rows(name, rows)
        except ValueError as error:
            faults.append(str(error))
        else:
            # Empty text is a blank to fill in, such as a new person's name.
            faults += [] if variable.default in (None, "") else default_faults(variable, name)
    return list(dict.fromkeys(faults))


def default_faults(variable: Variable, name: str) -> list[str]:
    variable.clean(variable.fresh_default(), name, faults := Faults())
    return [
        _("The default of %(path)s does not fit its type. %(fault)s") % {"path": path, "fault": fault}
        for path, fault in faults.items()
    ]
