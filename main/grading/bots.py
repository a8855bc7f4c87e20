"""Bots' games in a student's place: the scores to measure the student's against, and a class to try a rule on."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean

from engine.contract import Bot, State
from engine.lab.held import Stuck, restricted
from engine.lab.playthrough import Moment, play_through
from engine.table import Table
from main.configurations.rules import rules_of
from main.grading.played import BotScores
from main.presentation import presenter_for

AVERAGED_SEEDS = tuple(range(8))


@dataclass(frozen=True)
class Conditions:
    """All that the bots' results depend on."""

    rulebook: str
    start: State
    seed: int
    """The student's own luck. Against an average, the strong bot's own play would often earn nothing."""
    house_bots: tuple[str, ...] | None = None
    """In a room, they take the last seats, and stand-ins take the rest."""

    @property
    def seeds(self) -> tuple[int, ...]:
        """Of the games that the bots' scores come from."""
        return AVERAGED_SEEDS if presenter_for(rules_of(self.rulebook).engine).grading.is_chaotic else (self.seed,)

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(vars(self) | {"seed": self.seeds}, sort_keys=True).encode()).hexdigest()[:32]

    def play(self, name: str) -> Iterator[tuple[Moment, Table]]:
        """The bot makes only the decisions that students do. Where those leave it no move, its game stops."""
        rules = rules_of(self.rulebook)
        bot = restricted(rules.engine, rules.engine.bots[name], rules.input_shape.attributes_by_name)
        table = Table.begin(rules.engine, self.start, self.seed)
        try:
            yield from ((moment, table) for moment in play_through(table, bot, self._neighbour, ()))
        except Stuck:
            return

    def _neighbour(self, state: State, seat: int) -> Bot:
        engine = rules_of(self.rulebook).engine
        if self.house_bots is None:
            return engine.opponent(state, seat)
        from_last = engine.seats(state) - 1 - seat
        is_house = from_last < len(self.house_bots)
        return engine.bots[self.house_bots[from_last]] if is_house else engine.stand_in(state, seat)


def scores_of(conditions: Conditions) -> BotScores:
    engine = rules_of(conditions.rulebook).engine
    weak = presenter_for(engine).grading.weak_bot
    return BotScores(
        [0] if weak is None else _mean_scores(conditions, weak or engine.ladder[0]),
        _mean_scores(conditions, engine.ladder[-1]),
    )


def _mean_scores(conditions: Conditions, bot: str) -> list[float]:
    """After each round, from round 0. A game that has ended keeps its last score."""
    games = [
        {moment.rounds: moment.result.score for moment, _table in replace(conditions, seed=seed).play(bot)}
        for seed in conditions.seeds
    ]
    means, scores = [], [0.0] * len(games)
    for at in range(1 + max(max(game, default=0) for game in games)):
        scores = [game.get(at, last) for game, last in zip(games, scores, strict=True)]
        means.append(fmean(scores))
    return means
