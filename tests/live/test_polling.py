import time
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone

from main.live import chat, polling, snapshot
from main.matches import clock, opening, tokens
from main.models import Seat
from tests.live.seats import Student, bar_of, counters_of
from tests.matches import rooms


@pytest.fixture
def room(db):
    snapshot.forget()
    yield rooms.playing(2, "dilemma-1/default", table_size=2, seconds=60, has_chat=True)
    snapshot.forget()


def address_for(room, game=None, **options):
    return reverse("live_poll", args=[tokens.token_for(room, game, **options)])


def fresh(client, room, game=None, **options):
    snapshot.forget()
    return client.get(address_for(room, game, **options)).json()


def test_a_poll_agrees_with_the_page_and_needs_no_sign_in(room, client, client_of):
    game = rooms.games(room)[0]
    rooms.decide(game, {"move": "defect"})
    page = Student(client_of, game).page()
    rooms.let_pass(room, 0)  # A slow page must not pass for an outage.
    answer, counters = client.get(bar_of(page, "poll")).json(), counters_of(page)
    assert answer["at"] >= counters.pop("at")
    assert answer["left"] <= counters.pop("left") <= 60
    assert counters.items() <= answer.items()


def test_it_tells_how_many_are_awaited_and_nothing_of_their_moves(room, client):
    mine, theirs = rooms.games(room)
    before, for_host = fresh(client, room, mine), fresh(client, room, is_host=True)
    rooms.decide(theirs, {"move": "defect"})
    after = fresh(client, room, mine)
    assert (before["awaited"], after["awaited"]) == (2, 1)
    assert {name for name in after if after[name] != before[name]} <= {"at", "left", "awaited"}
    assert fresh(client, room, is_host=True)["version"] != for_host["version"]
    rooms.decide(mine, {"move": "defect"})
    assert fresh(client, room, mine)["version"] != before["version"]


def test_students_who_play_alone_in_step_see_how_many_of_the_class_are_awaited(db, client, client_of):
    room = rooms.playing(3, pacing="host")
    mine = rooms.games(room)[0]
    rooms.decide(mine)
    page = Student(client_of, mine).page()
    assert fresh(client, room, mine)["awaited"] == counters_of(page)["awaited"] == 2
    assert "Still to decide: <b>2</b>" in page.text


def test_it_tells_of_chat_a_pause_and_the_next_room(room, client):
    game = rooms.games(room)[0]
    chat.say(game, "hello")
    clock.pause(room)
    answer = fresh(client, room, game)
    assert (answer["chat"], answer["status"], answer["next"]) == (game.chat.get().pk, "paused", False)
    clock.end(room)
    opening.play_again(room, room.host, same_tables=True)
    assert fresh(client, room)["next"]


def test_a_large_room_is_asked_less_often_but_always_just_after_the_deadline(room, client, monkeypatch):
    game = rooms.games(room)[0]
    assert fresh(client, room, game)["again"] == 0.9
    monkeypatch.setattr(polling, "POLLS_A_SECOND", 0.5)
    assert fresh(client, room, game)["again"] == 4
    rooms.let_pass(room, 57)
    answer = fresh(client, room, game)
    assert answer["again"] - answer["left"] == pytest.approx(polling.SECONDS_TO_RESOLVE, abs=0.02)


def test_a_poll_closes_a_round_that_is_due_where_no_thread_does(room, client):
    rooms.let_pass(room, 61)
    fresh(client, room)
    assert room.matches.get().step == 1


def test_polls_share_one_reading(room, client, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(snapshot, "FRESH_SECONDS", 600)
    monkeypatch.setattr(polling, "_callers", polling._Callers())
    monkeypatch.setattr(polling, "SECONDS_BETWEEN_NOTES", time.monotonic())
    first, second = (address_for(room, game) for game in rooms.games(room))
    client.get(first)
    with django_assert_num_queries(0):
        assert client.get(second).status_code == 200


def test_a_poll_shows_that_its_student_is_there(room, client, monkeypatch):
    monkeypatch.setattr(polling, "_callers", polling._Callers())
    rooms.let_pass(room, 30)
    game = rooms.games(room)[0]
    fresh(client, room, game)
    assert Seat.objects.get(seen__gt=timezone.now() - timedelta(seconds=29)).game == game


def test_a_wrong_or_old_token_and_a_deleted_room_are_not_found(room, client, monkeypatch):
    good = address_for(room)
    assert client.get(good.replace("-0:", "-1:")).status_code == 404
    assert client.post(good).status_code == 405
    with monkeypatch.context() as patched:
        patched.setattr(tokens, "LIFETIME", timedelta(seconds=-1))
        assert client.get(good).status_code == 404
    clock.end(room)
    opening.delete_room(room)
    assert client.get(good).status_code == 404


def test_without_the_database_a_poll_says_to_try_again(room, client):
    with patch.object(polling, "snapshot_of", side_effect=OperationalError):
        assert client.get(address_for(room)).status_code == 503
