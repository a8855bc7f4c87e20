"""Logs who did what. People and things appear by number, so that the log holds no name and nothing that was typed."""

import logging
import time
from collections.abc import Callable
from typing import Any

from axes.signals import user_locked_out
from django.contrib.auth import signals
from django.contrib.auth.models import User
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponseBase

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponseBase]

USER_ID = "mvsim.user_id"
SLOW_SECONDS = 2.0
REFUSALS = {400, 403, 413, 429}
# Turns are in the database, and would drown the rest. Signing in and out have lines of their own.
ROUTINE = {"submit_turn", "forecast", "login", "logout", "admin:login", "admin:logout"}


class RequestLog:
    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        began = time.monotonic()
        response = self.get_response(request)
        seconds = time.monotonic() - began
        level, what = _classify(request, response, seconds)
        if logger.isEnabledFor(level):
            logger.log(level, "%s: %s status=%d ms=%d", what, _described(request), response.status_code, seconds * 1000)
        return response

    def process_view(self, request: HttpRequest, *args: Any) -> None:
        """Note who is asking before the view runs: afterwards, the database may be what has failed."""
        request.META[USER_ID] = request.user.pk


log_requests = RequestLog


def _classify(request: HttpRequest, response: HttpResponseBase, seconds: float) -> tuple[int, str]:
    status, route = response.status_code, request.resolver_match
    if status >= 500:
        return logging.ERROR, "Failed"
    # The loaders answer 404 to someone who may not see a thing. An address that is no route is only noise.
    if status in REFUSALS or (status == 404 and route):
        return logging.WARNING, "Refused"
    if seconds >= SLOW_SECONDS:
        return logging.WARNING, "Slow"
    if request.method == "POST" and status < 400 and route and route.view_name not in ROUTINE:
        return logging.INFO, "Action"
    if response.get("Content-Disposition", "").startswith("attachment"):
        return logging.INFO, "Download"
    return logging.DEBUG, "Request"


def _described(request: HttpRequest) -> str:
    route = request.resolver_match
    # Other parts of an address may be tokens or join codes.
    parts = route.kwargs.items() if route else ()
    ids = [f"{name}={value}" for name, value in parts if name.endswith("_id") and str(value).isdigit()]
    user = request.META.get(USER_ID) or "-"
    return " ".join([str(request.method), route.view_name if route else "-", *ids, f"user={user}", _origin(request)])


def _origin(request: HttpRequest | None) -> str:
    return f"from={(request and request.META.get('REMOTE_ADDR')) or '-'}"


def _account(username: str | None) -> int | str:
    """The id for a typed username. The text itself is never logged: it may be a password in the wrong box."""
    typed = (username or "").replace("\0", "")
    return User.objects.filter(username=typed).values_list("pk", flat=True).first() or "unknown"


@receiver(signals.user_logged_in)
def _signed_in(request: HttpRequest, user: User, **kwargs: Any) -> None:
    logger.info("Signed in: user=%s %s", user.pk, _origin(request))


@receiver(signals.user_logged_out)
def _signed_out(request: HttpRequest, user: User | None, **kwargs: Any) -> None:
    if user:
        logger.info("Signed out: user=%s %s", user.pk, _origin(request))


@receiver(signals.user_login_failed)
def _not_signed_in(credentials: dict[str, Any], request: HttpRequest | None = None, **kwargs: Any) -> None:
    logger.warning("Sign-in failed: user=%s %s", _account(credentials.get("username")), _origin(request))


@receiver(user_locked_out)
def _locked_out(request: HttpRequest, username: str | None, **kwargs: Any) -> None:
    logger.warning("Locked out: user=%s %s", _account(username), _origin(request))
