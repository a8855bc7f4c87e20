"""From a code to a seat, without script."""

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from main.matches import clock, opening, seating
from tests.helpers import PASSWORD, text_of
from tests.matches.rooms import lobby, new_student, playing

pytestmark = pytest.mark.django_db
PAIRS = {"key": "dilemma-1/default", "table_size": 2}
NEWCOMER = {"name": "Ama Owusu", "username": "ama", "password": PASSWORD}


def test_a_newcomer_goes_from_the_code_to_the_game_and_on_to_the_next(client):
    room = lobby(1, **PAIRS)
    door = client.post(reverse("join"), {"code": f"{room.code[:4]}-{room.code[4:]}".lower()}).url
    assert "You are in, Ama Owusu" in text_of(client.post(door, NEWCOMER, follow=True))
    seating.begin(room)
    waiting = reverse("room_lobby", args=[room.pk])
    assert client.get(waiting).url == User.objects.get(username="ama").games.get().get_absolute_url()

    clock.end(room)
    successor, _is_new = opening.play_again(room, room.host, same_tables=False)
    for url in (waiting, door):
        page = client.get(url, follow=True)
        assert (successor.name in text_of(page), "You are in" in text_of(page)) == (True, True)


def test_a_late_member_presses_once_for_one_seat(client_of):
    room = playing(1, **PAIRS)
    student = new_student(room.course, "late")
    client, door = client_of(student), reverse("enter_room", args=[room.code])
    assert "there is a seat for you" in text_of(client.get(door, follow=True))
    assert not student.games.exists()
    for _click in range(2):
        client.post(door)
    assert student.games.get().match == room.matches.get()


def test_an_ended_room_or_a_closed_code_admits_no_newcomer(client, client_of):
    room = playing(1, **PAIRS)
    door = reverse("enter_room", args=[room.code])
    room.course.sections.update(is_open_to_join=False)
    assert "That code is closed" in text_of(client.post(door, NEWCOMER))
    assert "join code is closed" in text_of(client_of(room.host).get(reverse("room", args=[room.course_id, room.pk])))
    clock.end(room)
    assert "That game has ended" in text_of(client.post(door, NEWCOMER))
    assert not User.objects.filter(username="ama").exists()
    assert "This game has ended" in text_of(client_of(new_student(room.course, "late")).post(door, follow=True))
