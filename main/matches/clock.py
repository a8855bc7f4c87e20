"""A room's time: the instructor's controls, and the sweep that closes the rounds that are due."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from main.configurations.rules import rules_of
from main.matches import rounds
from main.matches.presence import MOST_MISSED, SILENCE
from main.matches.record import holds_plans
from main.matches.seating import locked
from main.models import Match, Room, Seat

BETWEEN_HEARTBEATS = timedelta(seconds=2)
OUTAGE = timedelta(seconds=10)
"""Clocks that no server has looked at for this long were running while nobody could play."""
MOST_GIVEN_BACK = timedelta(minutes=2)


def _running(room: Room) -> QuerySet[Match]:
    return Match.objects.filter(room=room, is_finished=False)


def _move_deadlines(room: Room, by: timedelta) -> None:
    _running(room).update(deadline=F("deadline") + by, revision=F("revision") + 1)


@transaction.atomic
def pause(room: Room) -> bool:
    """Each control tells whether it changed anything."""
    playing = Room.objects.filter(pk=room.pk, status=Room.Status.PLAYING)
    if is_changed := bool(playing.update(status=Room.Status.PAUSED, paused_at=timezone.now())):
        _move_deadlines(room, timedelta())
    return is_changed


@transaction.atomic
def resume(room: Room) -> bool:
    room, now = locked(room), timezone.now()
    if room.status != Room.Status.PAUSED or not room.paused_at:
        return False
    _move_deadlines(room, now - room.paused_at)
    Seat.objects.filter(match__room=room).update(seen=now)
    return bool(Room.objects.filter(pk=room.pk).update(status=Room.Status.PLAYING, paused_at=None, heartbeat=now))


@transaction.atomic
def add_time(room: Room, more: timedelta, seen_at: datetime) -> bool:
    """To the rounds that were open at `seen_at`, unless time has been added since then."""
    room = locked(room)
    if room.extended_at and room.extended_at >= seen_at:
        return False
    timed = _running(room).filter(opened__lte=seen_at).exclude(deadline=None)
    if is_added := bool(timed.update(deadline=F("deadline") + more, revision=F("revision") + 1)):
        Room.objects.filter(pk=room.pk).update(extended_at=timezone.now())
    return is_added


def restart_timers(room: Room) -> None:
    """After a change of `room.seconds`, each open round has the whole of the new timer, or none."""
    now = timezone.now()
    deadline = (room.paused_at or now) + timedelta(seconds=room.seconds) if room.seconds else None
    _running(room).filter(has_failed=False).update(deadline=deadline, revision=F("revision") + 1)
    Seat.objects.filter(match__room=room).update(seen=now)


def advance(room: Room, seen_at: datetime) -> int:
    """Close the rounds that were open at `seen_at`, and count them. Two teachers who press together close each once."""
    now = timezone.now()
    due = _running(room).filter(opened__lte=seen_at).values_list("pk", flat=True)
    count = sum(rounds.resolve(match_id, seen_at, now) for match_id in list(due))
    _end_if_all_have_finished(room)
    return count


def set_switches(room: Room, switches: dict[str, object]) -> None:
    with transaction.atomic():
        Room.objects.filter(pk=room.pk).update(switches=switches)
        _move_deadlines(room, timedelta())
    for match_id in list(_running(room).values_list("pk", flat=True)):
        rounds.apply_switches(match_id)


def end(room: Room) -> bool:
    """If this is cut short, calling it again ends the tables that it left."""
    with transaction.atomic():
        was_open = locked(room).status != Room.Status.ENDED
        Room.objects.filter(pk=room.pk).update(status=Room.Status.ENDED, paused_at=None)
    for match_id in list(_running(room).values_list("pk", flat=True)):
        rounds.stop(match_id)
    return was_open


def sweep() -> None:
    """Any number of servers may call this at any time."""
    playing = Room.objects.filter(status=Room.Status.PLAYING, course__archive=None)
    for room in playing.defer("start", "briefing"):
        keep_time(room)


def keep_time(room: Room) -> None:
    now = timezone.now()
    if now - room.heartbeat > BETWEEN_HEARTBEATS:
        _beat(room, now)
    # In random order, so that servers which sweep together share the work.
    for match_id in list(_running(room).filter(_might_be_due(room, now)).order_by("?").values_list("pk", flat=True)):
        rounds.resolve(match_id, now=now)


def _might_be_due(room: Room, now: datetime) -> Q:
    """`rounds.resolve` has the last word. This spares it the tables that are plainly waiting for someone."""
    here = Q(missed__lt=MOST_MISSED) & (Q() if room.seconds else Q(seen__gte=now - SILENCE))
    students = Seat.objects.filter(match=OuterRef("pk"), is_out=False).exclude(game=None)
    awaited = students.filter(is_to_move=True, has_decided=False)
    is_complete = ~Exists(awaited) | (~Exists(awaited.filter(here)) & Exists(students.filter(here)))
    if room.pacing != Room.Pacing.TABLE and holds_plans(rules_of(room.rulebook_id).engine, room.table_size):
        return Q(deadline__lte=now)
    return Q(deadline__lte=now) | (Q(has_failed=False) & is_complete)


@transaction.atomic
def _beat(room: Room, now: datetime) -> None:
    """After an outage, each table gets back the time that it had left, so that the return times nobody out."""
    if not Room.objects.filter(pk=room.pk, heartbeat=room.heartbeat).update(heartbeat=now):
        return
    if now - room.heartbeat > OUTAGE:
        Seat.objects.filter(match__room=room).update(seen=now)
        for match in _running(room).exclude(deadline=None):
            left = min(max((match.deadline or now) - room.heartbeat, OUTAGE), MOST_GIVEN_BACK)
            late = Match.objects.filter(pk=match.pk, deadline__lt=now + left)
            late.update(deadline=now + left, revision=F("revision") + 1)
    _end_if_all_have_finished(room)


def _end_if_all_have_finished(room: Room) -> None:
    under_way = Room.objects.filter(pk=room.pk, status__in=[Room.Status.PLAYING, Room.Status.PAUSED])
    under_way.filter(~Exists(_running(room))).update(status=Room.Status.ENDED, paused_at=None)
