"""The instructor's buttons, pressed once, twice and late."""

from datetime import timedelta

import pytest
from django.urls import reverse

from main.matches import clock, opening
from main.models import Game, Room, State
from tests.helpers import text_of
from tests.live.hosting import controls_on, page_of, press
from tests.matches.rooms import decide, games, lobby, new_student, playing

pytestmark = pytest.mark.django_db
PAIRS = {"key": "dilemma-1/default", "table_size": 2}


def rounds_of(room):
    return list(room.matches.values_list("rounds", flat=True))


def tables_of(room):
    return {frozenset(match.games.values_list("player", flat=True)) for match in room.matches.all()}


def fail(*args, **kwargs):
    raise RuntimeError("The engine is broken.")


def test_every_shipped_start_opens_a_lobby_that_can_be_rehearsed(as_teacher, course):
    """One of each engine is also played for a round."""
    played = set()
    for state in State.objects.starting().filter(course=None):
        response = as_teacher.post(reverse("play_live", args=[course.pk, state.pk]))
        room = course.rooms.get(starting_state=state, is_rehearsal=False)
        assert response.url == page_of(room, "projector")
        if room.configuration_id not in played:
            played.add(room.configuration_id)
            assert as_teacher.get(page_of(room, "room_settings")).status_code == 200
            rehearsal = opening.rehearse(room, room.host)
            assert "has moved on" in press(as_teacher, rehearsal, "advance"), state.key
            assert as_teacher.get(page_of(rehearsal, "projector")).status_code == 200
    assert len(played) >= 5


def test_a_double_click_opens_one_room_on_the_offerings_terms(as_teacher, course, game):
    game.offering.briefing = "Mind the forest."
    game.offering.save()
    for _click in range(2):
        as_teacher.post(reverse("play_live", args=[course.pk, game.starting_state_id]), {"offering": game.offering_id})
    room = course.rooms.get()
    assert (room.briefing, room.table_size, room.pacing, room.seconds) == ("Mind the forest.", 1, "host", None)
    assert page_of(room).encode() in as_teacher.get(reverse("rooms", args=[course.pk])).content


def test_a_full_course_or_a_faulty_start_opens_no_room(as_teacher, course, own_state, monkeypatch):
    url = reverse("play_live", args=[course.pk, own_state.pk])
    monkeypatch.setattr(opening, "MOST_ROOMS", 0)
    assert "at most 0 rooms" in text_of(as_teacher.post(url, follow=True))
    own_state.data["variables"]["cash"] = "much"
    State.objects.filter(pk=own_state.pk).update(data=own_state.data)
    assert "No room was opened" in text_of(as_teacher.post(url, follow=True))
    assert not Room.objects.exists()


def test_beginning_needs_a_student_and_happens_once(client_of):
    room = lobby(0, **PAIRS)
    host = client_of(room.host)
    assert "Nobody has arrived yet" in press(host, room, "begin")
    for name in "abc":
        new_student(room.course, name)
    assert "3 students have been put in" in press(host, room, "add_course")
    assert "no other students" in press(host, room, "add_course")
    assert "0 of 3 have decided" in press(host, room, "begin")
    assert "under way already" in press(host, room, "begin")
    assert sorted(map(len, tables_of(room))) == [1, 2]


def test_a_failure_to_begin_leaves_the_lobby_whole(client_of, monkeypatch):
    room = lobby(2, **PAIRS)
    monkeypatch.setattr(type(room.configuration.engine), "seated", fail)
    assert "The simulation failed" in press(client_of(room.host), room, "begin")
    assert (room.status, room.matches.count()) == ("lobby", 0)


def test_two_teachers_advance_one_round_and_add_time_once(client_of):
    room = playing(4, seconds=60, **PAIRS)
    host = client_of(room.host)
    first, second, before = controls_on(host, room), controls_on(host, room), room.matches.first().deadline
    assert "another 30 seconds" in press(host, room, "add_time", first)
    assert "No more time was added" in press(host, room, "add_time", second)
    assert room.matches.first().deadline == before + timedelta(seconds=30)
    press(host, room, "add_time")
    assert room.matches.first().deadline == before + timedelta(seconds=60)

    assert "2 tables have moved on" in press(host, room, "advance", first)
    assert "had already closed" in press(host, room, "advance", second)
    assert rounds_of(room) == [1, 1]


@pytest.mark.parametrize("sent", [{"action": "launch"}, {"seen_at": ""}, {"seen_at": "0001-01-01T00:00+14:00"}])
def test_a_garbled_button_changes_nothing(client_of, sent):
    room = playing(2, **PAIRS)
    response = client_of(room.host).post(page_of(room, "control_room"), {"action": "advance"} | sent, follow=True)
    assert ("not understood" in text_of(response), rounds_of(room)) == (True, [0])


def test_late_buttons_say_how_the_room_stands(client_of):
    room = lobby(2, seconds=60, **PAIRS)
    host = client_of(room.host)
    assert "has not begun" in text_of(host.post(page_of(room, "end_room"), follow=True))
    press(host, room, "begin")
    assert "Resume" in press(host, room, "pause")
    assert "paused already" in press(host, room, "pause")
    assert "End this game before" in press(host, room, "again_new")
    press(host, room, "resume")
    assert room.status == "playing"
    assert "The game is over" in text_of(host.post(page_of(room, "end_room"), follow=True))
    for action in ("begin", "pause", "resume", "add_time", "advance"):
        assert "Nothing was changed. The game has ended." in press(host, room, action), action
    assert (room.status, rounds_of(room)) == ("ended", [0])


def test_a_failed_table_is_named_and_tried_again(client_of, monkeypatch):
    room = playing(2, **PAIRS)
    host = client_of(room.host)
    with monkeypatch.context() as broken:
        broken.setattr(type(room.configuration.engine), "stand_in", fail)
        text = press(host, room, "advance")
    assert ("The simulation failed at table 1." in text, "moved on" in text) == (True, False)
    assert "failed" not in press(host, room, "advance")
    assert rounds_of(room) == [1]


def test_playing_again_keeps_the_code_and_the_tables(client_of):
    room = playing(8, **PAIRS)
    host, code = client_of(room.host), room.code
    clock.end(room)
    press(host, room, "again_same")
    assert "opened already" in press(host, room, "again_new")
    press(host, room.next, "begin")
    assert (room.next.code, tables_of(room.next), Room.objects.count()) == (code, tables_of(room), 2)

    clock.end(room.next)
    press(host, room.next, "again_new")
    assert list(room.next.next.attendees.values_list("table", flat=True)) == [None] * 8


def test_a_rehearsal_is_the_teachers_alone(client_of):
    room = lobby(1, **PAIRS)
    host, student = client_of(room.host), client_of(room.attendees.get().user)
    for _click in range(2):
        assert "Open your seat" in press(host, room, "rehearse")
    game = Game.objects.get()
    assert (room.status, game.player, game.is_practice) == ("lobby", room.host, True)
    assert student.post(reverse("enter_room", args=[game.match.room.code])).status_code == 404
    assert student.get(reverse("room_lobby", args=[game.match.room_id])).status_code == 404


def test_deleting_takes_only_the_games_that_it_warned_of(client_of):
    room = playing(2, **PAIRS)
    host, url = client_of(room.host), page_of(room, "delete_room")
    decide(games(room)[0], {"move": "defect"})
    assert "End the game first" in text_of(host.post(url, {"games": 2}))
    clock.end(room)
    assert "Nothing has been deleted" in text_of(host.post(url, {"games": 0}))
    assert "has been deleted" in text_of(host.post(url, {"games": 2}, follow=True))
    assert "no longer there" in text_of(host.post(url, {"games": 2}, follow=True))
    assert (Room.objects.count(), Game.objects.count()) == (0, 0)


def test_a_room_that_is_deleted_meanwhile_is_not_found(client_of, monkeypatch):
    room = lobby(1, **PAIRS)
    host, url = client_of(room.host), page_of(room, "control_room")
    Room.objects.all().delete()
    monkeypatch.setattr("main.access.taught_room", lambda *args: room)
    assert host.post(url, {"action": "begin"}).status_code == 404
