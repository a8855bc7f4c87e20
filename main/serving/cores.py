"""Keeps each server process on a core of its own, where there is a process for each core.

A process's threads take turns with the GIL. On one core they do so without waiting behind another process's threads.
"""

import os
import threading
from collections.abc import Iterable


def cores_for(processes: int) -> list[int | None]:
    """None for a process that may run anywhere."""
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    return [*cores] if len(cores) == processes else [None] * processes


def keep_on_core(threads: Iterable[threading.Thread], core: int | None) -> None:
    for thread in threads:
        if core is not None and thread.native_id:
            os.sched_setaffinity(thread.native_id, {core})
