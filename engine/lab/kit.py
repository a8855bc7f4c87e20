"""How the lab plays an engine: by its readable rules, unless the engine brings a kit of its own with a kernel."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.contract import Bot, Engine, State
from engine.table import Table

Seeds = NDArray[np.uint64]


class Batch(NamedTuple):
    """Games that have been played: a row for each, and a column for each bot."""

    endings: NDArray[np.int8]
    """Positions in the engine's `endings`."""
    scores: NDArray[np.float64]
    rounds: NDArray[np.int32]
    setbacks: Counter[str]
    """The first bot's, over all the games."""


class Kit:
    """An engine's kit overrides `play` with a kernel that gives the very same Batch, for the bots that it knows."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def games_in_a_chunk(self, start: State, bots: Sequence[Bot]) -> int:
        """About a fifth of a second's work. It must not depend on the machine, as sums depend on it."""
        return 10

    def play(self, start: State, bots: Sequence[Bot], seeds: Seeds) -> Batch:
        """A game for each seed, as `Table.begin(engine, start, seed)` plays it with a bot for each seat."""
        engine, seats = self.engine, range(len(bots))
        endings, scores, rounds = [], [], []
        setbacks: Counter[str] = Counter()
        positions = {ending: position for position, ending in enumerate(engine.endings)}
        for seed in seeds.tolist():
            table = Table.begin(engine, start, seed)
            table.play_out(lambda _state, seat: bots[seat])
            results = [engine.result(table.state, seat) for seat in seats]
            endings.append([positions[result.ending or ""] for result in results])
            scores.append([result.score for result in results])
            view = engine.view(table.state, 0)
            rounds.append(engine.rounds(view))
            setbacks.update(engine.setbacks(view))
        return Batch(np.array(endings, np.int8), np.array(scores, np.float64), np.array(rounds, np.int32), setbacks)

    def table_size(self, start: State) -> int:
        """How many bots meet in one game of a tournament."""
        return max(2, self.engine.seats(start))

    def meet(self, start: State, bots: Sequence[Bot], seeds: Seeds) -> Batch:
        """Set bots against each other. In a game for one, each plays alone under the same luck."""
        if self.engine.seats(start) > 1:
            return self.play(start, bots, seeds)
        alone = [self.play(start, [bot], seeds) for bot in bots]
        endings, scores = np.hstack([one.endings for one in alone]), np.hstack([one.scores for one in alone])
        return Batch(endings, scores, alone[0].rounds, alone[0].setbacks)


@cache
def kit_for(engine: Engine) -> Kit:
    kit: type[Kit] = resolve_name(engine.kit) if engine.kit else Kit
    return kit(engine)
