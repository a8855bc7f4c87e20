"""A student's place in a live game, as it stands at one moment."""

from functools import cached_property
from typing import Any

from django.db.models import F, prefetch_related_objects
from django.utils import timezone

from main.configurations.rules import rules_of
from main.matches.counters import page_version, seconds_left, stamp, waiting_at, waits_for_class
from main.matches.presence import MOST_MISSED
from main.matches.record import holds_plans, latest_step
from main.matches.tokens import token_for
from main.models import Game, Match, MatchStep, Room, Seat, Submission


class LiveSeat:
    """Templates get this as `live`. They may show its `view` and its own `plan`, and nothing of `latest`."""

    def __init__(self, game: Game) -> None:
        self.game, self.rules = game, rules_of(game.rulebook_id)
        self.match = game.match = _match_beside(game)
        self.room = self.match.room
        self.read_at = timezone.now()

    @cached_property
    def seats(self) -> list[Seat]:
        # The presenter's places read the same rows.
        prefetch_related_objects([self.match], "seats")
        return list(self.match.seats.all())

    @property
    def seat(self) -> Seat:
        return self.seats[self.game.seat]

    @cached_property
    def latest(self) -> MatchStep:
        return latest_step(self.match)

    @cached_property
    def view(self) -> dict[str, Any]:
        """It may be newer than the Game's last turn, which leaves out a change of rule and others' moves."""
        return self.rules.engine.view(self.latest.data, self.game.seat)

    @cached_property
    def plan(self) -> Submission | None:
        """The one that is waiting for the round to close."""
        return self.plan_for(self.match.step) if self.seat.has_decided else None

    def plan_for(self, step: int) -> Submission | None:
        return self.match.submissions.filter(step=step, seat=self.game.seat).first()

    @property
    def plans_wait(self) -> bool:
        return holds_plans(self.rules.engine, self.room.table_size)

    @property
    def is_over(self) -> bool:
        return self.match.is_finished or not self.room.is_under_way

    @property
    def is_paused(self) -> bool:
        return self.room.status == Room.Status.PAUSED

    @property
    def is_open(self) -> bool:
        """Whether the student still has a part in it. The game of one who has been taken out of the room is closed."""
        return not (self.is_over or self.game.has_closed)

    @property
    def can_decide(self) -> bool:
        return self.is_open and self.seat.is_to_move

    @property
    def is_gone(self) -> bool:
        """The table has stopped waiting for the student."""
        return self.seat.missed >= MOST_MISSED

    @property
    def movers(self) -> list[int]:
        return [seat.number for seat in self.seats if seat.is_to_move]

    @property
    def waits_for_class(self) -> bool:
        return waits_for_class(self.room)

    @property
    def _awaited(self) -> int:
        if not self.waits_for_class:
            return waiting_at(self.seats).count_for(self.game.pk)
        undecided = Seat.objects.filter(match__room=self.room, is_to_move=True, has_decided=False)
        return undecided.filter(game__isnull=False, missed__lt=MOST_MISSED).count()

    @property
    def token(self) -> str:
        return token_for(self.room, self.game)

    @cached_property
    def counters(self) -> dict[str, Any]:
        """What a poll would answer, as of this page."""
        return {
            "at": stamp(self.read_at),
            "status": self.room.status,
            "version": page_version(self.room, self.match),
            "left": seconds_left(self.room, self.match.deadline, timezone.now()),
            "awaited": self._awaited,
            "plan": stamp(self.plan.received if self.plan else None),
        }


def _match_beside(game: Game) -> Match:
    """If a step was stored since the game was read, that is read again, so that a page never mixes two rounds."""
    matches = Match.objects.select_related("room").defer("room__start", "room__briefing").filter(games=game.pk)
    while (match := matches.annotate(game_turn=F("games__turn")).get()).game_turn != game.turn:
        game.refresh_from_db()
    return match
