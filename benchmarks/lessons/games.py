"""What every lesson is made of: games on paired seeds, and the findings from them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.contract import Bot, State
from engine.lab.kit import kit_for
from engine.registry import get_engine
from engine.table import Table

VILLAGE = get_engine("village", 2)
CHAMPION = VILLAGE.bots["champion"]
GOOD_BOTS = ("champion", "steward")
FIRST_SEED = 1_000_000
"""Far from the seeds on which the bots were tuned, and from those on which tricks are chosen."""

History = list[dict[str, Any]]
"""The variables after each season of a game."""


class Finding(NamedTuple):
    """A row of the table."""

    claim: str
    measured: str
    goal: str
    holds: bool


def scenario(key: str, **changes: Any) -> State:
    """A shipped scenario, with these variables or coefficients changed."""
    return changed(VILLAGE.starting_state(next(one for one in VILLAGE.scenarios if one.key == key)), **changes)


def changed(state: State, **changes: Any) -> State:
    result = {part: dict(values) for part, values in state.items()}
    for name, value in changes.items():
        next(values for values in result.values() if name in values)[name] = value
    return result


def seeds(games: int) -> range:
    return range(FIRST_SEED, FIRST_SEED + games)


def part_of(games: int, divisor: int) -> int:
    """Fewer games, for what is slow to play or varies little."""
    return max(2, games // divisor)


def scores(start: State, bot: Bot, played: range) -> NDArray[np.float64]:
    return kit_for(VILLAGE).play(start, [bot], np.array(played, np.uint64)).scores[:, 0]


def histories(start: State, bot: Bot, played: range) -> Iterator[History]:
    for seed in played:
        table, history = Table.begin(VILLAGE, start, seed), []
        while not table.finished:
            table.move_bot(0, bot)
            history.append(table.state["variables"])
        yield history
