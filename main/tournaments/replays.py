"""One game of a tournament, played again from its seed and put into words."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from engine.contract import Decisions, Engine, Play
from engine.playback import Rounds, play_back
from engine.schedule import Seating
from engine.units import quantity
from main.presentation.shown_values import written
from main.tournaments.entrants import bot_of
from main.tournaments.standings import Row, Standings


class Replay(NamedTuple):
    sides: list[Row]
    rounds: Rounds

    def plays(self, side: int) -> list[Play]:
        return [play for row in self.rounds if (play := row[side])]

    @property
    def has_skips(self) -> bool:
        return any(not before and after for side in zip(*self.rounds, strict=True) for before, after in pairwise(side))

    def path(self, side: int) -> str:
        """Its score as the points of an SVG polyline, in a box of 100 by 100."""
        scores = [0, *(play.score for row in self.rounds for play in row if play)]
        low, span = min(scores), max(scores) - min(scores) or 1
        own = [(0, 0.0), *((at, play.score) for at, row in enumerate(self.rounds, 1) if (play := row[side]))]
        return " ".join(
            f"{100 * at / len(self.rounds):.2f},{100 - 100 * (score - low) / span:.2f}" for at, score in own
        )


def replay(standings: Standings, round_: int, seating: Seating) -> Replay:
    schedule, by_player = standings.schedule, {row.player: row for row in standings.rows}
    sides = [by_player[player] for player in seating]
    bots = [bot_of(schedule.engine, side.entrant) for side in sides]
    return Replay(sides, play_back(schedule.engine, schedule.start, bots, schedule.luck(round_)))


def in_words(engine: Engine, submissions: Sequence[Decisions]) -> list[str]:
    """A line for each run of like submissions, without the decisions that are empty."""
    variables, lines = engine.decisions_shape.attributes_by_name, []
    for decisions, repeats in groupby(submissions):
        made = [(variables[name], value) for name, value in decisions.items() if value]
        parts = [f"{one.caption}: {quantity(written(value, one, False), one.unit)}" for one, value in made]
        times = len(list(repeats))
        lines.append((engine.tell(decisions) or " · ".join(parts)) + f" (× {times})" * (times > 1))
    return lines
