"""The reader's time zone: the one fixed on their account page, or else their browser's, or else the site's."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

# static/site/times.js sets the cookie.
COOKIE = "zone"
SESSION_KEY = "zone"
LONGEST_ZONE = 64

_REGIONS = ("Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")


def zone_named(name: str) -> ZoneInfo | None:
    return _zone(name) if len(name) <= LONGEST_ZONE and re.fullmatch(r"[\w+-]+(/[\w+-]+)*", name, re.ASCII) else None


@lru_cache(maxsize=1024)
def _zone(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        return None


@cache
def zone_names() -> list[str]:
    """Those worth offering in a list."""
    return ["UTC", *sorted(name for name in available_timezones() if name.partition("/")[0] in _REGIONS)]


def in_words(name: str) -> str:
    return name.replace("_", " ")


def browser_zone(request: HttpRequest) -> ZoneInfo:
    return zone_named(request.COOKIES.get(COOKIE, "")) or timezone.get_default_timezone()


class ReadersZone:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with timezone.override(browser_zone(request)):
            return self.get_response(request)

    def process_view(self, request: HttpRequest, view: Any, *_arguments: Any) -> None:
        # The check for sign-in has read the session of such a view already, so this costs no query.
        if getattr(view, "login_required", True) and (fixed := zone_named(request.session.get(SESSION_KEY, ""))):
            timezone.activate(fixed)
