"""Every move that was played in a room as a row, read a few steps at a time so that memory stays flat."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from django.db.models import F, Q

from engine.arithmetic import total
from engine.contract import State
from engine.table import Table
from main.charts.figures import SCORE, FigureReader
from main.configurations.rules import rules_of
from main.live.switches import in_force_at
from main.matches.record import holds_plans
from main.models import Match, MatchStep, Room
from main.results.turns_file import Row, cell_of

_ABOUT_A_MOVE = ["room", "table", "seat", "round", "step", "username", "name", "moved_by", "stand_in", "bot"]
_AT_ONCE = 20


class RoomFile:
    """A plan for a round that is still open is in no step, and so in no row."""

    def __init__(self, room: Room) -> None:
        self.room, self.engine = room, rules_of(room.rulebook_id).engine
        self.reader = FigureReader(self.engine)
        self.results = self._plain_series()

    def __iter__(self) -> Iterator[Row]:
        engine = self.engine
        yield [
            *_ABOUT_A_MOVE,
            *(f"rule.{name}" for name in engine.switches),
            *(f"decision.{name}" for name in engine.decisions),
            *(f"table.{figure.name}" for figure in engine.table_figures),
            "score",
            *(f"result.{name}" for name in self.results),
        ]
        for match in self.room.matches.all():
            yield from self._rows_of(match)

    def _plain_series(self) -> list[str]:
        """Those that any table begins or ends with."""
        ends = MatchStep.objects.filter(Q(number=0) | Q(number=F("match__step")), match__room=self.room)
        states = ends.values_list("data", flat=True).iterator(_AT_ONCE)
        names = {name for state in states for name in self.engine.series(self.engine.view(state, 0))}
        return sorted(name for name in names if "/" not in name)

    def _rows_of(self, match: Match) -> Iterator[Row]:
        seats = list(match.seats.select_related("game__player"))
        steps = match.steps.filter(number__lte=match.step).defer("begun_from").order_by("number")
        for before, step in pairwise(steps.iterator(_AT_ONCE)):
            rules = [cell_of(value) for value in in_force_at(self.engine, before.data).values()]
            for move, number, after in self._played(match, before, step):
                seat, by = seats[move["seat"]], move["by"]
                player = seat.game.player if seat.game and by != "bot" else None
                yield [
                    *(self.room.name, match.number, seat.number + 1, number, step.number),
                    *((player.username, player.get_full_name()) if player else (None, None)),
                    *(by, int(by == "stand-in"), seat.bot or None, *rules),
                    *(cell_of(move["decisions"].get(name)) for name in self.engine.decisions),
                    *self._figures(after, seat.number),
                ]

    def _played(self, match: Match, before: MatchStep, step: MatchStep) -> Iterator[tuple[Any, int, State | None]]:
        """Each move, with its round and the state that it led to. A vote before a round has no results."""
        if holds_plans(self.engine, self.room.table_size):
            after = step.data if step.rounds > before.rounds else None
            yield from ((move, before.rounds + 1, after) for move in step.moves)
            return
        # One step may hold several seats' whole turns, and only the state after the last is stored.
        table = Table(self.engine, before.data, match.seed, before.luck_steps)
        for move in step.moves:
            number = self.engine.rounds(self.engine.view(table.state, move["seat"])) + 1
            table.submit(move["seat"], move["decisions"])
            yield move, number, table.state

    def _figures(self, state: State | None, seat: int) -> Row:
        engine = self.engine
        if state is None:
            return [None] * (len(engine.table_figures) + 1 + len(self.results))
        view, of_table = engine.view(state, seat), engine.table_series(state)
        series = engine.series(view)
        return [
            *(self._rounded(of_table, figure.name) for figure in engine.table_figures),
            self._rounded({SCORE: total(engine.score_parts(view, seat).values())}, SCORE),
            *(self._rounded(series, name) for name in self.results),
        ]

    def _rounded(self, series: Mapping[str, float], name: str) -> float | None:
        return self.reader.rounded(name, series[name]) if name in series else None
