"""What a step of a match stores: the whole state for the table, and each student's own view for their Game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from engine.contract import Decisions, Engine
from engine.table import Table
from main.configurations.rules import Rules
from main.models import Game, Match, MatchStep, Room, Seat, State
from main.playing import view_state

Maker = Literal["student", "stand-in", "bot"]


class Move(TypedDict):
    seat: int
    decisions: Decisions
    by: Maker


def holds_plans(engine: Engine, seats: int) -> bool:
    """Whether a plan waits for its round to close. If not, a move is played at once and the clock is on the turn."""
    return engine.is_simultaneous or (seats == 1 and engine.turn_is_round)


@dataclass
class Play:
    """A step as it is being played."""

    rules: Rules
    table: Table
    moves: list[Move] = field(default_factory=list)
    switches: dict[str, Any] = field(default_factory=dict)
    was_stopped: bool = False

    @property
    def rounds(self) -> int:
        engine = self.table.engine
        return engine.rounds(engine.view(self.table.state, 0))

    @property
    def is_mid_round(self) -> bool:
        engine = self.table.engine
        return engine.is_mid_round(engine.view(self.table.state, 0))

    @property
    def to_move(self) -> list[int]:
        return [] if self.table.finished else list(self.table.engine.to_move(self.table.state))

    def submit(self, seat: int, decisions: Decisions) -> None:
        self.table.submit(seat, decisions)
        self._note("student")

    def stand_in(self, seat: Seat) -> None:
        engine = self.table.engine
        bot = engine.bots[seat.bot] if seat.bot else engine.stand_in(self.table.state, seat.number)
        self.table.move_bot(seat.number, bot)
        self._note("stand-in" if seat.game_id else "bot")

    def _note(self, maker: Maker) -> None:
        move = self.table.moves[-1]
        self.moves.append({"seat": move["seat"], "decisions": move["decisions"], "by": maker})

    def switch(self, wanted: Mapping[str, Any]) -> None:
        coefficients = self.table.state["coefficients"]
        self.switches = {name: value for name, value in wanted.items() if coefficients[name] != value}
        if self.switches:
            self.table.state = self.table.engine.switched(self.table.state, self.switches)

    def stop(self) -> None:
        self.table.state, self.was_stopped = self.table.engine.stopped(self.table.state), True

    def as_step(self, match: Match, number: int, is_between_rounds: bool = True) -> MatchStep:
        self.table.state = self.rules.valid_turn(self.table.state)
        return MatchStep(
            match=match,
            number=number,
            moves=self.moves,
            switches=self.switches,
            was_stopped=self.was_stopped,
            luck_steps=self.table.steps,
            rounds=self.rounds,
            is_between_rounds=is_between_rounds,
            series=self.table.engine.table_series(self.table.state),
            data=self.table.state,
        )

    def as_turn(self, game: Game, turn: int) -> State:
        """It has the seat's view and the seat's own moves, so nothing that reads it can give another's away."""
        state = view_state(game, self.table, self.table.engine.view(self.table.state, game.seat), turn)
        state.moves = [move for move in self.moves if move["seat"] == game.seat] if turn else []
        return state

    def mark(self, seat: Seat) -> None:
        """Say on the seat what the table now expects of it."""
        seat.is_to_move, seat.has_decided = seat.number in self.to_move, False
        seat.is_out = self.table.engine.is_out(self.table.state, seat.number)


def latest_step(match: Match) -> MatchStep:
    return match.steps.defer("moves", "series", "begun_from").get(number=match.step)


def opening_switches(room: Room) -> dict[str, Any]:
    """The room's switches as they were when play began, without those that were thrown in the course of it."""
    first_steps = MatchStep.objects.filter(match__room=room, number=0).order_by("pk")
    if not (begun := first_steps.values_list("begun_from", flat=True).first()):
        return dict(room.switches)
    values = {name: begun["coefficients"][name] for name in room.switches}
    return {name: value for name, value in values.items() if value != room.start["coefficients"][name]}


def resume(rules: Rules, match: Match, step: MatchStep) -> Play:
    return Play(rules, Table(rules.engine, step.data, match.seed, step.luck_steps))
