"""How the lab plays the village: by the same rules, without checking a steward's decisions, which are always legal."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.contract import Bot, State
from engine.lab.kit import Kit
from engine.luck import Luck, mix, name_key
from engine.village.rules import play_season
from engine.village.steward import Steward
from engine.village.trials import with_own_keys


class VillageKit(Kit):
    def shortcut(self, start: State, bot: Bot) -> Callable[[State, Luck], State] | None:
        """A function that plays the bot's next season unchecked, if its decisions are sure to be settled and legal."""
        if type(bot) is not Steward:
            return None
        return lambda state, luck: play_season(state, bot.plan(state).settled(), luck)

    def states(self, start: State, bots: Sequence[Bot], seed: int) -> Iterator[State]:
        engine, next_season = self.engine, self.shortcut(start, bots[0])
        if next_season is None:
            yield from super().states(start, bots, seed)
            return
        # A worker's copy of the start has come through a pickle.
        state, luck = with_own_keys(start), GameLuck(seed, engine.length(start) or 0)
        yield state
        while not engine.ending(state, 0):
            luck.step += 1
            state = next_season(state, luck)
            yield state


class GameLuck:
    """`SeededLuck(seed, step)` for a whole game. A name's first draw works out its numbers for every step at once."""

    def __init__(self, seed: int, last_step: int) -> None:
        self.step = 0
        self._keys = _mixed(np.arange(last_step + 1, dtype=np.uint64) + np.uint64(mix(seed)))
        self._numbers: dict[str, list[int]] = {}

    def draw(self, name: str, n: int) -> int:
        try:
            return self._numbers[name][self.step] % (n + 1)
        except KeyError:
            self._numbers[name] = _mixed(self._keys ^ np.uint64(name_key(name))).tolist()
            return self.draw(name, n)


def _mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """`mix` is plain arithmetic, so it serves for arrays too."""
    return mix(values)  # type: ignore[arg-type, return-value]
