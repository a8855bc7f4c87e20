"""Exporting and erasing a student who played live, and deleting what a room rests on."""

import json

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from main.debrief.match_replay import replay_match
from main.matches import clock, opening, seating
from main.models import ChatLine, Room, State, Submission
from main.operations.erasure import erase
from main.operations.student_export import export_student
from main.people.sections import add_section
from main.people.students import move_students
from main.teaching.states import copy_state
from tests.helpers import csv_of, text_of
from tests.live.afterwards.playing import PAIRS, play_until, url_of
from tests.matches.rooms import decide, games, lobby, playing

pytestmark = pytest.mark.django_db


@pytest.fixture
def room():
    room = playing(2, PAIRS, table_size=2, coefficients={"turns": 10})
    play_until(room, 2)
    for game in games(room):
        ChatLine.objects.create(match=game.match, game=game, text=f"Trust seat {game.seat}")
    return room


def test_an_erased_students_seat_is_anonymous_and_the_table_plays_on(room, client_of):
    gone, left = games(room)
    decide(gone, {"move": "defect"})
    before = list(left.states.values())
    erase(gone.player)

    assert list(left.states.values()) == before
    assert list(ChatLine.objects.values_list("text", flat=True)) == ["Trust seat 1"]
    assert not Submission.objects.filter(seat=gone.seat).exists()
    play_until(room, 3)
    clock.end(room)
    assert replay_match(left.match_id) is None
    host = client_of(room.host)
    rows = [row for row in csv_of(host.get(url_of("export_room", room))) if row["seat"] == "1"]
    assert [(row["username"], row["moved_by"]) for row in rows] == [("", "student"), ("", "student"), ("", "bot")]
    assert "1 student" in text_of(host.get(url_of("room_debrief", room), {"names": "shown"}))
    assert client_of(left.player).get(reverse("debrief", args=[left.pk])).status_code == 200
    erase(left.player)
    assert "0 students" in text_of(host.get(url_of("room_debrief", room)))


def test_a_students_data_has_their_own_live_play(room):
    game, other = games(room)
    play_until(room, 3, absent=[game])
    decide(game, {"move": "defect"})
    document = json.loads(text := export_student(game.player))
    live, turns = document["games"][0]["live"], document["games"][0]["turns"]
    assert (live["table"], live["seat"], live["own_moves"], live["stand_in_moves"]) == (1, 1, 2, 1)
    assert [turn["decided_by"] for turn in turns] == [[], ["student"], ["student"], ["stand-in"]]
    assert (live["plans"][-1]["decisions"], document["rooms"][0]["name"]) == ({"move": "defect"}, room.name)
    assert "Trust seat 0" in text
    assert not any(secret in text for secret in ("Trust seat 1", other.player.username, str(game.seed)))


def test_a_room_outlasts_its_starting_state(client_of):
    room = lobby(2, PAIRS, table_size=2)
    own, client = copy_state(room.course, room.starting_state), client_of(room.host)
    Room.objects.update(starting_state=own)
    client.post(reverse("delete_state", args=[room.course_id, own.pk]))
    assert not State.objects.filter(pk=own.pk).exists()
    seating.begin(room)
    play_until(room, 3)
    assert len(csv_of(client.get(reverse("export_turns", args=[room.course_id])))) == 8
    assert client.get(url_of("room_debrief", room)).status_code == 200


def test_a_live_game_keeps_clear_of_the_offerings_of_a_new_section(room, client_of):
    section, game = add_section(room.course, "Tuesday"), games(room)[0]
    section.offerings.update_or_create(defaults={"closes": game.started}, state=room.starting_state)
    move_students([game.player_id], section)
    game.refresh_from_db()
    assert (game.section, game.offering, game.closes) == (section, None, None)
    page = client_of(room.host).post(reverse("delete_section", args=[room.course_id, section.pk]), follow=True)
    assert "This section has games" in text_of(page)


def test_deleting_a_game_takes_only_a_rehearsals_seat(room, client_of):
    rehearsal, client = opening.rehearse(room, room.host), client_of(room.host)
    play_until(rehearsal, 1)
    clock.end(rehearsal)
    clock.end(room)
    for game in (games(rehearsal)[0], games(room)[0]):
        assert client_of(game.player).post(reverse("delete_game", args=[game.pk]), follow=True).status_code == 200
    assert (len(games(rehearsal)), len(games(room))) == (0, 2)
    for route in ("room", "room_debrief", "export_room"):
        assert client.get(url_of(route, rehearsal), follow=True).status_code == 200


def test_the_admin_deletes_a_course_with_rooms_only_if_it_has_no_games(room, client_of):
    admin, empty = client_of(User.objects.create_superuser("root")), lobby(1, PAIRS)

    def delete(course):
        url = reverse("admin:courseaffils_course_delete", args=[course.pk])
        return text_of(admin.post(url, {"post": "yes"}, follow=True))

    assert "has games, which are kept" in delete(room.course)
    for game in games(room):
        erase(game.player)
    assert "was deleted" in delete(room.course)
    assert "was deleted" in delete(empty.course)
    assert not Room.objects.exists()
