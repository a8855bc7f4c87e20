"""Strategies that are plain data, so that they can be stored, pickled, bred and handed to the kernel."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine.dilemma.moves import C, Chance, D, History, Move
from engine.dilemma.scoring import OUTCOMES, STANDARD, Payoffs


@dataclass(frozen=True)
class MemoryOne:
    """Cooperates with a probability that depends on the last turn: `after_cd` is after its C met a D."""

    after_cc: float
    after_cd: float
    after_dc: float
    after_dd: float
    opening: float = 1
    description: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        for chance in (self.opening, *self.replies):
            Chance(chance)

    @property
    def replies(self) -> tuple[float, float, float, float]:
        return self.after_cc, self.after_cd, self.after_dc, self.after_dd

    def __call__(self, mine: History, theirs: History) -> Move | Chance:
        return _answer(self.replies[OUTCOMES.index((mine[-1], theirs[-1]))] if mine else self.opening)


class Mood(NamedTuple):
    """A state of a `Machine`: what it plays, and the number of the next mood after the opponent's C and D."""

    plays: Move | Chance
    after_c: int
    after_d: int


@dataclass(frozen=True, init=False)
class Machine:
    """Starts in the first of its moods, number 0, and is moved from one to another by the opponent's moves."""

    moods: tuple[Mood, ...]
    description: str = field(compare=False, repr=False)

    def __init__(self, *moods: tuple[Move | Chance | str, int, int], description: str = "") -> None:
        if not moods:
            raise ValueError("A machine needs at least one mood.")
        for number, (plays, *onward) in enumerate(moods):
            if not (isinstance(plays, Chance) or plays in (C, D)):
                raise ValueError(f"Mood {number} plays {plays!r}. It must play C, D or a Chance.")
            if not all(isinstance(mood, int) and 0 <= mood < len(moods) for mood in onward):
                raise ValueError(f"Mood {number} must lead to moods from 0 to {len(moods) - 1}.")
        checked = tuple(Mood(plays if isinstance(plays, Chance) else Move(plays), c, d) for plays, c, d in moods)
        object.__setattr__(self, "moods", checked)
        object.__setattr__(self, "description", description)

    def __call__(self, mine: History, theirs: History) -> Move | Chance:
        mood = self.moods[0]
        for move in theirs:
            mood = self.moods[mood.after_c if move == C else mood.after_d]
        return mood.plays


def extortion(factor: float, payoffs: Payoffs = STANDARD, description: str = "") -> MemoryOne:
    """Press and Dyson's zero-determinant strategy: in the long run it gains `factor` times what its opponent does.

    Gains are counted from the punishment. Of the strategies that do so, this has half the largest scale.
    """
    reward, punishment, temptation, sucker = payoffs
    if factor < 1 or not temptation > reward > punishment > sucker:
        raise ValueError("Extortion needs a factor of 1 or more, and temptation > reward > punishment > sucker.")
    after_cd = factor * (temptation - punishment) + (punishment - sucker)
    after_dc = (temptation - punishment) + factor * (punishment - sucker)
    scale = 2 * max(after_cd, after_dc)
    after_cc = (factor - 1) * (reward - punishment)
    return MemoryOne(1 - after_cc / scale, 1 - after_cd / scale, after_dc / scale, 0, description=description)


def _answer(chance: float) -> Move | Chance:
    return C if chance == 1 else D if chance == 0 else Chance(chance)
