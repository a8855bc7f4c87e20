"""A room's settings, its tables, and taking someone out."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from main.matches import clock, seating
from main.matches.record import latest_step
from main.models import Room, Seat
from main.presentation import advice_for
from tests.helpers import text_of
from tests.live.hosting import page_of, press, save_settings, settings_on
from tests.matches.rooms import decide, games, lobby, playing

pytestmark = pytest.mark.django_db
LAKE = "village-2/shared-lake"
PAIRS = {"key": "dilemma-1/default", "table_size": 2}


def stored(room):
    return Room.objects.values().get(pk=room.pk)


def rules_at(room):
    return [latest_step(match).data["coefficients"]["commons_rule"] for match in room.matches.all()]


@pytest.mark.parametrize("key", [LAKE, "village-2/default", "village-1/default", "dilemma-1/default", "risk-1/classic"])
def test_saving_untouched_settings_changes_nothing(client_of, key):
    room = lobby(0, key)
    before = stored(room)
    assert "have been saved" in text_of(save_settings(client_of(room.host), room))
    assert stored(room) == before


def test_the_settings_reach_the_tables(client_of):
    room = lobby(3, LAKE)
    changes = {"table_size": 4, "house_bots": ["greedy"], "switch_commons_rule": "wardens", "everything": "on"}
    save_settings(client_of(room.host), room, pacing="timer", timer=2, timer_unit=86_400, **changes)
    seating.begin(room)
    match = room.matches.get()
    assert sorted(match.seats.values_list("bot", flat=True)) == ["", "", "", "greedy"]
    assert match.deadline - match.opened == timedelta(days=2)
    assert rules_at(room) == ["wardens"]
    left_to_a_rule = advice_for(room.configuration.engine).delegation.summary
    assert (bool(left_to_a_rule(room.starting_state.data)), left_to_a_rule(latest_step(match).data)) == (True, [])


def test_bad_settings_name_their_fault_and_keep_what_was_typed(client_of):
    room = lobby(0, LAKE)
    host, before = client_of(room.host), stored(room)
    opened = settings_on(host, room) | {"name": "Typed with care"}
    for changes, fault in [
        ({"timer": 4}, "5 seconds to 14 days"),
        ({"timer": 10**30}, "5 seconds to 14 days"),
        ({"pacing": "timer"}, "Say how long a round lasts"),
        ({"table_size": 2}, "valid choice"),
        ({"table_size": 3, "house_bots": ["greedy", "idle", "restrained"]}, "at most 2 of these"),
        ({"switch_warden_chance": 2}, "Must be 1 or less"),
        ({"switch_fine_multiple": "nan"}, "Enter a number"),
    ]:
        response = save_settings(host, room, opened, **changes)
        faults = [part.partition("</p>")[0] for part in response.text.split('<p class="fault">')[1:]]
        assert (len(faults), fault in faults[0], "Typed with care" in response.text) == (1, True, True), changes
    assert stored(room) == before


def test_an_old_form_overwrites_neither_a_colleague_nor_a_game(client_of):
    room = lobby(2, LAKE)
    host = client_of(room.host)
    old = settings_on(host, room)
    save_settings(host, room, timer=45)
    assert (save_settings(host, room, old, timer=50).status_code, room.seconds) == (409, 45)

    old = settings_on(host, room)
    seating.begin(room)
    assert "the game began after you opened this" in text_of(save_settings(host, room, old, table_size=3, timer=50))
    old = settings_on(host, room)
    clock.end(room)
    assert "The game has ended" in text_of(save_settings(host, room, old, timer=50))
    assert (room.table_size, room.seconds) == (5, 45)


def test_rules_and_timer_change_in_play(client_of):
    room = playing(4, LAKE, table_size=3)
    host = client_of(room.host)
    decide(games(room)[0])
    save_settings(host, room, switch_commons_rule="public", timer=1, timer_unit=3600)
    assert rules_at(room) == ["open", "public"]
    assert all(match.deadline > timezone.now() + timedelta(minutes=59) for match in room.matches.all())
    press(host, room, "advance")
    assert rules_at(room) == ["public", "public"]
    save_settings(host, room, pacing="host")
    assert [match.deadline for match in room.matches.all()] == [None, None]


def test_tables_are_arranged_by_hand(client_of):
    room = lobby(6, **PAIRS)
    host, url, people = client_of(room.host), page_of(room, "room_tables"), list(room.attendees.all())
    placed = {f"table_{one.pk}": 1 + at % 3 for at, one in enumerate(people)}
    assert "Table 1 would have 6 students" in text_of(host.post(url, dict.fromkeys(placed, 1)))
    host.post(url, placed)
    host.post(url, {"at_random": ""})
    assert not room.attendees.exclude(table=None)
    host.post(url, placed)
    seating.begin(room)
    assert [one.user.games.get().match.number for one in people] == [1, 2, 3, 1, 2, 3]
    assert "can no longer be changed" in text_of(host.post(url, placed, follow=True))


def test_someone_who_is_removed_stays_out_until_let_back(client_of):
    room = lobby(2, **PAIRS)
    host, user = client_of(room.host), room.attendees.first().user
    url, student, door = (
        page_of(room, "remove_from_room", user.pk),
        client_of(user),
        reverse("enter_room", args=[room.code]),
    )
    host.post(url)
    press(host, room, "begin")
    assert "taken you out" in text_of(student.post(door, follow=True))
    assert not user.games.exists()

    host.post(url, {"back": ""})
    student.post(door)
    game = user.games.get()
    assert "0 of 1 have decided" in text_of(host.post(url, follow=True))
    student.post(reverse("submit_turn", args=[game.pk]), {"turn": 0, "move": "defect"})
    student.get(game.get_absolute_url())
    decide(next(one for one in games(room) if one != game), {"move": "cooperate"})
    assert Seat.objects.values_list("own_moves", "stand_in_moves").get(game=game) == (0, 1)
