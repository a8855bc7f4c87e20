"""The answer to a request for which its lane has no room. It costs no query."""

import logging
from http import HTTPStatus
from typing import NamedTuple

from django.template.loader import render_to_string

from main.web.errors import SECONDS_TO_RETRY
from main.web.lanes import Lane
from main.web.middleware import POLICY

logger = logging.getLogger(__name__)


class Refusal(NamedTuple):
    status: HTTPStatus
    lane: Lane

    def to_response(self, server_name: str) -> tuple[str, list[tuple[str, str]], bytes]:
        """The status line, headers and body."""
        logger.warning("Refused for want of room: lane=%s status=%d", self.lane.name, self.status)
        page = render_to_string("busy.html", {"is_own_doing": self.status == HTTPStatus.TOO_MANY_REQUESTS})
        headers = {
            "Content-Type": "text/html; charset=utf-8",
            "Content-Security-Policy": POLICY,
            "Cache-Control": "no-store",
            "Retry-After": str(SECONDS_TO_RETRY),
        }
        return f"{self.status.value} {self.status.phrase}", list(headers.items()), page.encode()
