"""Lets servers that start together prepare their database one after the other."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks
from django.db import connection

ADVISORY_LOCK = int.from_bytes(b"mvsim")


@contextmanager
def only_one_starting() -> Iterator[None]:
    """Either lock is let go if its holder dies. It leaves the connection closed."""
    try:
        if connection.vendor == "postgresql":  # Its servers may be on different machines.
            with connection.cursor() as cursor:
                cursor.execute("SET lock_timeout = 0")  # The first may have a long upgrade to do.
                cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            yield
        else:
            with open(settings.MVSIM_DATA_DIR / "start.lock", "wb") as file:
                locks.lock(file, locks.LOCK_EX)
                yield
    finally:
        connection.close()
