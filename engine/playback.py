"""Plays one game between bots by the readable rules, and keeps each round for a reader."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from engine.contract import Bot, Decisions, Engine, Play, State
from engine.schedule import plays_alone
from engine.series import Mark
from engine.table import Table
from engine.text import gettext

Rounds = Sequence[Sequence[Play | None]]
"""A row for each round and a column for each bot.

None is a round that one submission played through, such as a skip's, or one after the end of a game played alone.
"""


def play_back(engine: Engine, start: State, bots: Sequence[Bot], seed: int) -> Rounds:
    if engine.duel:
        return engine.duel(start, bots[0], bots[1], seed)
    if plays_alone(engine, start):
        return list(zip_longest(*([row[0] for row in _at_one_table(engine, start, [bot], seed)] for bot in bots)))
    return _at_one_table(engine, start, bots, seed)


def _at_one_table(engine: Engine, start: State, bots: Sequence[Bot], seed: int) -> list[list[Play | None]]:
    table = Table.begin(engine, start, seed)
    rows: list[list[Play | None]] = []
    made: defaultdict[int, list[Decisions]] = defaultdict(list)
    marks: list[Mark] = []
    at_the_start = engine.rounds(engine.view(table.state, 0))

    def play_of(seat: int, earlier: Play | None) -> Play:
        earlier = earlier or Play(0)
        notes = [*earlier.notes, *(mark.text for mark in dict.fromkeys(marks))]
        result = engine.result(table.state, seat)
        if result.ending:
            notes.append(gettext(engine.endings[result.ending]))
        return Play(result.score, notes=notes, decisions=[*earlier.decisions, *made.pop(seat, [])])

    while not table.finished:
        mover = engine.to_move(table.state)[0]
        table.move_bot(mover, bots[mover])
        made[mover].append(table.moves[-1]["decisions"])
        view = engine.view(table.state, 0)
        completed = engine.rounds(view) - at_the_start - len(rows)
        if len(bots) == 1 and (completed or engine.marks_each_turn):
            marks += engine.marks(view)
        if completed or table.finished:
            # A game that ends before another round is complete ends in its last row, so that rows count rounds.
            rows += [[None] * len(bots) for _round in range(completed if rows else max(1, completed))]
            rows[-1] = [play_of(seat, earlier) for seat, earlier in enumerate(rows[-1])]
            marks.clear()
    return rows
