"""A hand of cards, and the sets that buy armies."""

from typing import NamedTuple

from engine.risk.world import IllegalMove
from engine.text import gettext as _
from engine.text import quoted

KINDS = ("infantry", "cavalry", "artillery")
FULL_HAND = 5


class CardSet(NamedTuple):
    cards: tuple[int, int, int]
    """How many of each kind it takes."""
    armies: int


SETS = {
    "infantry": CardSet((3, 0, 0), 4),
    "cavalry": CardSet((0, 3, 0), 6),
    "artillery": CardSet((0, 0, 3), 8),
    "mixed": CardSet((1, 1, 1), 10),
}


class Cards(NamedTuple):
    """How many cards of each kind a player holds."""

    infantry: int = 0
    cavalry: int = 0
    artillery: int = 0

    @property
    def total(self) -> int:
        return sum(self)

    @property
    def must_turn_in(self) -> bool:
        return self.total >= FULL_HAND

    def sets(self) -> dict[str, int]:
        """The sets that can be turned in and the armies that each buys, smallest first."""
        return {
            name: armies
            for name, (cards, armies) in SETS.items()
            if all(held >= needed for held, needed in zip(self, cards, strict=True))
        }

    def best_set(self) -> str | None:
        return next(reversed(self.sets()), None)

    def without(self, name: str | None) -> "Cards":
        """What is left once this set is turned in."""
        if name is None or name not in self.sets():
            raise IllegalMove(_("These cards do not make the set %s.") % quoted(name), "card_set")
        return Cards(*(held - needed for held, needed in zip(self, SETS[name].cards, strict=True)))
