"""Gives jobs turns.

Each job that has begun has a process, which pauses between pieces while it is another's turn and so loses nothing.
The worker does no heavy work itself, so it can always send heartbeats, cancel a job, and tell which job has crashed.
"""

import logging
import time
from importlib import import_module
from typing import Any

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.units import quantity
from main.jobs import attempts
from main.jobs.process import JobProcess
from main.jobs.turns import in_fair_order
from main.models import Job

logger = logging.getLogger(__name__)

SECONDS_A_TURN = 3.0
SECONDS_BETWEEN_RECOVERIES = 3.0
BUSY_PAUSE, IDLE_PAUSE = 0.1, 0.5
MOST_PROCESSES = 4
"""Paused processes use memory, so further jobs wait in the database."""
EXTRA_PROCESSES = 2
"""For new jobs, when none of the others may be put aside yet."""
SECONDS_KEPT_IDLE = 600.0
"""How long the process of a job that has ended waits for another."""
SECONDS_TO_STOP = 0.5
"""How long a process has to report back once its job has ended, before it is killed."""
WORK_TO_REPLAY = 3
"""A job is put aside only after working this many times as long as it took to resume, which bounds that cost."""


class Attempt:
    """A job that this worker has claimed, and the process that runs it."""

    def __init__(self, job: Job, process: JobProcess) -> None:
        self.job, self.process = job, process
        self.seconds_resuming = self.seconds_working = self.seconds_unrecorded = 0.0
        process.begin(job.pk, job.attempt_id)

    @property
    def may_be_put_aside(self) -> bool:
        return self.seconds_working > WORK_TO_REPLAY * self.seconds_resuming

    def count(self, seconds: float) -> None:
        self.seconds_unrecorded += seconds
        if self.process.flags.has_saved_new_piece:
            self.seconds_working += seconds
        else:
            self.seconds_resuming += seconds


class Worker:
    def __init__(self, **runner_options: Any) -> None:
        self.is_stopping = False
        self._runner_options = runner_options
        self._attempts: dict[int, Attempt] = {}
        self._idle_process: JobProcess | None = None
        self._idle_since = 0.0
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
            self._end_idle_process()
            unfinished = list(self._attempts.values())
            for attempt in unfinished:
                attempt.process.kill()
            for attempt in unfinished:
                attempts.requeue(attempts.if_current(attempt.job))

    def _give_a_turn(self) -> None:
        self._tidy()
        attempt = self._choose()
        if attempt is None:
            time.sleep(IDLE_PAUSE)
            return
        for other in self._attempts.values():
            other.process.flags.may_run = other is attempt
        self._send_heartbeats(attempt)
        began = now = time.monotonic()
        while now - began < SECONDS_A_TURN and not self.is_stopping:
            has_stopped = attempt.process.has_stopped(BUSY_PAUSE)
            before, now = now, time.monotonic()
            attempt.count(now - before)
            if has_stopped:
                break
            if not attempts.if_current(attempt.job).exists():
                attempt.process.has_stopped(SECONDS_TO_STOP)
                break

    def _send_heartbeats(self, turn_taker: Attempt) -> None:
        now = timezone.now()
        with transaction.atomic():
            # Even if it has already ended, since its owner has had this turn.
            Job.objects.filter(pk=turn_taker.job.pk).update(last_turn=now)
            for attempt in self._attempts.values():
                seconds, attempt.seconds_unrecorded = attempt.seconds_unrecorded, 0
                attempts.if_current(attempt.job).update(heartbeat=now, seconds_used=F("seconds_used") + seconds)

    def _tidy(self) -> None:
        for attempt in list(self._attempts.values()):
            current = attempts.if_current(attempt.job)
            if current.filter(seconds_used__gte=F("seconds_allowed")).exists():
                reason = _("It ran for longer than the limit of %(limit)s. Try a smaller job.")
                limit = quantity(attempt.job.seconds_allowed / 60, "minutes")
                attempts.end(current, Job.Status.FAILED, failure=reason % {"limit": limit})
            if attempt.process.has_stopped() or not current.exists():
                self._close(attempt, crashed=True)
        idle = self._idle_process
        if idle and (not idle.is_alive() or time.monotonic() - self._idle_since > SECONDS_KEPT_IDLE):
            self._end_idle_process()
        if time.monotonic() - self._recovered_at >= SECONDS_BETWEEN_RECOVERIES:
            attempts.recover()
            self._recovered_at = time.monotonic()

    def _close(self, attempt: Attempt, crashed: bool) -> None:
        """The job is queued again, unless it has ended. A process that got to the end is kept for the next job."""
        del self._attempts[attempt.job.pk]
        if attempt.process.is_busy:
            attempt.process.kill()
        else:
            self._end_idle_process()
            self._idle_process, self._idle_since = attempt.process, time.monotonic()
        if (current := attempts.if_current(attempt.job)).exists():
            attempts.requeue(current, crashed)

    def _end_idle_process(self) -> None:
        if self._idle_process:
            self._idle_process.kill()
        self._idle_process = None

    def _choose(self) -> Attempt | None:
        wanted = Q(status=Job.Status.WAITING) | Q(pk__in=list(self._attempts))
        jobs = in_fair_order(Job.objects.filter(wanted).defer("parameters", "result"))
        # Another job of the kind may need the same kernel, and would compile it too if it began before that is cached.
        kinds_compiling = {job.kind for job in jobs if job.is_compiling}
        for job in jobs:
            if job.pk in self._attempts:
                return self._attempts[job.pk]
            if job.kind in kinds_compiling:
                continue
            # Loaded before the claim, which starts the clock of its heartbeat, and never by an idle worker.
            import_module("main.jobs.performing")
            if self._make_room(job, jobs) and attempts.claim(job):
                process, self._idle_process = self._idle_process or JobProcess(self._runner_options), None
                self._attempts[job.pk] = Attempt(job, process)
                return self._attempts[job.pk]
        return None

    def _make_room(self, job: Job, in_order: list[Job]) -> bool:
        for last_in_line in reversed(in_order):
            if len(self._attempts) < MOST_PROCESSES:
                return True
            if (attempt := self._attempts.get(last_in_line.pk)) and attempt.may_be_put_aside:
                self._close(attempt, crashed=False)
        return len(self._attempts) < MOST_PROCESSES + (0 if job.last_turn else EXTRA_PROCESSES)
