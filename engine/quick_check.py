"""A quick test for the usual case: a value that is valid and in its stored form already.

It only ever saves work. Whatever it does not pass goes on to the full check, which converts it or names its faults.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.variables import Variable

Check = Callable[[Any], bool]
_KINDS: dict[str, Any] = {"bool": bool, "int": int, "float": float, "str": str}


def compile_check(variable: Variable) -> Check:
    if variable.type == "dict":
        return _dict_check(variable)
    if variable.type == "list":
        return _list_check(variable)
    check = _text_check(variable) if variable.type == "str" else _range_check(variable)
    if choices := variable.choices:
        allowed = frozenset(filter(check, choices))
        return lambda value: type(value) is _KINDS[variable.type] and value in allowed
    return check


def _range(variable: Variable) -> tuple[Any, float, float]:
    return _KINDS[variable.type], *variable.extent


def _range_check(variable: Variable) -> Check:
    kind, lowest, highest = _range(variable)
    return lambda value: type(value) is kind and lowest <= value <= highest


def _text_check(variable: Variable) -> Check:
    shortest, longest = variable.min_length, variable.longest
    return lambda text: (
        type(text) is str and len(text) <= longest and len(text.strip()) >= shortest and text.isprintable()
    )


def _list_check(variable: Variable) -> Check:
    assert variable.listof
    shortest, longest, entry_check = variable.min_length, variable.longest, variable.listof.holds
    return lambda entries: (
        type(entries) is list and shortest <= len(entries) <= longest and all(map(entry_check, entries))
    )


def _dict_check(variable: Variable) -> Check:
    checks = {part.name: part.holds for part in variable.attributes}
    required = {part.name for part in variable.attributes if not part.optional}
    # Most attributes are numbers, and testing those in the loop spares a call for each.
    ranges = {
        part.name: _range(part)
        for part in variable.attributes
        if part.type in ("bool", "int", "float") and not part.choices
    }

    def check(values: Any) -> bool:
        if type(values) is not dict:
            return False
        for name, value in values.items():
            if name in ranges:
                kind, lowest, highest = ranges[name]
                if type(value) is not kind or not lowest <= value <= highest:
                    return False
            elif name not in checks or not checks[name](value):
                return False
        return len(values) == len(checks) or required <= values.keys()

    return check
