"""Gives jobs turns.

Each job that has begun has a process, which pauses between pieces while it is another's turn and so loses nothing.
The worker does no heavy work itself. It can therefore always beat, cancel, and tell which job has crashed.
"""

import logging
import multiprocessing
import time
from importlib import import_module
from typing import Any

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from engine.units import quantity
from main.jobs import process, sittings
from main.jobs.turns import in_fair_order
from main.models import Job

logger = logging.getLogger(__name__)

SECONDS_A_TURN = 3.0
SECONDS_BETWEEN_RECOVERIES = 3.0
BUSY_PAUSE, IDLE_PAUSE = 0.1, 0.5
MOST_SITTINGS = 4
"""Paused processes hold memory, so further jobs wait in the database."""
SPARE_SITTINGS = 2
"""For new jobs, when none of the others may be put aside yet."""
WORK_TO_REPLAY = 3
"""A job is put aside only after working this many times as long as it took to resume, which bounds that cost."""


class Sitting:
    def __init__(self, job: Job, runner_options: dict[str, Any]) -> None:
        context: Any = multiprocessing.get_context(process.START_METHOD)
        self.job = job
        self.baton = context.RawValue(process.Baton, True, False)
        self.seconds_resuming = self.seconds_working = self.seconds_unrecorded = 0.0
        self.process = context.Process(target=process.main, args=(str(job.task_id), self.baton, runner_options))
        connection.close()  # A connection must not cross a fork.
        self.process.start()

    @property
    def may_be_put_aside(self) -> bool:
        return self.seconds_working > WORK_TO_REPLAY * self.seconds_resuming

    def count(self, seconds: float) -> None:
        self.seconds_unrecorded += seconds
        if self.baton.has_caught_up:
            self.seconds_working += seconds
        else:
            self.seconds_resuming += seconds

    def kill(self) -> None:
        """The runner's processes end when they see it gone."""
        self.process.kill()
        self.process.join()
        self.process.close()


class Worker:
    def __init__(self, **runner_options: Any) -> None:
        self.is_stopping = False
        self._id = get_random_string(32)
        self._runner_options = runner_options
        self._sittings: dict[int, Sitting] = {}
        self._recovered_at = -SECONDS_BETWEEN_RECOVERIES

    def stop(self) -> None:
        """A signal handler or any thread may call it."""
        self.is_stopping = True

    def run(self) -> None:
        try:
            while not self.is_stopping:
                try:
                    self._give_a_turn()
                except (InterfaceError, OperationalError) as error:
                    logger.warning("The worker cannot use the database, and will try again: %s", error)
                    connection.close()
                    time.sleep(SECONDS_A_TURN)
        finally:
            unfinished = list(self._sittings.values())
            for sitting in unfinished:
                sitting.kill()
            for sitting in unfinished:
                sittings.put_back(sittings.held(sitting.job))

    def _give_a_turn(self) -> None:
        self._tidy()
        sitting = self._choose()
        if sitting is None:
            time.sleep(IDLE_PAUSE)
            return
        for other in self._sittings.values():
            other.baton.may_run = other is sitting
        self._beat(sitting)
        began = now = time.monotonic()
        while now - began < SECONDS_A_TURN and sitting.process.is_alive() and not self.is_stopping:
            time.sleep(BUSY_PAUSE)
            before, now = now, time.monotonic()
            sitting.count(now - before)
            if not sittings.held(sitting.job).exists():
                break

    def _beat(self, turn_taker: Sitting) -> None:
        now = timezone.now()
        with transaction.atomic():
            sittings.held(turn_taker.job).update(last_turn=now)
            for sitting in self._sittings.values():
                seconds, sitting.seconds_unrecorded = sitting.seconds_unrecorded, 0
                sittings.held(sitting.job).update(heartbeat=now, seconds_used=F("seconds_used") + seconds)

    def _tidy(self) -> None:
        for sitting in list(self._sittings.values()):
            held = sittings.held(sitting.job)
            if held.filter(seconds_used__gte=F("seconds_allowed")).exists():
                reason = _("It ran for longer than the limit of %(limit)s. Try a smaller job.")
                limit = quantity(sitting.job.seconds_allowed / 60, "minutes")
                sittings.end(held, Job.Status.FAILED, failure=reason % {"limit": limit})
            if not sitting.process.is_alive() or not held.exists():
                self._close(sitting, crashed=True)
        if time.monotonic() - self._recovered_at >= SECONDS_BETWEEN_RECOVERIES:
            sittings.recover()
            self._recovered_at = time.monotonic()

    def _close(self, sitting: Sitting, crashed: bool) -> None:
        """The job is queued again, unless it has ended."""
        del self._sittings[sitting.job.pk]
        sitting.kill()
        sittings.put_back(sittings.held(sitting.job), crashed)

    def _choose(self) -> Sitting | None:
        wanted = Q(status=Job.Status.WAITING) | Q(pk__in=list(self._sittings))
        jobs = in_fair_order(Job.objects.filter(wanted).defer("parameters", "result"))
        for job in jobs:
            if job.pk in self._sittings:
                return self._sittings[job.pk]
            # Loaded before the claim, which starts the clock of its heartbeat, and never by an idle worker.
            for module in ("main.jobs.performing", "matplotlib.figure"):
                import_module(module)
            if self._make_room(job, jobs) and sittings.claim(job, self._id):
                self._sittings[job.pk] = Sitting(job, self._runner_options)
                return self._sittings[job.pk]
        return None

    def _make_room(self, job: Job, in_order: list[Job]) -> bool:
        for last_in_line in reversed(in_order):
            if len(self._sittings) < MOST_SITTINGS:
                return True
            if (sitting := self._sittings.get(last_in_line.pk)) and sitting.may_be_put_aside:
                self._close(sitting, crashed=False)
        return len(self._sittings) < MOST_SITTINGS + (0 if job.last_turn else SPARE_SITTINGS)
