"""The rooms that My games offers: those in their lobby or under way."""

from typing import NamedTuple

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from main.matches.audience import is_outsider
from main.models import Attendee, Game, Room


class OpenRoom(NamedTuple):
    room: Room
    has_entered: bool
    game: Game | None


def any_open_room() -> Exists:
    """To ask in a query of courses, so that a course without one takes no query of its own."""
    return Exists(_open().filter(course=OuterRef("pk")))


def open_rooms(course: Course, user: User, games: list[Game]) -> list[OpenRoom]:
    """The newest first. `games` are the user's own."""
    mine = Attendee.objects.filter(room=OuterRef("pk"), user=user)
    rooms = _open().filter(Q(is_rehearsal=False) | Q(host=user), ~Exists(mine.filter(is_removed=True)), course=course)
    by_id = {game.pk: game for game in games}
    seated = Game.objects.filter(match__room=OuterRef("pk"), player=user).values("pk")[:1]
    listed = rooms.annotate(has_entered=Exists(mine), game_id=Subquery(seated), state_key=F("starting_state__key"))
    found = [
        OpenRoom(room, room.has_entered, by_id.get(room.game_id))
        for room in listed.select_related("configuration").defer("start", "briefing").order_by("-pk")
        if room.game_id or not is_outsider(room, user)
    ]
    # A table may finish before the others do.
    return [one for one in found if not (one.game and (one.game.finished or one.game.has_closed))]


def _open() -> QuerySet[Room]:
    return Room.objects.filter(course__archive=None).exclude(status=Room.Status.ENDED)
