"""What goes wrong in a classroom."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from main.live import snapshot
from main.matches import attendance, clock, opening, presence, rounds, seating
from main.matches.tokens import token_for
from main.models import Match, Room, Seat, Submission
from main.models.courses import CourseArchive
from main.people.students import remove_students
from main.playing import StaleTurn
from tests.helpers import text_of
from tests.matches.rooms import (
    LAKE,
    decide,
    games,
    hours_played,
    let_pass,
    lobby,
    makers,
    new_student,
    playing,
    step_of,
)

pytestmark = [pytest.mark.django_db, pytest.mark.database]
TIMER = {"pacing": Room.Pacing.TIMER, "seconds": 30}


def run_out(room):
    let_pass(room, 31)
    clock.sweep()


def steps(room):
    return list(room.matches.values_list("step", flat=True))


def seconds_left(room):
    return [round((match.deadline - timezone.now()).total_seconds(), -1) for match in room.matches.all()]


def send(client, game, step, hours, **extra):
    return client.post(reverse("submit_turn", args=[game.pk]), {"turn": step, "hours_fishing": hours}, **extra)


def poll(client, room, game, **extra):
    snapshot.forget()
    return client.get(reverse("live_poll", args=[token_for(room, game)]), **extra).json()


@pytest.fixture
def just_before_storing(monkeypatch):
    """Does something once, after a step has been computed and before it is stored."""

    def interrupt_with(action):
        store = rounds.Sitting.store

        def interrupted(sitting, play):
            monkeypatch.setattr(rounds.Sitting, "store", store)
            action()
            return store(sitting, play)

        monkeypatch.setattr(rounds.Sitting, "store", interrupted)

    return interrupt_with


# Who is there


def test_bots_fill_a_class_that_does_not_divide_and_nobody_waits_for_them():
    room = playing(7, **LAKE)
    for game in games(room):
        decide(game)
    played = [sorted(move["by"] for move in match.steps.get(number=1).moves) for match in room.matches.all()]
    assert sorted(played) == [["bot", "student", "student"]] * 2 + [["student"] * 3]


def test_a_latecomer_who_sits_down_as_a_round_closes_is_waited_for(just_before_storing):
    room = playing(2, **LAKE)
    first, second = games(room)
    decide(first)
    late = new_student(room.course, "late")
    just_before_storing(lambda: seating.enter(room, late))
    decide(second)
    assert steps(room) == [0]
    decide(late.games.get())
    assert [makers(game) for game in games(room)] == [["student"]] * 3


@pytest.mark.parametrize("stages", [2, 3])
def test_a_late_table_joins_the_class_at_its_stage_and_on_its_timer(stages):
    room = playing(3, "village-2/governed-lake", table_size=3, **TIMER)
    for _stage in range(stages):
        run_out(room)
    seating.enter(room, new_student(room.course, "late"))
    for _stage in range(2):
        first, late = (
            (match.rounds, match.steps.latest("number").is_between_rounds, match.deadline)
            for match in room.matches.all()
        )
        assert first == late
        run_out(room)


def test_a_late_table_of_risk_begins_at_the_beginning():
    room = playing(2, "risk-1/duel", seconds=30)
    while not room.matches.get().rounds:
        run_out(room)
    assert seating.enter(room, new_student(room.course, "late")).rounds == 0


def test_a_phone_that_slept_through_three_rounds_plays_nothing_old_and_can_come_back(client_of):
    room = playing(2, seconds=30, **LAKE)
    awake, asleep = games(room)
    for _round in range(2):
        decide(awake)
        run_out(room)
    decide(awake)
    phone = client_of(asleep.player)
    assert "too late, so a stand-in played" in text_of(send(phone, asleep, 0, 7))
    assert (step_of(asleep), Submission.objects.filter(seat=asleep.seat).count()) == (3, 0)
    send(phone, asleep, 3, 7)
    decide(awake)
    assert (makers(asleep), hours_played(asleep)[3]) == (["stand-in"] * 3 + ["student"], 7)


def test_two_tabs_or_devices_share_one_plan_and_the_last_one_sent_counts(client_of):
    room = playing(2, **LAKE)
    game, other = games(room)
    phone, laptop = client_of(game.player), client_of(game.player)
    send(phone, game, 0, 2)
    first = poll(laptop, room, game)["plan"]
    send(laptop, game, 0, 5)
    assert poll(phone, room, game)["plan"] > first > 0
    decide(other)
    assert send(phone, game, 0, 2).status_code == 409
    assert (hours_played(game), Submission.objects.filter(seat=game.seat).count()) == ([5], 1)


def test_a_family_that_is_out_holds_nobody_up_and_has_its_ending_with_the_others():
    room = playing(3, coefficients={"game_length": 3}, **LAKE)
    ruined, *others = games(room)
    for game in games(room):
        decide(game)
    latest = ruined.match.steps.get(number=1)
    latest.data["variables"]["cash"] = -1e9
    latest.save()
    for game in games(room):
        decide(game)
    assert (ruined.place.is_out, ruined.place.is_to_move) == (True, False)
    for game in others:
        decide(game)
    assert [(game.turn, game.finished) for game in games(room)] == [(3, True)] * 3
    assert makers(ruined) == ["student"] * 2


def test_the_open_page_of_a_student_who_was_taken_out_of_the_course_holds_nobody_up(client_of):
    room = playing(2, **LAKE)
    staying, gone = games(room)
    remove_students([gone.player_id], room.course)
    assert send(client_of(gone.player), gone, 0, 7).status_code == 404
    let_pass(room, 61)
    presence.note_seen([staying.pk, gone.pk])
    assert staying.place.seen > timezone.now() - presence.SILENCE > gone.place.seen
    decide(staying)
    assert makers(gone) == ["stand-in"]


def test_a_student_who_was_removed_from_the_room_cannot_play_until_let_back():
    room = playing(2, seconds=30, **LAKE)
    staying, removed = games(room)  # As a request that is under way has it.
    decide(removed)
    attendance.set_removed(room, removed.player_id, True)
    with pytest.raises(StaleTurn):
        decide(removed)
    presence.come_back(removed)
    assert seating.enter(room, removed.player) is None
    decide(staying)
    attendance.set_removed(room, removed.player_id, False)
    decide(staying)
    decide(removed)
    assert makers(removed) == ["stand-in", "student"]


def test_those_taken_out_of_the_lobby_or_the_course_are_not_dealt():
    room = lobby(3, **LAKE)
    staying, removed, gone = room.attendees.values_list("user", flat=True)
    attendance.set_removed(room, removed, True)
    remove_students([gone], room.course)
    seating.begin(room)
    assert [game.player_id for game in games(room)] == [staying]


# Time


def test_a_plan_that_arrives_as_the_timer_ends_is_played_or_refused(just_before_storing):
    room = playing(2, **LAKE, **TIMER)
    just_in_time, too_late = games(room)
    just_before_storing(lambda: rounds.submit(just_in_time, 0, {"hours_fishing": 7}))
    run_out(room)
    with pytest.raises(StaleTurn):
        rounds.submit(too_late, 0, {"hours_fishing": 7})
    assert (hours_played(just_in_time), makers(too_late), Submission.objects.count()) == ([7], ["stand-in"], 1)


def test_a_pause_that_arrives_as_the_timer_ends_keeps_the_round_open(just_before_storing):
    room = playing(1, **LAKE, **TIMER)
    just_before_storing(lambda: clock.pause(room))
    run_out(room)
    decide(games(room)[0])
    assert (steps(room), Submission.objects.count()) == ([0], 1)


def test_one_slow_table_holds_up_no_other_until_the_instructor_moves_it_on():
    room = playing(4, **LAKE)
    *quick, slow, slowest = games(room)
    for game in [slow, *quick, *quick]:
        decide(game)
    seen = timezone.now()
    for game in quick:
        decide(game)
    assert steps(room) == [3, 0]
    assert (clock.advance(room, seen), steps(room)) == (1, [3, 1])
    assert (makers(slow), makers(slowest)) == (["student"], ["stand-in"])


def test_tables_on_one_timer_keep_together_through_late_sweeps_and_a_new_rule():
    room = playing(4, **LAKE, **TIMER)
    let_pass(room, 31)
    for match in room.matches.all():
        rounds.resolve(match.pk, now=timezone.now())
    decide(games(room)[0])
    clock.set_switches(room, {"commons_rule": "public"})
    assert (steps(room), len({match.deadline for match in room.matches.all()})) == ([1, 2], 1)


def test_the_time_left_is_the_servers_whatever_a_phone_says(client):
    room = playing(1, **LAKE, **TIMER)
    let_pass(room, 20)
    answer = poll(client, room, games(room)[0], headers={"Date": "Thu, 01 Jan 2099 00:00:00 GMT"})
    assert (0 < answer["left"] <= 10, steps(room)) == (True, [0])


def test_with_the_instructors_laptop_closed_a_students_poll_keeps_the_time(client):
    room = playing(1, coefficients={"game_length": 2}, **LAKE, **TIMER)
    for _round in range(2):
        let_pass(room, 31)
        poll(client, room, games(room)[0])
    Room.objects.update(heartbeat=timezone.now() - 2 * clock.BETWEEN_HEARTBEATS)
    assert (poll(client, room, games(room)[0])["status"], steps(room)) == ("ended", [2])


def test_a_restart_of_a_few_seconds_times_nobody_out():
    room = playing(1, **LAKE, **TIMER)
    let_pass(room, 31)
    Room.objects.update(heartbeat=timezone.now() - timedelta(seconds=4))
    clock.sweep(has_just_started=True)
    assert (steps(room), seconds_left(room)) == ([0], [10])


@pytest.mark.parametrize("seconds", [30, None])
def test_the_first_plan_after_an_outage_does_not_close_the_round_on_the_others(seconds):
    room = playing(2, seconds=seconds, **LAKE)
    let_pass(room, 600)
    Room.objects.update(heartbeat=timezone.now() - timedelta(seconds=600))
    decide(games(room)[0])
    clock.sweep()
    assert steps(room) == [0]


def test_an_archived_course_stops_the_clock_and_reopening_it_gives_the_time_back(client_of):
    room = playing(1, **LAKE, **TIMER)
    (game,) = games(room)
    CourseArchive.objects.create(course=room.course)
    let_pass(room, 600)
    Room.objects.update(heartbeat=timezone.now() - timedelta(seconds=590))
    clock.sweep()
    assert (send(client_of(game.player), game, 0, 3).status_code, seconds_left(room)) == (403, [-570])
    CourseArchive.objects.all().delete()
    clock.sweep()
    assert (steps(room), seconds_left(room)) == ([0], [20])


def test_a_sweep_takes_no_more_queries_for_more_rooms(django_assert_num_queries):
    for pacing in Room.Pacing:
        playing(1, pacing=pacing, seconds=300, **LAKE)
    Room.objects.update(heartbeat=timezone.now() + timedelta(minutes=1))
    with django_assert_num_queries(3):
        clock.sweep()


def test_the_projector_names_nobody_beside_a_betrayal(client_of):
    room = playing(2, "dilemma-1/default", table_size=2)
    for game, move in zip(games(room), ["defect", "cooperate"], strict=True):
        decide(game, {"move": move})
    shown = client_of(room.host).get(reverse("projector", args=[room.course_id, room.pk]))
    assert (steps(room), shown.status_code) == ([1], 200)
    assert [game for game in games(room) if game.player.username in shown.content.decode()] == []


# Failures


def test_a_plan_that_has_become_illegal_gets_a_stand_in():
    first, second = games(playing(2, **LAKE))
    decide(first)
    Submission.objects.update(decisions={"hours_fishing": 200})
    decide(second)
    assert (makers(first), makers(second)) == (["stand-in"], ["student"])


def test_a_failing_engine_stops_one_table_which_keeps_its_plans_and_can_be_tried_again_or_ended(monkeypatch):
    room = playing(4, seconds=30, **LAKE)
    engine, everyone = room.configuration.engine, games(room)
    with monkeypatch.context() as patch:
        patch.setattr(type(engine), "table_series", lambda *_: 1 / 0)
        for game in everyone[:2]:
            decide(game, {"hours_fishing": 7})
    run_out(room)
    assert list(room.matches.values_list("step", "has_failed")) == [(0, True), (1, False)]
    clock.advance(room, timezone.now())
    assert (hours_played(everyone[0]), seconds_left(room)) == ([7], [30, 30])
    monkeypatch.setattr(type(engine), "table_series", lambda *_: 1 / 0)
    assert clock.end(room)
    assert [game.has_closed for game in games(room)] == [True] * 4


def test_an_ending_that_is_cut_short_can_be_finished(just_before_storing):
    room = playing(4, **LAKE)

    def killed():
        raise SystemExit

    just_before_storing(killed)
    with pytest.raises(SystemExit):
        clock.end(room)
    assert clock.end(room)
    assert not Match.objects.filter(is_finished=False).exists()


def test_a_rehearsal_can_be_deleted_as_its_round_closes(just_before_storing):
    room = lobby(0, **LAKE)
    rehearsal = opening.rehearse(room, room.host)
    just_before_storing(lambda: opening.delete_room(rehearsal))
    decide(games(rehearsal)[0])
    assert not Seat.objects.exists()


def test_advance_spares_a_quick_table_that_has_just_begun_its_round_however_often_it_is_sent():
    room = playing(4, "dilemma-1/default", table_size=2, seconds=120)
    let_pass(room, 60)
    for game in games(room)[:2]:
        decide(game, {"move": "defect"})
    seen_at = timezone.now()
    assert [clock.advance(room, seen_at), clock.advance(room, seen_at)] == [1, 0]
    assert steps(room) == [1, 1]
    assert clock.advance(room, timezone.now()) == 2
