"""Moves, histories, and what a strategy is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from engine.luck import Luck

ODDS = 2**32
"""Chances are drawn as whole numbers below this."""


class Move(StrEnum):
    C = "C"
    D = "D"

    @property
    def opposite(self) -> "Move":
        return D if self is C else C

    def __repr__(self) -> str:
        return self.value


C, D = Move.C, Move.D
_BY_LETTER = {"C": C, "D": D}


@dataclass(frozen=True)
class Chance:
    """A strategy's answer when it leaves the move to luck: cooperate with this probability."""

    of_cooperating: float

    def __post_init__(self) -> None:
        if not 0 <= self.of_cooperating <= 1:
            raise ValueError(f"A chance is from 0 to 1, not {self.of_cooperating!r}.")


History = tuple[Move, ...]
"""One player's moves as they came out, after any noise, the oldest first."""

Strategy = Callable[[History, History], Move | Chance]
"""Chooses from its own history and its opponent's."""


def history(letters: Iterable[str]) -> History:
    """`history("CCD")` is `(C, C, D)`."""
    return tuple(map(_BY_LETTER.__getitem__, letters))


def happens(chance: float, luck: Luck, name: str) -> bool:
    return chance > 0 and luck.draw(name, ODDS - 1) < chance * ODDS


def choose(strategy: Strategy, mine: History, theirs: History, luck: Luck, side: int = 0) -> Move:
    """The move that a strategy means to make."""
    answer = strategy(mine, theirs)
    if isinstance(answer, Chance):
        return C if happens(answer.of_cooperating, luck, f"choice#{side}") else D
    if isinstance(answer, str) and answer in _BY_LETTER:
        return _BY_LETTER[answer]
    name = getattr(strategy, "__name__", "A strategy")
    raise ValueError(f"{name} answered {answer!r} on turn {len(mine) + 1}. It must answer C, D or a Chance.")


def carry_out(move: Move, noise: float, luck: Luck, side: int) -> Move:
    """The move as it comes out."""
    return move.opposite if happens(noise, luck, f"noise#{side}") else move
