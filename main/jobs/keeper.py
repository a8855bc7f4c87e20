"""Keeps a worker running beside the server."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)

LONGEST_DELAY = 30.0
SECONDS_TO_STOP = 5.0


@contextmanager
def keeping_a_worker(scheduler: str) -> Iterator[None]:
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep, args=(scheduler, stopping), daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _keep(scheduler: str, stopping: threading.Event) -> None:
    # With -P and our own path, it imports what the server did, and nothing that lies in the current folder.
    command = [sys.executable, "-P", "-m", "mvsim", "worker", "--until-input-ends"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "MVSIM_SCHEDULER": scheduler}
    delay = 0.5
    while not stopping.is_set():
        began = time.monotonic()
        # The pipe closes however the server ends, even by SIGKILL.
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=environment) as worker:
            while not stopping.wait(0.5) and worker.poll() is None:
                pass
            worker.terminate()
            try:
                worker.wait(SECONDS_TO_STOP)
            except subprocess.TimeoutExpired:
                worker.kill()
        delay = 1.0 if time.monotonic() - began > LONGEST_DELAY else min(2 * delay, LONGEST_DELAY)
        if not stopping.wait(delay):
            logger.warning("The worker ended with status %d. Starting another.", worker.returncode)
