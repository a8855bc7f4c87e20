"""A room's counters, which each process reads at most a few times a second however many pages poll."""

import threading
import time
from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, Max
from django.utils import timezone

from main.matches import sweeper
from main.matches.counters import Waiting, stamp, waiting_at
from main.models import ChatLine, Match, Room, Seat, Submission

FRESH_SECONDS = 0.25
KEPT_SECONDS = 60
"""A room that nobody has polled for this long is forgotten."""


class TableCount(NamedTuple):
    match: Match
    waiting: Waiting
    plans: dict[int, int]
    """By game, when its plan for the open step came."""


class Snapshot(NamedTuple):
    room: Room
    has_next: bool
    entered: int
    awaited: int
    tables: dict[int, TableCount]
    chat: dict[int, int]
    """By table, the number of its last line."""
    taken: datetime
    read_at: float


_snapshots: dict[int, Snapshot] = {}
_reading = threading.Lock()


def snapshot_of(room_id: int) -> Snapshot | None:
    """None if there is no such room. While one thread reads a new one, the others answer from the last."""
    last = _snapshots.get(room_id)
    if last and time.monotonic() - last.read_at < FRESH_SECONDS:
        return last
    if not _reading.acquire(blocking=last is None):
        return last
    try:
        fresh = _read(room_id, last)
        for pk, old in list(_snapshots.items()):
            if (pk == room_id and not fresh) or time.monotonic() - old.read_at > KEPT_SECONDS:
                del _snapshots[pk]
        if fresh:
            _snapshots[room_id] = fresh
        return fresh
    finally:
        _reading.release()


def forget() -> None:
    _snapshots.clear()


def _read(room_id: int, last: Snapshot | None) -> Snapshot | None:
    rooms = Room.objects.filter(pk=room_id).defer("start", "briefing")
    taken, room = timezone.now(), rooms.first()
    if room and sweeper.notice_deadlines(room):
        taken, room = timezone.now(), rooms.first()
    if room is None:
        return None
    has_next = room.status == Room.Status.ENDED and Room.objects.filter(previous=room).exists()
    lines = ChatLine.objects.filter(match__room=room).values_list("match").annotate(Max("pk")).order_by()
    tables = _tables(room, last.tables if last else {})
    chat = dict(lines) if room.has_chat else {}
    awaited = sum(len(table.waiting.games) for table in tables.values())
    return Snapshot(room, has_next, room.attendees.count(), awaited, tables, chat, taken, time.monotonic())


def _tables(room: Room, known: dict[int, TableCount]) -> dict[int, TableCount]:
    """Only those that have changed are read again."""
    revisions = {pk: (table.match.revision, table.match.has_failed) for pk, table in known.items()}
    rows = list(Match.objects.filter(room=room).values_list("pk", "revision", "has_failed"))
    tables = {pk: known[pk] for pk, *revision in rows if revisions.get(pk) == tuple(revision)}
    if not (changed := [pk for pk, *_revision in rows if pk not in tables]):
        return tables
    # Matches first: seats that are newer than their match are then read again, as its revision has moved on.
    matches = list(Match.objects.filter(pk__in=changed))
    seats: defaultdict[int, list[Seat]] = defaultdict(list)
    for seat in Seat.objects.filter(match__in=changed).defer("seen").order_by():
        seats[seat.match_id].append(seat)
    sent = Submission.objects.filter(match__in=changed, step=F("match__step"))
    received = {(match, seat): at for match, seat, at in sent.values_list("match", "seat", "received")}
    for match in matches:
        plans = {seat.game_id: stamp(received.get((match.pk, seat.number))) for seat in seats[match.pk] if seat.game_id}
        tables[match.pk] = TableCount(match, waiting_at(seats[match.pk]), plans)
    return tables
