"""Has several bots play a starting state in a student's seat, all on the same luck. See docs/teaching/scenarios.md."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from engine.contract import Bot, Engine, State
from engine.lab.design import Treatment
from engine.lab.estimates import TreatmentResult
from engine.lab.held import restricted
from engine.lab.kit import Kit, kit_for
from engine.lab.plans import Plan
from engine.lab.players import Player
from engine.lab.playthrough import lineup
from engine.lab.runner import Runner
from engine.lab.setup import Setup, game_seeds
from engine.lab.statistics import wilson
from engine.lab.sweep import Sweep
from engine.lab.treatments import design_of

LEVELS = ("weak", "ordinary", "strong")
PERCENTILES = (0, 10, 25, 50, 75, 90, 100)
FIRST_GAMES = 3
"""Played by the readable rules, so that the first results do not wait for a kernel to compile."""
MOST_IN_A_PIECE = 100
SLOW_CHUNK, SLOW_SHARE = 5, 5
"""A kit that plays fewer games than this in a chunk plays only one in so many of those asked for."""

Figures = dict[str, Any]
"""How one bot fared from one start, as plain JSON."""


def ladder_of(engine: Engine) -> dict[str, Player]:
    return {level: Player(name) for level, name in zip(LEVELS, engine.ladder, strict=True)}


@dataclass
class Record:
    """One bot's games from one start, in order."""

    endings: list[int] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    rounds: list[int] = field(default_factory=list)
    setbacks: Counter[str] = field(default_factory=Counter)

    def add(self, played: Mapping[str, Any]) -> None:
        self.endings += played["endings"]
        self.scores += played["scores"]
        self.rounds += played["rounds"]
        self.setbacks.update(played["setbacks"])

    def figures(self, engine: Engine) -> Figures:
        games, hoped_for = len(self.endings), self.endings.count(0)
        order = np.argsort(self.scores, kind="stable").tolist()
        at_percentiles = [order[(games - 1) * percent // 100] for percent in PERCENTILES]
        return {
            "games": games,
            "endings": {name: self.endings.count(at) for at, name in enumerate(engine.endings)},
            "hoped_for": hoped_for / games,
            "interval": list(wilson(hoped_for, games)),
            "scores": [self.scores[game] for game in at_percentiles],
            "median_score": self.scores[at_percentiles[3]],
            "median_rounds": sorted(self.rounds)[(games - 1) // 2],
            "score_a_round": sum(self.scores) / max(1, sum(self.rounds)),
            "setbacks": {name: count for name, count in sorted(self.setbacks.items()) if count},
            "examples": {"worst": order[0] + 1, "typical": at_percentiles[3] + 1, "best": order[-1] + 1},
        }


@dataclass(frozen=True)
class Trial:
    engine: Engine
    starts: Sequence[State]
    players: Mapping[str, Player]
    seed: int
    decisions: Collection[str] | None = None
    """Those that the players may make. None stands for all."""

    def bot(self, name: str) -> Bot:
        return restricted(self.engine, self.players[name].bot(self.engine), self.decisions)

    def run(self, games: int, runner: Runner) -> Iterator[list[dict[str, Figures]]]:
        """The figures so far, for each start and player. They all advance together, and the last are the whole."""
        records, games = [{name: Record() for name in self.players} for _start in self.starts], self._affordable(games)
        first, size = min(games, FIRST_GAMES), min(self._games_in_a_chunk(), MOST_IN_A_PIECE)
        spans = [(0, first), *((at, min(size, games - at)) for at in range(first, games, size))]
        pieces = [(start, *span) for span in spans for start in range(len(self.starts))]
        for at, played in enumerate(runner.map(partial(play_piece, self, first), pieces, len(pieces))):
            start = pieces[at][0]
            for name, record in records[start].items():
                record.add(played[name])
            if start == len(self.starts) - 1:
                yield [{name: record.figures(self.engine) for name, record in row.items()} for row in records]

    def sweep(
        self, coefficient: str, values: Sequence[float], games: int, runner: Runner
    ) -> Iterator[list[dict[str, Figures]]]:
        """The first start's sweep so far, by value and player. Each is compared with itself at the first value."""
        kit, base, treatments = kit_for(self.engine), self.starts[0], []
        for value in values:
            start = base | {"coefficients": base["coefficients"] | {coefficient: value}}
            opponents = [self._player(bot) for bot in lineup(self.engine, start)]
            for at, name in enumerate(self.players):
                plan = Plan(kit, start, self.seed, [self._player(self.bot(name))], opponents, rotates=False)
                treatments.append(Treatment({coefficient: value, "bot": name}, plan, baseline=at))
        sweep = Sweep(Setup(kit, base, self.seed, {}, runner), design_of(treatments), self._affordable(games))
        for _rows in sweep.play():
            results = iter(sweep.treatments)
            yield [{name: _swept_figures(next(results)) for name in self.players} for _value in values]

    def _player(self, bot: Bot) -> Player:
        known = next((name for name, own in self.engine.bots.items() if own is bot), None)
        return Player(known) if known else Player("in this test-play", bot)

    def _games_in_a_chunk(self) -> int:
        kit, strongest = kit_for(self.engine), self.bot(list(self.players)[-1])
        return min(kit.games_in_a_chunk(start, [strongest, *lineup(self.engine, start)]) for start in self.starts)

    def _affordable(self, games: int) -> int:
        return max(1, games // SLOW_SHARE) if self._games_in_a_chunk() < SLOW_CHUNK else games


def play_piece(trial: Trial, readable_games: int, piece: tuple[int, int, int]) -> dict[str, Any]:
    engine, (at, first, count) = trial.engine, piece
    kit, start = Kit(engine) if first < readable_games else kit_for(engine), trial.starts[at]
    seeds, opponents, played = game_seeds(trial.seed, first, count), lineup(engine, start), {}
    for name in trial.players:
        batch = kit.play(start, [trial.bot(name), *opponents], seeds)
        played[name] = {
            "endings": batch.endings[:, 0].tolist(),
            "scores": batch.scores[:, 0].tolist(),
            "rounds": batch.rounds.tolist(),
            "setbacks": dict(batch.setbacks),
        }
    return played


def _swept_figures(result: TreatmentResult) -> Figures:
    overall = result.tally.overall()
    return {
        "games": result.games,
        "hoped_for": result.fraction(result.tally.hoped_for),
        "median_score": overall.score.median,
        "median_rounds": overall.turns.median,
        "score_change": result.difference().as_json(),
    }
