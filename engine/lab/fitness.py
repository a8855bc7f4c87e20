"""Ranks a pool by its games: by mean result, or by TrueSkill."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.genes import Genes
from engine.lab.contest import Contest, Game, Outcome
from engine.lab.ratings import Ratings
from engine.lab.runner import Runner
from engine.lab.seating import random_tables

FITNESSES = ("mean", "trueskill")
RESULTS = ("ending", "score")
"""What counts: the hoped-for ending first and then the score, or the score alone."""


class Merit(NamedTuple):
    genes: Genes
    fitness: float
    hoped_for: float
    """The share of its games."""
    score: float
    """The mean."""


def winners(outcomes: Sequence[tuple[int, Outcome]], result: str, together: bool) -> set[int]:
    """If they played one game `together`, only its ending makes a winner, so a cut-off is nobody's win."""
    if result == "ending" and together:
        return {player for player, outcome in outcomes if outcome.hoped_for}
    marks = [(player, (outcome.hoped_for and result == "ending", outcome.score)) for player, outcome in outcomes]
    best = max(mark for _player, mark in marks)
    return {player for player, mark in marks if mark == best}


def rank(
    contest: Contest, pool: Sequence[Genes], games: range, fitness: str, result: str, runner: Runner
) -> list[Merit]:
    """The best first, or nothing if the games were interrupted."""
    ratings = Ratings(len(pool))
    played: list[list[Outcome]] = [[] for _genes in pool]

    def noted() -> Iterator[Game]:
        for game in contest.play(pool, games, runner):
            for player, outcome in game.outcomes:
                played[player].append(outcome)
            yield game

    together = contest.is_within_pool
    is_rated = fitness == "trueskill"
    for _number, outcomes in _compared(contest, len(pool), games, noted()) if is_rated and not together else noted():
        if is_rated:  # Meanwhile the workers play on.
            ratings.record(dict(outcomes), winners(outcomes, result, together))
    if runner.interrupted:
        return []

    merits = []
    for genes, own, rating in zip(pool, played, ratings.ratings, strict=True):
        hoped_for, score = (math.fsum(outcome[part] for outcome in own) / len(own) for part in (0, 1))
        mean = hoped_for if result == "ending" else score
        merits.append(Merit(genes, rating.mu if fitness == "trueskill" else mean, hoped_for, score))
    return sorted(merits, key=lambda merit: (-merit.fitness, -merit.score))


def _compared(contest: Contest, players: int, games: range, played: Iterator[Game]) -> Iterator[Game]:
    """Random tables of players who each had the same game apart, as soon as all of them have had it."""
    waiting: defaultdict[int, dict[int, Outcome]] = defaultdict(dict)
    deals, due = random_tables(players, contest.table_size, games, contest.seed), games.start
    for number, outcomes in played:
        waiting[number].update(outcomes)
        while len(waiting[due]) == players:
            fared = waiting.pop(due)
            yield from (Game(due, [(player, fared[player]) for player in table]) for table in next(deals))
            due += 1
