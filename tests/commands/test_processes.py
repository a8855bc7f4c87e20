"""Several server processes, and several servers, on one database."""

import os
import re
import signal
import subprocess
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection

import psutil
import pytest

from tests.helpers import MANAGE, ROOT, environment, run
from tests.jobs.test_worker import have_ended, until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Only there can processes share a port.")


@pytest.fixture
def start(tmp_path):
    started = []

    def start(*arguments):
        command = [*MANAGE, "serve", "--port", "0", "--no-worker", *arguments]
        started.append(psutil.Popen(command, env=environment(tmp_path), stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for server in started:
        with suppress(psutil.NoSuchProcess):
            server.kill()
        server.stdout.close()
        server.wait()


def health_of(server):
    address = re.search(r"http://(\S+)/", server.stdout.readline())[1]

    def health():
        # Unlike urlopen, it would keep the connection.
        with closing(HTTPConnection(address, timeout=120)) as connection:
            connection.request("GET", "/healthz")
            response = connection.getresponse()
            assert response.will_close
            return response.read()

    return health


@pytest.mark.skipif(sys.platform != "linux", reason="Only there does a process choose its cores.")
def test_a_process_for_each_core_keeps_to_its_own(start):
    cores = psutil.Process().cpu_affinity()
    psutil.Process().cpu_affinity(two := cores[:2])
    try:
        server = start("--processes", str(len(two)))
    finally:
        psutil.Process().cpu_affinity(cores)
    until(lambda: [one.cpu_affinity() for one in (server, *server.children())] == [[core] for core in two])


def test_servers_start_together_replace_their_processes_and_leave_none_behind(start):
    stopped, killed = start("--processes", "2"), start("--processes", "2")
    checks = [health_of(stopped), health_of(killed)]
    assert [check() for check in checks] == [b"ok\n", b"ok\n"]

    [first] = until(killed.children)
    first.kill()
    [second] = until(lambda: [child for child in killed.children() if child != first])
    until(lambda: any(word.startswith("--inherited-socket") for word in second.cmdline()))
    killed.suspend()
    assert checks[1]() == b"ok\n"  # Only the replacement can have answered.

    children = [second, *stopped.children()]
    killed.kill()
    stopped.send_signal(signal.SIGTERM)
    assert stopped.wait(60) == 0
    until(lambda: have_ended(children))


def test_a_child_watches_its_pipe_where_no_library_or_process_of_its_own_sees_it():
    """On Windows, a read of standard input that is under way would hang the import of NumPy."""
    child = """
import subprocess, sys, threading
from main.serving.keeper import when_input_ends
ended = threading.Event()
when_input_ends(ended.set)
subprocess.run([sys.executable, "-c", "import os, stat; print(stat.S_ISFIFO(os.fstat(0).st_mode))"])
print(ended.is_set(), flush=True)
sys.exit(not ended.wait(60))
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", child], cwd=ROOT, text=True, **pipes) as process:
        sees_a_pipe, has_stopped = process.stdout.readline(), process.stdout.readline()
    assert (sees_a_pipe, has_stopped, process.returncode) == ("False\n", "False\n", 0)


def test_a_missing_driver_is_named_in_one_line(tmp_path):
    without = [sys.executable, "-c", "import sys; sys.modules['psycopg'] = None; from mvsim.cli import main; main()"]
    done = run(tmp_path / "data", "serve", command=without, DATABASE_URL="postgres://127.0.0.1/mvsim")
    assert (done.returncode, "[postgres]" in done.stderr, done.stderr.count("\n")) == (1, True, 1)
