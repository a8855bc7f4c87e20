"""Copying a whole database out and in, by its own means."""

import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress
from itertools import takewhile
from pathlib import Path
from typing import Protocol

from django.conf import settings
from django.core.management import call_command
from django.db import connection


class BackupError(Exception):
    """Its message is for the admin."""


class Database(Protocol):
    name: str

    def workplace(self) -> Path:
        """The folder in which to unpack a backup."""

    def has_other_clients(self) -> bool:
        """Those that the lock in `in_use` cannot know of."""

    def dump(self, copy: Path) -> None:
        """Write the data as it stood at one moment, while others go on using it."""

    def load(self, copy: Path) -> None:
        """Replace all the data or none, and migrate it."""


class SQLite:
    name = "SQLite"

    def __init__(self) -> None:
        self.path = Path(connection.settings_dict["NAME"]).resolve()

    def workplace(self) -> Path:
        return self.path.parent

    def has_other_clients(self) -> bool:
        return False

    def dump(self, copy: Path) -> None:
        connection.ensure_connection()
        with closing(sqlite3.connect(copy)) as target:
            connection.connection.backup(target)
            target.execute("PRAGMA journal_mode=DELETE")
            # Free pages may still hold what was erased.
            target.execute("VACUUM")

    def load(self, copy: Path) -> None:
        with closing(sqlite3.connect(copy)) as source:
            if source.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise BackupError("The database in the backup is damaged. Nothing was changed.")
        self._migrate(copy)
        copy.chmod(0o600)
        # With its journal folded in, the old database is whole until the moment that it is replaced.
        if self.path.exists():
            with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(self.path)) as old:
                old.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        for journal in ("wal", "shm", "journal"):
            Path(f"{self.path}-{journal}").unlink(missing_ok=True)
        put_in_place(copy, self.path)

    def _migrate(self, copy: Path) -> None:
        connection.close()
        connection.settings_dict["NAME"] = copy
        try:
            _migrate("Nothing was changed.")
        finally:
            connection.close()
            connection.settings_dict["NAME"] = self.path


class PostgreSQL:
    name = "PostgreSQL"

    def workplace(self) -> Path:
        return Path(settings.MVSIM_DATA_DIR)

    def has_other_clients(self) -> bool:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
                " AND backend_type = 'client backend'"
            )
            return cursor.fetchone() is not None

    def dump(self, copy: Path) -> None:
        self._run_on_database("pg_dump", "--format=custom", "--compress=0", f"--file={copy}")

    def load(self, copy: Path) -> None:
        # pg_restore --clean would leave a later release's tables behind, so psql drops and restores in one transaction.
        script = copy.with_suffix(".sql")
        _run("pg_restore", ["--no-owner", "--no-acl", "--no-comments", f"--file={script}", str(copy)])
        _skip_unknown_settings(script)
        tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
        connection.close()
        drop = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
        options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--single-transaction"]
        self._run_on_database("psql", *options, *drop, f"--file={script}")
        _migrate("The data is restored. Put the fault right, and run: mvsim migrate")

    def _run_on_database(self, program: str, *options: str) -> None:
        (_psql, *address), secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
        _run(program, ["--no-password", *options, *address], secrets)


def _skip_unknown_settings(script: Path) -> None:
    """pg_restore opens with the settings of its own release. An older server lacks some, like transaction_timeout."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT lower(name) FROM pg_settings")
        known = {name.encode() for (name,) in cursor.fetchall()}
    with script.open("rb+") as file:
        opening = list(takewhile(lambda line: not line.startswith(b"-- Name: "), file))
        file.seek(0)
        for line in opening:
            setting = re.match(rb"SET (\w+) = ", line)
            # A comment of the same length, so that the data after it need not be copied.
            file.write(b"--" + line[2:] if setting and setting[1].lower() not in known else line)


def site_database() -> Database:
    if connection.vendor not in ("sqlite", "postgresql"):
        raise BackupError(f"Backups are for SQLite and PostgreSQL. Use the tools of {connection.display_name}.")
    return SQLite() if connection.vendor == "sqlite" else PostgreSQL()


def put_in_place(draft: Path, path: Path) -> None:
    """After a power cut too, `path` is either what it was or the whole draft."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    with suppress(OSError):  # Windows cannot open a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)


def _migrate(if_it_fails: str) -> None:
    try:
        call_command("migrate", verbosity=0, interactive=False)
    except Exception as error:
        raise BackupError(f"The backup could not be brought up to date: {error}. {if_it_fails}") from error


def _run(program: str, arguments: list[str], secrets: dict[str, str] | None = None) -> None:
    path = shutil.which(program)
    if path is None:
        raise BackupError(f"{program} is not on PATH. On Debian, install postgresql-client.")
    environment = {**os.environ, **(secrets or {})}
    done = subprocess.run([path, *arguments], env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        reason = done.stderr.strip()[-2000:]
        if "unsupported version" in reason:
            reason += "\nA newer pg_dump made this backup. Put a pg_restore and a psql that are as new on PATH."
        raise BackupError(f"{program} failed, and nothing was changed.\n{reason}")
