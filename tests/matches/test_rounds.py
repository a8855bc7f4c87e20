from datetime import timedelta

import pytest
from django.utils import timezone

from engine.logic import IllegalDecision
from main.matches import clock, presence, rounds, seating
from main.models import Attendee, Room
from main.playing import StaleTurn
from tests.matches.rooms import LAKE, decide, games, let_pass, lobby, makers, new_student, playing, step_of

pytestmark = [pytest.mark.django_db, pytest.mark.database]


@pytest.mark.parametrize(("students", "sizes"), [(1, [1]), (6, [3, 3]), (7, [2, 2, 3]), (11, [3, 4, 4])])
def test_any_class_is_dealt_evenly(students, sizes):
    tables = seating.dealt([Attendee(pk=number) for number in range(students)], max(3, *sizes))
    assert sorted(map(len, tables)) == sizes


def test_those_placed_by_hand_sit_together_as_far_as_the_table_holds_them():
    attendees = [Attendee(pk=number, table=table) for number, table in enumerate([7, 7, 7, None, 2], start=1)]
    tables = [{one.pk for one in table} for table in seating.dealt(attendees, 2)]
    assert (5 in tables[0], tables[1], set.union(*tables)) == (True, {1, 2}, {1, 2, 3, 4, 5})


def test_the_last_plan_closes_the_round_and_until_then_a_plan_can_change():
    first, second = games(playing(2, **LAKE))
    decide(first, {"hours_fishing": 1})
    decide(first, {"hours_fishing": 2})
    assert step_of(first) == 0
    decide(second, {"hours_fishing": 3})
    with pytest.raises(StaleTurn):
        rounds.submit(first, 0, {})
    for game, hours in ((first, 2), (second, 3)):
        state = game.states.get(turn=1)
        assert (state.data["variables"]["hours_fishing"], state.data["variables"]["neighbours"]) == (hours, [])
        assert [(move["seat"], move["by"]) for move in state.moves] == [(game.seat, "student")]
    assert sorted(move["by"] for move in first.match.steps.get(number=1).moves) == ["bot", "student", "student"]


def test_an_illegal_plan_is_refused_and_leaves_the_earlier_one():
    first, _second = games(playing(2, **LAKE))
    decide(first, {"hours_fishing": 2})
    with pytest.raises(IllegalDecision):
        decide(first, {"hours_fishing": 200})
    assert first.match.submissions.get().decisions == {"hours_fishing": 2}


def test_a_table_stops_waiting_for_someone_who_has_gone_until_they_come_back():
    room = playing(2, seconds=30, **LAKE)
    present, absent = games(room)
    for step in range(presence.MOST_MISSED):
        decide(present)
        clock.sweep()
        assert step_of(present) == step
        let_pass(room, 31)
        clock.sweep()
    decide(present)
    assert makers(absent) == ["stand-in"] * 3
    presence.come_back(absent)
    decide(present)
    decide(absent)
    assert (makers(absent)[3:], makers(present)) == (["student"], ["student"] * 4)


def test_without_a_clock_a_silent_page_counts_as_gone_but_an_empty_table_waits():
    room = playing(2, **LAKE)
    present, _absent = games(room)
    let_pass(room, 61)
    clock.sweep()
    assert step_of(present) == 0
    decide(present)
    assert step_of(present) == 1


def test_two_presses_of_advance_close_one_round():
    room = playing(4, pacing=Room.Pacing.HOST)
    for game in games(room):
        decide(game)
    clock.sweep()
    seen = timezone.now()
    assert [clock.advance(room, seen), clock.advance(room, seen)] == [4, 0]
    assert len({game.states.get(turn=1).data["variables"]["rainfall"] for game in games(room)}) == 1


def test_a_pause_and_an_outage_both_give_back_the_time_that_was_left():
    room = playing(1, pacing=Room.Pacing.TIMER, seconds=60)
    an_hour_ago = timezone.now() - timedelta(hours=1)
    assert [clock.pause(room), clock.pause(room)] == [True, False]
    Room.objects.update(paused_at=an_hour_ago)
    let_pass(room, 3600)
    clock.sweep()
    assert [clock.resume(room), clock.resume(room)] == [True, False]
    let_pass(room, 3600 + 20)
    Room.objects.update(heartbeat=an_hour_ago)
    clock.sweep()
    match = room.matches.get()
    assert (match.step, (match.deadline - timezone.now()).total_seconds()) == (0, pytest.approx(40, abs=15))


def test_a_latecomer_takes_over_a_bot_or_gets_a_table_at_the_same_round():
    room = playing(2, pacing=Room.Pacing.HOST, **LAKE)
    clock.advance(room, timezone.now())
    late, later = (seating.enter(room, new_student(room.course, name)) for name in ("late", "later"))
    assert [(game.match.number, game.rounds, game.turn) for game in (late, later)] == [(1, 1, 0), (2, 1, 0)]
    assert seating.enter(room, late.player) == late


def test_a_switch_waits_for_the_next_round_once_someone_has_decided():
    room = playing(4, **LAKE)
    hasty, other, *_rest = games(room)
    decide(hasty)
    clock.set_switches(room, {"commons_rule": "wardens"})
    assert [match.step for match in room.matches.all()] == [0, 1]
    decide(other)
    assert [match.steps.get(number=1).switches for match in room.matches.all()] == [{"commons_rule": "wardens"}] * 2


def test_ending_closes_every_game_and_beginning_happens_once():
    room = lobby(2)
    assert [seating.begin(room), seating.begin(room), clock.end(room), clock.end(room)] == [True, False, True, False]
    assert [game.has_closed for game in games(room)] == [True, True]
    with pytest.raises(StaleTurn):
        decide(games(room)[0])


def test_where_seats_move_in_turn_a_stand_in_plays_the_whole_turn_when_time_is_up():
    room = playing(2, key="risk-1/duel", seconds=30)
    mover = next(game for game in games(room) if game.place.is_to_move)
    waiting = next(game for game in games(room) if game != mover)
    with pytest.raises(IllegalDecision, match="another player"):
        decide(waiting)
    let_pass(room, 31)
    clock.sweep()
    assert [game.place.is_to_move for game in games(room) if game == waiting] == [True]
    assert (set(makers(mover)), makers(waiting)) == ({"stand-in"}, [])
    assert waiting.states.get(turn=1).data["variables"]["missions"][mover.seat] == ""
