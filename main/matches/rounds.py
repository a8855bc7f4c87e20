"""Taking a seat's plan, and resolving a table's step.

A step is computed first, and stored only if the table's revision is still the one that was read. Every plan raises the
revision, so one that was acknowledged is never left out, and of those who resolve a step together only one stores it.
"""

import logging
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from django.db import Error as DatabaseFault
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from engine import events
from engine.contract import Decisions
from engine.logic import WHOLE_TURN, IllegalDecision, SeededLuck, Turn
from main.configurations.event_failures import record_failures
from main.configurations.rules import rules_of
from main.matches.presence import MOST_MISSED, is_gone
from main.matches.record import Play, holds_plans, latest_step, resume
from main.models import Game, Match, MatchStep, Room, Seat, State, Submission
from main.playing import StaleTurn, permitted_decisions, summary_of, trouble_of

logger = logging.getLogger(__name__)

MOST_MOVES_A_STEP = 200
"""Bots that have more to play go on in the next step."""
_SEAT_FIELDS = ("is_to_move", "has_decided", "is_out", "missed", "own_moves", "stand_in_moves")


def match_of(match_id: int) -> Match:
    return Match.objects.select_related("room").defer("room__start", "room__briefing").get(pk=match_id)


def submit(game: Game, step: int, decisions: Decisions, typed: dict[str, Any] | None = None) -> None:
    """Store a student's plan in place of any earlier one, and resolve the step if that completes it.

    `step` is the one that the student was looking at. Raises StaleTurn or IllegalDecision, having stored nothing.
    """
    match = match_of(game.match_id or 0)
    if match.step != step or match.is_finished or not match.room.is_under_way:
        raise StaleTurn
    rules, whole = rules_of(game.rulebook_id), latest_step(match).data
    is_held = holds_plans(rules.engine, rules.engine.seats(whole))
    if match.room.status == Room.Status.PAUSED and not is_held:
        raise IllegalDecision({WHOLE_TURN: _("The instructor has paused the game.")})
    decisions = permitted_decisions(rules, State(game=game, data=whole), decisions)
    Turn(rules.engine, whole, decisions, SeededLuck(0), game.seat).check()
    plan = Submission(match=match, step=step, seat=game.seat, decisions=decisions, typed=typed or {})
    with transaction.atomic():
        if not Match.objects.filter(pk=match.pk, step=step, is_finished=False).update(revision=F("revision") + 1):
            raise StaleTurn
        Submission.objects.bulk_create(
            [plan],
            update_conflicts=True,
            unique_fields=["match", "step", "seat"],
            update_fields=["decisions", "typed", "received"],
        )
        Seat.objects.filter(game=game).update(has_decided=True, missed=0, seen=timezone.now())
    if match.room.pacing == Room.Pacing.TABLE or not is_held:
        resolve(match.pk)


def resolve(match_id: int, cut_off: datetime | None = None, now: datetime | None = None) -> bool:
    """Play the table's step if it is due, and tell whether this call did. Calling it again, or at once, is safe.

    With a `cut_off` it is also due if its round or turn was open by then. That is the instructor's Advance, which
    therefore never closes a round that the instructor has not seen.
    """
    while True:
        sitting = Sitting(match_of(match_id), now or timezone.now())
        is_forced = sitting.has_run_out or (cut_off is not None and sitting.match.opened <= cut_off)
        if not sitting.can_play or not (is_forced or sitting.is_complete):
            return False
        try:
            if sitting.store(sitting.play(is_forced)):
                return True
        except DatabaseFault:
            raise
        except Exception:
            logger.exception("The engine failed at step %d of match %d.", sitting.match.step, match_id)
            Match.objects.filter(pk=match_id, step=sitting.match.step).update(has_failed=True, deadline=None)
            return False


def apply_switches(match_id: int) -> None:
    """Bring in the room's switches now, unless someone has decided under the old ones. Then the next round has them."""
    while (sitting := Sitting(match_of(match_id), timezone.now())).can_play:
        if sitting.plans or not sitting.latest.is_between_rounds:
            return
        play = sitting.resume()
        play.switch(sitting.room.switches)
        if not play.switches or sitting.store(play):
            return


def stop(match_id: int) -> None:
    """End the table's game where it stands. Plans for the open round are not played."""
    while not (sitting := Sitting(match_of(match_id), timezone.now())).match.is_finished:
        play = sitting.resume()
        play.stop()
        sitting.store(play)


class Sitting:
    """A table as it was read at one moment."""

    def __init__(self, match: Match, now: datetime) -> None:
        self.match, self.room, self.now = match, match.room, now
        self.rules = rules_of(self.room.rulebook_id)
        self.seats = list(match.seats.select_related("game").defer("game__briefing"))
        self.is_held = holds_plans(self.rules.engine, len(self.seats))

    @cached_property
    def latest(self) -> MatchStep:
        return latest_step(self.match)

    @cached_property
    def plans(self) -> dict[int, Decisions]:
        return dict(self.match.submissions.filter(step=self.match.step).values_list("seat", "decisions"))

    @property
    def can_play(self) -> bool:
        return self.room.is_under_way and not self.match.is_finished

    @property
    def has_run_out(self) -> bool:
        deadline = self.match.deadline
        return self.room.status == Room.Status.PLAYING and deadline is not None and deadline <= self.now

    @property
    def is_complete(self) -> bool:
        """Whether there is nobody left to wait for."""
        if self.room.status != Room.Status.PLAYING or self.match.has_failed:
            return False
        if self.is_held and self.room.pacing != Room.Pacing.TABLE:
            return False
        return not any(seat.is_to_move and not seat.has_decided and self._waits_for(seat) for seat in self.seats)

    def _waits_for(self, seat: Seat) -> bool:
        """If every student has gone the table still waits, or their game would race to its end without them."""
        students = [one for one in self.seats if one.game_id and not one.is_out]
        if seat not in students:
            return False
        return not is_gone(seat, self.room, self.now) or all(is_gone(one, self.room, self.now) for one in students)

    def resume(self) -> Play:
        return resume(self.rules, self.match, self.latest)

    def play(self, is_forced: bool) -> Play:
        play = self.resume()
        if self.is_held:
            for number in play.to_move:
                if number in self.plans:
                    play.submit(number, self.plans[number])
                else:
                    play.stand_in(self.seats[number])
        else:
            self._play_in_turn(play, is_forced)
        if play.rounds > self.match.rounds and not play.table.finished:
            play.switch(self.room.switches)
        return play

    def _play_in_turn(self, play: Play, is_forced: bool) -> None:
        """The waiting move or, if time is up, the rest of the turn; and then the seats that nobody waits for."""
        turn = _turn_of(play)
        for number in play.to_move:
            if number in self.plans:
                play.submit(number, self.plans[number])
        while (to_move := play.to_move) and len(play.moves) < MOST_MOVES_A_STEP:
            if self._all_students_are_out(play):
                play.stop()
                return
            seat = self.seats[to_move[0]]
            if self._waits_for(seat) and not (is_forced and _turn_of(play) == turn):
                return
            play.stand_in(seat)

    def _all_students_are_out(self, play: Play) -> bool:
        students = [seat.number for seat in self.seats if seat.game_id]
        return bool(students) and all(self.rules.engine.is_out(play.table.state, number) for number in students)

    def store(self, play: Play) -> bool:
        match, before = self.match, self.resume()
        is_between_rounds = play.rounds > match.rounds or (not play.moves and self.latest.is_between_rounds)
        step = play.as_step(match, match.step + 1, is_between_rounds)
        changes: dict[str, Any] = {"rounds": step.rounds, "is_finished": play.table.finished or play.was_stopped}
        if changes["is_finished"]:
            changes["deadline"] = None
        elif self.is_held or _turn_has_passed(before, play):
            changes |= {"opened": timezone.now(), "deadline": self._next_deadline()}
        turns = [self._turn(play, before, seat.game) for seat in self.seats if seat.game and self._is_news(play, seat)]
        with transaction.atomic():
            unchanged = Match.objects.filter(pk=match.pk, revision=match.revision)
            if not unchanged.update(step=step.number, revision=match.revision + 1, has_failed=False, **changes):
                return False
            step.save()
            State.objects.bulk_create([state for state, _summary in turns])
            for state, summary in turns:
                Game.objects.filter(pk=state.played_in.pk).update(**summary)
                record_failures(state.played_in, state)
            for seat in self.seats:
                self._count_moves(play, seat)
                play.mark(seat)
                Seat.objects.filter(pk=seat.pk).update(**{name: getattr(seat, name) for name in _SEAT_FIELDS})
            if changes["is_finished"] and not play.table.finished:
                match.games.update(closes=self.now)
        return True

    def _next_deadline(self) -> datetime | None:
        if not self.room.seconds:
            return None
        return (self.room.paused_at or self.now) + timedelta(seconds=self.room.seconds)

    def _is_news(self, play: Play, seat: Seat) -> bool:
        """Whether the seat's Game gets a turn. Where seats move in turn, it skips the steps that it only watches."""
        if play.table.finished:
            return True
        if self.is_held:
            return bool(play.moves) and (seat.is_to_move or play.rounds > self.match.rounds)
        has_moved = any(move["seat"] == seat.number for move in play.moves)
        has_gone_out = not seat.is_out and self.rules.engine.is_out(play.table.state, seat.number)
        return has_moved or has_gone_out or (seat.number in play.to_move and not seat.is_to_move)

    def _turn(self, play: Play, before: Play, game: Game) -> tuple[State, dict[str, Any]]:
        state = play.as_turn(game, game.turn + 1)
        if self.is_held:
            earlier = self.rules.engine.view(before.table.state, game.seat)
        else:
            earlier, marked = game.states.values_list("data", "marks").get(turn=game.turn)
            if not state.moves:
                # Marks go back to the seat's last move, so its last turn has some of these.
                state.marks = [mark for mark in state.marks if list(mark) not in marked]
        # A step within a round, such as a vote, would repeat the notices of the round before.
        has_notices = not self.is_held or play.rounds > self.match.rounds
        told = self.rules.events if has_notices else ()
        state.report = events.report(told, earlier, state.data, decides=self.rules.decides(state.data), seat=game.seat)
        state.report["failures"] |= self.rules.broken_events
        return state, {"turn": state.turn, **summary_of(game, play.table), **trouble_of(state.report["notices"])}

    @staticmethod
    def _count_moves(play: Play, seat: Seat) -> None:
        makers = [move["by"] for move in play.moves if move["seat"] == seat.number]
        seat.own_moves += makers.count("student")
        seat.stand_in_moves += makers.count("stand-in")
        if "stand-in" in makers:
            seat.missed = min(seat.missed + 1, MOST_MISSED)


def _turn_of(play: Play) -> tuple[list[int], int]:
    return play.to_move, play.rounds


def _turn_has_passed(before: Play, play: Play) -> bool:
    """In a set-up it may go all round the table, and come back, within one round."""
    return _turn_of(play) != _turn_of(before) or len({move["seat"] for move in play.moves}) > 1
