"""Taking a seat's plan, and resolving a table's step.

A step is computed first, and stored only if the table's revision is still the one that was read. Every plan raises the
revision, so one that was acknowledged is never left out, and of those who resolve a step together only one stores it.

Rows are locked in one order throughout this package, or PostgreSQL could deadlock: the Room, its Matches, and then
their Games and Seats. Whoever locks several Matches holds their Room.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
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
from main.matches.presence import MOST_MISSED, is_gone, open_seat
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
    if match.step != step:
        raise StaleTurn
    submit_at(match, latest_step(match), game, decisions, typed or {})


def submit_at(
    match: Match, latest: MatchStep, game: Game, decisions: Decisions, typed: dict[str, Any]
) -> Submission | None:
    """As `submit`, for a caller that has read the table already. Gives the plan, unless it closed the step."""
    if match.is_finished or not match.room.is_under_way or game.has_closed:
        raise StaleTurn
    rules, step, whole = rules_of(game.rulebook_id), latest.number, latest.data
    plans_wait = holds_plans(rules.engine, match.room.table_size)
    if match.room.status == Room.Status.PAUSED and not plans_wait:
        raise IllegalDecision({WHOLE_TURN: _("The instructor has paused the game.")})
    decisions = permitted_decisions(rules, State(game=game, data=whole), decisions)
    Turn(rules.engine, whole, decisions, SeededLuck(0), game.seat).check()
    plan = Submission(match=match, step=step, seat=game.seat, decisions=decisions, typed=typed)
    with transaction.atomic():
        if not Match.objects.filter(pk=match.pk, step=step, is_finished=False).update(revision=F("revision") + 1):
            raise StaleTurn
        Submission.objects.bulk_create(
            [plan],
            update_conflicts=True,
            unique_fields=["match", "step", "seat"],
            update_fields=["decisions", "typed", "received"],
        )
        if not open_seat(game).update(has_decided=True, missed=0, seen=timezone.now()):
            raise StaleTurn
    if match.room.pacing == Room.Pacing.TABLE or not plans_wait:
        # The plan is safe by now, and the sweep will close a round that this could not.
        with suppress(DatabaseFault):
            return None if resolve(match.pk) else plan
    return plan


def resolve(match_id: int, cut_off: datetime | None = None, now: datetime | None = None) -> bool:
    """Play the table's step if it is due, and tell whether this call did. Calling it again, or at once, is safe.

    With a `cut_off` it is also due if its round or turn was open by then. That is the instructor's Advance, which
    therefore never closes a round that the instructor has not seen.
    The deadline counts only with `now`, which the clock gives once it has made up for any outage.
    """

    def play_if_due(sitting: Sitting) -> Play | None:
        is_forced = bool(now and sitting.has_run_out) or bool(cut_off and sitting.match.opened <= cut_off)
        return sitting.play(is_forced) if sitting.can_play and (is_forced or sitting.is_complete) else None

    return _store_step(match_id, play_if_due, now)


def apply_switches(match_id: int) -> None:
    """Bring in the room's switches now, unless someone has decided under the old ones. Then the next round has them."""

    def switch(sitting: Sitting) -> Play | None:
        if not sitting.can_play or sitting.plans or not sitting.latest.is_between_rounds:
            return None
        play = sitting.resume()
        play.switch(sitting.room.switches)
        return play if play.switches else None

    _store_step(match_id, switch)


def stop(match_id: int) -> None:
    """End the table's game where it stands. Plans for the open round are not played."""

    def stopped(sitting: Sitting) -> Play | None:
        if sitting.match.is_finished:
            return None
        play = sitting.resume()
        play.stop()
        return play

    if _store_step(match_id, stopped):
        return
    with transaction.atomic():  # A table ends even if its engine fails, though without a last step.
        if Match.objects.filter(pk=match_id, is_finished=False).update(is_finished=True, revision=F("revision") + 1):
            Game.objects.filter(match=match_id).update(closes=timezone.now())


def _store_step(match_id: int, make: Callable[["Sitting"], Play | None], now: datetime | None = None) -> bool:
    """Store what `make` plays, if anything, and tell whether it did. If the table changes meanwhile, begin again."""
    while True:
        try:
            sitting = Sitting(match_of(match_id), now or timezone.now())
        except Match.DoesNotExist:  # A rehearsal can be deleted while it is played.
            return False
        try:
            if (play := make(sitting)) is None:
                return False
            if sitting.store(play):
                return True
        except DatabaseFault:
            raise
        except Exception:
            if sitting.change(has_failed=True, deadline=None):
                logger.exception("The engine failed at step %d of match %d.", sitting.match.step, match_id)
                return False


class Sitting:
    """A table as it was read at one moment."""

    def __init__(self, match: Match, now: datetime) -> None:
        self.match, self.room, self.now = match, match.room, now
        self.rules = rules_of(self.room.rulebook_id)
        self.plans_wait = holds_plans(self.rules.engine, self.room.table_size)

    @cached_property
    def seats(self) -> list[Seat]:
        return list(self.match.seats.select_related("game").defer("game__briefing"))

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
        if self.plans_wait and self.room.pacing != Room.Pacing.TABLE:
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
        if self.plans_wait:
            for number in play.to_move:
                if not self._play_plan(play, number):
                    play.stand_in(self.seats[number])
        else:
            self._play_in_turn(play, is_forced)
        if play.rounds > self.match.rounds and not play.table.finished:
            play.switch(self.room.switches)
        return play

    def _play_plan(self, play: Play, number: int) -> bool:
        """False without a plan, or with one that has become illegal while it waited. That must not hold up a table."""
        if number not in self.plans:
            return False
        try:
            play.submit(number, self.plans[number])
        except IllegalDecision as error:
            logger.warning("The plan of seat %d of match %d is no longer legal: %s", number, self.match.pk, error)
            return False
        return True

    def _play_in_turn(self, play: Play, is_forced: bool) -> None:
        """The waiting move or, if time is up, the rest of the turn; and then the seats that nobody waits for."""
        turn = _turn_of(play)
        for number in play.to_move:
            self._play_plan(play, number)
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
        elif match.has_failed or (play.moves and (self.plans_wait or _turn_has_passed(before, play))):
            changes |= {"opened": timezone.now(), "deadline": self._next_deadline()}
        turns = [self._turn(play, before, seat.game) for seat in self.seats if seat.game and self._is_news(play, seat)]
        for seat in self.seats:
            self._count_moves(play, seat)
            play.mark(seat)
        with transaction.atomic():
            if not self.change(step=step.number, has_failed=False, **changes):
                return False
            step.save()
            State.objects.bulk_create([state for state, _summary in turns])
            for state, summary in turns:
                Game.objects.filter(pk=state.played_in.pk).update(**summary)
                record_failures(state.played_in, state)
            # They all exist, so this is an update, and a much cheaper one than `bulk_update`.
            Seat.objects.bulk_create(
                self.seats, update_conflicts=True, unique_fields=["id"], update_fields=_SEAT_FIELDS
            )
            if changes["is_finished"] and not play.table.finished:
                match.games.update(closes=self.now)
        return True

    def change(self, **fields: Any) -> bool:
        """False, having changed nothing, if the table is no longer as it was read."""
        unchanged = Match.objects.filter(pk=self.match.pk, revision=self.match.revision)
        return bool(unchanged.update(revision=self.match.revision + 1, **fields))

    def _next_deadline(self) -> datetime | None:
        if not self.room.seconds:
            return None
        length, last = timedelta(seconds=self.room.seconds), self.match.deadline
        # Tables that share a timer would drift apart if each counted from when its own round was resolved.
        if self.room.pacing == Room.Pacing.TIMER and last and self.has_run_out and self.now - last < length / 4:
            return last + length
        return (self.room.paused_at or self.now) + length

    def _is_news(self, play: Play, seat: Seat) -> bool:
        """Whether the seat's Game gets a turn. Where seats move in turn, it skips the steps that it only watches."""
        if play.table.finished:
            return True
        if self.plans_wait:
            return bool(play.moves) and (seat.is_to_move or play.rounds > self.match.rounds)
        has_moved = any(move["seat"] == seat.number for move in play.moves)
        has_gone_out = not seat.is_out and self.rules.engine.is_out(play.table.state, seat.number)
        return has_moved or has_gone_out or (seat.number in play.to_move and not seat.is_to_move)

    def _turn(self, play: Play, before: Play, game: Game) -> tuple[State, dict[str, Any]]:
        state = play.as_turn(game, game.turn + 1)
        if self.plans_wait:
            earlier = self.rules.engine.view(before.table.state, game.seat)
        else:
            earlier, marked = game.states.values_list("data", "marks").get(turn=game.turn)
            if not state.moves:
                # Marks go back to the seat's last move, so its last turn has some of these.
                state.marks = [mark for mark in state.marks if list(mark) not in marked]
        # A step that only ends the game would repeat the notices of the round before.
        told = self.rules.events_for(state.data) if play.moves or not self.plans_wait else []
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
