"""A list whose places have names, such as an entry for each territory. A form gives every place a box."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Slots(NamedTuple):
    names: Sequence[str]
    hint: str
    """Shown in place of the variable's description."""
    options: Mapping[str, str] = {}
    """Words for each value as it would be typed, the empty one too. With none, the boxes take text."""
    filler: str = ""
    """What an empty box stands for, once any other is filled."""
    within: "Slots | None" = None
    """The places of each entry, if the entries are lists themselves."""

    def boxes(self, entries: list[Any]) -> list[Any]:
        return entries + [[] if self.within else ""] * (len(self.names) - len(entries))

    def entries(self, boxes: list[Any]) -> list[Any]:
        """Empty boxes at the end are no part of the list."""
        if self.within:
            return self._rows(boxes, self.within)
        entries = list(boxes)
        if self.filler and any(entries):
            return [entry or self.filler for entry in entries]
        while entries and entries[-1] == "":
            entries.pop()
        return entries

    @staticmethod
    def _rows(boxes: list[Any], within: "Slots") -> list[Any]:
        rows = [within.entries(row) if isinstance(row, list) else row for row in boxes]
        while rows and rows[-1] == []:
            rows.pop()
        return [row or [within.filler] * len(within.names) for row in rows]
