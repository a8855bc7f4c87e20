"""Who is still at their table."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from main.models import Game, Match, Room, Seat

MOST_MISSED = 2
"""After this many rounds or turns in a row by a stand-in, a table stops waiting for the student."""
SILENCE = timedelta(seconds=60)
"""Without a clock nothing is ever missed, so a table stops waiting for a page that has not called for this long."""


def is_gone(seat: Seat, room: Room, now: datetime) -> bool:
    return seat.missed >= MOST_MISSED or (not room.seconds and now - seat.seen > SILENCE)


def note_seen(game_ids: Collection[int]) -> None:
    """Their pages are open. That alone does not bring back someone who has missed rounds: the phone may lie idle."""
    Seat.objects.filter(game__in=game_ids).update(seen=timezone.now())


def come_back(game: Game) -> None:
    """The table waits for this student again."""
    with transaction.atomic():
        Match.objects.filter(pk=game.match_id or 0).update(revision=F("revision") + 1)
        Seat.objects.filter(game=game).update(missed=0, seen=timezone.now())
