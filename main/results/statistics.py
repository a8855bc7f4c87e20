"""How many games were played, and the least, mean and greatest of their scores and lengths."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from main.results.attempts import Attempt


class Spread(NamedTuple):
    least: float
    mean: float
    greatest: float


class Statistics(NamedTuple):
    games: int
    finished: int
    score: Spread
    rounds: Spread


def statistics_of(attempts: Sequence[Attempt]) -> Statistics | None:
    """An unfinished game counts as it stands. One with no move by the student is passed over, as in grades."""
    attempts = [one for one in attempts if one.own_moves]
    if not attempts:
        return None
    return Statistics(
        len(attempts),
        sum(bool(one.ending) for one in attempts),
        _spread([one.score for one in attempts]),
        _spread([one.rounds for one in attempts]),
    )


def _spread(values: Sequence[float]) -> Spread:
    return Spread(min(values), fmean(values), max(values))
