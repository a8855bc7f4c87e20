"""Who looks at the clocks: a thread of each `mvsim serve` process or, under another server, polls and pages."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django import db
from django.db.models import Min
from django.utils import timezone

from main.matches import clock
from main.models import Match, Room

logger = logging.getLogger(__name__)

SECONDS_WHILE_PLAYING = 0.5
SECONDS_WHILE_IDLE = 2.0
SECONDS_AFTER_A_FAILURE = 1.0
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
    stopping = threading.Event()
    thread = threading.Thread(target=_sweep_until, args=[stopping], name="sweep", daemon=True)
    _is_running.set()
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(5)
        _is_running.clear()


def _sweep_until(stopping: threading.Event) -> None:
    rest, is_failing, is_first = 0.0, False, True
    while not stopping.wait(rest):
        try:
            rest, is_failing, is_first = _sweep(is_first), False, False
        except Exception:
            if not is_failing:
                logger.exception("The clocks of live games could not be kept. Trying again each second.")
            rest, is_failing = SECONDS_AFTER_A_FAILURE, True
            db.connections.close_all()
    db.connections.close_all()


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
