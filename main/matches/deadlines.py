"""When a table's round closes."""

from datetime import datetime, timedelta

from main.models import Match, Room

STUDENTS_A_SECOND = 40
"""As many as two cores can give their results to, while they take the others' plans."""


def deadline_from(start: datetime, room: Room, table: int) -> datetime | None:
    """Of a timer that starts afresh.

    Where a large room shares one timer, its later tables get a few seconds more, and keep that distance from then on.
    If they all closed at once, most students would spend those seconds waiting for their result.
    """
    if not room.seconds:
        return None
    students_before = (table - 1) * room.table_size if room.pacing == Room.Pacing.TIMER else 0
    grace = min(max(students_before / STUDENTS_A_SECOND - 1, 0), room.seconds / 2)
    return start + timedelta(seconds=room.seconds + grace)


def start_timers(room: Room, start: datetime) -> None:
    """The caller has locked the room."""
    tables = list(room.matches.filter(is_finished=False, has_failed=False).only("room", "number"))
    for match in tables:
        match.deadline = deadline_from(start, room, match.number)
    Match.objects.bulk_update(tables, ["deadline"])
