import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import pytest

from engine.lab import LabError, Runner
from engine.lab.runner import PIECES_AHEAD
from tests.helpers import ROOT


@pytest.mark.parametrize("start_method", [None, "spawn"])
def test_a_lambda_runs_on_other_processes_and_results_keep_their_order(start_method):
    told = []
    runner = Runner(2, lambda *progress: told.append(progress), start_method)
    results = list(runner.map(lambda n: (time.sleep(0.01 * (n % 3)), n * n, os.getpid()), range(9), 9))
    assert [square for _, square, _ in results] == [n * n for n in range(9)]
    assert [pid == os.getpid() for *_, pid in results] == [True] + [False] * 8
    assert told == [(done, 9) for done in range(10)]


def test_another_executor_takes_only_a_few_pieces_ahead():
    class Threaded(Runner):
        def executor(self, workers):
            return ThreadPoolExecutor(workers)

    pieces = count()
    assert list(islice(Threaded(2).map(str, pieces), 3)) == ["0", "1", "2"]
    assert next(pieces) <= 3 + 2 * PIECES_AHEAD


def test_a_dead_worker_is_an_error_in_plain_words():
    with pytest.raises(LabError, match="A worker process died"):
        list(Runner(2).map(lambda n: n == 3 and os._exit(1), range(6)))


def test_cancelling_ends_the_work():
    runner, results = Runner(1), []
    for result in runner.map(abs, range(9)):
        results.append(result)
        if result == 2:
            runner.cancel()
    assert (results, runner.interrupted) == ([0, 1, 2], True)


def test_ctrl_c_never_cuts_into_the_handling_of_a_result(ctrl_c):
    runner, handled = Runner(1), []
    for result in runner.map(abs, range(9)):
        signal.raise_signal(signal.SIGINT)
        handled.append(result)
    assert (handled, runner.interrupted) == ([0], True)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_busy_workers_end_with_their_parent(how, ctrl_c):
    script = """
import os, time
from engine.lab import Runner
list(Runner(2).map(lambda n: n and (os.write(1, b"%d\\n" % os.getpid()), time.sleep(60)), range(9)))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=ROOT) as parent:
        workers = [int(parent.stdout.readline()) for _ in range(2)]
        parent.send_signal(how)
        parent.wait(20)
    deadline = time.monotonic() + 20
    while any(map(is_running, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, workers))
