"""More connections than the system lets one process hold."""

import socket
import sys
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from tests.helpers import serving

resource = pytest.importorskip("resource")

AS_ON_WINDOWS = """
import select, selectors, subprocess
real_select = select.select
def limited_select(*arguments):
    if max(map(len, arguments[:3])) > 512:
        raise ValueError("too many file descriptors in select()")
    return real_select(*arguments)
select.select = limited_select
del select.poll
"""


@pytest.fixture(autouse=True)
def _room_for_the_clients():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 1024), hard))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def log_after_answering(count, setup, tmp_path, capfd):
    command = [sys.executable, "-c", f"{setup}\nfrom mvsim.cli import main; main()"]
    with serving(tmp_path / "data", "--no-worker", command=command) as site, ExitStack() as stack:
        address = ("127.0.0.1", urlsplit(site).port)
        clients = [stack.enter_context(socket.create_connection(address, timeout=60)) for _ in range(count)]
        time.sleep(1)  # For the server to accept all that it will.
        for client in clients:
            client.sendall(b"GET /healthz HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        assert {client.recv(12) for client in clients} == {b"HTTP/1.0 200"}
    return capfd.readouterr().err.splitlines()


def limit_of_files(soft, hard):
    return f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({soft}, {hard}))"


def test_under_a_low_limit_of_files_the_rest_wait_and_the_log_says_so_once(tmp_path, capfd):
    at_the_start, when_full = log_after_answering(270, limit_of_files(256, 256), tmp_path, capfd)
    assert "256 open files leaves room for 96 connections" in at_the_start
    assert "reached the connection limit" in when_full


def test_a_limit_that_may_be_raised_is(tmp_path, capfd):
    assert log_after_answering(270, limit_of_files(256, 2064), tmp_path, capfd) == []


def test_without_poll_it_holds_no_more_than_select_can(tmp_path, capfd):
    log = log_after_answering(600, AS_ON_WINDOWS, tmp_path, capfd)
    assert all("reached the connection limit" in line for line in log)
