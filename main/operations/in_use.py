"""Tells a restore whether another process of this machine uses the database.

Every process takes a shared lock when it first connects, and keeps it until it ends: an idle server may have no
connection, but still has its caches. The system drops the lock of a process that is killed.
"""

import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper

if sys.platform != "win32":
    import fcntl

_held: set[Path] = set()


def share(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    path = _lock_file(connection)
    if path not in _held and not _lock(path, alone=False):
        connection.close()
        raise OperationalError("a backup is being restored")


def take_over(connection: BaseDatabaseWrapper) -> bool:
    """Keep others from the database until this process ends. False if one of them is using it."""
    return _lock(_lock_file(connection), alone=True)


def _lock_file(connection: BaseDatabaseWrapper) -> Path:
    name = str(connection.settings_dict["NAME"])
    if connection.vendor == "sqlite" and "memory" not in Path(name).name:
        return Path(f"{name}.lock").resolve()
    return Path(settings.MVSIM_DATA_DIR) / "database.lock"


def _lock(path: Path, alone: bool) -> bool:
    if sys.platform != "win32":  # Windows itself refuses to replace a file that is open.
        try:
            fcntl.flock(_descriptor(path), (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError:
            pass  # A folder that is read-only, or that has no locks, must not stop the site.
    _held.add(path)
    return True


@cache
def _descriptor(path: Path) -> int:
    return os.open(path, os.O_RDONLY | os.O_CREAT, 0o644)
