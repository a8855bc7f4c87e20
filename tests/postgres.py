"""Tests use PostgreSQL when MVSIM_TEST_DATABASE_URL names a server on which they may create databases.

`python -m tests.postgres [PYTEST'S ARGUMENTS]` runs them so, on a throwaway server unless the variable is set.
"""

import atexit
import os
import secrets
import signal
import subprocess
import sys
from contextlib import nullcontext
from functools import cache
from urllib.parse import urlsplit

from tests.postgres_cluster import cluster, programs

VARIABLE = "MVSIM_TEST_DATABASE_URL"
SERVER_URL = os.environ.get(VARIABLE, "")
# The tests marked `database`: those that lock, search JSON, write in bulk or share a database between processes.
DATABASE_TESTS = (
    "tests/live/afterwards/test_room_debrief.py::test_a_change_of_rule",
    "tests/live/afterwards/test_room_debrief.py::test_results_keep",
    "tests/live/afterwards/test_room_data.py::test_an_erased",
    "tests/commands/test_first_run.py",
    "tests/commands/test_processes.py",
    "tests/courses/test_copying.py::test_a_copy",
    "tests/assignments/test_files.py::test_faculty",
    "tests/faults/test_server.py",
    "tests/jobs/test_queue.py",
    "tests/lti/test_grades.py",
    "tests/lti/test_members.py",
    "tests/lti/test_picking.py",
    "tests/lti/test_setting_up.py",
    "tests/operations/test_backups.py",
    "tests/operations/test_student_data.py",
    "tests/security/test_throttles.py",
    "tests/admin/test_admin_variables.py",
    "tests/results/test_class_debrief.py",
    "tests/web/test_databases.py",
    "tests/results/test_exports.py",
    "tests/play/test_games.py",
    "tests/results/test_high_scores.py",
    "tests/configurations/test_installation.py",
    "tests/people/test_joining.py",
    "tests/assignments/test_setting.py",
    "tests/play/test_playing.py",
    "tests/debrief/test_replay.py",
    "tests/results/test_results.py",
    "tests/rosters/test_rosters.py",
    "tests/tournaments/test_tournaments.py",
    "tests/debrief/test_what_if.py",
)


def url_of(database):
    return urlsplit(SERVER_URL)._replace(path=f"/{database}").geturl()


def unused_name():
    return f"mvsim_test_{secrets.token_hex(6)}"


def execute(statement, parameters=None):
    """As the server's owner, outside any transaction."""
    import psycopg

    with psycopg.connect(SERVER_URL, autocommit=True) as connection:
        connection.execute(statement, parameters)


@cache
def database_for(data_dir):
    """The URL of the database that goes with this data folder. It is empty at first."""
    name = unused_name()
    execute(f"CREATE DATABASE {name}")
    atexit.register(execute, f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
    return url_of(name)


def main(arguments):
    if not SERVER_URL and not programs():
        print(f"The tests on PostgreSQL were not run. Install its server, or set {VARIABLE}.")
        return 1 if os.environ.get("CI") else 0
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with nullcontext(SERVER_URL) if SERVER_URL else cluster() as url:
        return subprocess.call([sys.executable, "-m", "pytest", *arguments], env=os.environ | {VARIABLE: url})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
