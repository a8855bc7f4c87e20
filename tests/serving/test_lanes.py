"""What is slow waits apart from what plays, on a real server. Views are held up by events, and nothing is timed."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

import psutil
import pytest

from main.serving.dispatcher import MOST_WAITING_FOR_A_VISITOR
from main.web import lanes
from tests.helpers import ROOT, environment
from tests.jobs.test_worker import have_ended, until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="It sets a limit of files, and sends signals.")

MOST_WAITING = 33
# The limit of files leaves 232 connections, and a lane may have a seventh of them.
SERVE = """
import resource, sys
resource.setrlimit(resource.RLIMIT_NOFILE, (528, 528))
import django
django.setup()
import socket
from django.core.management import call_command
from main.serving.listening import server_on
call_command("migrate", verbosity=0)
server = server_on(socket.create_server(("127.0.0.1", 0)), is_shared=sys.argv[1] == "shared")
print(server.effective_port, flush=True)
server.run()
"""


class Site:
    def __init__(self, process, stack):
        self.process, self.stack, self.port = process, stack, int(process.stdout.readline())

    def send(self, path, visitor="someone"):
        connection = self.stack.enter_context(closing(HTTPConnection("127.0.0.1", self.port, timeout=60)))
        connection.request("GET", path, headers={"Cookie": f"sessionid={visitor}"})
        return connection

    def get(self, path, visitor="someone"):
        with closing(self.send(path, visitor)) as connection:
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def begun(self):
        return json.loads(self.get("/begun").text)

    def hold(self, lane, name, visitor="someone"):
        connection = self.send(f"/lanes/{lane}/{name}?held", visitor)
        until(lambda: name in self.begun())
        return connection

    def queue(self, lane, name, visitor="someone"):
        """Once a later request has been answered, the server has read this one."""
        connection = self.send(f"/lanes/{lane}/{name}", visitor)
        assert name not in self.begun()
        return connection


@contextmanager
def site_in(data_dir, mode):
    env = environment(data_dir, DJANGO_SETTINGS_MODULE="tests.serving.settings")
    command = [sys.executable, "-c", SERVE, mode]
    with psutil.Popen(command, cwd=ROOT, env=env, stdout=subprocess.PIPE) as process, ExitStack() as stack:
        try:
            yield Site(process, stack)
        finally:
            if process.poll() is None:
                process.kill()


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("lanes")


@pytest.fixture(scope="module", params=["alone", "shared"])
def site(request, data_dir):
    with site_in(data_dir, request.param) as site:
        yield site


def statuses(connections):
    with ExitStack() as stack:
        return [stack.enter_context(closing(one)).getresponse().status for one in connections]


def test_pages_are_answered_while_every_side_lane_is_stuck(site):
    threads = {f"{lane.name}-{number}": lane.name for lane in lanes.SIDE_LANES for number in range(lane.threads)}
    held = [site.hold(lane, f"stuck-{name}") for name, lane in threads.items()]
    waiting = [site.queue(lane, f"behind-{name}-{number}") for name, lane in threads.items() for number in range(3)]
    assert site.get("/accounts/login/").status == 200
    for name in threads:
        site.get(f"/release/stuck-{name}")
    assert set(statuses(held + waiting)) == {200}


def test_one_visitors_twelve_pictures_do_not_come_before_anothers_one(site):
    asked = [site.hold("pictures", "fair-first", "greedy")]
    asked += [site.queue("pictures", f"fair-{number}", "greedy") for number in range(11)]
    asked.append(site.queue("pictures", "fair-other", "modest"))
    site.get("/release/fair-first")
    assert set(statuses(asked)) == {200}
    order = [name.removeprefix("fair-") for name in site.begun() if name.startswith("fair-")]
    assert order == ["first", "other", *map(str, range(11))]


def test_a_forecast_is_answered_even_if_the_main_lane_never_rests(site):
    turn = site.hold("main", "endless")
    assert site.get("/lanes/forecasts/patient").status == 200
    site.get("/release/endless")
    assert statuses([turn]) == [200]


def test_launches_without_a_session_do_not_count_as_one_visitors(site):
    names = [f"launch-{number}" for number in range(lanes.LAUNCHES.threads)]
    asked = [site.hold("launches", name, visitor="") for name in names]
    asked += [site.queue("launches", f"arrival-{number}", visitor="") for number in range(MOST_WAITING)]
    for name in names:
        site.get(f"/release/{name}")
    assert set(statuses(asked)) == {200}


def test_a_full_queue_refuses_clearly_and_then_recovers(site):
    asked = [site.hold("exports", "full")]
    asked += [site.queue("exports", f"full-{number}", "greedy") for number in range(MOST_WAITING_FOR_A_VISITOR)]
    own = site.get("/lanes/exports/refused", "greedy")
    assert (own.status, own.headers["Retry-After"], "Your browser is already" in own.text) == (429, "5", True)
    for number in range(MOST_WAITING_FOR_A_VISITOR, MOST_WAITING):
        asked.append(site.queue("exports", f"full-{number}", f"visitor{number}"))
    shared = site.get("/lanes/exports/refused", "late")
    assert (shared.status, shared.headers["Retry-After"], "Many people are" in shared.text) == (503, "5", True)
    assert site.get("/lanes/pictures/elsewhere", "greedy").status == 200
    site.get("/release/full")
    assert set(statuses(asked)) == {200}
    assert site.get("/lanes/exports/again", "greedy").status == 200


def test_nothing_is_done_for_a_browser_that_has_left(site):
    held = site.hold("analysis", "ahead")
    site.queue("analysis", "abandoned").close()
    site.get("/begun")
    site.get("/release/ahead")
    assert (statuses([held]), site.get("/lanes/analysis/wanted").status) == ([200], 200)
    assert "abandoned" not in site.begun()


def test_one_low_priority_child_draws_is_replaced_and_ends_with_its_server(data_dir):
    with site_in(data_dir, "alone") as site:

        def drawer_of(name):
            return psutil.Process(int(re.search(r"drawn by (\d+)", site.get(f"/picture/{name}").text)[1]))

        first = drawer_of("one")
        assert site.process.children() == [first]
        assert first.nice() > site.process.nice() or first.nice() == 19
        assert (site.get("/picture/missing").status, drawer_of("two")) == (404, first)
        assert site.get("/picture/fatal").status == 500
        second = drawer_of("three")
        second.kill()
        until(lambda: second.status() == psutil.STATUS_ZOMBIE and second.num_threads() == 1)
        third = drawer_of("four")
        site.process.kill()
        until(lambda: have_ended([third]))
