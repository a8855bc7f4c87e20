"""The choices that decide how a pool evolves."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from engine.lab.breeding import MUTATION
from engine.lab.contest import Contest
from engine.lab.errors import LabError
from engine.lab.fitness import FITNESSES, RESULTS
from engine.lab.options import spelling, whole_number
from engine.lab.setup import checked

DEFAULT_FITNESS = "mean"
MOST_GAMES_IN_A_GENERATION = 2_000_000
QUICK_CHUNK = 40
"""A kit that plays so many games in a chunk can afford the larger default run."""


class Recipe(NamedTuple):
    population: int
    generations: int
    games: int
    """For each player in each generation."""
    playoff: int
    """Games for each finalist."""
    judge: int
    """Games for the champion, on fresh luck."""
    fitness: str
    result: str
    mutation: float


def one_of(choices: Sequence[str]) -> Callable[[Any], str]:
    def parse(given: Any) -> str:
        if (choice := spelling(str(given))) not in choices:
            raise ValueError(f"Must be {' or '.join(choices)}.")
        return choice

    return parse


def _share(given: Any) -> float:
    try:
        value = float(given)
    except (ValueError, TypeError):
        value = math.nan
    if not 0 <= value <= 1:
        raise ValueError("Must be a number from 0 to 1.")
    return value


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "population": whole_number(4, 1000),
    "generations": whole_number(1, 1000),
    "games": whole_number(1, 100_000),
    "playoff": whole_number(1, 100_000),
    "judge": whole_number(1, 100_000),
    "fitness": one_of(FITNESSES),
    "result": one_of(RESULTS),
    "mutation": _share,
}


def choose_recipe(contest: Contest, given: Mapping[str, Any]) -> Recipe:
    """What is None gets a default, by which a run takes a minute or two at most."""
    sizes = (60, 30, 12, 200, 1000) if contest.games_in_a_chunk() >= QUICK_CHUNK else (24, 10, 4, 20, 100)
    recipe = Recipe(*sizes, DEFAULT_FITNESS, contest.kit.result_to_evolve, MUTATION)
    chosen = {name: checked(name, _PARSERS[name], value) for name, value in given.items() if value is not None}
    recipe = recipe._replace(**chosen)
    if recipe.population * recipe.games > MOST_GAMES_IN_A_GENERATION:
        raise LabError(f"games: Population times games must be at most {MOST_GAMES_IN_A_GENERATION:,}.")
    return recipe
