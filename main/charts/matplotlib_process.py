"""Runs matplotlib. A server does so in a child process, since a thread that draws would take the GIL from turns."""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import cloudpickle
import django
from django.db import connections
from django.utils import translation

from engine.charts.style import encode, house_style

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Behind requests, but ahead of jobs: someone is waiting for a picture.
NICENESS = 10
LONGEST_SECONDS = 120


class DrawingProcess:
    """Draws one image at a time. It starts when it is first needed, and again after it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def image_of(self, draw: Callable[[], "Figure"], image_type: str) -> bytes:
        """Raises what `draw` raises."""
        # Each message is pickled twice, so that one which cannot be read does not put the pipe out of step.
        order = pickle.dumps(cloudpickle.dumps((draw, image_type, translation.get_language())))
        with self._lock:
            process = self._running()
            assert process.stdin
            assert process.stdout
            try:
                process.stdin.write(order)
                process.stdin.flush()
                answer = pickle.load(process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                self.stop()
                raise RuntimeError(f"The drawing process ended with status {process.returncode}.") from error
        outcome: bytes | Exception = pickle.loads(answer)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def stop(self) -> None:
        if self._process:
            with suppress(OSError), self._process:  # Leaving it closes the pipes and waits.
                self._process.kill()
            self._process.wait()
            self._process = None

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self.stop()
            # With -P and our own path, it imports what the server did, and nothing that lies in the current folder.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            )
        return self._process


_child: DrawingProcess | None = None


def use_a_child_process() -> None:
    """For the rest of this process."""
    global _child
    _child = DrawingProcess()


def image_of(draw: Callable[[], "Figure"], image_type: str) -> bytes:
    if _child:
        return _child.image_of(draw, image_type)
    with house_style():
        return encode(draw(), image_type)


def _answer(order: bytes) -> bytes | Exception:
    try:
        draw, image_type, language = pickle.loads(order)
        with translation.override(language):
            return image_of(draw, image_type)
    except Exception as error:
        error.add_note(f"In the drawing process:\n{traceback.format_exc()}")
        return error
    finally:
        connections.close_all()


def _draw_until_input_ends() -> None:
    """The input ends however the server does, even by SIGKILL."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    answers = os.dup(1)
    os.dup2(2, 1)  # What a library prints must not get among the answers.
    django.setup()
    with suppress(EOFError, BrokenPipeError), open(answers, "wb") as pipe:
        while True:
            order = pickle.load(sys.stdin.buffer)
            faulthandler.dump_traceback_later(LONGEST_SECONDS, exit=True)
            pickle.dump(cloudpickle.dumps(_answer(order)), pipe)
            pipe.flush()
            faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _draw_until_input_ends()
