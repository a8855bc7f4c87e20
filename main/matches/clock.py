"""A room's time: the instructor's controls, and the sweep that closes the rounds that are due."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from main.configurations.rules import rules_of
from main.matches import rounds
from main.matches.presence import MOST_MISSED, OUTAGE, SILENCE, mark_seen
from main.matches.record import holds_plans
from main.matches.seating import locked
from main.models import Match, Room, Seat

BETWEEN_HEARTBEATS = timedelta(seconds=2)
JUST_OPENED = timedelta(seconds=15)
LEAST_GIVEN_BACK, MOST_GIVEN_BACK = timedelta(seconds=10), timedelta(minutes=2)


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
    mark_seen(Seat.objects.filter(match__room=room))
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
    mark_seen(Seat.objects.filter(match__room=room))


def advance(room: Room, seen_at: datetime) -> int:
    """Close the rounds that were open at `seen_at`, and count them. Two teachers who press together close each once."""
    now = timezone.now()
    due = _running(room).filter(opened__lte=seen_at).exclude(pk__in=_spared(room, seen_at)).values_list("pk", flat=True)
    count, tried = 0, set[int]()
    while True:
        with transaction.atomic():
            # The lock waits for a latecomer who is adding a table, whose round must close too.
            room = locked(room)
            if not (untried := set(due.all()) - tried):
                _end_those_that_have_finished([room])
                return count
        count += sum(rounds.resolve(match_id, seen_at, now) for match_id in sorted(untried))
        tried |= untried


def _spared(room: Room, seen_at: datetime) -> list[int]:
    """Advance is for the slow tables, so it spares those that were ahead and had only just begun their round."""
    if room.pacing != Room.Pacing.TABLE:
        return []
    tables = list(_running(room).values_list("pk", "rounds", "opened"))
    # As the instructor saw them, so that a second press spares the same tables.
    slowest = min((played - (opened > seen_at) for _pk, played, opened in tables), default=0)
    return [pk for pk, played, opened in tables if played > slowest and opened > seen_at - JUST_OPENED]


def set_switches(room: Room, switches: dict[str, object]) -> None:
    with transaction.atomic():
        Room.objects.filter(pk=room.pk).update(switches=switches)
        _move_deadlines(room, timedelta())
    for match_id in list(_running(room).values_list("pk", flat=True)):
        rounds.apply_switches(match_id)


def end(room: Room) -> bool:
    """The room ends after its tables. So if this is cut short, the room is still there to be ended again."""
    if not Room.objects.filter(pk=room.pk).exclude(status=Room.Status.ENDED).exists():
        return False
    while True:
        with transaction.atomic():
            locked(room)
            if not (running := list(_running(room).values_list("pk", flat=True))):
                Room.objects.filter(pk=room.pk).update(status=Room.Status.ENDED, paused_at=None)
                return True
        for match_id in running:
            rounds.stop(match_id)


def timed_rooms() -> QuerySet[Room]:
    """Those whose clocks are running."""
    return Room.objects.filter(status=Room.Status.PLAYING, course__archive=None)


def sweep(has_just_started: bool = False) -> None:
    """Any number of servers may call this at any time. To one that has just started, even a short gap was an outage."""
    _keep_time(timed_rooms(), timedelta() if has_just_started else OUTAGE)


def keep_time(room: Room) -> None:
    _keep_time(timed_rooms().filter(pk=room.pk), OUTAGE)


def _keep_time(rooms: QuerySet[Room], outage: timedelta) -> None:
    """It takes a few queries however many rooms there are, since a room may stand open for weeks."""
    now = timezone.now()
    if (unwatched := rooms.filter(heartbeat__lt=now - min(BETWEEN_HEARTBEATS, outage))).exists():
        _beat(unwatched, now, outage)
    # In random order, so that servers which sweep together share the work.
    due = _might_be_due(rooms, now)
    for match_id in random.sample(due, len(due)):
        rounds.resolve(match_id, now=now)


def _might_be_due(rooms: QuerySet[Room], now: datetime) -> list[int]:
    """`rounds.resolve` has the last word. This spares it the tables that are plainly waiting for someone."""
    here = Q(missed__lt=MOST_MISSED) & (Q(match__room__seconds__gt=0) | Q(seen__gte=now - SILENCE))
    students = Seat.objects.filter(match=OuterRef("pk"), is_out=False).exclude(game=None)
    awaited = students.filter(is_to_move=True, has_decided=False)
    is_complete = ~Exists(awaited) | (~Exists(awaited.filter(here)) & Exists(students.filter(here)))
    paced = list(rooms.only("pacing", "rulebook", "table_size"))
    is_due = Q(deadline__lte=now)
    if self_paced := [room for room in paced if _closes_when_complete(room)]:
        is_due |= Q(room__in=self_paced, has_failed=False) & is_complete
    return list(Match.objects.filter(is_due, room__in=paced, is_finished=False).values_list("pk", flat=True))


def _closes_when_complete(room: Room) -> bool:
    return room.pacing == Room.Pacing.TABLE or not holds_plans(rules_of(room.rulebook_id).engine, room.table_size)


@transaction.atomic
def _beat(unwatched: QuerySet[Room], now: datetime, outage: timedelta) -> None:
    rooms = list(unwatched.select_for_update(of=["self"]).only("heartbeat").order_by("pk"))
    Room.objects.filter(pk__in=[room.pk for room in rooms]).update(heartbeat=now)
    for room in rooms:
        if now - room.heartbeat > outage:
            _give_back_time(room, now)
    _end_those_that_have_finished(rooms)


def _give_back_time(room: Room, now: datetime) -> None:
    """After an outage, each table gets back the time that it had left, so that the return times nobody out."""
    for match in _running(room).exclude(deadline=None):
        left = min(max((match.deadline or now) - room.heartbeat, LEAST_GIVEN_BACK), MOST_GIVEN_BACK)
        late = Match.objects.filter(pk=match.pk, deadline__lt=now + left)
        late.update(deadline=now + left, revision=F("revision") + 1)
    mark_seen(Seat.objects.filter(match__room=room))


def _end_those_that_have_finished(rooms: Sequence[Room]) -> None:
    """The caller has locked them, so no latecomer is adding a table."""
    under_way = Room.objects.filter(pk__in=[room.pk for room in rooms]).exclude(status=Room.Status.LOBBY)
    running = Match.objects.filter(room=OuterRef("pk"), is_finished=False)
    under_way.filter(~Exists(running)).update(status=Room.Status.ENDED, paused_at=None)
