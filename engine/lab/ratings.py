"""TrueSkill ratings from free-for-all games, by the `trueskill` package."""

import math
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import groupby
from statistics import NormalDist
from typing import NamedTuple

import trueskill

from engine.ties import averaged, averaged_counts

SETTLED_WITHIN = 0.01
"""When the package may stop refining a game's ratings. Its own limit is slower, for digits that nobody sees."""


class Rating(NamedTuple):
    mu: float = trueskill.MU
    """The skill that is most likely."""
    sigma: float = trueskill.SIGMA
    """Its uncertainty, as a standard deviation."""

    @property
    def cautious(self) -> float:
        """The skill is almost surely above this."""
        return self.mu - 3 * self.sigma

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%."""
        return self.mu - 1.96 * self.sigma, self.mu + 1.96 * self.sigma


class Ratings:
    """Players are numbered from 0."""

    def __init__(self, players: int) -> None:
        self.ratings = [Rating()] * players

    def record(self, table: Iterable[int], winners: Collection[int]) -> None:
        """The winners tie for first place and the others for second. With no winner, all tie."""
        standing = {player: (player not in winners, self.ratings[player]) for player in table}
        if len(standing) < 2:
            return
        # The package rates tied players a little differently by their order, so that must not be the seats' order.
        order = sorted(standing, key=lambda player: (standing[player][0], -standing[player][1].mu, standing[player]))
        rated = dict(zip(order, _rate(tuple(standing[player] for player in order)), strict=True))
        for _standing, group in groupby(order, standing.get):
            alike = list(group)
            shared = Rating(*(math.fsum(rated[player][part] for player in alike) / len(alike) for part in (0, 1)))
            for player in alike:
                self.ratings[player] = shared


class Record(NamedTuple):
    wins: float
    draws: float
    losses: float


class LadderRatings:
    """Rates everyone once a round, so that nobody gains by an extra game. Equal records get equal ratings."""

    def __init__(self, strategies: Sequence[Hashable]) -> None:
        """Players with equal `strategies` are copies of each other, and share the mean of their results."""
        self._strategies = strategies
        self._ratings = [Rating()] * len(strategies)
        self._wins, self._draws, self._losses = ([0] * len(strategies) for _outcome in Record._fields)

    def add_round(self, results: Iterable[tuple[Collection[int], Collection[int]]]) -> None:
        """Each table and its winners. A player's second table is a spare seat, which counts only for its rivals."""
        rated: dict[int, Rating] = {}
        for table, winners in results:
            players = sorted(set(table))
            game = Ratings(len(players))
            game.ratings = [self._ratings[player] for player in players]
            game.record(range(len(players)), {players.index(player) for player in winners})
            is_drawn = len(winners) in (0, len(players))
            for player, rating in zip(players, game.ratings, strict=True):
                if player not in rated:
                    rated[player] = rating
                    (self._draws if is_drawn else self._wins if player in winners else self._losses)[player] += 1
        self._ratings = [rated.get(player, rating) for player, rating in enumerate(self._ratings)]

    def records(self) -> list[Record]:
        outcomes = (self._wins, self._draws, self._losses)
        return list(map(Record, *(averaged_counts(counts, self._strategies) for counts in outcomes)))

    def ratings(self) -> list[Rating]:
        """TrueSkill alone would split equal records by the order of their games."""
        records = self.records()
        return list(map(Rating, *(averaged(part, records) for part in zip(*self._ratings, strict=True))))


def _cdf(x: float) -> float:
    return math.erfc(-x / math.sqrt(2)) / 2


def _pdf(x: float) -> float:
    return math.exp(-x * x / 2) / math.sqrt(math.tau)


# The standard library's normal distribution is quicker and more exact than the package's own.
_TRUESKILL = trueskill.TrueSkill(backend=(_cdf, _pdf, cache(NormalDist().inv_cdf)))


@lru_cache(maxsize=4096)  # Newcomers' first games repeat, in every generation.
def _rate(table: tuple[tuple[bool, Rating], ...]) -> list[Rating]:
    teams = [(_TRUESKILL.create_rating(*rating),) for _lost, rating in table]
    rated = _TRUESKILL.rate(teams, ranks=[lost for lost, _rating in table], min_delta=SETTLED_WITHIN)
    return [Rating(rating.mu, rating.sigma) for (rating,) in rated]
