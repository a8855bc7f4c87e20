"""Tells a failing database from other faults, and keeps what a failed request had posted."""

import logging
import secrets
import threading
from http import HTTPStatus
from urllib.parse import parse_qsl

from django import db
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from engine.registry import UnknownEngine

logger = logging.getLogger(__name__)

TRIAL_BYTES = 100_000
"""More than a turn takes."""
_OUR_MISTAKES = (db.IntegrityError, db.DataError, db.ProgrammingError, db.NotSupportedError)
_in_doubt = threading.Event()


def is_outage(error: BaseException | None) -> bool:
    """Causes count too: Django reports a session that it could not save as one that was deleted."""
    while error is not None:
        # One without a cause is Django's own, such as for an update that found no row.
        if isinstance(error, db.OperationalError) or (isinstance(error, db.Error) and error.__cause__):
            return not isinstance(error, _OUR_MISTAKES)
        error = error.__context__
    return False


def note_outage() -> None:
    _in_doubt.set()


def check_database() -> None:
    """Raises if it is gone or locked. Only a write shows that it is full, so one is tried after any failure."""
    with db.transaction.atomic():
        Session.objects.exists()
    if _in_doubt.is_set():
        padding = secrets.token_hex(TRIAL_BYTES // 2)
        Session.objects.create(
            session_key=secrets.token_hex(16), session_data=padding, expire_date=timezone.now()
        ).delete()
        _in_doubt.clear()


def fields_to_resend(request: HttpRequest) -> list[tuple[str, str]]:
    """In their order, which Deform needs. Nothing of a form with a password or a file, which cannot be sent again.

    The CSRF token is the one that was posted, so a forged form gains nothing by being shown again.
    """
    try:
        if request.method != "POST" or not request.POST or request.FILES:
            return []
        if request.content_type == "multipart/form-data":
            fields = [(name, value) for name, values in request.POST.lists() for value in values]
        else:
            text = request.body.decode(errors="replace")
            fields = parse_qsl(text, keep_blank_values=True, max_num_fields=settings.DATA_UPLOAD_MAX_NUMBER_FIELDS)
    except (BadRequest, MultiPartParserError, SuspiciousOperation, UnreadablePostError, ValueError):
        return []
    return [] if any("password" in name.lower() for name, _value in fields) else fields


class ExplainMissingEngine(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, UnknownEngine):
            return None
        logger.warning("%r cannot be served. %s", request.path, error)
        return render(request, "games/no_engine.html", status=HTTPStatus.CONFLICT)
