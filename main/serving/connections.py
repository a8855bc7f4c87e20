"""How many connections a process may hold. Further ones wait in the port's queue."""

import logging
import select
import sys
import time

logger = logging.getLogger(__name__)

MOST_CONNECTIONS = 1000
# Without poll, as on Windows, Waitress uses select, which raises an error there for more than 512 sockets.
MOST_WITHOUT_POLL = 500
# Its socket, and a static file or the temporary file of a long body.
FILES_A_CONNECTION = 2
# For the database, the log, child processes and whatever a request reads.
OTHER_FILES = 64
# Waitress counts its own two sockets as connections.
FEWEST_CONNECTIONS = 4
SECONDS_BETWEEN_WARNINGS = 60


def make_room_for_connections() -> int:
    """Raise the limit of open files if it is too low and may be raised. Gives how many connections then fit."""
    wanted = MOST_CONNECTIONS if hasattr(select, "poll") else MOST_WITHOUT_POLL
    needed = OTHER_FILES + FILES_A_CONNECTION * wanted
    allowed = _allow_open_files(needed)
    fitting = max(FEWEST_CONNECTIONS, (allowed - OTHER_FILES) // FILES_A_CONNECTION)
    if fitting < wanted:
        advice = "The limit of %d open files leaves room for %d connections. For %d, raise `ulimit -n` to %d."
        logger.warning(advice, allowed, fitting, wanted, needed)
    return fitting


def _allow_open_files(needed: int) -> int:
    if sys.platform == "win32":  # It does not count sockets as files.
        return needed
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed


class FewerLimitWarnings(logging.Filter):
    """A full Waitress warns again each time that one connection takes another's place."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until = 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        if "reached the connection limit" not in str(record.msg):
            return True
        if time.monotonic() < self._quiet_until:
            return False
        self._quiet_until = time.monotonic() + SECONDS_BETWEEN_WARNINGS
        return True
