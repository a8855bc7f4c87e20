"""As much of a browser as the server can tell apart, at little cost to the machine that they share."""

import html
import re
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPMessage
from typing import NamedTuple
from urllib.parse import urlencode

from benchmarks.load.kinds import STATIC

# Just under the time after which the server drops an idle connection.
IDLE_SECONDS = 9.0
PATIENCE_SECONDS = 120.0

_INPUT = re.compile(r"<input\b[^>]*>")
_ATTRIBUTE = re.compile(r'\s(name|value|type|checked|disabled)\b(?:="([^"]*)")?')
_STATIC_FILE = re.compile(r'="(/static/[^"#]+)')

_PICTURE = re.compile(r'<img\b[^>]*\ssrc="(/(?!static/)[^"]+)')
_SELECT = re.compile(r'<select\b[^>]*\sname="([^"]+)"(.*?)</select>', re.DOTALL)
_OPTION = re.compile(r'<option\b[^>]*\svalue="([^"]*)"([^>]*)>')

Fields = Sequence[tuple[str, str]]


class Failure(Exception):
    """The site did not do what a user had a right to expect."""


class Disconnected(Failure):
    pass


class Timing(NamedTuple):
    kind: str
    seconds: float


class Answer(NamedTuple):
    headers: HTTPMessage
    text: str

    def fields(self, form_id: str = "") -> list[tuple[str, str]]:
        """What the page's fields, or one form's, would send as they stand."""
        markup = self.text.partition(f'<form id="{form_id}"')[2].partition("</form>")[0] if form_id else self.text
        sent = []
        for tag in _INPUT.findall(markup):
            has = dict(_ATTRIBUTE.findall(tag))
            is_box = has.get("type") in ("checkbox", "radio")
            if "name" in has and "disabled" not in has and (not is_box or "checked" in has):
                sent.append((has["name"], html.unescape(has.get("value", "on" if is_box else ""))))
        for name, options in _SELECT.findall(markup):
            if offered := _OPTION.findall(options):
                chosen = next((value for value, rest in offered if "selected" in rest), offered[0][0])
                sent.append((name, html.unescape(chosen)))
        return sent

    def pictures(self) -> list[str]:
        """The addresses of the images that a view must answer."""
        return [html.unescape(address) for address in dict.fromkeys(_PICTURE.findall(self.text))]


class Browser:
    def __init__(self, port: int, timings: list[Timing]) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
        self.timings = timings
        self.cookies: dict[str, str] = {}
        self.cached: dict[str, tuple[float, str]] = {}
        self.last_used = 0.0

    def new_tab(self) -> "Browser":
        """It shares the cookies and the cache, and can be used at the same time."""
        tab = Browser(self.connection.port, self.timings)
        tab.cookies, tab.cached = self.cookies, self.cached
        return tab

    def abandon(self) -> None:
        """From another thread: drop the request in flight, as a browser does when it leaves a page."""
        with suppress(OSError):
            if waiting := self.connection.sock:
                waiting.shutdown(socket.SHUT_RDWR)

    def open(self, kind: str, path: str, fields: Fields | None = None, expect: Sequence[int] = (200,)) -> Answer:
        page = self.request(kind, path, fields, expect=expect)
        for file in dict.fromkeys(_STATIC_FILE.findall(page.text)):
            fresh_until, tag = self.cached.get(file, (0.0, ""))
            if time.monotonic() > fresh_until:
                headers = self.request(STATIC, file, expect=(200, 304), If_None_Match=tag).headers
                age = re.search(r"max-age=(\d+)", headers.get("Cache-Control", ""))
                self.cached[file] = time.monotonic() + (int(age[1]) if age else 0), headers.get("ETag", tag)
        return page

    def submit(self, kind: str, path: str, fields: Fields = ()) -> str:
        """Gives the address that the form leads to."""
        return str(self.request(kind, path, fields, expect=(302,)).headers["Location"])

    def request(
        self, kind: str, path: str, fields: Fields | None = None, *, expect: Sequence[int], **extra: str
    ) -> Answer:
        """Nothing is ever sent twice, so that no retry can hide an error."""
        headers = {name.replace("_", "-"): value for name, value in extra.items() if value}
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.copy().items())
        if fields is not None:
            token = self.cookies.get("csrftoken", "")  # An LMS's post comes before there is one.
            headers |= {"Content-Type": "application/x-www-form-urlencoded", "X-CSRFToken": token}
        method, body = ("GET", None) if fields is None else ("POST", urlencode(fields).encode())
        began = time.monotonic()
        if began - self.last_used > IDLE_SECONDS:
            self.connection.close()
        try:
            self.connection.request(method, path, body, headers)
            response = self.connection.getresponse()
            content = response.read()
        except (OSError, HTTPException) as error:
            self.connection.close()
            raise Disconnected(f"{kind}: {error!r}") from None
        finally:
            self.last_used = time.monotonic()
            self.timings.append(Timing(kind, self.last_used - began))
        if response.status not in expect:
            raise Failure(f"{kind}: {method} {path} answered {response.status}")
        for cookie in response.headers.get_all("Set-Cookie", []):
            name, _equals, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
        is_page = response.headers.get_content_type() == "text/html"
        return Answer(response.headers, content.decode() if is_page else "")
