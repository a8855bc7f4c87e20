"""A turn extends two histories, a match is many turns, and a round robin is every match."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.dilemma.moves import History, Strategy, carry_out, choose, happens
from engine.dilemma.scoring import STANDARD, Payoffs, score
from engine.luck import Luck, SeededLuck, derive_seed

MOST_EXTRA_TURNS = 1000
_ANY_LUCK = SeededLuck(0)


class Match(NamedTuple):
    """The two players' histories."""

    a: History = ()
    b: History = ()

    def scores(self, payoffs: Payoffs = STANDARD) -> tuple[float, float]:
        return score(self.a, self.b, payoffs), score(self.b, self.a, payoffs)

    def __str__(self) -> str:
        return f"{' '.join(self.a)}\n{' '.join(self.b)}"


_UNPLAYED = Match()


def turn(a: Strategy, b: Strategy, so_far: Match = _UNPLAYED, noise: float = 0, luck: Luck = _ANY_LUCK) -> Match:
    """Both choose at once, and each move is flipped with the probability `noise`."""
    move_a = carry_out(choose(a, so_far.a, so_far.b, luck, side=0), noise, luck, side=0)
    move_b = carry_out(choose(b, so_far.b, so_far.a, luck, side=1), noise, luck, side=1)
    return Match((*so_far.a, move_a), (*so_far.b, move_b))


def goes_on(played: int, turns: int, continuation: float, luck: Luck) -> bool:
    """Whether another turn follows. Nothing is decided before it must be, so nobody can know the last turn."""
    return played < turns or (played < turns + MOST_EXTRA_TURNS and happens(continuation, luck, "another turn"))


def match(
    a: Strategy, b: Strategy, turns: int = 200, *, noise: float = 0, continuation: float = 0, seed: int = 0
) -> Match:
    """Play `turns` turns, and then each further one with the probability `continuation`."""
    if turns < 0 or not (0 <= noise <= 1 and 0 <= continuation <= 1):
        raise ValueError("A match needs 0 or more turns, and noise and continuation from 0 to 1.")
    so_far, more = Match(), turns > 0
    while more:
        luck = SeededLuck(seed, len(so_far.a) + 1)
        so_far = turn(a, b, so_far, noise, luck)
        more = goes_on(len(so_far.a), turns, continuation, luck)
    return so_far


def round_robin(
    strategies: Mapping[str, Strategy], turns: int = 200, *, noise: float = 0, continuation: float = 0, seed: int = 0
) -> dict[tuple[str, str], Match]:
    """A match for every ordered pair, each strategy against itself too, and each with luck of its own."""
    return {
        (name_a, name_b): match(
            a, b, turns, noise=noise, continuation=continuation, seed=derive_seed(seed, f"{name_a} v {name_b}")
        )
        for name_a, a in strategies.items()
        for name_b, b in strategies.items()
    }


def ranking(matches: Mapping[tuple[str, str], Match], payoffs: Payoffs = STANDARD) -> dict[str, float]:
    """Each strategy's points over the matches in which it is named first, the best first."""
    totals: dict[str, float] = {}
    for (name, _opponent), played in matches.items():
        totals[name] = totals.get(name, 0) + score(played.a, played.b, payoffs)
    return dict(sorted(totals.items(), key=lambda entry: -entry[1]))
