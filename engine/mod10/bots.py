"""Players of Mod10. Each skips ahead, so it is asked only at the start and at real choices."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from engine.contract import Bot, Decisions, State
from engine.luck import Luck
from engine.mod10.cards import RANKS, TRIPLETS, VALUE, split, valid_triplets


@dataclass(frozen=True)
class FixedOrder:
    """Takes the first valid triplet in its order."""

    order: tuple[str, ...]

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        return _skipping([triplet for triplet in self.order if triplet in view["variables"]["valid_triplets"]])


def at_random(view: State, seat: int, luck: Luck) -> Decisions:
    """Takes any valid triplet."""
    valid = view["variables"]["valid_triplets"]
    return _skipping(valid and [valid[luck.draw("triplet", len(valid) - 1)]])


def look_ahead(view: State, seat: int, luck: Luck) -> Decisions:
    """Takes the triplet that can leave the fewest cards, and then the most ranks that would complete another."""
    v = view["variables"]
    pile = v["piles"][v["current_pile"]].split()
    return _skipping(sorted(v["valid_triplets"], key=lambda triplet: _prospect(split(pile, triplet)[1])))


def _prospect(pile: Sequence[str]) -> tuple[int, int]:
    """The best that can be left of a pile once every triplet is taken. Less is better."""
    if valid := valid_triplets(pile):
        return min(_prospect(split(pile, triplet)[1]) for triplet in valid)
    if len(pile) < 2:
        return len(pile), 0
    wanted = {-(VALUE[pile[a]] + VALUE[pile[b]]) % 10 for a, b in ((0, 1), (0, -1), (-2, -1))}
    return len(pile), -sum(VALUE[rank + "s"] % 10 in wanted for rank in RANKS)


def _skipping(best_first: Sequence[str]) -> Decisions:
    return {"move": best_first[0] if best_first else "deal", "skip": True}


_STANDARD, *_OTHER_ORDERS = permutations(TRIPLETS)
BOTS: dict[str, Bot] = {
    "standard": FixedOrder(_STANDARD),
    **{"_".join(order): FixedOrder(order) for order in _OTHER_ORDERS},
    "lookahead": look_ahead,
    "random": at_random,
}
