"""Who the instructor has in a room, and at which table."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from main.matches import audience, seating
from main.matches.presence import MOST_MISSED
from main.models import Attendee, Game, Match, Room, Seat, Submission


def present(room: Room) -> QuerySet[Attendee]:
    attendees = room.attendees.filter(is_removed=False, user__groups__course=room.course_id)
    # Once the tables are dealt, a student who moves to another section keeps their seat.
    return attendees.exclude(user__in=audience.outsiders(room)) if room.status == Room.Status.LOBBY else attendees


@transaction.atomic
def add_course(room: Room) -> int:
    """Put every student whom the room is for in its lobby, as for homework, and count those who were not there."""
    if (room := seating.locked(room)).status != Room.Status.LOBBY:
        return 0
    absent = audience.students_for(room).filter(is_active=True).exclude(attendances__room=room)
    return len(Attendee.objects.bulk_create(Attendee(room=room, user=user) for user in absent))


@transaction.atomic
def arrange(room: Room, tables: Mapping[int, int | None]) -> bool:
    """`tables` is by Attendee. False if the tables have been dealt already."""
    if seating.locked(room).status != Room.Status.LOBBY:
        return False
    changed = [one for one in room.attendees.all() if tables.get(one.pk, one.table) != one.table]
    for attendee in changed:
        attendee.table = tables[attendee.pk]
    Attendee.objects.bulk_update(changed, ["table"])
    return True


@transaction.atomic
def set_removed(room: Room, user_id: int, is_removed: bool) -> bool:
    """Take someone out of the room or let them back, and tell whether that changed anything.

    Meanwhile their game is closed to them and a stand-in plays it, so the table's record stays whole.
    """
    seating.locked(room)
    if not room.attendees.filter(user=user_id, is_removed=not is_removed).update(is_removed=is_removed, table=None):
        return False
    table = Match.objects.filter(
        room=room, is_finished=False, pk__in=Game.objects.filter(player=user_id).values("match")
    )
    if table.update(revision=F("revision") + 1):
        now, game = timezone.now(), Game.objects.get(match__room=room, player=user_id)
        Game.objects.filter(pk=game.pk).update(closes=now if is_removed else None)
        Seat.objects.filter(game=game).update(missed=MOST_MISSED if is_removed else 0, has_decided=False, seen=now)
        Submission.objects.filter(match=game.match_id, step=table.get().step, seat=game.seat).delete()
    return True
