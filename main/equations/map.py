"""An engine's equations joined to a Configuration's declarations and to one scenario's values."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal
from urllib.parse import quote

from django.utils.text import slugify

from engine.contract import State
from engine.equations import Equation, Line, Term
from engine.text import words
from engine.variables import Variable
from main.configurations.rules import Rules
from main.presentation.shown_values import MISSING, Table, brief, table, written

Kind = Literal["coefficient", "decision", "variable", "quantity"]

_SIGNS_BEFORE_A_TERM = re.compile(r"([=+−×/^<>≤≥] )?(\((\d+ [+−] )?)?$")
_SIGNS_AFTER_A_TERM = re.compile(r"[),;.]*")


@dataclass(frozen=True)
class Entry:
    """Something with a page: a variable or coefficient, a part of one, or a quantity that an equation defines."""

    name: str
    kind: Kind
    variable: Variable
    url: str
    value: Any = MISSING
    whole: "Entry | None" = None

    @property
    def label(self) -> str:
        return self.variable.caption

    @property
    def has_value(self) -> bool:
        return self.value is not MISSING

    @property
    def brief(self) -> str:
        return brief(self.value, self.variable, self.kind == "coefficient") if self.has_value else ""

    @property
    def shown(self) -> Table | str:
        exact = self.kind == "coefficient"
        if self.whole and self.whole.variable.listof:
            return table(self.whole.value, self.whole.variable, exact, only=self.variable.name)
        return table(self.value, self.variable, exact)

    @property
    def default(self) -> "Entry | None":
        """The same entry at its default, if that differs."""
        if self.kind == "quantity" or not self.has_value:
            return None
        top = self.whole or self
        usual = Entry(top.name, top.kind, top.variable, top.url, top.variable.fresh_default())
        usual = usual.parts[self.variable.name] if self.whole else usual
        return usual if usual.has_value and usual.value != self.value else None

    @property
    def bounds(self) -> dict[str, str]:
        limits = {name: getattr(self.variable, name) for name in ("minimum", "above", "maximum")}
        return {name: written(limit, self.variable, True) for name, limit in limits.items() if limit is not None}

    @property
    def parts(self) -> dict[str, "Entry"]:
        """A dict's attributes, or those of a list's entries."""
        attributes = () if self.whole else (self.variable.listof or self.variable).attributes
        return {
            part.name: Entry(self.name, self.kind, part, f"{self.url}?part={quote(part.name)}", self._of(part), self)
            for part in attributes
        }

    @property
    def search_text(self) -> str:
        variable = self.variable
        return searchable(self.name, self.label, variable.description, variable.category)

    def is_named_by(self, term: Term) -> bool:
        return term.name == self.name and (self.whole is None or term.attribute == self.variable.name)

    def _of(self, part: Variable) -> Any:
        if isinstance(self.value, list):
            return [entry.get(part.name) for entry in self.value if isinstance(entry, dict)]
        return self.value.get(part.name, MISSING) if isinstance(self.value, dict) else MISSING


class EquationsMap:
    """`values` is all that its pages can show. For a game, it must be a seat's view."""

    def __init__(self, rules: Rules, values: State, url: str) -> None:
        self.equations = rules.engine.equations_for(values)
        self.url = url
        self.entries: dict[str, Entry] = {}
        for equation in self.equations:
            for term in equation.produces:
                if term.is_quantity:
                    self._add("quantity", Variable(term.name, "float", label=term.words.capitalize()), MISSING)
        for variable in rules.state_shape.attributes_by_name["variables"].attributes:
            kind: Kind = "decision" if variable.name in rules.input_shape.attributes_by_name else "variable"
            self._add(kind, variable, values["variables"].get(variable.name, MISSING))
        for variable in rules.state_shape.attributes_by_name["coefficients"].attributes:
            self._add("coefficient", variable, values["coefficients"].get(variable.name, MISSING))
        self._links: dict[Term, tuple[str, Entry | None]] = {}

    def find(self, name: str, part: str = "") -> Entry | None:
        entry = self.entries.get(name)
        return entry.parts.get(part) if entry and part else entry

    def link(self, term: Term) -> tuple[str, Entry | None]:
        """A term's words within a formula, and its entry, unless the Configuration has left that out."""
        if term not in self._links:
            entry = self.find(term.name, term.attribute)
            label = entry.label if entry else words(term.attribute or term.name)
            self._links[term] = term.words or (label[0].lower() + label[1:] if label[1:].islower() else label), entry
        return self._links[term]

    def pieces(self, line: Line) -> list[str | tuple[str, Term, str]]:
        """Its text, and each term between the signs that must stay beside it when the line wraps."""
        pieces: list[Any] = ["", *line.parts, ""]
        for index, term in enumerate(pieces):
            if isinstance(term, Term):
                pieces[index - 1], before = _cut(_SIGNS_BEFORE_A_TERM, pieces[index - 1])
                pieces[index + 1], after = _cut(_SIGNS_AFTER_A_TERM, pieces[index + 1])
                pieces[index] = before, term, after
        return pieces

    def categories(self, *kinds: Kind) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self.entries.values():
            if entry.kind in kinds:
                found.setdefault(entry.variable.category, []).append(entry)
        return found

    def steps(self) -> list[tuple[str, list[Equation]]]:
        return _by_step(self.equations)

    def producing(self, entry: Entry) -> list[tuple[str, list[Equation]]]:
        return _by_step(equation for equation in self.equations if any(map(entry.is_named_by, equation.produces)))

    def using(self, entry: Entry) -> list[tuple[str, list[Equation]]]:
        """Without those that produce it, so that a page shows no equation twice."""
        return _by_step(
            equation
            for equation in self.equations
            if any(map(entry.is_named_by, equation.uses)) and not any(map(entry.is_named_by, equation.produces))
        )

    def anchor(self, step: str) -> str:
        return f"step-{slugify(step)}"

    def any_match(self, query: str, items: Iterable[Entry | Equation]) -> bool:
        """Whether one of them has every word of the query. Quantities are found through their equations."""
        wanted = searchable(query).split()
        texts = (
            self.search_text(item) if isinstance(item, Equation) else item.search_text
            for item in items
            if isinstance(item, Equation) or item.kind != "quantity"
        )
        return any(all(word in text for word in wanted) for text in texts)

    def search_text(self, equation: Equation) -> str:
        return searchable(equation.step, equation.sentence, *dict.fromkeys(self._wording(equation)))

    def _wording(self, equation: Equation) -> Iterator[str]:
        for line in equation.lines:
            for part in line.parts:
                yield from (part,) if isinstance(part, str) else (part.name, self.link(part)[0])

    def _add(self, kind: Kind, variable: Variable, value: Any) -> None:
        self.entries[variable.name] = Entry(variable.name, kind, variable, f"{self.url}{quote(variable.name)}/", value)


def searchable(*texts: str) -> str:
    """static/site/equations.js reads the filter in the same way."""
    return " ".join(words(" ".join(texts)).lower().split())


def _cut(signs: re.Pattern[str], piece: Any) -> tuple[Any, str]:
    found = signs.search(piece) if isinstance(piece, str) else None
    return (signs.sub("", piece, count=1), found[0]) if found else (piece, "")


def _by_step(equations: Iterable[Equation]) -> list[tuple[str, list[Equation]]]:
    return [(title, list(group)) for title, group in groupby(equations, lambda equation: equation.step)]
