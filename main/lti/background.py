"""Talks to platforms apart from any request: a thread for each platform that has work, one request at a time.

`mvsim serve` runs this, and not the worker, whose forks are unsafe beside threads. A lease in the database keeps two
processes from the same platform, and lapses soon after a process is killed.
"""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import NamedTuple

from django import db
from django.utils import timezone

from main.lti import sending, syncing
from main.models import LmsPlatform
from main.web.repeating import in_a_thread, repeat_until

SECONDS_BETWEEN_LOOKS = 1.0
SECONDS_WITHOUT_PLATFORMS = 5.0
SECONDS_AFTER_A_FAILURE = 30.0
LEASE = timedelta(seconds=20)
MOST_AT_ONCE = 8

logger = logging.getLogger(__name__)


class Chore(NamedTuple):
    platforms_due: Callable[[], Iterable[int]]
    """The IDs of the platforms for which it has something to do now."""
    do_next: Callable[[LmsPlatform], None]
    """Does one piece. Whether or not the platform obliges, that piece must then no longer be due."""


CHORES = [Chore(syncing.platforms_due, syncing.sync_next), Chore(sending.platforms_due, sending.do_next)]


def work_off(platform_id: int, stopping: threading.Event | None = None) -> None:
    """Do all that is due for a platform. The chores take turns, so that a long queue delays no other."""
    while due := [chore for chore in CHORES if platform_id in chore.platforms_due()]:
        for chore in due:
            platform = LmsPlatform.objects.filter(pk=platform_id, is_active=True).first()
            if platform is None or (stopping and stopping.is_set()):
                return
            chore.do_next(platform)


def keeping_in_step() -> AbstractContextManager[None]:
    return in_a_thread("lms", work_until)


def work_until(stopping: threading.Event) -> None:
    threads: dict[int, threading.Thread] = {}
    repeat_until(stopping, lambda: _look(threads, stopping), "The work for LMS platforms could not be looked up.")


def _look(threads: dict[int, threading.Thread], stopping: threading.Event) -> float:
    """Gives the seconds until the next look."""
    platforms, now = LmsPlatform.objects.filter(is_active=True), timezone.now()
    for platform_id in [platform_id for platform_id, thread in threads.items() if not thread.is_alive()]:
        del threads[platform_id]
        LmsPlatform.objects.filter(pk=platform_id).update(leased_until=now)
    if threads:
        LmsPlatform.objects.filter(pk__in=threads).update(leased_until=now + LEASE)
    elif not platforms.exists():
        return SECONDS_WITHOUT_PLATFORMS
    due = {platform_id for chore in CHORES for platform_id in chore.platforms_due()}
    free = platforms.filter(pk__in=due - threads.keys(), leased_until__lte=now)
    for platform_id in list(free.order_by("leased_until").values_list("pk", flat=True)[: MOST_AT_ONCE - len(threads)]):
        if free.filter(pk=platform_id).update(leased_until=now + LEASE):
            threads[platform_id] = threading.Thread(
                target=_work_for, args=[platform_id, stopping], name=f"lms-{platform_id}", daemon=True
            )
            threads[platform_id].start()
    return SECONDS_BETWEEN_LOOKS


def _work_for(platform_id: int, stopping: threading.Event) -> None:
    try:
        work_off(platform_id, stopping)
    except Exception:
        logger.exception("The work for LMS platform %d failed. It will be tried again.", platform_id)
        stopping.wait(SECONDS_AFTER_A_FAILURE)
    finally:
        db.connections.close_all()
