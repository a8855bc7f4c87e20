"""Recomputes a table's match from its seed and steps, to confirm them and each seat's stored views."""

from collections import Counter
from typing import NamedTuple

from engine.table import Table
from main.configurations.rules import Rules, rules_of
from main.debrief.replay import UNPLAYABLE, differs, series_differ, state_differs, summary_differs, unplayable
from main.matches.record import Play
from main.models import Game, Match, MatchStep, Seat


class Difference(NamedTuple):
    step: int
    what: str

    def __str__(self) -> str:
        return f"step {self.step}: {self.what}"


def replay_match(match_id: int) -> Difference | None:
    """The first place where what is stored differs from its recomputation, or None if there is none."""
    # One query, so that a match in play is read as it stood at one moment.
    seats = list(Seat.objects.filter(match=match_id).select_related("match__room", "game"))
    match = seats[0].match if seats else Match.objects.get(pk=match_id)
    rules, number = rules_of(match.room.rulebook_id), 0
    followers = [_Follower(seat, seat.game) for seat in seats if seat.game]
    table: Table | None = None
    for stored in match.steps.filter(number__lte=match.step).order_by("number").iterator(chunk_size=50):
        if stored.number != number:
            break
        try:
            table = table or Table.begin(rules.engine, rules.valid_start(stored.begun_from), match.seed)
            play = _played(rules, table, stored)
            if what := _step_differs(stored, play.as_step(match, number)):
                return Difference(number, what)
            # Going on from what is stored keeps a difference in the last digit from growing.
            table.state = stored.data
            if what := next(filter(None, (one.follow(play) for one in followers)), ""):
                return Difference(number, what)
        except UNPLAYABLE as error:
            return Difference(number, unplayable(error))
        number += 1
    if number <= match.step:
        return Difference(number, "it is missing")
    faults = [
        differs("the table's rounds", match.rounds, play.rounds),
        differs("whether the table has finished", match.is_finished, play.table.finished or play.was_stopped),
        *(one.finish() for one in followers),
    ]
    return next((Difference(match.step, what) for what in faults if what), None)


def _played(rules: Rules, table: Table, stored: MatchStep) -> Play:
    play = Play(rules, table, stored.moves)
    table.moves.clear()
    for move in stored.moves:
        table.submit(move["seat"], move["decisions"])
    play.switch(stored.switches)
    if stored.was_stopped:
        play.stop()
    return play


def _step_differs(stored: MatchStep, recomputed: MatchStep) -> str:
    names = ("data", "switches", "luck_steps", "rounds")
    found = (differs(name, getattr(stored, name), getattr(recomputed, name)) for name in names)
    return next(filter(None, found), "") or series_differ(stored.series, recomputed.series)


class _Follower:
    """Goes through a seat's States beside the steps. A step that the seat only watched may have no State."""

    def __init__(self, seat: Seat, game: Game) -> None:
        self.seat, self.game, self.turn = seat, game, 0
        self.expected = game.states.filter(turn=0).first()
        self.mismatch = self.summary_fault = ""
        self.makers: Counter[str] = Counter()

    def follow(self, play: Play) -> str:
        """What differs, if this step must have the seat's next State and has not."""
        makers = [move["by"] for move in play.moves if move["seat"] == self.seat.number and move["by"] != "bot"]
        self.makers.update(makers)
        if self.expected and (makers or self.expected.steps == play.table.steps):
            recomputed = play.as_turn(self.game, self.turn)
            self.mismatch = differs("moves", self.expected.moves, recomputed.moves)
            self.mismatch = self.mismatch or state_differs(self.expected, recomputed)
            if not self.mismatch:
                self._move_on(play)
                return ""
        return self._unconfirmed() if makers else ""

    def _move_on(self, play: Play) -> None:
        if self.turn == self.game.turn:
            self.summary_fault = summary_differs(self.game, play.table)
        self.turn += 1
        self.expected = self.game.states.filter(turn=self.turn, turn__lte=self.game.turn).first()

    def finish(self) -> str:
        if self.turn <= self.game.turn:
            return self._unconfirmed()
        what = (
            self.summary_fault
            or differs("the student's own moves", self.seat.own_moves, self.makers["student"])
            or differs("the stand-in's moves", self.seat.stand_in_moves, self.makers["stand-in"])
        )
        return what and f"{self._name}: {what}"

    def _unconfirmed(self) -> str:
        what = (self.mismatch or "no step leads to its State") if self.expected else "its State is missing"
        return f"{self._name}, turn {self.turn}: {what}"

    @property
    def _name(self) -> str:
        return f"seat {self.seat.number + 1}, game {self.game.pk}"
