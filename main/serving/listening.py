"""Waitress, set up for a class, alone or as one of several processes on one port."""

import logging
import socket
from typing import Any

from django.conf import settings
from django.core.servers.basehttp import get_internal_wsgi_application
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import WSGITask

from main.serving.connections import FewerLimitWarnings, make_room_for_connections

THREADS = 4


class _LastTask(WSGITask):
    def start(self) -> None:
        super().start()
        self.request.headers["CONNECTION"] = "close"


class _OneRequestChannel(HTTPChannel):
    task_class = _LastTask


def server_on(listener: socket.socket, is_shared: bool) -> Any:
    logging.getLogger("waitress").addFilter(FewerLimitWarnings())
    server = create_server(
        get_internal_wsgi_application(),
        sockets=[listener],
        ident="MVSim",
        threads=THREADS,
        connection_limit=make_room_for_connections(),
        # A browser holds up to six connections, so a class's idle ones must not linger.
        channel_timeout=10,
        cleanup_interval=2,
        asyncore_use_poll=True,
        max_request_body_size=5 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        # main.web.proxy decides whose headers to trust, and the demo's sign-in must see them to refuse a proxy.
        clear_untrusted_proxy_headers=False,
    )
    if is_shared:
        _take_only_what_it_can_answer(server)
    return server


def _take_only_what_it_can_answer(server: Any) -> None:
    """Requests then wait in the port's one queue. A kept connection would tie a student to a busy process."""
    would_accept = server.readable

    def has_a_free_thread() -> bool:
        return sum(bool(channel.requests) for channel in server.active_channels.values()) < THREADS

    server.channel_class = _OneRequestChannel
    server.readable = lambda: would_accept() and has_a_free_thread()
