"""A worker's child process, which runs one job after another. It can be imported before Django is set up."""

import ctypes
import multiprocessing
import signal
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any
from uuid import UUID

import django
from django.db import connection

from engine.processes import die_with_parent

# Forking spares each process the seconds that imports take, but is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


class SharedFlags(ctypes.Structure):
    """Memory that a worker shares with a job's process. It has no lock, which a killed process could leave locked."""

    _fields_ = [("may_run", ctypes.c_bool), ("has_saved_new_piece", ctypes.c_bool)]

    def wait_for_turn(self) -> None:
        while not self.may_run:
            time.sleep(0.05)


class JobProcess:
    """The worker's end of it. The process keeps the modules and kernels that earlier jobs have loaded."""

    def __init__(self, runner_options: dict[str, Any]) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.flags = context.RawValue(SharedFlags)
        self._pipe, its_end = context.Pipe()
        self._process = context.Process(target=_run_jobs, args=(its_end, self.flags, runner_options))
        connection.close()  # A database connection must not cross a fork.
        self._process.start()
        its_end.close()
        self.is_busy = False

    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def begin(self, job_id: int, attempt_id: UUID | None) -> None:
        self.flags.may_run, self.flags.has_saved_new_piece, self.is_busy = True, False, True
        with suppress(OSError):  # It has just died, which the worker sees as any other crash.
            self._pipe.send((job_id, attempt_id))

    def has_stopped(self, timeout: float = 0) -> bool:
        """Whether it has died or has no job to run, waiting up to `timeout` seconds for either."""
        if self.is_busy and not wait([self._pipe, self._process.sentinel], timeout):
            return False
        with suppress(EOFError, OSError):
            if self.is_busy and self._pipe.poll():
                self._pipe.recv()
                self.is_busy = False
        return True

    def kill(self) -> None:
        """The runner's processes end when they see it gone."""
        self._process.kill()
        self._process.join()
        self._process.close()
        self._pipe.close()


def _run_jobs(pipe: Connection, flags: SharedFlags, runner_options: dict[str, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    die_with_parent()
    if START_METHOD == "spawn":
        django.setup()
    from main.jobs.performing import perform

    while True:
        try:
            job_id, attempt_id = pipe.recv()
        except EOFError:
            return
        perform(job_id, attempt_id, flags, start_method=START_METHOD, **runner_options)
        connection.close()  # The database may drop an idle connection, which would look like a crash of the next job.
        pipe.send("done")
