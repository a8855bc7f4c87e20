"""Jobs that the first release left unfinished."""

import lzma
import sqlite3
from contextlib import closing
from uuid import uuid4

import pytest

from tests.helpers import ROOT, run
from tests.operations.freeze import RELEASES

FINISH = """
from django.db import connection
from main.jobs import attempts
from main.models import Job
from tests.helpers import run_jobs
attempts.recover()
run_jobs()
tables = connection.introspection.table_names()
print([job.status for job in Job.objects.all()], [name for name in tables if "task" in name])
"""


@pytest.mark.jobs
def test_waiting_and_running_jobs_finish_after_the_upgrade(tmp_path):
    database = tmp_path / "mvsim.sqlite3"
    database.write_bytes(lzma.decompress((RELEASES / "0.1" / "database.sqlite3.xz").read_bytes()))
    with closing(sqlite3.connect(database)) as old, old:
        for pk, status in ((1, "waiting"), (2, "running")):
            change = "UPDATE main_job SET status = ?, task_id = ?, heartbeat = '2020-01-01 00:00:00' WHERE id = ?"
            old.execute(change, (status, uuid4().hex, pk))
    assert run(tmp_path, "migrate", DATABASE_URL="").returncode == 0
    done = run(tmp_path, "shell", "--no-imports", "-c", FINISH, DATABASE_URL="", PYTHONPATH=str(ROOT))
    assert done.stdout == "['done', 'done'] []\n", done.stderr
