"""Races, a killed server and a failing database, over real HTTP."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

import pytest
from django.urls import reverse

from tests.faults.server import Server
from tests.helpers import form_of, run, text_of

pytestmark = pytest.mark.faults


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("faults") / "data")
    server.start()
    yield server
    server.kill()


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_fifty_simultaneous_posts_of_a_turn_store_one_state(server):
    game, together = server.begin(), threading.Barrier(50)
    plan = server.plan(game)

    def post(_):
        together.wait()
        return server.ask(reverse("submit_turn", args=[game]), plan)[:2]

    with ThreadPoolExecutor(50) as pool:
        assert set(pool.map(post, range(50))) == {(302, reverse("game", args=[game]))}
    assert server.turns(game) == [0, 1]


@pytest.mark.parametrize("failure", ["locked", "full", "gone"])
def test_a_failing_database_keeps_the_plan_for_one_press(server, failure):
    game = server.begin()
    url, plan = reverse("submit_turn", args=[game]), server.plan(game)
    with getattr(server, failure)():
        refused = server.ask(url, plan)
        assert server.ask("/healthz").status_code == 503
    assert refused.status_code == 503
    assert "cannot use its database" in text_of(refused)
    assert (form_of(refused), server.turns(game)) == (plan, [0])

    assert server.ask(url, form_of(refused)).url == reverse("game", args=[game])
    assert server.turns(game) == [0, 1]
    assert {server.ask("/healthz").status_code for _ in range(8)} == {200}


def test_an_outage_keeps_a_reflection_and_no_password(server):
    game = server.begin()
    url, text = reverse("reflect", args=[game]), 'Rain "failed" <b>twice</b> & we\r\nborrowed. é'
    blank = form_of(server.ask(reverse("debrief", args=[game])))
    with server.gone():
        refused = server.ask(url, {"version": blank["version"], "text": text})
        signing_in = server.ask(reverse("login"), {"username": "student", "password": "maize and millet"})
        reading = server.ask(reverse("home"))
    assert {refused.status_code, signing_in.status_code, reading.status_code} == {503}
    assert b"maize" not in signing_in.content
    assert b"<b>" not in refused.content
    assert server.ask(url, form_of(refused)).status_code == 302
    assert server.column("SELECT text FROM main_reflection") == [text.replace("\r", "")]


def test_the_worker_outlasts_an_outage(server):
    def run_a_job():
        url = reverse("new_experiment", args=[server.course])
        assert server.ask(f"{url}?state={server.state}", {"bot": "idle", "games": 1}).status_code == 302
        wait_until(lambda: not {"waiting", "running"} & set(server.column("SELECT status FROM main_job")))

    run_a_job()
    with server.gone():
        time.sleep(1)  # An idle worker looks for jobs twice a second.
    run_a_job()
    assert server.column("SELECT status FROM main_job") == ["done", "done"]


def test_a_killed_server_loses_no_acknowledged_turn(server):
    acknowledged = []

    def play():
        with suppress(OSError, HTTPException):
            for _ in range(10):
                game = server.begin()
                while (page := server.ask(reverse("game", args=[game]))).status_code == 200:
                    plan = form_of(page)
                    if server.ask(reverse("submit_turn", args=[game]), plan).status_code != 302:
                        break
                    acknowledged.append((game, int(plan["turn"][0]) + 1))

    with ThreadPoolExecutor(4) as pool:
        players = [pool.submit(play) for _ in range(4)]
        wait_until(lambda: len(acknowledged) >= 12)
        assert not any(player.done() for player in players)
        server.kill()
    server.start()

    assert [(game, turn) for game, turn in acknowledged if turn not in server.turns(game)] == []
    replayed = run(server.data_dir, "replay", "--all")
    assert replayed.returncode == 0, replayed.stdout
    game = server.column("SELECT max(id) FROM main_game WHERE ending = ''")[0]
    assert server.ask(reverse("game", args=[game])).status_code == 200
