"""Plays one game between bots by the readable rules, and keeps each round for a reader."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from engine.contract import Bot, Decisions, Engine, Play, State
from engine.schedule import plays_alone
from engine.table import Table
from engine.text import gettext

Rounds = Sequence[Sequence[Play | None]]
"""A row for each round and a column for each bot. None follows the end of a game that was played alone."""


def play_back(engine: Engine, start: State, bots: Sequence[Bot], seed: int) -> Rounds:
    if engine.duel:
        return engine.duel(start, bots[0], bots[1], seed)
    if plays_alone(engine, start):
        return list(zip_longest(*([row[0] for row in _at_one_table(engine, start, [bot], seed)] for bot in bots)))
    return _at_one_table(engine, start, bots, seed)


def _at_one_table(engine: Engine, start: State, bots: Sequence[Bot], seed: int) -> list[list[Play]]:
    table, rows = Table.begin(engine, start, seed), []
    made: defaultdict[int, list[Decisions]] = defaultdict(list)
    complete = engine.rounds(engine.view(table.state, 0))

    def play_of(seat: int) -> Play:
        notes = [mark.text for mark in engine.marks(engine.view(table.state, seat))] if len(bots) == 1 else []
        result = engine.result(table.state, seat)
        if result.ending:
            notes.append(gettext(engine.endings[result.ending]))
        return Play(result.score, notes=notes, decisions=made.pop(seat, []))

    while not table.finished:
        mover = engine.to_move(table.state)[0]
        table.move_bot(mover, bots[mover])
        made[mover].append(table.moves[-1]["decisions"])
        if (now := engine.rounds(engine.view(table.state, 0))) > complete or table.finished:
            rows.append([play_of(seat) for seat in range(len(bots))])
            complete = now
    return rows
