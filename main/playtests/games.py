"""Recomputes any game of a test-play from its seed."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.contract import Bot, State
from engine.lab.difficulty import ladder_of
from engine.lab.held import restricted
from engine.lab.playthrough import Moment, lineup, play_through
from engine.lab.setup import game_seeds
from engine.table import Table
from main.configurations.rules import rules_of
from main.models import Job
from main.presentation import presenter_for


class Step(NamedTuple):
    moments: list[Moment]
    """The whole game's."""
    turn: int
    before: State
    after: State
    """The bot's views on either side of the turn."""


def moments_of(job: Job, level: str, number: int) -> Iterator[tuple[Moment, Table]]:
    """Games are numbered from 1."""
    given = job.parameters
    engine = rules_of(given["rulebook"]).engine
    opponents = lineup(engine, given["start"])
    table = Table.begin(engine, given["start"], int(game_seeds(given["luck"], number - 1, 1)[0]))
    bot, series = restricted(engine, _bot(job, level), given["decisions"]), presenter_for(engine).key_series
    for moment in play_through(table, bot, lambda _state, seat: opponents[seat - 1], series):
        yield moment, table


def step_of(job: Job, level: str, number: int, turn: int) -> Step:
    """A turn beyond the end is the last."""
    moments: list[Moment] = []
    views: list[State] = []
    for moment, table in moments_of(job, level, number):
        moments.append(moment)
        if moment.turn <= turn:
            views = [*views[-1:], table.engine.view(table.state, 0)]
    return Step(moments, min(turn, len(moments) - 1), views[0], views[-1])


def _bot(job: Job, level: str) -> Bot:
    engine = rules_of(job.parameters["rulebook"]).engine
    if level == "champion":
        return engine.genomes[0].bot(job.result["champion"]["genes"])
    return ladder_of(engine)[level].bot(engine)
