import logging
import socket
from io import StringIO

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.urls import reverse

from main.jobs import attempts
from main.models import Job
from main.operations import activity
from mvsim.logs import SafeFormatter, logging_settings
from tests.helpers import PASSWORD, send_plan, text_of


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(SafeFormatter("%(levelname)s %(message)s"))
    return caplog


@pytest.fixture
def dead_mail_server(settings):
    """A port of our own, on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = reserved.getsockname()
        yield


def test_sign_ins_are_logged_without_what_was_typed(client, student, log):
    for username, password in [(PASSWORD, "student"), ("student", "not it"), ("student", PASSWORD)]:
        client.post(reverse("login"), {"username": username, "password": password})
    assert [line for line in log.text.splitlines() if "Slow" not in line] == [
        "WARNING Sign-in failed: user=unknown from=127.0.0.1",
        f"WARNING Sign-in failed: user={student.pk} from=127.0.0.1",
        f"INFO Signed in: user={student.pk} from=127.0.0.1",
    ]


def test_actions_refusals_and_slow_requests_are_logged(as_teacher, as_student, course, game, log, monkeypatch):
    monkeypatch.setattr(activity, "SLOW_SECONDS", 1000)
    send_plan(as_student, game)
    assert log.text == ""
    as_teacher.post(reverse("add_section", args=[course.pk]), {"name": "Tuesday"})
    as_teacher.get(reverse("export_grades", args=[course.pk]))
    as_student.get(reverse("people", args=[course.pk]))
    monkeypatch.setattr(activity, "SLOW_SECONDS", 0)
    as_student.get(reverse("my_games", args=[course.pk]))
    assert [line.partition(" course_id")[0] for line in log.text.splitlines()] == [
        "INFO Action: POST add_section",
        "INFO Download: GET export_grades",
        "WARNING Refused: GET people",
        "WARNING Slow: GET my_games",
    ]
    assert f"people course_id={course.pk} user={game.player_id} from=127.0.0.1 status=404" in log.text


def test_a_failed_job_is_logged(course, student, log):
    job = Job.objects.create(course=course, owner=student, kind="experiment", parameters={})
    attempts.end(Job.objects.all(), Job.Status.FAILED, failure="No such bot.")
    assert f"Job failed: job={job.pk} reason='No such bot.'" in log.text


def test_nobodys_text_starts_a_line_and_secrets_are_hidden(log):
    forged = "x\nINFO Signed in\r\x1b[2J\u2028"
    try:
        raise ValueError(f"{forged} row (8675309123456789012) at postgres://mvsim:hunter2@db/mvsim")
    except ValueError:
        logging.getLogger("main").exception("%s /accounts/reset/MQ/abc-123/ /accounts/link/t0ken/ /join/BCDF", forged)
    first, *rest = log.text.splitlines()
    assert first.startswith(r"ERROR x\nINFO Signed in\r\x1b[2J\u2028")
    assert {line[:3] for line in rest} == {"  |"}
    assert log.text.count("[hidden]") >= 5
    assert not any(secret in first + rest[-1] for secret in ("8675309", "hunter2", "abc-123", "t0ken", "BCDF"))


def test_the_level_is_a_setting():
    assert logging_settings("error")["root"]["level"] == "ERROR"
    assert logging_settings("debug")["root"]["level"] == "WARNING"
    with pytest.raises(ImproperlyConfigured, match="MVSIM_LOG_LEVEL"):
        logging_settings("loud")


@pytest.mark.parametrize("address", ["student@example.org", "nobody@example.org"])
def test_a_dead_mail_server_gives_a_clear_page_and_line(address, dead_mail_server, client, student, log):
    response = client.post(reverse("password_reset"), {"email": address})
    assert (response.status_code, "cannot send mail" in text_of(response)) == (503, True)
    assert address.encode() in response.content
    assert "Mail cannot be sent through 127.0.0.1" in log.text


def test_check_mail_sends_a_message(mailoutbox):
    call_command("check_mail", "admin@example.org", stdout=StringIO())
    assert [message.to for message in mailoutbox] == [["admin@example.org"]]


def test_check_mail_says_why_it_failed(dead_mail_server):
    with pytest.raises(CommandError, match="Connection refused"):
        call_command("check_mail", "admin@example.org")
