"""Reads the values of a Columbia state, where numbers and yes or no are all text, and lists run in parallel."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from engine.faults import Faults
from engine.text import gettext as _
from engine.text import quoted

Reader = Callable[[Any], Any]
"""Returns a value in our form, or raises ValueError with the reason."""

_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")


def as_number(value: Any) -> float:
    written = str(value).strip()
    if not _NUMBER.fullmatch(written):
        raise ValueError(_("Must be a number, such as 1500 or 0.25, not %s.") % quoted(value))
    if not math.isfinite(float(written)):
        raise ValueError(_("This number is too large."))
    return float(written)


def as_flag(value: Any) -> bool:
    written = str(value).strip().casefold()
    if written not in ("true", "false"):
        raise ValueError(_("Must be True or False, not %s.") % quoted(value))
    return written == "true"


def as_text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(_("Must be text."))
    return value.strip()


def as_key(value: Any) -> str:
    return as_text(value).casefold()


def as_named_health(value: Any) -> tuple[str, float]:
    name, bar, health = as_text(value).rpartition("|")
    if not bar:
        raise ValueError(_("Must be a name and a health with | between them, not %s.") % quoted(value))
    return name.strip(), as_number(health)


class Part:
    """The variables or the coefficients of a file. A value that is absent or at fault reads as None."""

    def __init__(self, name: str, given: Mapping[str, Any], faults: Faults) -> None:
        self.name, self.given, self.faults = name, given, faults
        self._read: set[str] = set()

    def unread(self) -> list[str]:
        return sorted(self.given.keys() - self._read)

    def one(self, name: str, reader: Reader) -> Any:
        self._read.add(name)
        return self._convert(name, self.given[name], reader) if name in self.given else None

    def many(self, name: str, reader: Reader) -> list[Any] | None:
        entries = self.one(name, _as_list)
        if entries is None:
            return None
        values = [self._convert(f"{name}.{index}", entry, reader) for index, entry in enumerate(entries)]
        return None if None in values else values

    def records(self, required: Mapping[str, Reader], **optional: Reader) -> list[dict[str, Any]] | None:
        """Parallel lists as a record for each entry of the first."""
        readers = {**required, **optional}
        lists = {name: self.many(name, reader) for name, reader in readers.items() if name in self.given}
        if not lists:
            return None
        for name in required:
            if name not in lists:
                self._fault(name, _("This is missing, and %s needs it.") % quoted(next(iter(lists))))
        first = next(iter(required))
        if (leader := lists.get(first)) is None:
            return None
        sound = {name: values for name, values in lists.items() if values is not None and len(values) == len(leader)}
        for name, values in lists.items():
            if values is not None and name not in sound:
                counts = {"first": quoted(first), "wanted": len(leader), "found": len(values)}
                self._fault(name, _("Must have as many entries as %(first)s: %(wanted)d, not %(found)d.") % counts)
        if not sound.keys() >= required.keys():
            return None
        return [dict(zip(sound, values, strict=True)) for values in zip(*sound.values(), strict=True)]

    def _convert(self, path: str, value: Any, reader: Reader) -> Any:
        try:
            return reader(value)
        except ValueError as error:
            self._fault(path, str(error))
            return None

    def _fault(self, path: str, message: str) -> None:
        self.faults.add(f"{self.name}.{path}", message)


def _as_list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError(_("Must be a list."))
    return value
