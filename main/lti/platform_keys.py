"""A platform's public keys: kept in the database, and fetched again when they are old or do not fit a token."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from main.lti.claims import Json, identifier, list_or_empty, object_or_empty
from main.lti.client import PlatformFault, TooSlow, Unreadable, calling, object_in
from main.models import LmsPlatform
from main.web import throttles

SECONDS_TO_ANSWER = 5.0
FRESH_FOR = timedelta(hours=1)
USABLE_FOR = timedelta(days=1)
"""While the platform cannot be asked."""
REST_AFTER_A_TIME_OUT = timedelta(seconds=15)
MOST_FETCHES_A_MINUTE = 20
MOST_KEYS = 50

logger = logging.getLogger(__name__)

_fetching: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)


def key_sets(platform: LmsPlatform) -> Iterator[list[Json]]:
    """The stored keys, and new ones only if the caller asks for more. Raises PlatformFault."""
    age = timezone.now() - platform.keys_fetched if platform.keys_fetched else timedelta.max
    if age < FRESH_FOR:
        yield platform.keys
    try:
        yield _refreshed(platform)
    except PlatformFault as fault:
        if FRESH_FOR <= age < USABLE_FOR:
            logger.warning("Trying the old keys of LMS platform %d: %s", platform.pk, fault)
            yield platform.keys
        raise


def _refreshed(platform: LmsPlatform) -> list[Json]:
    """A class that launches at once causes one fetch, and a silent platform is waited for once."""
    fetches, time_outs = f"fetches of LMS keys {platform.pk}", f"time-outs of LMS keys {platform.pk}"
    stored = LmsPlatform.objects.filter(pk=platform.pk)
    with _fetching[platform.pk]:
        if (latest := stored.first()) and latest.keys_fetched != platform.keys_fetched:
            return list(latest.keys)
        if throttles.strikes(time_outs):
            raise TooSlow
        if throttles.strikes(fetches) >= MOST_FETCHES_A_MINUTE:
            raise PlatformFault(_("MVSim has asked for the LMS’s keys too often in the last minute."))
        throttles.strike(fetches, timezone.now(), timedelta(minutes=1))
        try:
            keys = _fetch(platform)
        except TooSlow:
            throttles.strike(time_outs, timezone.now(), REST_AFTER_A_TIME_OUT)
            raise
        stored.update(keys=keys, keys_fetched=timezone.now())
        return keys


def _fetch(platform: LmsPlatform) -> list[Json]:
    with calling(platform.addresses, SECONDS_TO_ANSWER) as session:
        published = map(object_or_empty, list_or_empty(object_in(session.get(platform.keys_url)).get("keys")))
    keys = [
        {name: identifier(key.get(name), 3000) for name in ("kty", "kid", "n", "e")}
        for key in published
        if key.get("kty") == "RSA"
    ]
    if not keys:
        raise Unreadable
    return keys[:MOST_KEYS]
