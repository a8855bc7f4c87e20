"""Keeps a serving process from using an SQLite file that has gone.

Left alone, SQLite goes on writing to a deleted file, and makes an empty one at the next connection. Either would lose
turns that had been acknowledged.
"""

import os
import sqlite3
from pathlib import Path
from typing import Any

from django.core.signals import request_started
from django.db import connection


class WatchfulConnection(sqlite3.Connection):
    def __init__(self, database: str | Path, *args: Any, **kwargs: Any) -> None:
        self._path = Path(database).absolute()
        super().__init__(f"{self._path.as_uri()}?mode=rw", *args, **kwargs)
        self._opened = self._identity()

    @property
    def has_lost_its_file(self) -> bool:
        return self._identity() != self._opened

    def cursor(self, *args: Any, **kwargs: Any) -> Any:
        self._require_the_file()
        return super().cursor(*args, **kwargs)

    def commit(self) -> None:
        self._require_the_file()
        super().commit()

    def _require_the_file(self) -> None:
        if self.has_lost_its_file:
            raise sqlite3.OperationalError(f"{self._path} has been removed or replaced")

    def _identity(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self._path)
        except OSError:
            return None
        return status.st_dev, status.st_ino


def watch_the_file() -> None:
    """For the rest of this process, in every thread. Call it once the database has been made."""
    if connection.vendor == "sqlite" and not connection.is_in_memory_db():  # type: ignore[attr-defined]
        connection.settings_dict["OPTIONS"]["factory"] = WatchfulConnection
        connection.close()
        request_started.connect(_let_go_of_a_lost_file)


def _let_go_of_a_lost_file(**kwargs: Any) -> None:
    if isinstance(connection.connection, WatchfulConnection) and connection.connection.has_lost_its_file:
        connection.close()
