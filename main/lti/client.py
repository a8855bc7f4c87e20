"""Every request to a platform goes through this: limited in time and size, and only to the platform's addresses."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from django.utils.translation import gettext as _
from pylti1p3.exception import LtiServiceException
from requests.adapters import HTTPAdapter

from main.lti.addresses import Origin, origin_of, origins_of

SECONDS_TO_ANSWER = 15.0
MOST_BYTES = 10_000_000
MOST_REDIRECTS = 3
LONGEST_WAIT = 3600


class PlatformFault(Exception):
    """A request that failed. Its text is for faculty to read."""

    def __init__(self, text: str, *, status: int = 0, body: str = "", may_pass: bool = False, wait: int = 0) -> None:
        super().__init__(text)
        self.status, self.body = status, body
        self.may_pass = may_pass
        """Whether the same request may well succeed later."""
        self.wait = wait
        """The seconds for which the platform asked to be left alone."""

    @property
    def is_throttling(self) -> bool:
        return _is_throttling(self.status, self.body)


def _is_throttling(status: int, body: str) -> bool:
    """Canvas sometimes throttles with a 403."""
    return status == 429 or (status == 403 and "rate limit" in body.lower())


class TooSlow(PlatformFault):
    def __init__(self) -> None:
        super().__init__(_("The LMS took too long to answer."), may_pass=True)


class Unreadable(PlatformFault):
    def __init__(self) -> None:
        super().__init__(_("The LMS’s answer could not be read."), may_pass=True)


class _Guard(HTTPAdapter):
    """Requests sends each redirect through here too."""

    def __init__(self, origins: set[Origin], seconds: float) -> None:
        super().__init__()
        self.origins, self.seconds = origins, seconds

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        if (origin := origin_of(request.url or "")) not in self.origins:
            text = _("MVSim did not call %s, which is not among this LMS’s addresses. The site’s admin can add it.")
            raise PlatformFault(text % str(origin or _("an insecure or malformed address")))
        deadline = time.monotonic() + self.seconds
        options["timeout"] = self.seconds
        response = super().send(request, **options)
        with response:
            body = _read(response.raw, deadline)
        response.raw = BytesIO(body)
        if response.is_redirect and not _is_well_formed(request.url or "", response.headers["Location"]):
            raise Unreadable
        return response


def _is_well_formed(base: str, location: str) -> bool:
    """Requests raises a bare ValueError for a redirect that is not."""
    try:
        urljoin(base, location).encode("ascii")
        urlsplit(location).port  # noqa: B018
    except ValueError:
        return False
    return True


def _read(stream: urllib3.HTTPResponse, deadline: float) -> bytes:
    """A socket's time-out starts again with each byte, so the whole answer needs a deadline of its own."""
    body = bytearray()
    while piece := stream.read1(65536, decode_content=True):
        body += piece
        if len(body) > MOST_BYTES:
            raise PlatformFault(_("The LMS’s answer was larger than %d MB.") % (MOST_BYTES // 1_000_000))
        if time.monotonic() > deadline:
            raise TooSlow
    return bytes(body)


@contextmanager
def calling(addresses: list[str], seconds: float | None = None) -> Iterator[requests.Session]:
    """A session for these addresses' hosts. Whatever goes wrong with a request leaves the block as a PlatformFault."""
    origins = origins_of(addresses)
    with requests.Session() as session:
        session.headers["User-Agent"] = "MVSim"
        session.max_redirects = MOST_REDIRECTS
        # A campus's proxy cannot reach this machine's loopback.
        session.trust_env = not all(origin.is_loopback for origin in origins)
        guard = _Guard(origins, seconds or SECONDS_TO_ANSWER)
        session.mount("http://", guard)
        session.mount("https://", guard)
        try:
            yield session
        except LtiServiceException as error:
            raise fault_of(error.response) from error
        except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
            raise TooSlow from error
        except (requests.JSONDecodeError, RecursionError) as error:
            raise Unreadable from error
        except requests.TooManyRedirects as error:
            text = _("The LMS redirected the request instead of answering it. Its admin should check its address.")
            raise PlatformFault(text, may_pass=True) from error
        except requests.exceptions.SSLError as error:
            raise PlatformFault(_("The LMS’s HTTPS certificate is not trusted."), may_pass=True) from error
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise PlatformFault(_("The LMS could not be reached."), may_pass=True) from error


def fault_of(response: requests.Response) -> PlatformFault:
    status, body = response.status_code, response.content[:1000].decode(errors="replace").replace("\0", "")
    is_throttled = _is_throttling(status, body)
    if is_throttled:
        text = _("The LMS asked MVSim to slow down.")
    elif status >= 500:
        text = _("The LMS is out of order (HTTP %d).") % status
    elif status in (401, 403):
        text = _("The LMS does not give MVSim permission for this (HTTP %d). Its admin can allow it.") % status
    else:
        text = _("The LMS refused the request (HTTP %d).") % status
    asked = response.headers.get("Retry-After", "")[:9]
    wait = min(int(asked), LONGEST_WAIT) if asked.isascii() and asked.isdigit() else 0
    return PlatformFault(text, status=status, body=body, may_pass=is_throttled or status >= 500, wait=wait)


def object_in(response: requests.Response) -> dict[str, Any]:
    """The JSON object of a successful answer."""
    if not response.ok:
        raise fault_of(response)
    if not isinstance(found := response.json(), dict):
        raise Unreadable
    return found
