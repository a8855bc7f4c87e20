"""The answer to a live page's poll, which static/live/poll.js sends about once a second.

It takes no session, no sign-in and usually no query. Every answer has:
    at      when its figures were read, in milliseconds;
    status  the room's, and `next`: whether it is being played again;
    entered how many have entered;
    again   the seconds until the page should ask again.
A seat's also has `version`, `left`, `awaited`, `plan` and `chat`. `left` is in seconds, and null without a clock.
The instructor's has `version`.
"""

import random
import threading
import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseFault
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from main.live.snapshot import Snapshot, snapshot_of
from main.matches import presence
from main.matches.counters import page_version, seconds_left, stamp, waits_for_class
from main.matches.tokens import Poller, poller_of, token_for
from main.models import Room

__all__ = ["answer_polls", "poll", "token_for"]

View = Callable[[HttpRequest], HttpResponse]

PATH = "poll/"
SECONDS_BETWEEN_NOTES = 10
"""Of who is present. It is well within `presence.SILENCE`."""
POLLS_A_SECOND, POLLS_A_SECOND_ON_A_TIMER = 200, 75
"""The pages of a large room ask less often, and least if they know when the round will close."""
SHORTEST_PAUSE, LONGEST_PAUSE = 0.9, 4.0
SECONDS_TO_RESOLVE = 0.45
"""After a deadline, until the counters show the next round."""
PAGES_A_SECOND = 200
"""The polls that follow a deadline, each of which leads to a page, are spread out to this rate."""


class _Callers:
    """The games whose pages have polled since that was last written down."""

    def __init__(self) -> None:
        self._games: set[int] = set()
        self._noted = 0.0
        self._lock = threading.Lock()

    def add(self, game_id: int) -> None:
        with self._lock:
            self._games.add(game_id)
            if time.monotonic() - self._noted < SECONDS_BETWEEN_NOTES:
                return
            games, self._games, self._noted = self._games, set(), time.monotonic()
        presence.note_seen(games)


_callers = _Callers()


def answer_polls(get_response: View) -> View:
    """Middleware, ahead of the session, the sign-in and the log."""

    def middleware(request: HttpRequest) -> HttpResponse:
        token = request.path_info.removeprefix(f"/{PATH}")
        return get_response(request) if token == request.path_info else poll(request, token)

    return middleware


@csrf_exempt
@login_not_required
def poll(request: HttpRequest, token: str) -> HttpResponse:
    if request.method not in ("GET", "HEAD"):
        return HttpResponseNotAllowed(["GET", "HEAD"])
    poller, status = poller_of(token), HTTPStatus.NOT_FOUND
    try:
        answer = _answer(poller) if poller else None
    except DatabaseFault:
        answer, status = None, HTTPStatus.SERVICE_UNAVAILABLE
    response = JsonResponse(answer or {}, status=HTTPStatus.OK if answer else status)
    response["Cache-Control"] = "no-store"
    # Without a length, the server would close the connection after each poll.
    response["Content-Length"] = len(response.content)
    return response


def _answer(poller: Poller) -> dict[str, Any] | None:
    if not (seen := snapshot_of(poller.room_id)):
        return None
    answer: dict[str, Any] = {
        "at": stamp(seen.taken),
        "status": seen.room.status,
        "next": seen.has_next,
        "entered": seen.entered,
        "again": _pause(seen),
    }
    if poller.is_host:
        answer["version"] = _host_version(seen)
    elif poller.game_id:
        _callers.add(poller.game_id)
        answer |= _for_seat(seen, poller)
        if answer.get("left") is not None and seen.room.status == Room.Status.PLAYING:
            answer["again"] = _pause_near(answer["left"], seen)
    return answer


def _pause(seen: Snapshot) -> float:
    is_timed = seen.room.status == Room.Status.PLAYING and seen.room.pacing == Room.Pacing.TIMER
    rate = POLLS_A_SECOND_ON_A_TIMER if is_timed else POLLS_A_SECOND
    return min(max(seen.entered / rate, SHORTEST_PAUSE), LONGEST_PAUSE)


def _pause_near(left: float, seen: Snapshot) -> float:
    """If the deadline comes before the usual poll, the page asks just after the deadline instead."""
    if left > (usual := _pause(seen)):
        return usual
    spread = min(seen.entered / PAGES_A_SECOND, LONGEST_PAUSE) if left else 0
    return left + SECONDS_TO_RESOLVE + random.uniform(0, spread)


def _for_seat(seen: Snapshot, poller: Poller) -> dict[str, Any]:
    if not (table := seen.tables.get(poller.match_id)):
        return {}  # The table is newer than the snapshot, whose `at` tells the page to ignore it.
    return {
        "version": page_version(seen.room, table.match),
        "left": seconds_left(seen.room, table.match.deadline, timezone.now()),
        "awaited": seen.awaited if waits_for_class(seen.room) else table.waiting.count_for(poller.game_id),
        "plan": table.plans.get(poller.game_id, 0),
        "chat": seen.chat.get(poller.match_id, 0),
    }


def _host_version(seen: Snapshot) -> str:
    changes = sum(table.match.revision + table.match.has_failed for table in seen.tables.values())
    return f"{seen.room.status}-{seen.entered}-{changes}"
