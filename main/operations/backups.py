"""A backup is a ZIP file of a manifest and a copy of the database."""

import json
import re
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from main.operations import in_use
from main.operations.databases import BackupError, put_in_place, site_database

FORMAT, FORMAT_VERSION = "mvsim-backup", 1
MANIFEST, DATABASE = "manifest.json", "database"
MOST_MANIFEST_BYTES = 1_000_000
# What zipfile and json raise for a file that is cut short, altered or something else.
_UNREADABLE = (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError)


@dataclass(frozen=True)
class Manifest:
    release: str
    made: str
    database: str
    migrations: list[str]


def back_up(path: Path) -> None:
    database = site_database()
    with _explained(f"Cannot write {path}"):
        if path.exists() and not _is_backup(path):
            raise BackupError(f"{path} exists and is not a backup, so it was left alone. Choose another name.")
        applied = sorted(f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations())
        if not applied:
            raise BackupError("The database is empty. Set MVSIM_DATA_DIR and DATABASE_URL as they are for the site.")
        manifest = Manifest(version("mvsim"), timezone.now().isoformat(timespec="seconds"), database.name, applied)
        heading = {"format": FORMAT, "format_version": FORMAT_VERSION}
        with TemporaryDirectory(prefix=".mvsim-backup-", dir=path.parent) as folder:
            copy, draft = Path(folder, DATABASE), Path(folder, "draft")
            database.dump(copy)
            with ZipFile(draft, "w", ZIP_DEFLATED) as backup:
                backup.writestr(MANIFEST, json.dumps(heading | asdict(manifest), indent=1))
                backup.write(copy, DATABASE)
            draft.chmod(0o600)
            put_in_place(draft, path)


def restore(path: Path, replace: bool) -> Manifest:
    database = site_database()
    with _explained(f"Cannot restore {path}"):
        manifest = read_manifest(path)
        _refuse_if_newer(manifest)
        if manifest.database != database.name:
            raise BackupError(f"This is a backup of {manifest.database}, and the site uses {database.name}.")
        if not in_use.take_over(connection) or database.has_other_clients():
            raise BackupError("The database is in use. Stop the server and its workers first. Nothing was changed.")
        if not replace and _holds_data():
            raise BackupError("The database already holds data. To lose that for the backup’s, add --replace.")
        with TemporaryDirectory(prefix=".mvsim-restore-", dir=database.workplace()) as folder:
            copy = Path(folder, DATABASE)
            # Reading a member to its end checks its CRC.
            with _opened(path) as backup, backup.open(DATABASE) as packed, copy.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            database.load(copy)
    return manifest


def read_manifest(path: Path) -> Manifest:
    with _opened(path) as backup, backup.open(MANIFEST) as file:
        fields = json.loads(file.read(MOST_MANIFEST_BYTES))
        if fields["format"] != FORMAT:
            raise ValueError
        if fields["format_version"] > FORMAT_VERSION:
            raise BackupError(f"A newer MVSim made this backup, in format {fields['format_version']}. Upgrade first.")
        migrations = [str(name) for name in fields["migrations"]]
        return Manifest(str(fields["release"]), str(fields["made"]), str(fields["database"]), migrations)


def _is_backup(path: Path) -> bool:
    try:
        return path.is_file() and bool(read_manifest(path))
    except BackupError:
        return False


def _refuse_if_newer(manifest: Manifest) -> None:
    ours = version("mvsim")
    if _numbers(manifest.release) > _numbers(ours):
        raise BackupError(f"MVSim {manifest.release} made this backup, and this is {ours}. Upgrade first.")
    loader = MigrationLoader(None)
    known = {key for own, migration in loader.disk_migrations.items() for key in [own, *migration.replaces]}
    for applied in manifest.migrations:
        app, _dot, name = applied.partition(".")
        if app in loader.migrated_apps and (app, name) not in known:
            raise BackupError(f"A newer installation made this backup: it has the migration {applied}. Upgrade first.")


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", release)[:3]]


def _holds_data() -> bool:
    """A database that has only been migrated holds none. One that cannot be read may."""
    try:
        return bool(connection.introspection.table_names()) and (User.objects.exists() or Course.objects.exists())
    except DatabaseError:
        return True


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as backup:
            yield backup
    except _UNREADABLE:
        raise BackupError(f"{path} is damaged, or is not a backup of MVSim. Nothing was changed.") from None


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BackupError(f"{failure}: {error.strerror or error}.") from None
    except (DatabaseError, sqlite3.Error) as error:
        raise BackupError(f"{failure}. The database says: {str(error).strip()}") from None
