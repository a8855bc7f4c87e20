"""Waitress, set up for a class, alone or as one of several processes on one port.

This is the only file that uses Waitress's private parts, and requirements.txt caps its version for that reason.
"""

import logging
import socket
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.servers.basehttp import get_internal_wsgi_application
from django.http import parse_cookie
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import WSGITask

from main.charts import matplotlib_process
from main.serving.connections import FewerLimitWarnings, make_room_for_connections
from main.serving.dispatcher import Dispatcher, LaneIsFull, VisitorHasTooMany
from main.serving.refusals import Refusal
from main.web.lanes import MAIN, lane_of


class _Channel(HTTPChannel):
    lane = MAIN
    """That of the request which it is waiting to have answered."""


class _LastTask(WSGITask):
    def start(self) -> None:
        super().start()
        self.request.headers["CONNECTION"] = "close"


class _OneRequestChannel(_Channel):
    task_class = _LastTask


class _LaneDispatcher(Dispatcher):
    """Takes the place of Waitress's one pool of threads."""

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        # Waitress drops extra leading slashes before Django sees the path.
        channel.lane = MAIN if request.error else lane_of("/" + request.path.lstrip("/"))
        if channel.lane != MAIN:
            session = parse_cookie(request.headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME, "")
            try:
                return self.add(channel.service, channel.lane, session, lambda: channel.connected)
            except VisitorHasTooMany:
                request.error = Refusal(HTTPStatus.TOO_MANY_REQUESTS, channel.lane)
            except LaneIsFull:
                request.error = Refusal(HTTPStatus.SERVICE_UNAVAILABLE, channel.lane)
            channel.lane = MAIN
        return self.add(channel.service)


def server_on(listener: socket.socket, is_shared: bool) -> Any:
    logging.getLogger("waitress").addFilter(FewerLimitWarnings())
    matplotlib_process.use_a_child_process()
    connections = make_room_for_connections()
    server: Any = create_server(
        get_internal_wsgi_application(),
        _dispatcher=_LaneDispatcher(connections),
        sockets=[listener],
        ident="MVSim",
        connection_limit=connections,
        # A browser holds up to six connections, so a class's idle ones must not linger.
        channel_timeout=10,
        cleanup_interval=2,
        # It then notices a browser that has left, and skips the request that was waiting.
        channel_request_lookahead=1,
        asyncore_use_poll=True,
        max_request_body_size=5 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        # main.web.proxy decides whose headers to trust, and the demo's sign-in must see them to refuse a proxy.
        clear_untrusted_proxy_headers=False,
    )
    server.channel_class = _OneRequestChannel if is_shared else _Channel
    if is_shared:
        _take_only_what_it_can_answer(server)
    return server


def _take_only_what_it_can_answer(server: Any) -> None:
    """Requests then wait in the port's one queue. A kept connection would tie a student to a busy process."""
    would_accept = server.readable

    def has_a_free_thread() -> bool:
        return sum(1 for one in server.active_channels.values() if one.requests and one.lane == MAIN) < MAIN.threads

    server.readable = lambda: would_accept() and has_a_free_thread()
