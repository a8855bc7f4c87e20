"""The process that a worker starts for a sitting. This module can be imported before Django is set up."""

import ctypes
import signal
import sys
import time
from typing import Any

import django

from engine.processes import die_with_parent

# Forking spares each job the seconds that imports take, but is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


class Baton(ctypes.Structure):
    """What a worker and a job's process share. It has no lock for a killed process to leave held."""

    _fields_ = [("may_run", ctypes.c_bool), ("has_caught_up", ctypes.c_bool)]

    def wait(self) -> None:
        while not self.may_run:
            time.sleep(0.05)


def main(task_id: str, baton: Baton, runner_options: dict[str, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    die_with_parent()
    if START_METHOD == "spawn":
        django.setup()
    from main.jobs import sittings

    sittings.run(task_id, baton=baton, start_method=START_METHOD, **runner_options)
