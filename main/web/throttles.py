"""How often things may be tried. docs/site/sign-in.md states these limits."""

import hashlib
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from ipaddress import IPv6Address, ip_network
from typing import Any, NamedTuple, TypeVar

from django.http import HttpRequest
from django.utils import timezone

from main.models import Strike
from main.web.proxy import parsed_address

Response = TypeVar("Response")


def client_network(request: HttpRequest) -> str:
    """The client's address, or for IPv6 its /64, in which one machine can take any address that it likes."""
    address = parsed_address(request.META.get("REMOTE_ADDR", ""))
    if isinstance(address, IPv6Address):
        address = ip_network((address, 64), strict=False).network_address
    return str(address or "0.0.0.0")


def strikes(key: str) -> int:
    return Strike.objects.filter(key=key, expires__gt=timezone.now()).count()


def strike(key: str, attempt: object, lasts: timedelta) -> None:
    now = timezone.now()
    Strike.objects.filter(expires__lte=now).delete()
    digest = hashlib.sha256(ascii(attempt).encode()).hexdigest()
    Strike.objects.bulk_create([Strike(key=key, attempt=digest, expires=now + lasts)], ignore_conflicts=True)


class Rate(NamedTuple):
    """For one user. Each process keeps its own count, in memory, as it is that process's time that is at stake."""

    name: str
    a_minute: int


CHARTS = Rate("charts", 120)
FORECASTS = Rate("forecasts", 300)
EXPORTS = Rate("exports", 60)
NEW_GAMES = Rate("new games", 60)

# When each user's allowance will be whole again.
_whole_at: dict[tuple[str, int | None], float] = {}
_spending = threading.Lock()


class TooFast(Exception):
    """main.web.middleware answers it with a 429."""


def spend(request: HttpRequest, rate: Rate) -> None:
    """A minute's allowance may go at once, and comes back evenly."""
    key, now = (rate.name, request.user.pk), time.monotonic()
    with _spending:
        owed = max(_whole_at.get(key, now) - now, 0) + 60 / rate.a_minute
        if round(owed, 6) > 60:
            raise TooFast
        _whole_at[key] = now + owed


def limited_to(rate: Rate) -> Callable[[Callable[..., Response]], Callable[..., Response]]:
    """Each request to the view spends from the user's allowance, which views with the same rate share."""

    def decorate(view: Callable[..., Response]) -> Callable[..., Response]:
        @wraps(view)
        def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
            spend(request, rate)
            return view(request, *args, **kwargs)

        return limited

    return decorate


def forget_rates() -> None:
    _whole_at.clear()
