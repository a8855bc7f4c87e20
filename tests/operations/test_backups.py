import json
import os
import re
import shutil
import sqlite3
import sys
import threading
from contextlib import closing
from http.cookiejar import CookieJar
from types import SimpleNamespace
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener
from zipfile import ZipFile

import pytest

from main.operations.backups import back_up, read_manifest, restore
from main.operations.databases import BackupError
from tests import postgres
from tests.helpers import PASSWORD, ROOT, controls_of, form_of, run, serving
from tests.operations.freeze import RELEASES

FROZEN = RELEASES / "0.1" / "backup.zip"
A_STUDENT_WITH_A_GAME = f"""
from django.contrib.auth.models import User
from django.core.management import call_command
from main.models.courses import create_course
from tests.helpers import begin
call_command("migrate", verbosity=0)
course = create_course("Economics")
student = User.objects.create_user("student", password="{PASSWORD}")
student.groups.add(course.group)
for seed in range(20):
    begin(student, course, seed=seed)
"""
A_ROOM_IN_PLAY = """
from tests.matches.rooms import decide, games, playing
first, second = games(playing(2, "dilemma-1/default", table_size=2, pacing="table"))
for game in (first, second, first):
    decide(game)
"""
# Release 18 writes the first of these settings, and the second is unknown even to a server that has the first.
A_NEWER_PG_RESTORE = r"""
import pathlib, subprocess, sys
subprocess.run([REAL, *sys.argv[1:]], check=True)
[script] = [pathlib.Path(word.removeprefix("--file=")) for word in sys.argv if word.startswith("--file=")]
before, after = script.read_bytes().split(b"SET client_encoding", 1)
script.write_bytes(before + b"SET transaction_timeout = 0;\nSET a_later_setting = 0;\nSET client_encoding" + after)
"""


class Player(threading.Thread):
    """Plays turns over HTTP until told to stop."""

    def __init__(self, site):
        super().__init__()
        self.site, self.turns, self.game = site, 0, 1
        self.browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self.stopping = threading.Event()
        self.send("/accounts/login/", self.open("/accounts/login/"), username="student", password=PASSWORD)

    def open(self, path, data=None):
        with self.browser.open(self.site + path, data, timeout=60) as response:
            return SimpleNamespace(content=response.read(), url=response.url)

    def send(self, path, page, **fields):
        token = next(one["value"] for one in controls_of(page) if one.get("name") == "csrfmiddlewaretoken")
        return self.open(path, urlencode(form_of(page) | fields | {"csrfmiddlewaretoken": token}, True).encode())

    def play(self):
        while "/reports/" in (page := self.open(f"/games/{self.game}/")).url:
            self.game += 1
        after = self.send(f"/games/{self.game}/turn/", page)
        assert "/reports/" in after.url or form_of(after)["turn"] != form_of(page)["turn"]
        self.turns += 1

    def run(self):
        while self.turns < 40 and not self.stopping.wait(0.1):
            self.play()


def test_a_backup_taken_during_play_restores_and_replays(tmp_path):
    data, backup = tmp_path / "data", tmp_path / "backup.zip"
    done = run(data, "shell", "-c", A_STUDENT_WITH_A_GAME + A_ROOM_IN_PLAY, PYTHONPATH=str(ROOT))
    assert done.returncode == 0, done.stderr
    with serving(data, "--no-worker") as site:
        player = Player(site)
        player.play()
        player.start()
        done = run(data, "backup", backup)
        player.stopping.set()
        player.join()
        assert done.returncode == 0, done.stderr
        player.play()
        assert "Stop the server" in run(data, "restore", backup, "--replace").stderr
    assert backup.stat().st_mode & 0o777 == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["backup.zip", "data"]

    assert "add --replace" in run(data, "restore", backup).stderr
    done = run(data, "restore", backup, "--replace")
    assert "Accounts: 4. Courses: 2. Games: 22." in done.stdout, done.stderr
    done = run(data, "replay", "--all")
    confirmed = re.fullmatch(r"20 games and 1 table: (\d+) States and 2 steps confirmed.\n", done.stdout)
    assert 24 < int(confirmed[1]) < 24 + player.turns

    if postgres.SERVER_URL:  # A fault at the very end of the script undoes all of it.
        import psycopg

        with psycopg.connect(postgres.database_for(data), autocommit=True) as connection:
            connection.execute("CREATE SEQUENCE in_the_way")
            assert run(data, "backup", backup).returncode == 0
            connection.execute("UPDATE auth_user SET username = 'kept' WHERE username = 'student'")
        assert "nothing was changed" in run(data, "restore", backup, "--replace").stderr
        with psycopg.connect(postgres.database_for(data)) as connection:
            assert ("kept",) in connection.execute("SELECT username FROM auth_user").fetchall()


@pytest.mark.skipif(not postgres.SERVER_URL, reason="It runs with the tests on PostgreSQL.")
def test_programs_newer_than_the_server_restore_a_backup(tmp_path):
    import psycopg

    data, backup, newer = tmp_path / "data", tmp_path / "backup.zip", tmp_path / "pg_restore"
    newer.write_text(f"#!{sys.executable}\nREAL = {shutil.which('pg_restore')!r}\n{A_NEWER_PG_RESTORE}")
    newer.chmod(0o700)
    title = "Economics\nSET transaction_timeout = 0;"
    assert run(data, "shell", "-c", A_STUDENT_WITH_A_GAME, PYTHONPATH=str(ROOT)).returncode == 0
    with psycopg.connect(postgres.database_for(data)) as connection:
        connection.execute("UPDATE courseaffils_course SET title = %s", [title])
    assert run(data, "backup", backup).returncode == 0

    done = run(tmp_path / "other", "restore", backup, PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert "Accounts: 1. Courses: 1. Games: 20." in done.stdout, done.stderr
    with psycopg.connect(postgres.database_for(tmp_path / "other")) as connection:
        assert connection.execute("SELECT title FROM courseaffils_course").fetchall() == [(title,)]


def altered(path, **changes):
    with ZipFile(FROZEN) as frozen, ZipFile(path, "w") as backup:
        backup.writestr("manifest.json", json.dumps(json.loads(frozen.read("manifest.json")) | changes))
        backup.writestr("database", frozen.read("database"))
    return path


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format_version": 99}, "newer MVSim"),
        ({"release": "99.0.0"}, "Upgrade first"),
        ({"migrations": ["main.9999_later"]}, "main.9999_later"),
        ({"database": "Oracle"}, "backup of Oracle"),
        ({"format": "other"}, "not a backup"),
        ({"format_version": "1"}, "not a backup"),
    ],
)
def test_a_newer_or_foreign_backup_is_refused(changes, reason, tmp_path):
    with pytest.raises(BackupError, match=reason):
        restore(altered(tmp_path / "backup.zip", **changes), replace=True)


@pytest.mark.parametrize("length", [0, 10, 5000, -1])
def test_a_backup_that_was_cut_short_is_refused(length, tmp_path):
    (cut := tmp_path / "cut.zip").write_bytes(FROZEN.read_bytes()[:length])
    with pytest.raises(BackupError, match="damaged"):
        read_manifest(cut)


def test_a_ruined_database_is_replaced_only_by_a_whole_backup(tmp_path):
    (database := tmp_path / "mvsim.sqlite3").write_bytes(b"ruined" * 1000)
    content = bytearray(FROZEN.read_bytes())
    content[len(content) // 2] ^= 1
    (damaged := tmp_path / "damaged.zip").write_bytes(content)
    assert "is damaged" in run(tmp_path, "restore", damaged, "--replace", DATABASE_URL="").stderr
    assert database.read_bytes() == b"ruined" * 1000

    assert run(tmp_path, "restore", FROZEN, "--replace", DATABASE_URL="").returncode == 0
    with closing(sqlite3.connect(database)) as restored:
        assert restored.execute("SELECT count(*) FROM main_game").fetchone() == (5,)


def test_a_backup_never_replaces_another_kind_of_file(tmp_path):
    (thesis := tmp_path / "thesis.txt").write_text("Chapter 1")
    with pytest.raises(BackupError, match="left alone"):
        back_up(thesis)
    assert thesis.read_text() == "Chapter 1"
