"""What moves are worth."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

from engine.arithmetic import total
from engine.dilemma.moves import C, D, Move

OUTCOMES = ((C, C), (C, D), (D, C), (D, D))
"""A player's move and the opponent's, in the order that tallies and tables follow."""


class Payoffs(NamedTuple):
    reward: float = 3
    """For each, when both cooperate."""
    punishment: float = 1
    """For each, when both defect."""
    temptation: float = 5
    """For a lone defector."""
    sucker: float = 0
    """For a lone cooperator."""

    @classmethod
    def among(cls, coefficients: Mapping[str, Any]) -> Self:
        return cls(*(coefficients[name] for name in cls._fields))

    @property
    def by_outcome(self) -> tuple[float, float, float, float]:
        return self.reward, self.sucker, self.temptation, self.punishment

    def pay(self, mine: Move, theirs: Move) -> float:
        return self.by_outcome[OUTCOMES.index((mine, theirs))]

    def total(self, counts: Iterable[Any]) -> Any:
        """The points for a tally. Its four counts may be arrays."""
        return total(count * payoff for count, payoff in zip(counts, self.by_outcome, strict=True))


STANDARD = Payoffs()


def tally(mine: Iterable[str], theirs: Iterable[str]) -> tuple[int, ...]:
    """How often each of the `OUTCOMES` came about."""
    counts = Counter(zip(mine, theirs, strict=True))
    return tuple(counts[outcome] for outcome in OUTCOMES)


def score(mine: Iterable[str], theirs: Iterable[str], payoffs: Payoffs = STANDARD) -> float:
    """The points of the player who made the first moves."""
    points: float = payoffs.total(tally(mine, theirs))
    return points
