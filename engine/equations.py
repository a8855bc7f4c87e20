"""An engine's rules written out for readers, with every variable in them marked.

    step("Work", '''
        Healthy workers catch more fish.
            {fish} = {fish_per_hour} × {hours_fishing} × [skill]

        Skill comes from health.
            [skill] = {people.health: the worker’s health} / 100
    ''')

`{name}` is a variable or coefficient, `{name.attribute}` a part of it or of its entries, and `{name: words}` the same
shown in other words. `[some words]` is a quantity that the state does not keep, and that an equation defines.
A line produces its first term if "=", "becomes", "gains" or "loses" comes next. Every other term is used.
"""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

_MARK = re.compile(r"(\{[^{}]*\}|\[[^\[\]]*\])")
_VARIABLE = re.compile(r"\{(\w+)(?:\.(\w+))?(?:: (.+))?\}")
_QUANTITY = re.compile(r"\[([a-z][a-z0-9 ]*)\]")
_PRODUCES = re.compile(r" (=|becomes|gains|loses)( |$)")


@dataclass(frozen=True)
class Term:
    name: str
    """Of a top-level variable or coefficient, or a quantity's words joined by hyphens."""
    attribute: str = ""
    words: str = ""
    """What to show in place of the declared label."""
    is_quantity: bool = False


@dataclass(frozen=True)
class Line:
    parts: tuple[str | Term, ...]
    product: Term | None

    @property
    def used(self) -> list[Term]:
        return [part for part in self.parts[1 if self.product else 0 :] if isinstance(part, Term)]


@dataclass(frozen=True)
class Equation:
    step: str
    sentence: str
    """What it means, in plain words."""
    text: str

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return tuple(map(_read_line, self.text.splitlines()))

    @cached_property
    def produces(self) -> tuple[Term, ...]:
        return tuple(line.product for line in self.lines if line.product)

    @cached_property
    def uses(self) -> tuple[Term, ...]:
        return tuple(term for line in self.lines for term in line.used)

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.produces + self.uses


def step(title: str, text: str) -> tuple[Equation, ...]:
    """One equation for each paragraph: a sentence, with the lines of its formula indented below it."""
    equations = []
    for paragraph in re.split(r"\n{2,}", textwrap.dedent(text).strip()):
        lines = paragraph.splitlines()
        sentence = " ".join(line for line in lines if not line.startswith(" "))
        formula = "\n".join(line.strip() for line in lines if line.startswith(" "))
        if not (sentence and formula):
            raise ValueError(f"{title}: an equation needs a sentence and an indented formula: {paragraph!r}")
        equations.append(Equation(title, sentence, formula))
    return tuple(equations)


def revised(equations: Sequence[Equation], changes: Mapping[str, str]) -> tuple[Equation, ...]:
    """Another version's step. `changes` gives, by the first words of a sentence, the paragraphs that take its place."""
    texts = {_starting_with(words, equations): text for words, text in changes.items()}
    kept: list[Equation] = []
    for equation in equations:
        if equation not in texts:
            kept.append(equation)
        elif texts[equation]:
            kept += step(equation.step, texts[equation])
    return tuple(kept)


def taken(equations: Sequence[Equation], words: str, into: str) -> tuple[Equation]:
    """The equation whose sentence starts with these words, for a step with another title."""
    return (replace(_starting_with(words, equations), step=into),)


def _starting_with(words: str, equations: Sequence[Equation]) -> Equation:
    found = [equation for equation in equations if equation.sentence.startswith(words)]
    if len(found) != 1:
        raise ValueError(f"{len(found)} sentences start with {words!r}")
    return found[0]


def _read_line(line: str) -> Line:
    parts = tuple(_read_part(part) for part in _MARK.split(line) if part)
    match parts:
        case (Term() as first, str() as then, *_) if _PRODUCES.match(then):
            return Line(parts, first)
    return Line(parts, None)


def _read_part(part: str) -> str | Term:
    if variable := _VARIABLE.fullmatch(part):
        name, attribute, words = variable.groups(default="")
        return Term(name, attribute, words)
    if quantity := _QUANTITY.fullmatch(part):
        return Term(quantity[1].replace(" ", "-"), words=quantity[1], is_quantity=True)
    if set(part) & set("{}[]"):
        raise ValueError(f"Not a well-marked term: {part!r}")
    return part
