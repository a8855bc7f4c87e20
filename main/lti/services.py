"""Calling a platform's services through pylti1p3, with an access token."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, NamedTuple
from uuid import uuid4

import requests
from django.utils.translation import gettext as _
from pylti1p3.exception import LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse
from requests.structures import CaseInsensitiveDict
from requests.utils import parse_header_links

from main.lti.client import PlatformFault, Unreadable, calling, object_in
from main.lti.own_keys import current_key
from main.models import LmsPlatform

LONGEST_TOKEN_SECONDS = 3600
SECONDS_TO_SPARE = 60


class _Token(NamedTuple):
    text: str
    good_until: float


# By token URL, client ID and scopes. Each process has its own.
_tokens: dict[tuple[str, ...], _Token] = {}


def registration_of(platform: LmsPlatform) -> Registration:
    """The platform and our current key, as pylti1p3 wants them."""
    key = current_key()
    registration = Registration().set_issuer(platform.issuer).set_client_id(platform.client_id)
    return registration.set_tool_private_key(key.private_pem).set_tool_public_key(key.public_pem)


class Connector(ServiceConnector):
    """The library's own token cache leaves out the client ID, so one Canvas site would get another's token."""

    def __init__(self, platform: LmsPlatform, session: requests.Session) -> None:
        self.platform, self.session, self.registration = platform, session, registration_of(platform)
        super().__init__(self.registration, session)

    def get_access_token(self, scopes: Sequence[str]) -> str:
        token = _tokens.get(self._cache_key(scopes))
        if token is None or token.good_until < time.monotonic():
            token = _tokens[self._cache_key(scopes)] = self._new_token(scopes)
        return token.text

    def make_service_request(self, scopes: Sequence[str], url: str, **options: Any) -> TServiceConnectorResponse:
        """A platform may forget a token early, so a refused one is replaced once."""
        try:
            return super().make_service_request(scopes, url, **options)
        except LtiServiceException as error:
            if error.response.status_code != HTTPStatus.UNAUTHORIZED:
                raise
        _tokens.pop(self._cache_key(scopes), None)
        return super().make_service_request(scopes, url, **options)

    def _cache_key(self, scopes: Sequence[str]) -> tuple[str, ...]:
        return (self.platform.token_url, self.platform.client_id, *sorted(scopes))

    def _new_token(self, scopes: Sequence[str]) -> _Token:
        request = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self._assertion(),
            "scope": " ".join(sorted(scopes)),
        }
        try:
            answer = object_in(self.session.post(self.platform.token_url, data=request))
        except PlatformFault as fault:
            if fault.may_pass or not fault.status:
                raise
            # Without the status, which a caller would take for the service's verdict on its own request.
            text = _("The LMS refused MVSim an access token (HTTP %d). Its admin should check MVSim’s registration.")
            raise PlatformFault(text % fault.status, body=fault.body, may_pass=True) from fault
        token, seconds = answer.get("access_token"), answer.get("expires_in")
        if not (isinstance(token, str) and token and token.isascii() and token.isprintable()):
            raise Unreadable
        seconds = min(seconds, LONGEST_TOKEN_SECONDS) if isinstance(seconds, int) else LONGEST_TOKEN_SECONDS
        return _Token(token, time.monotonic() + seconds - SECONDS_TO_SPARE)

    def _assertion(self) -> str:
        """Dated a minute back, for a platform whose clock is behind."""
        platform, now = self.platform, int(time.time())
        claims: dict[str, str | int] = {
            "iss": platform.client_id,
            "sub": platform.client_id,
            "aud": platform.token_audience or platform.token_url,
            "iat": now - 60,
            "exp": now + 240,
            "jti": str(uuid4()),
        }
        registration = self.registration
        return self.encode_jwt(claims, str(registration.get_tool_private_key()), {"kid": str(registration.get_kid())})


@contextmanager
def connected(platform: LmsPlatform) -> Iterator[Connector]:
    """For pylti1p3's services. A failed request leaves the block as a PlatformFault."""
    with calling(platform.addresses) as session:
        yield Connector(platform, session)


def next_page(answer: TServiceConnectorResponse) -> str | None:
    """The library misses a `rel=next` without quotes, and so would take a list's first page for all of it."""
    links = parse_header_links(CaseInsensitiveDict(answer["headers"]).get("Link", ""))
    return next((link["url"] for link in links if link.get("rel", "").lower() == "next"), None)


def forget_tokens() -> None:
    _tokens.clear()
