"""The few figures about a table that a live page keeps up to date. None tells what anyone has decided."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from main.matches.presence import MOST_MISSED
from main.models import Match, Room, Seat


class Waiting(NamedTuple):
    """For whom a table waits."""

    games: frozenset[int]
    house_bots: int

    def count_for(self, game_id: int) -> int:
        """A house bot passes for a student, so it seems to decide just when the one who asks does."""
        return len(self.games) + (self.house_bots if game_id in self.games else 0)


def waiting_at(seats: Iterable[Seat]) -> Waiting:
    undecided = [seat for seat in seats if seat.is_to_move and not seat.has_decided]
    games = frozenset(seat.game_id for seat in undecided if seat.game_id and seat.missed < MOST_MISSED)
    return Waiting(games, sum(bool(seat.bot) for seat in undecided))


def waits_for_class(room: Room) -> bool:
    """Whether students play alone but in step, and so are told how many of the class are awaited."""
    return room.table_size == 1 and room.pacing != Room.Pacing.TABLE


def seconds_left(room: Room, deadline: datetime | None, now: datetime) -> float | None:
    if deadline is None or not room.is_under_way:
        return None
    return round(max((deadline - (room.paused_at or now)).total_seconds(), 0), 2)


def page_version(room: Room, match: Match) -> str:
    """When this changes, the pages of the table's students are out of date."""
    return f"{match.step}-{match.has_failed:d}-{room.has_chat:d}"


def stamp(moment: datetime | None) -> int:
    """In milliseconds, for a script to compare."""
    return round(moment.timestamp() * 1000) if moment else 0
