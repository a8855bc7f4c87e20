"""Who is still at their table."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from main.models import Game, Match, Room, Seat

MOST_MISSED = 2
"""After this many rounds or turns in a row by a stand-in, a table stops waiting for the student."""
SILENCE = timedelta(seconds=60)
"""Without a clock nothing is ever missed, so a table stops waiting for a page that has not called for this long."""
OUTAGE = timedelta(seconds=10)
"""Clocks that no server has looked at for this long were running while nobody could play."""


def is_gone(seat: Seat, room: Room, now: datetime) -> bool:
    silence = min(now, room.heartbeat + OUTAGE) - seat.seen  # No page could call while the site was down.
    return seat.missed >= MOST_MISSED or (not room.seconds and silence > SILENCE)


def open_seat(game: Game) -> QuerySet[Seat]:
    """The game's seat, unless the instructor has removed its student."""
    return Seat.objects.filter(game=game, game__closes=None)


def note_seen(game_ids: Collection[int]) -> None:
    """Their pages are open. That alone does not bring back someone who has missed rounds: the phone may lie idle.

    A page goes on polling after its student has been taken out of the course, and then counts for nothing.
    """
    mark_seen(Seat.objects.filter(game__in=game_ids, game__player__groups=F("game__course__group")))


@transaction.atomic
def mark_seen(seats: QuerySet[Seat]) -> None:
    """It passes over a seat that is being changed, since waiting for one while holding others could deadlock."""
    free = seats.select_for_update(skip_locked=True, of=["self"])
    Seat.objects.filter(pk__in=free.values("pk")).update(seen=timezone.now())


@transaction.atomic
def come_back(game: Game) -> None:
    """The table waits for this student again."""
    Match.objects.filter(pk=game.match_id or 0).update(revision=F("revision") + 1)
    open_seat(game).update(missed=0, seen=timezone.now())
