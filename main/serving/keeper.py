"""Keeps other `mvsim` processes running beside the server, and lets none outlive it."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

logger = logging.getLogger(__name__)

LONGEST_DELAY = 30.0
# Longer than waitress waits for the requests that it is answering.
SECONDS_TO_STOP = 7.0


@dataclass(frozen=True)
class Child:
    """It must stop by itself when its input ends."""

    name: str
    arguments: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    descriptors: Sequence[int] = ()


@contextmanager
def keeping(children: Sequence[Child]) -> Iterator[None]:
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep, args=(child, stopping), daemon=True) for child in children]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def when_input_ends(stop: Callable[[], None]) -> None:
    """For a child, to have a thread call `stop`. The pipe closes however the server ends, even by SIGKILL."""
    # On Windows, whatever looks at standard input waits for a read of it to end. Importing NumPy looks at it
    # (numpy/numpy#24290), and so does each new Python that inherits it. So the pipe is moved out of their sight.
    pipe = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    def watch() -> None:
        while os.read(pipe, 1024):
            pass
        stop()

    threading.Thread(target=watch, daemon=True).start()


def _keep(child: Child, stopping: threading.Event) -> None:
    # With -P and our own path, it imports what the server did, and nothing that lies in the current folder.
    command = [sys.executable, "-P", "-m", "mvsim", *child.arguments]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **child.environment}
    delay = 0.5
    while not stopping.is_set():
        began = time.monotonic()
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, pass_fds=child.descriptors) as process:
            while not stopping.wait(0.5) and process.poll() is None:
                pass
            process.terminate()
            try:
                process.wait(SECONDS_TO_STOP)
            except subprocess.TimeoutExpired:
                process.kill()
        delay = 1.0 if time.monotonic() - began > LONGEST_DELAY else min(2 * delay, LONGEST_DELAY)
        if not stopping.wait(delay):
            logger.warning("The %s ended with status %d. Starting another.", child.name, process.returncode)
