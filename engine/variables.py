"""The declaration of a variable, coefficient or decision, and what values it admits."""

import copy
import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine.faults import Faults
from engine.quick_check import Check, compile_check
from engine.text import gettext as _
from engine.text import printable, quoted, words
from engine.units import quantity

TYPES = ("int", "float", "bool", "str", "list", "dict")
LARGEST_WHOLE_NUMBER = 2**53
LONGEST_TEXT = 200
LONGEST_LIST = 1000


@dataclass(frozen=True)
class Variable:
    name: str
    type: str
    label: str = ""
    description: str = ""
    unit: str = ""
    category: str = ""
    default: Any = None
    choices: tuple[Any, ...] = ()
    minimum: float | None = None
    above: float | None = None
    maximum: float | None = None
    min_length: int = 0
    max_length: int | None = None
    listof: "Variable | None" = None
    attributes: tuple["Variable", ...] = ()
    optional: bool = False
    """As an attribute of a dict, it may be left out."""

    @cached_property
    def attributes_by_name(self) -> dict[str, "Variable"]:
        return {attribute.name: attribute for attribute in self.attributes}

    @cached_property
    def holds(self) -> Check:
        """Quickly tells whether a value is valid, through and through, and needs no conversion."""
        return compile_check(self)

    @property
    def caption(self) -> str:
        """Its label, or else its name in words."""
        return self.label or words(self.name).capitalize()

    @property
    def unit_after_caption(self) -> str:
        """Its unit, less what its caption has said: "Average health 100 points", "Seasons played 3"."""
        caption = self.caption.lower()
        if self.unit in caption:
            return ""
        return "points" if self.unit.removesuffix(" points") in caption else self.unit

    @property
    def largest(self) -> float:
        return LARGEST_WHOLE_NUMBER if self.type == "int" else sys.float_info.max

    @property
    def extent(self) -> tuple[float, float]:
        """The lowest and the highest number within its bounds."""
        lowest = -self.largest if self.minimum is None else max(self.minimum, -self.largest)
        highest = self.largest if self.maximum is None else min(self.maximum, self.largest)
        return lowest if self.above is None else max(lowest, math.nextafter(self.above, math.inf)), highest

    @property
    def longest(self) -> int:
        return self.max_length or (LONGEST_TEXT if self.type == "str" else LONGEST_LIST)

    def fresh_default(self) -> Any:
        if self.default is not None:
            return copy.deepcopy(self.default)
        if self.type == "dict":
            return {part.name: part.fresh_default() for part in self.attributes if not part.optional}
        if self.choices:
            return self.choices[0]
        return {"int": 0, "float": 0.0, "bool": False, "str": "", "list": []}[self.type]

    def accept(self, value: Any) -> Any:
        """Return the value in its stored form, or raise ValueError with the reason. Does not look inside it."""
        kind = self.type
        if kind == "float" or kind == "int":
            value = self._accept_number(value)
        elif kind == "bool":
            if type(value) is not bool:
                raise ValueError(_("Must be yes or no."))
        elif kind == "str":
            self._check_text(value)
        elif kind == "list":
            self._check_list(value)
        elif not isinstance(value, Mapping):
            raise ValueError(_("Must be a set of named values."))
        if self.choices and value not in self.choices:
            choices = ", ".join(str(choice) for choice in self.choices if choice != "")
            raise ValueError(_("%(value)s is not one of: %(choices)s.") % {"value": quoted(value), "choices": choices})
        return value

    def clean(self, value: Any, path: str, faults: Faults) -> Any:
        """Return the value well typed, and record its faults.

        A faulty part gives way to its default, or is dropped if optional, so that rules can still judge the rest.
        """
        if self.holds(value):
            return value
        try:
            value = self.accept(value)
        except ValueError as error:
            faults.add(path, str(error))
            return None if self.optional else self.fresh_default()
        if self.listof:
            return [self.listof.clean(item, f"{path}.{index}", faults) for index, item in enumerate(value)]
        if self.type == "dict":
            return self._clean_attributes(value, f"{path}." if path else "", faults)
        return value

    def _clean_attributes(self, given: Mapping[str, Any], prefix: str, faults: Faults) -> dict[str, Any]:
        cleaned = {}
        for name, value in given.items():
            if (attribute := self.attributes_by_name.get(name)) is None:
                faults.add(printable(f"{prefix}{name}"), unknown_name(name))
            elif (part := attribute.clean(value, prefix + name, faults)) is not None:
                cleaned[name] = part
        if len(cleaned) < len(self.attributes):
            for attribute in self.attributes:
                if not attribute.optional and attribute.name not in cleaned:
                    faults.add(prefix + attribute.name, _("This is missing."))
                    cleaned[attribute.name] = attribute.fresh_default()
        return cleaned

    def _accept_number(self, value: Any) -> float:
        whole = self.type == "int"
        is_number = type(value) in (int, float) and value == value
        if is_number and abs(value) > self.largest:
            raise ValueError(_("This number is too large."))
        if value == "":
            raise ValueError(_("Enter a number."))
        if not is_number or (whole and value % 1):
            raise ValueError(_("Must be a whole number.") if whole else _("Must be a number."))
        if self.minimum is not None and value < self.minimum:
            raise ValueError(_("Must be %s or more.") % _bound(self.minimum))
        if self.above is not None and value <= self.above:
            raise ValueError(_("Must be above %s.") % _bound(self.above))
        if self.maximum is not None and value > self.maximum:
            raise ValueError(_("Must be %s or less.") % _bound(self.maximum))
        return int(value) if whole else float(value)

    def _check_text(self, value: Any) -> None:
        if not isinstance(value, str):
            raise ValueError(_("Must be text."))
        if len(value) > self.longest:
            raise ValueError(_("Must be at most %s long.") % quantity(self.longest, "characters"))
        if self.min_length and not value.strip():
            raise ValueError(_("Must not be empty."))
        if len(value.strip()) < self.min_length:
            raise ValueError(_("Must be at least %s long.") % quantity(self.min_length, "characters"))
        if not value.isprintable() and any(c < " " or "\ud800" <= c <= "\udfff" for c in value):
            raise ValueError(_("Must be one line of ordinary text."))

    def _check_list(self, value: Any) -> None:
        if not isinstance(value, list | tuple):
            raise ValueError(_("Must be a list."))
        if len(value) < self.min_length:
            raise ValueError(_("Too short: it needs %d or more entries.") % self.min_length)
        if len(value) > self.longest:
            raise ValueError(_("Must have at most %s.") % quantity(self.longest, "entries"))


def unknown_name(name: object) -> str:
    return _("%s cannot be set here.") % quoted(name)


def _bound(limit: float) -> str:
    return f"{int(limit):,}" if limit == int(limit) else str(limit)
