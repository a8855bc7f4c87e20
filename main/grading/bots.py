"""Bots' games in a student's place: the marks that scores are measured against, and a class to try a rule on."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from engine.contract import Bot, State
from engine.lab.held import Stuck, restricted
from engine.lab.playthrough import Moment, play_through
from engine.luck import derive_seed
from engine.table import Table
from main.configurations.rules import rules_of
from main.grading.played import Marks
from main.presentation import presenter_for

LUCK = 1966
"""Where students have luck of their own, the bots always meet the same. No student's game has it."""
MOST_GAMES = 16
ENOUGH_ROUNDS = 240
"""A bot begins no further game after so many. Rounds are counted and not timed, so all machines agree."""


@dataclass(frozen=True)
class Conditions:
    """All that the bots' results depend on."""

    rulebook: str
    start: State
    seed: int | None
    """The luck, if the class shares it."""
    house_bots: tuple[str, ...] | None = None
    """In a room, they take the last seats, and stand-ins take the rest."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(vars(self), sort_keys=True).encode()).hexdigest()[:32]

    def seeds(self) -> list[int]:
        return [derive_seed(LUCK, f"game#{n}") for n in range(MOST_GAMES)] if self.seed is None else [self.seed]

    def play(self, name: str, seed: int) -> Iterator[tuple[Moment, Table]]:
        """The bot makes only the decisions that students do. Where those leave it no move, its game stops."""
        rules = rules_of(self.rulebook)
        bot = restricted(rules.engine, rules.engine.bots[name], rules.input_shape.attributes_by_name)
        table = Table.begin(rules.engine, self.start, seed)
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


def marks_of(conditions: Conditions) -> Marks:
    engine = rules_of(conditions.rulebook).engine
    weak = presenter_for(engine).grading.weak_bot
    return Marks(
        [0] if weak is None else _mean_scores(conditions, weak or engine.ladder[0]),
        _mean_scores(conditions, engine.ladder[-1]),
        conditions.seed is not None,
    )


def _mean_scores(conditions: Conditions, bot: str) -> list[float]:
    games, work = [], 0
    for seed in conditions.seeds():
        moments = [moment for moment, _table in conditions.play(bot, seed)]
        games.append({moment.rounds: moment.result.score for moment in moments})
        # A game of patience has many rounds to a decision, and a war many decisions to a round.
        work += min(moments[-1].rounds, moments[-1].turn) if moments else 0
        if work >= ENOUGH_ROUNDS:
            break
    means, scores = [], [0.0] * len(games)
    for at in range(1 + max(max(game, default=0) for game in games)):
        scores = [game.get(at, last) for game, last in zip(games, scores, strict=True)]
        means.append(fmean(scores))
    return means
