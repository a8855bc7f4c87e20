"""Talking to the campus's CAS server. The `cas` extra is imported only when it is used."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import Any
from xml.etree.ElementTree import ParseError

from django.conf import settings

from main.models.campus import LONGEST_CAMPUS_NAME
from main.rosters.students import LONGEST_EMAIL, LONGEST_NAME, is_address, split_name, tidy

SECONDS_TO_ANSWER = 10

logger = logging.getLogger(__name__)


class NoAnswer(Exception):
    """The server could not be reached, or what it said was not CAS."""


@dataclass(frozen=True)
class Person:
    """Someone as the campus vouches for them."""

    name: str
    first_name: str
    last_name: str
    email: str
    affiliations: list[str]


def is_on() -> bool:
    return bool(settings.CAS_SERVER_URL)


def sign_in_url(service: str) -> str:
    return str(_client(service).get_login_url())


def holder_of(ticket: str, service: str) -> Person | None:
    try:
        name, attributes, _proxy_ticket = _client(service).verify_ticket(ticket)
    # The client indexes into whatever XML comes back, so a maintenance page can raise any of these.
    except (OSError, ParseError, LookupError, AttributeError, ValueError) as error:
        # Only its kind: its text has the ticket in it.
        logger.error("The CAS server at %s gave no usable answer: %s", settings.CAS_SERVER_URL, type(error).__name__)
        raise NoAnswer from error
    name = (name or "").strip().lower()
    if not 0 < len(name) <= LONGEST_CAMPUS_NAME:
        return None

    values = partial(_values, attributes or {})
    first, last = values("givenName", "firstName", "first_name"), values("sn", "surname", "lastName", "last_name")
    halves = split_name(next(iter(values("displayName", "cn")), ""))
    addresses = [text.lower() for text in values("mail", "email") if len(text) <= LONGEST_EMAIL and is_address(text)]
    return Person(
        name,
        first_name=next(iter(first), halves[0])[:LONGEST_NAME],
        last_name=next(iter(last), halves[1])[:LONGEST_NAME],
        email=next(iter(addresses), ""),
        affiliations=values(settings.CAS_AFFILIATIONS_KEY),
    )


def _values(attributes: dict[str, Any], *keys: str) -> list[str]:
    """An attribute arrives as None, one text or a list, by how often the server gave it."""
    found = [value if isinstance(value := attributes.get(key), list) else [value] for key in keys]
    return [tidy(text) for texts in found for text in texts if text and tidy(text)]


def _client(service: str) -> Any:
    from django_cas_ng.utils import get_cas_client

    client = get_cas_client(service_url=service)
    # The client has no time limit of its own, and a silent server would hold one of our few threads for ever.
    client.session.get = partial(client.session.get, timeout=SECONDS_TO_ANSWER)
    return client
