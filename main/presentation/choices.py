"""How the state editor offers values that a declaration alone would show as raw names or free text."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from engine.variables import Variable


class Choices(NamedTuple):
    words: Mapping[str, str]
    """For each value as it would be typed, already translated."""
    named_in: tuple[str, ...] = ()
    """Lists in the same form. The `name` of each of their entries is a choice too."""
    pictures: str = ""
    """A static sprite that has a symbol for each value."""
    words_for_other: Callable[[str], str] = str

    def options(self, typed: Mapping[str, Any], current: str) -> list[tuple[str, str]]:
        """`current` is always among them, so that nothing typed or stored is lost."""
        options = dict(self.words)
        for name in self.named_in:
            options |= {entry["name"]: entry["name"] for entry in typed.get(name, ()) if entry["name"].strip()}
        if current not in options:
            options[current] = self.words_for_other(current)
        return list(options.items())


class Table(NamedTuple):
    """A list of pairs, shown as a row for every key that it could hold. An empty row is no entry."""

    key: str
    value: str
    rows: Mapping[str, str]
    """Each key's label, marked for translation."""
    hint: str

    def in_place_of(self, variable: Variable) -> Variable:
        assert variable.listof
        kind = variable.listof.attributes_by_name[self.value].type
        rows = tuple(Variable(key, kind, label, optional=True) for key, label in self.rows.items())
        return replace(variable, type="dict", listof=None, attributes=rows, default=None, description=self.hint)

    def cells(self, entries: list[dict[str, Any]]) -> dict[str, Any]:
        return {entry[self.key]: entry[self.value] for entry in entries}

    def entries(self, cells: Any) -> Any:
        """What is no table stays as it is, for the schema to refuse."""
        return [{self.key: key, self.value: cell} for key, cell in cells.items()] if isinstance(cells, dict) else cells
