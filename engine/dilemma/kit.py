"""How the lab plays the dilemma."""

import inspect
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.contract import Bot, State
from engine.dilemma import arena, series
from engine.dilemma.bots import Player
from engine.dilemma.moves import Strategy
from engine.dilemma.rules import LEVEL_WITHIN, mean_match
from engine.dilemma.scoring import Payoffs
from engine.dilemma.standings import Standings
from engine.dilemma.strategies import STRATEGIES
from engine.dilemma.tournament import play_tournament
from engine.dilemma.trace import trace
from engine.dilemma.variables import SURPRISE
from engine.dilemma.wiring import can_wire, wire
from engine.lab import players as lab_players
from engine.lab.errors import LabError
from engine.lab.kit import Batch, Kit, Seeds
from engine.lab.options import Option, whole_number
from engine.lab.report import Sheet
from engine.lab.setup import Setup, StateGiven

TOURNAMENT_TURNS = 200
_TOURNAMENT_OPTIONS = (
    Option("generations", "How long the population evolves.", whole_number(1, 10_000), 200, "N"),
    Option("matches", "List every match first, which makes it the table that --csv writes.", None, False),
)


class DilemmaKit(Kit):
    result_to_evolve = "score"

    def adopt(self, function: Callable[..., Any]) -> Bot:
        """A function of two histories is a strategy. One of three arguments is a bot already."""
        parameters = inspect.signature(function).parameters.values()
        return Player(function) if sum(one.default is one.empty for one in parameters) == 2 else function

    def default_bot(self) -> str:
        return "tit-for-tat"

    def games_in_a_chunk(self, start: State, bots: Sequence[Bot]) -> int:
        turns = mean_match(start) * len(start["variables"]["opponents"])
        return max(1, int(10_000_000 / (turns + 60) if all(map(_is_wired, bots)) else 2000 / turns))

    def play(self, start: State, bots: Sequence[Bot], seeds: Seeds) -> Batch:
        if not _is_wired(bots[0]):
            return super().play(start, bots, seeds)
        from engine.dilemma import kernel  # Here, so that the kit works without it.

        names, listed = list(STRATEGIES), start["variables"]["opponents"]
        tallies = kernel.play_series(
            wire([*STRATEGIES.values(), self._strategy(bots[0])], arena.longest_match(start)),
            np.array([kernel.TO_BE_DRAWN if name == SURPRISE else names.index(name) for name in listed], np.int64),
            np.array([position for position, name in enumerate(names) if name not in listed], np.int64),
            start["variables"]["shuffled"],
            arena.terms_of(start),
            seeds,
        )
        both = _compared(start, tallies[:, 0], tallies[:, 1])
        return both._replace(endings=both.endings[:, :1], scores=both.scores[:, :1])

    def meet(self, start: State, bots: Sequence[Bot], seeds: Seeds) -> Batch:
        """Two bots play a match for each seed, as `match` would. Each ends ahead of, level with or behind the other."""
        return self.meet_and_count(start, bots, seeds)[0]

    def meet_and_count(self, start: State, bots: Sequence[Bot], seeds: Seeds) -> tuple[Batch, list[int]]:
        a, b = map(self._strategy, bots)
        tallies = arena.play_pairs(start, [a, b], np.array([[0, 1]], np.int64), seeds.reshape(-1, 1))[:, 0]
        sides = tallies, tallies[:, arena.OTHER_SIDE]
        return _compared(start, *sides), [int(side[:, :2].sum()) for side in sides]

    def trace(self, start: State, bots: Sequence[Bot], seed: int) -> Sheet:
        return trace(self.engine, start, bots[0], seed)

    def options(self, command: str) -> Sequence[Option]:
        return _TOURNAMENT_OPTIONS if command == "tournament" else ()

    def configure(self, start: State, options: Mapping[str, Any]) -> State:
        """The default state's matches are short enough to play by hand. A tournament's are the customary length."""
        if "generations" in options and not self._gives_turns(options["state"]):
            return {**start, "coefficients": start["coefficients"] | {"turns": TOURNAMENT_TURNS}}
        return start

    def tournament(self, setup: Setup, players: Sequence[lab_players.Player], games: int | None) -> Standings:
        strategies = [self._strategy(player.bot(self.engine)) for player in players]
        return play_tournament(setup, lab_players.labels(players), strategies, games)

    def _gives_turns(self, state: StateGiven) -> bool:
        """Whether a state, which the lab has already read and checked, has a length of its own."""
        if isinstance(state, dict):
            return "turns" in state.get("coefficients", {})
        return any(one.key == state and "turns" in one.coefficients for one in self.engine.scenarios)

    def _strategy(self, bot: Bot) -> Strategy:
        if isinstance(player := self.adopt(bot), Player):
            return player.strategy
        name = getattr(bot, "__name__", "This bot")
        raise LabError(f"{name} cannot meet another bot. Write it as a function of two histories: (mine, theirs).")


def _is_wired(bot: Bot) -> bool:
    return isinstance(bot, Player) and can_wire(bot.strategy)


def _compared(start: State, tallies: NDArray[np.int64], rivals: NDArray[np.int64]) -> Batch:
    payoffs = Payoffs.among(start["coefficients"])
    scores = np.column_stack([payoffs.total(tallies.T), payoffs.total(rivals.T)]).astype(np.float64)
    leads = scores - scores[:, ::-1]
    endings = 1 - (leads > LEVEL_WITHIN).astype(np.int8) + (leads < -LEVEL_WITHIN)
    _cooperated, betrayals, _betraying, deadlocks = tallies.sum(axis=0).tolist()
    return Batch(endings, scores, tallies.sum(axis=1).astype(np.int32), Counter(series.setbacks(betrayals, deadlocks)))
