"""A throwaway site with the real settings, called through WSGI with no socket or test client in between."""

import io
import logging
import os
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode
from wsgiref.util import setup_testing_defaults

import django
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.test import Client

CSRF_SECRET = "b" * 32


@contextmanager
def temporary_site(database_url: str = "") -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="mvsim.settings", MVSIM_DATA_DIR=folder, DATABASE_URL=database_url)
        django.setup()
        logging.disable(logging.INFO)  # Sign-ins and actions would be logged among the tables.
        call_command("migrate", verbosity=0)
        yield
        connection.close()


def village_assignment(course: Any, version: int = 1) -> Any:
    """The default village of this version, which a new course offers only if it is the newest."""
    from main.models import Assignment, State  # These need Django to be set up.

    state = State.objects.get(key=f"village-{version}/default")
    return Assignment.objects.get_or_create(section=course.sections.get(is_default=True), state=state)[0]


def cookies_of(user: Any) -> str:
    """The Cookie header of a browser in which the user has signed in."""
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return f"sessionid={client.cookies['sessionid'].value}; csrftoken={CSRF_SECRET}"


class Visitor:
    def __init__(self, user: Any) -> None:
        self.cookies = cookies_of(user)
        self.application = get_wsgi_application()

    def cpu_time(self, path: str, form: Mapping[str, Any] | None = None, expect: int = 200) -> float:
        """The seconds of CPU that one request takes."""
        path, _mark, query = path.partition("?")
        body = urlencode({**form, "csrfmiddlewaretoken": CSRF_SECRET}, doseq=True).encode() if form else b""
        environ: dict[str, Any] = {
            "REQUEST_METHOD": "POST" if form else "GET",
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "HTTP_COOKIE": self.cookies,
            "HTTP_X_REQUESTED_WITH": "fetch",
            "CONTENT_TYPE": "application/x-www-form-urlencoded",
            "CONTENT_LENGTH": str(len(body)),
            "wsgi.input": io.BytesIO(body),
        }
        setup_testing_defaults(environ)
        start = time.process_time()
        response = self.application(environ, lambda *_: lambda _: None)
        for _chunk in response:  # A streamed response does its work as it is read.
            pass
        response.close()
        elapsed = time.process_time() - start
        if response.status_code != expect:
            raise RuntimeError(f"{path} answered {response.status_code}, not {expect}.")
        return elapsed
