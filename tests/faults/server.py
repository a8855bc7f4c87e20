"""A real server with a database of its own, one student, and ways to break them."""

import os
import re
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import pytest
from django.urls import reverse

from tests import postgres
from tests.helpers import MANAGE, environment, form_of, run

CSRF_TOKEN = "t" * 32
SET_UP = """
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from main.models import Configuration, Offering
from main.models.courses import create_course

call_command("migrate", verbosity=0)
Configuration.objects.get(key="village-1").make_default()
course, student, client = create_course("Faults"), User.objects.create_user("student"), Client()
student.groups.add(course.group)
client.force_login(student, "django.contrib.auth.backends.ModelBackend")
offering = Offering.objects.get(state__key="village-1/default")
print(client.cookies["sessionid"].value, course.pk, offering.pk, offering.state_id)
"""


class Answer(NamedTuple):
    status_code: int
    url: str
    content: bytes


class Server:
    def __init__(self, data_dir):
        self.data_dir, self.file = data_dir, data_dir / "mvsim.sqlite3"
        made = run(data_dir, "shell", "--verbosity=0", "--command", SET_UP)
        assert made.returncode == 0, made.stderr
        self.session, self.course, self.offering, self.state = made.stdout.split()

    def start(self):
        env = environment(self.data_dir, DJANGO_SETTINGS_MODULE="tests.faults.settings")
        # A limit on the size of files would cut a log short as well.
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "encoding": "utf-8"}
        self.process = subprocess.Popen([*MANAGE, "serve", "--port", "0"], env=env, **pipes)
        self.port = int(re.search(r"http://\S+:(\d+)/", self.process.stdout.readline())[1])

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def ask(self, path, form=None):
        headers = {"Cookie": f"sessionid={self.session}; csrftoken={CSRF_TOKEN}"}
        body = form and urlencode({"csrfmiddlewaretoken": CSRF_TOKEN} | form, doseq=True)
        if form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("POST" if form else "GET", path, body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.getheader("Location", ""), response.read())

    def begin(self):
        started = self.ask(reverse("start_game", args=[self.course, self.offering]), {"start": ""})
        return int(re.search(r"\d+", started.url)[0])

    def plan(self, game):
        return form_of(self.ask(f"/games/{game}/"))

    def connect(self):
        if not postgres.SERVER_URL:
            return closing(sqlite3.connect(self.file))
        import psycopg

        return closing(psycopg.connect(postgres.database_for(self.data_dir)))

    def column(self, query):
        with self.connect() as database:
            return [row[0] for row in database.execute(query)]

    def turns(self, game):
        return self.column(f"SELECT turn FROM main_state WHERE game_id = {game} ORDER BY turn")

    @contextmanager
    def locked(self):
        with self.connect() as database:
            database.execute("LOCK TABLE django_session" if postgres.SERVER_URL else "BEGIN IMMEDIATE")
            yield

    @contextmanager
    def full(self):
        """PostgreSQL is made read-only, as hosts do when its disk fills."""
        if postgres.SERVER_URL:
            with self._altered("SET default_transaction_read_only = on", "RESET default_transaction_read_only"):
                yield
            return
        resource = pytest.importorskip("resource")
        if not hasattr(resource, "prlimit"):
            pytest.skip("Only Linux can limit another process's files.")
        soft, hard = resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (1, hard))
        try:
            yield
        finally:
            resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (soft, hard))

    @contextmanager
    def gone(self):
        if postgres.SERVER_URL:
            with self._altered("ALLOW_CONNECTIONS false", "ALLOW_CONNECTIONS true"):
                yield
            return
        elsewhere = self.file.rename(self.data_dir / "elsewhere")
        try:
            yield
            assert not self.file.exists()
        finally:
            os.replace(elsewhere, self.file)

    @contextmanager
    def _altered(self, change, undoing):
        name = urlsplit(postgres.database_for(self.data_dir)).path[1:]

        def alter(clause):
            postgres.execute(f"ALTER DATABASE {name} {clause}")
            postgres.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name])

        alter(change)
        try:
            yield
        finally:
            alter(undoing)
