"""Trial seasons whose luck is spread evenly, so that a few of them show the whole range."""

from collections.abc import Callable
from functools import lru_cache
from sys import intern
from typing import Any

from engine.contract import Decisions, State
from engine.luck import Luck, SeededLuck
from engine.village.season import Season

TRIALS = 15

TrySeason = Callable[[State, Decisions, Luck], Season]
"""A version's `try_season`."""


class EvenLuck:
    """A Latin hypercube: over the trials, each name draws once from the middle of each equal slice of its range."""

    def __init__(self, seed: int, trial: int) -> None:
        self.seed, self.trial = seed, trial

    def draw(self, name: str, n: int) -> int:
        return _spread(self.seed, name, n)[self.trial]


@lru_cache(maxsize=4096)
def _spread(seed: int, name: str, n: int) -> list[int]:
    slices = sorted(range(TRIALS), key=lambda index: SeededLuck(seed, index).draw(name, 2**32))
    return [(2 * index + 1) * (n + 1) // (2 * TRIALS) for index in slices]


def try_plan(view: State, decisions: Decisions, seed: int, play: TrySeason) -> list[Season]:
    start = with_own_keys(view)
    seasons = [play(start, decisions, EvenLuck(seed, trial)) for trial in range(TRIALS)]
    for season in seasons:
        season.v.health_ledgers = list(season.ledgers.values())
    return seasons


def with_own_keys(view: State) -> State:
    """Python finds an attribute much faster under the very string that the code uses than under an equal one."""
    variables = _interned(view["variables"]) | {"people": list(map(_interned, view["variables"]["people"]))}
    return {"variables": variables, "coefficients": _interned(view["coefficients"])}


def _interned(values: dict[str, Any]) -> dict[str, Any]:
    return dict(zip(map(intern, values), values.values(), strict=True))
