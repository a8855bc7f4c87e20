"""Work that a server's process repeats beside its requests."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django import db

SECONDS_AFTER_A_FAILURE = 1.0

logger = logging.getLogger(__name__)


def repeat_until(stopping: threading.Event, step: Callable[[], float], failure: str) -> None:
    """`step` gives the seconds to rest before the next. Of a run of failures, only the first is logged."""
    rest, is_failing = 0.0, False
    while not stopping.wait(rest):
        try:
            rest, is_failing = step(), False
        except Exception:
            if not is_failing:
                logger.exception("%s Trying again each second.", failure)
            rest, is_failing = SECONDS_AFTER_A_FAILURE, True
            db.connections.close_all()
    db.connections.close_all()


@contextmanager
def in_a_thread(name: str, work_until: Callable[[threading.Event], None]) -> Iterator[None]:
    """The event is set when the block ends."""
    stopping = threading.Event()
    thread = threading.Thread(target=work_until, args=[stopping], name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(5)
