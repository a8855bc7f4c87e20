"""A signed-in browser on asyncio, so that a thousand of them can poll from one thread."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence
from http.client import HTTPMessage
from typing import NamedTuple
from urllib.parse import urlencode

from benchmarks.load.browser import IDLE_SECONDS, PATIENCE_SECONDS, Answer, Disconnected, Failure, Fields
from benchmarks.site import CSRF_SECRET

Timings = defaultdict[str, list[float]]
"""Seconds, by the kind of thing that took them."""


class _Connection(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    last_used: float


class Client:
    def __init__(self, port: int, cookies: str, timings: Timings) -> None:
        self.port, self.cookies, self.timings = port, cookies, timings
        self._idle: list[_Connection] = []

    async def ask(
        self, kind: str, path: str, fields: Fields | None = None, *, expect: Sequence[int] = (200,), script: bool = True
    ) -> Answer:
        """With `fields` it posts. Nothing is ever sent twice, so that no retry can hide an error."""
        method, body = ("GET", "") if fields is None else ("POST", urlencode(fields))
        head = f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\nCookie: {self.cookies}\r\n"
        if script:
            head += "X-Requested-With: fetch\r\n"
        if fields is not None:
            head += f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n"
            head += f"X-CSRFToken: {CSRF_SECRET}\r\n"
        began = time.monotonic()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                answer_head, content = await self._exchange(f"{head}\r\n{body}".encode())
        except (OSError, EOFError) as error:
            raise Disconnected(f"{kind}: {error!r}") from None
        self.timings[kind].append(time.monotonic() - began)
        if (status := int(answer_head.split(maxsplit=2)[1])) not in expect:
            raise Failure(f"{kind}: answered {status}")
        headers = HTTPMessage()  # Parsing them all would cost more than the rest of a poll.
        headers["Location"] = _header(answer_head, "Location")
        return Answer(headers, content.decode())

    def close(self) -> None:
        while self._idle:
            self._idle.pop().writer.close()

    async def _exchange(self, request: bytes) -> tuple[str, bytes]:
        if self._idle and time.monotonic() - self._idle[-1].last_used > IDLE_SECONDS:
            self.close()
        reader, writer = self._idle.pop()[:2] if self._idle else await asyncio.open_connection("127.0.0.1", self.port)
        is_kept = False
        try:
            writer.write(request)
            head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
            length = _header(head, "Content-Length")
            content = await (reader.readexactly(int(length)) if length else reader.read())
            is_kept = bool(length) and _header(head, "Connection") != "close"
        finally:
            if is_kept:
                self._idle.append(_Connection(reader, writer, time.monotonic()))
            else:
                writer.close()
        return head, content


def _header(head: str, name: str) -> str:
    return head.partition(f"\r\n{name}: ")[2].partition("\r\n")[0]
