"""Requests that really come at once, and a server that is really killed."""

import re
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from http.client import HTTPException
from itertools import permutations
from urllib.request import Request, urlopen

import pytest
from django.conf import settings
from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from main.matches import clock, presence, rounds, seating
from main.models import Match, Room, Seat, Submission
from main.playing import StaleTurn
from tests.helpers import MANAGE, environment, url_of_test_database
from tests.matches.rooms import LAKE, decide, games, hours_played, let_pass, makers, new_student, playing

pytestmark = [pytest.mark.database, pytest.mark.faults]
CSRF_TOKEN = "t" * 32


def at_once(*actions):
    """Each in a thread with a connection of its own. Gives their results."""
    ready = threading.Barrier(len(actions))

    def do(action):
        try:
            connection.ensure_connection()
            ready.wait()
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(do, actions))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("key", "steps"),
    [
        ("village-2/governed-lake", [("fishing_limit", [5, 40, 20]), ("hours_fishing", [1, 8, 4])]),
        ("dilemma-1/default", [("move", ["defect", "cooperate"])] * 2),
    ],
)
def test_the_order_of_arrival_changes_nothing(db, key, steps):
    size = len(steps[0][1])
    orders = list(permutations(range(size)))
    room = playing(size * len(orders), key, table_size=size)
    records = []
    for match, order in zip(room.matches.all(), orders, strict=True):
        for name, choices in steps:
            for seat in order:
                decide(match.games.get(seat=seat), {name: choices[seat]})
        records.append(list(match.steps.order_by("number").values_list("moves", "data")))
    assert len(records[0]) == len(steps) + 1
    assert records == [records[0]] * len(orders)


def test_however_many_close_a_round_at_once_it_is_played_once(transactional_db):
    room = playing(6, seconds=30, **LAKE)
    everyone = games(room)
    for step in range(3):
        at_once(
            *(partial(rounds.submit, game, step, {"hours_fishing": game.seat + step}) for game in everyone), clock.sweep
        )
    assert [hours_played(game) for game in everyone] == [[game.seat + step for step in range(3)] for game in everyone]

    two_teachers = [partial(clock.advance, room, timezone.now())] * 2
    assert sum(at_once(*two_teachers)) == 2
    let_pass(room, 31)
    at_once(*[partial(clock.advance, room, timezone.now())] * 2, clock.sweep, clock.sweep)
    assert [makers(game) for game in everyone] == [["student"] * 3 + ["stand-in"] * 2] * 6
    assert {(game.turn, game.place.own_moves, game.place.stand_in_moves) for game in games(room)} == {(5, 3, 2)}


def test_amid_all_that_can_happen_at_once_exactly_the_acknowledged_plans_are_played(transactional_db):
    room = playing(5, pacing=Room.Pacing.HOST, seconds=600, **LAKE)
    first, acknowledged = games(room), set()

    def send(game, step):
        with suppress(StaleTurn):
            rounds.submit(game, step, {"hours_fishing": 7})
            acknowledged.add((game.pk, step + 1))

    for step in range(3):
        late, now = new_student(room.course, f"late-{step}"), timezone.now()
        at_once(
            *(partial(send, game, step) for game in first),
            *[partial(seating.enter, room, late)] * 2,
            partial(clock.advance, room, now),
            partial(clock.add_time, room, timedelta(seconds=30), now),
            partial(presence.note_seen, [game.pk for game in first]),
            partial(presence.come_back, first[0]),
            partial(clock.sweep, has_just_started=True),
            lambda: (clock.pause(room), clock.resume(room)),
        )
    states = [state for game in games(room) for state in game.states.all()]
    assert {(one.game_id, one.turn) for one in states if one.moves and one.moves[0]["by"] == "student"} == acknowledged
    assert len({game.place.pk for game in games(room)}) == 8
    assert {match.rounds for match in room.matches.all()} == {3}

    if connection.vendor == "postgresql":  # SQLite has one lock, and so no deadlock.
        with transaction.atomic():
            Seat.objects.filter(game=first[0]).update(missed=0)
            at_once(partial(presence.note_seen, [game.pk for game in first]))


@contextmanager
def server_to_kill(data_dir):
    """`mvsim serve` on this test's database. Gives the process and its address."""
    env = environment(data_dir, DATABASE_URL=url_of_test_database(), MVSIM_SECRET_KEY=settings.SECRET_KEY)
    command = [*MANAGE, "serve", "--port=0", "--no-worker"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server, "http://127.0.0.1:" + re.search(r":(\d+)/", server.stdout.readline())[1]
        finally:
            server.kill()


def test_a_killed_server_loses_no_acknowledged_plan_and_times_nobody_out(transactional_db, client_of, tmp_path):
    room = playing(6, pacing=Room.Pacing.TIMER, seconds=600, **LAKE)
    *busy, slow = games(room)
    sessions = {game: client_of(game.player).cookies["sessionid"].value for game in games(room)}
    acknowledged = {}

    def send(address, game, hours):
        url, body = f"{address}{reverse('submit_turn', args=[game.pk])}?receipt", f"turn=0&hours_fishing={hours}"
        cookies = f"sessionid={sessions[game]}; csrftoken={CSRF_TOKEN}"
        headers = {"Cookie": cookies, "X-CSRFToken": CSRF_TOKEN, "X-Requested-With": "fetch"}
        with urlopen(Request(url, body.encode(), headers), timeout=120) as answer:
            assert b'"plan"' in answer.read()
        acknowledged[game] = hours

    def keep_changing(address, game):
        with suppress(OSError, HTTPException):
            for hours in range(1, 10):
                send(address, game, hours)

    with server_to_kill(tmp_path) as (server, address), ThreadPoolExecutor(len(busy)) as pool:
        for game in busy:
            pool.submit(keep_changing, address, game)
        wait_until(lambda: len(acknowledged) == len(busy))
        server.kill()
    killed = timezone.now()
    room.matches.update(deadline=killed)  # The timer runs out while the server is away.

    with server_to_kill(tmp_path) as (_server, address):
        wait_until(lambda: not Match.objects.filter(deadline=killed).exists())
        assert clock.add_time(room, timedelta(seconds=600), killed)
        assert (Submission.objects.count(), {match.step for match in room.matches.all()}) == (len(busy), {0})
        send(address, slow, 3)
        let_pass(room, 1200)
        wait_until(lambda: not Match.objects.filter(step=0).exists())
    # The plan that was on its way may have been stored too.
    assert [game for game, hours in acknowledged.items() if hours_played(game) not in ([hours], [hours + 1])] == []
    assert [makers(game) for game in games(room)] == [["student"]] * 6
