"""What a page that polls shows in place of a sign-in. It opens nothing but a room's counters."""

from datetime import timedelta
from typing import NamedTuple

from django.core import signing

from main.models import Game, Room

LIFETIME = timedelta(hours=12)
"""A page with an older token loads itself again, and so has to be signed in."""


class Poller(NamedTuple):
    room_id: int
    match_id: int
    game_id: int
    is_host: int


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="main.matches.tokens")


def token_for(room: Room, game: Game | None = None, *, is_host: bool = False) -> str:
    """For a student's seat, for the instructor's pages or, with neither, for the lobby."""
    poller = Poller(room.pk, game.match_id or 0 if game else 0, game.pk if game else 0, int(is_host))
    return _signer().sign("-".join(map(str, poller)))


def poller_of(token: str) -> Poller | None:
    try:
        return Poller(*map(int, _signer().unsign(token, LIFETIME).split("-")))
    except signing.BadSignature:
        return None
