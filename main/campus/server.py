"""Talking to the campus's CAS server. The `cas` extra is imported only when it is used."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import Any
from xml.etree.ElementTree import ParseError, fromstring

from django.conf import settings

from main.campus.answers import attributes_in, refusal_in
from main.models.campus import LONGEST_CAMPUS_NAME
from main.rosters.students import LONGEST_EMAIL, LONGEST_NAME, is_address, split_name

SECONDS_TO_ANSWER = 10
FAULTS_OF_SETUP = ("INVALID_SERVICE", "UNAUTHORIZED_SERVICE", "INVALID_REQUEST")

logger = logging.getLogger(__name__)


class NoAnswer(Exception):
    """The server could not be reached, or what it said was not CAS."""


class SiteRefused(Exception):
    """The server will confirm no ticket for this site until an admin puts something right."""


@dataclass(frozen=True)
class Person:
    """A person as the CAS server describes them."""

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
    client = _client(service)
    try:
        response = client.get_verification_response(ticket)
        name, answer = client.verify_response(response)[0], fromstring(response)
    # The client indexes into whatever XML comes back, so a maintenance page can raise any of these.
    except (OSError, ParseError, LookupError, AttributeError, ValueError) as error:
        # Log only the exception's type: its message contains the ticket.
        logger.error("The CAS server at %s gave no usable answer: %s", settings.CAS_SERVER_URL, type(error).__name__)
        raise NoAnswer from error
    if (code := refusal_in(answer)) is not None:
        # Not the server's own words, which quote the ticket, nor the query, which has the browser's secret.
        level = logging.ERROR if code in FAULTS_OF_SETUP else logging.WARNING
        logger.log(level, "The CAS server refused a ticket: code=%r service=%r", code, service.partition("?")[0])
        if code in FAULTS_OF_SETUP:
            raise SiteRefused
        return None
    name = (name or "").strip().lower()
    if not name:
        logger.error("The CAS server at %s gave no usable answer: it names nobody", settings.CAS_SERVER_URL)
        raise NoAnswer
    if len(name) > LONGEST_CAMPUS_NAME:
        logger.warning("The CAS server gave a name of more than %d characters.", LONGEST_CAMPUS_NAME)
        return None

    values = partial(_values, attributes_in(answer))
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


def _values(attributes: dict[str, list[str]], *keys: str) -> list[str]:
    return [value for key in keys for value in attributes.get(key.lower(), [])]


def _client(service: str) -> Any:
    from django_cas_ng.utils import get_cas_client

    client = get_cas_client(service_url=service)
    # The client has no time limit of its own, and a silent server would hold one of our few threads for ever.
    client.session.get = partial(client.session.get, timeout=SECONDS_TO_ANSWER)
    return client
