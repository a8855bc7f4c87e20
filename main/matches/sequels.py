"""The room that follows a live game, when its instructor plays again."""

from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from main.matches.tokens import token_for
from main.models import Game, Room

WORTH_WAITING = timedelta(hours=2)


class Sequel(NamedTuple):
    room_id: int
    """Of the game's own room, whose lobby leads on to the newest."""
    token: str
    """With which to poll until the next room opens. It is empty once that has."""


def sequel_of(game: Game) -> Sequel | None:
    """None if there is nothing to join or to wait for. A game that is played alone takes no query."""
    if not game.match_id or not game.is_over or game.archived:
        return None
    room = Room.objects.select_related("next").only("next__status", "next__previous").get(matches=game.match_id)
    if following := getattr(room, "next", None):
        return None if following.status == Room.Status.ENDED else Sequel(room.pk, "")
    return Sequel(room.pk, token_for(room)) if timezone.now() - game.last_played < WORTH_WAITING else None
