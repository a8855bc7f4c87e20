"""Decisions that an engine's own rule can make in the students' place, for the first rounds or for the whole game.

`deciders` is what faculty chose, by matter, where it differs from the starting state: STUDENTS, DEFAULT, or as text the
number of rounds for which the rule decides, which is RULE for all of them.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.contract import State
from main.presentation.choices import Choices, Table

STUDENTS, RULE, DEFAULT = "", "0", "default"
FIELD_PREFIX = "decider_"
LATEST_STAGE = 20
"""The last round that a form offers for students to take over in. A state file may name a later one."""


class Matter(NamedTuple):
    """A part of a plan that is decided as one."""

    label: str
    decisions: tuple[str, ...]
    """Those that hold it. Several matters may share one."""


@dataclass(frozen=True)
class Delegation:
    """Its words are marked for translation."""

    coefficient: str
    """A list with an entry for each matter that the rule decides."""
    matter_key: str
    rounds_key: str
    """In such an entry: for how many rounds, or 0 for all."""
    matters: Mapping[str, Matter]
    rule_name: str
    from_round: str
    """That students decide from round %d."""
    hint: str
    stages: Mapping[str, int]
    """A gentle start to suggest: by matter, the rounds for which the rule decides."""

    @property
    def table(self) -> Table:
        labels = {key: matter.label for key, matter in self.matters.items()}
        return Table(self.matter_key, self.rounds_key, labels, self.hint)

    def choices(self, length: int | None = None) -> Choices:
        later = map(str, range(1, min(length or LATEST_STAGE, LATEST_STAGE)))
        return Choices({one: self.words(one) for one in (STUDENTS, RULE, *later)}, words_for_other=self.words)

    def words(self, decider: str) -> str:
        if _is_rounds(decider) and decider != RULE:
            return _(self.from_round) % (int(decider) + 1)
        known = {STUDENTS: _("Students"), RULE: _(self.rule_name), DEFAULT: _("Nobody: it keeps its default")}
        return known.get(decider, decider)

    def deciders_in(self, state: State) -> dict[str, str]:
        """Of every matter, as the state itself has them."""
        left = self.table.cells(state["coefficients"][self.coefficient])
        return {key: str(left.get(key, STUDENTS)) for key in self.matters}

    def summary(self, state: State) -> list[str]:
        """Who decides what the students do not decide from the start, in a line for each."""
        labels: dict[int, list[str]] = {}
        for key, decider in self.deciders_in(state).items():
            if decider != STUDENTS:
                labels.setdefault(int(decider), []).append(_(self.matters[key].label).lower())
        return [f"{self.words(str(rounds))}: {', '.join(labels[rounds])}." for rounds in sorted(labels)]

    def read(self, posted: Mapping[str, object], state: State) -> dict[str, str]:
        """The `deciders` in a form's fields."""
        given = {key: str(posted.get(FIELD_PREFIX + key, own)) for key, own in self.deciders_in(state).items()}
        return {
            key: given[key]
            for key, own in self.deciders_in(state).items()
            if given[key] != own and (given[key] in (STUDENTS, DEFAULT) or _is_rounds(given[key]))
        }

    def kept_at_default(self, deciders: Mapping[str, str]) -> set[str]:
        """The decisions that must leave the UserInput."""
        return {name for key, one in self.matters.items() if deciders.get(key) == DEFAULT for name in one.decisions}

    def in_force(self, state: State, deciders: Mapping[str, str], controlled: Collection[str]) -> dict[str, str]:
        """Of every matter. One that is wholly outside the UserInput falls to the rule, unless it keeps its default."""
        found = {}
        for key, own in self.deciders_in(state).items():
            decider = deciders.get(key, own)
            if any(name in controlled for name in self.matters[key].decisions):
                found[key] = STUDENTS if decider == DEFAULT else decider
            else:
                found[key] = DEFAULT if decider == DEFAULT else RULE
        return found

    def start(self, state: State, deciders: Mapping[str, str], controlled: Collection[str]) -> State:
        """The state that a game on these terms begins from."""
        found = self.in_force(state, deciders, controlled)
        left = self.table.entries({key: int(decider) for key, decider in found.items() if _is_rounds(decider)})
        return state | {"coefficients": state["coefficients"] | {self.coefficient: left}}


def _is_rounds(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) <= 4
