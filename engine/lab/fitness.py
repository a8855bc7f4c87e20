"""Ranks a pool by its games: by mean result, or by TrueSkill."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from engine.genes import Genes
from engine.lab.contest import Contest, Outcome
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
    ratings, together = Ratings(len(pool)), contest.is_within_pool
    played: list[list[tuple[int, Outcome]]] = [[] for _genes in pool]
    for number, outcomes in contest.play(pool, games, runner):
        for player, outcome in outcomes:
            played[player].append((number, outcome))
        if fitness == "trueskill" and together:  # Meanwhile the workers play on.
            ratings.record(dict(outcomes), winners(outcomes, result, together))
    if runner.interrupted:
        return []
    if fitness == "trueskill" and not together:  # Random tables compare how each fared under the same luck.
        by_game = [dict(own) for own in played]
        for game, tables in zip(games, random_tables(len(pool), contest.table_size, games, contest.seed), strict=True):
            for table in tables:
                ratings.record(table, winners([(player, by_game[player][game]) for player in table], result, together))

    merits = []
    for genes, own, rating in zip(pool, played, ratings.ratings, strict=True):
        hoped_for, score = (math.fsum(outcome[part] for _game, outcome in own) / len(own) for part in (0, 1))
        mean = hoped_for if result == "ending" else score
        merits.append(Merit(genes, rating.mu if fitness == "trueskill" else mean, hoped_for, score))
    return sorted(merits, key=lambda merit: (-merit.fitness, -merit.score))
