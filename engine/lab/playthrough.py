"""One bot's game in a student's seat, turn by turn. It uses the readable rules, so a web request may call it."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from engine.contract import Bot, Engine, Result, State
from engine.series import Mark
from engine.table import Move, Table

MOST_STEPS = 20_000
"""By all seats. A longer game is cut off, so that a page never waits long for it."""


class Moment(NamedTuple):
    """After one of the bot's turns and the others' replies. Turn 0 is the start."""

    turn: int
    steps: int
    rounds: int
    result: Result
    series: dict[str, float]
    marks: list[Mark]
    moves: list[Move]
    """The bot's own."""


def lineup(engine: Engine, start: State) -> list[Bot]:
    """The bots that a student in the first seat meets at the start."""
    first = Table.begin(engine, start, 0).state
    return [engine.opponent(first, seat) for seat in range(1, engine.seats(first))]


def play_through(
    table: Table, bot: Bot, opponent: Callable[[State, int], Bot], series: Collection[str], seat: int = 0
) -> Iterator[Moment]:
    """Plays a table that has just begun. While the caller has a Moment, the table is in its state."""
    engine, turn = table.engine, 0
    while True:
        table.play_out(opponent, until_seat=seat)
        view = engine.view(table.state, seat)
        yield Moment(
            turn,
            table.steps,
            engine.rounds(view),
            engine.result(table.state, seat),
            {name: value for name, value in engine.series(view).items() if name in series},
            list(engine.marks(view)) if turn else [],
            [move for move in table.moves if move["seat"] == seat],
        )
        if table.finished or table.steps >= MOST_STEPS:
            return
        table.moves, turn = [], turn + 1
        table.move_bot(seat, bot)
