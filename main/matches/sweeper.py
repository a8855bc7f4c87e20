"""Who looks at the clocks: a thread of each `mvsim serve` process or, under another server, polls and pages."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Min
from django.utils import timezone

from main.matches import clock
from main.models import Match, Room
from main.web.repeating import in_a_thread, repeat_until

SECONDS_WHILE_PLAYING = 0.5
SECONDS_WHILE_IDLE = 2.0
SHORTEST_REST = 0.02

_is_running = threading.Event()


def notice_deadlines(room: Room) -> bool:
    """Close the room's rounds that are due, unless a thread does that. Tells whether the room may have changed."""
    if _is_running.is_set() or room.status != Room.Status.PLAYING:
        return False
    clock.keep_time(room)
    return True


@contextmanager
def sweeping() -> Iterator[None]:
    _is_running.set()
    try:
        with in_a_thread("sweep", _sweep_until):
            yield
    finally:
        _is_running.clear()


def _sweep_until(stopping: threading.Event) -> None:
    is_first = True

    def step() -> float:
        nonlocal is_first
        rest, is_first = _sweep(is_first), False
        return rest

    repeat_until(stopping, step, "The clocks of live games could not be kept.")


def _sweep(is_first: bool) -> float:
    """Gives the seconds until the next one."""
    playing = clock.timed_rooms()
    if not playing.exists():
        return SECONDS_WHILE_IDLE
    began = timezone.now()
    clock.sweep(has_just_started=is_first)
    soonest = Match.objects.filter(room__in=playing, deadline__gt=began).aggregate(at=Min("deadline"))["at"]
    if soonest is None:
        return SECONDS_WHILE_PLAYING
    return float(min(max((soonest - timezone.now()).total_seconds(), SHORTEST_REST), SECONDS_WHILE_PLAYING))
