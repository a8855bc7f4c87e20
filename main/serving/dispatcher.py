"""Queues requests by lane, and answers each lane with threads of its own. A waiting request holds no thread."""

import logging
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from typing import NamedTuple

from main.web.lanes import MAIN, SIDE_LANES, Lane

logger = logging.getLogger(__name__)

MOST_WAITING_FOR_A_VISITOR = 30
SECONDS_TO_FINISH = 5.0
SHARE_WHILE_BUSY = 0.05
"""The most of a process's time that one side lane takes while the main lane has work."""
HEAD_START_SECONDS = 0.08
"""How long a request has before the next of its lane begins beside it.

Threads that compute at once hand the GIL to and fro, and so take more CPU in all than they would one after the other.
"""


class LaneIsFull(Exception):
    pass


class VisitorHasTooMany(Exception):
    pass


class _Request(NamedTuple):
    answer: Callable[[], None]
    due: float
    """When it stops giving way to the main lane."""
    is_wanted: Callable[[], bool]


class _Queue:
    """Visitors take turns, and each one's requests keep their order."""

    def __init__(self, lane: Lane, lock: threading.Lock) -> None:
        self.gives_way = lane != MAIN and not lane.is_urgent
        self.by_visitor: OrderedDict[str, deque[_Request]] = OrderedDict()
        self.running = 0
        self.rests_until = 0.0
        self.head_start_until = 0.0
        self.changed = threading.Condition(lock)

    def take(self) -> tuple[str, _Request]:
        visitor, requests = next(iter(self.by_visitor.items()))
        if len(requests) == 1:
            del self.by_visitor[visitor]
        self.running += 1
        self.head_start_until = time.monotonic() + HEAD_START_SECONDS
        return visitor, requests.popleft()

    def finish(self, visitor: str, cpu_seconds: float) -> None:
        self.running -= 1
        self.head_start_until = 0.0
        self.rests_until = time.monotonic() + cpu_seconds * (1 / SHARE_WHILE_BUSY - 1)
        if visitor in self.by_visitor:
            self.by_visitor.move_to_end(visitor)

    def count_wanted(self) -> int:
        return sum(request.is_wanted() for requests in self.by_visitor.values() for request in requests)

    @property
    def has_work(self) -> bool:
        return bool(self.running or self.by_visitor)


class Dispatcher:
    def __init__(self, connections: int) -> None:
        # Each waiting request holds a connection, and full side lanes must leave some for the main one.
        self._most_waiting = max(1, connections // (len(SIDE_LANES) + 1))
        self._lock = threading.Lock()
        self._is_stopping = False
        self._queues = {lane: _Queue(lane, self._lock) for lane in (MAIN, *SIDE_LANES)}
        self._threads = [
            threading.Thread(target=self._work, args=[queue], name=f"{lane.name}-{number}", daemon=True)
            for lane, queue in self._queues.items()
            for number in range(lane.threads)
        ]
        for thread in self._threads:
            thread.start()

    def add(
        self,
        answer: Callable[[], None],
        lane: Lane = MAIN,
        visitor: str = "",
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        """The main lane refuses nothing: the limit on connections bounds it.

        A request stops being wanted when its browser leaves, and then no longer counts towards its lane's limit.
        """
        queue = self._queues[lane]
        with self._lock:
            if lane != MAIN:
                if not lane.is_urgent and len(queue.by_visitor.get(visitor, ())) >= MOST_WAITING_FOR_A_VISITOR:
                    raise VisitorHasTooMany
                if queue.count_wanted() >= self._most_waiting:
                    raise LaneIsFull
            request = _Request(answer, time.monotonic() + lane.gives_way_for, is_wanted)
            queue.by_visitor.setdefault(visitor, deque()).append(request)
            queue.changed.notify()

    def shutdown(self) -> None:
        """Lets running requests finish, and drops those that wait."""
        with self._lock:
            self._is_stopping = True
            for queue in self._queues.values():
                queue.changed.notify_all()
        deadline = time.monotonic() + SECONDS_TO_FINISH
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))

    def _work(self, queue: _Queue) -> None:
        while True:
            with self._lock:
                while not self._is_stopping and (delay := self._delay(queue)) != 0:
                    queue.changed.wait(delay)
                if self._is_stopping:
                    return
                visitor, request = queue.take()
            began = time.thread_time()
            try:
                request.answer()
            except BaseException:  # Even SystemExit, or the lane would lose its thread.
                logger.exception("A request could not be answered.")
            with self._lock:
                queue.finish(visitor, time.thread_time() - began)
                self._wake_side_lanes()

    def _delay(self, queue: _Queue) -> float | None:
        """The seconds until the queue's next request may begin, or None if it has none."""
        if not queue.by_visitor:
            return None
        if not queue.gives_way or not self._queues[MAIN].has_work:
            return max(0, queue.head_start_until - time.monotonic())
        due = min(requests[0].due for requests in queue.by_visitor.values())
        return max(0, max(due, queue.rests_until) - time.monotonic())

    def _wake_side_lanes(self) -> None:
        if not self._queues[MAIN].has_work:
            for queue in self._queues.values():
                if queue.by_visitor:
                    queue.changed.notify()
