"""Tells a job's page and its worker that a kernel is compiling. Importing this loads Numba."""

import os
from contextlib import AbstractContextManager

from numba.core import event

from main.jobs import attempts
from main.models import Job


def noting_compiles(job: Job) -> AbstractContextManager[object]:
    return event.install_listener("numba:compile", _CompilingNotice(job))


class _CompilingNotice(event.Listener):
    """Marks the job while Numba compiles, which it does not do for a kernel that is cached."""

    def __init__(self, job: Job) -> None:
        self.job, self.depth, self.process = job, 0, os.getpid()

    def on_start(self, _event: object) -> None:
        self.depth += 1
        # The runner's forked processes inherit this listener, and must leave the database connection alone.
        if self.depth == 1 and os.getpid() == self.process:
            attempts.if_current(self.job).update(is_compiling=True)

    def on_end(self, _event: object) -> None:
        self.depth -= 1
