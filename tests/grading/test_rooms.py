"""What games in a live room earn."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from engine.logic import SeededLuck
from main.access import current_state
from main.matches import clock, rounds, seating
from main.models import Assignment, Game, Room, Seat
from tests.grading.graded import BOTS, RANK, TAKING_PART, goal, grade_by, grade_of, marks, points_of, ready
from tests.helpers import address, ordered_form_of, text_of
from tests.matches import rooms

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def known_luck(monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 5)


@pytest.fixture
def graded(client_of):
    def graded(room, *parts):
        client_of(room.host).post(address("grade_room", room))
        return grade_by(Assignment.objects.get(room=room), *parts)

    return graded


def play_on(game, turns, bot="steward"):
    for _ in range(turns):
        game.refresh_from_db()
        rooms.decide(game, game.configuration.engine.bots[bot](current_state(game).data, game.seat, SeededLuck(1)))


def pass_round(game):
    rounds.resolve(game.match_id, cut_off=timezone.now())


def test_one_own_move_earns_one_moves_share(graded):
    room = rooms.playing(2, coefficients={"game_length": 4})
    present, absent = rooms.games(room)
    play_on(present, 4)
    play_on(absent, 1)
    for _ in range(3):
        pass_round(absent)
    assignment = graded(room, TAKING_PART, marks(0, 1), ready("everyone-survives"))
    assert points_of(assignment, present.player, absent.player) == pytest.approx([100, 25], abs=0.1)
    assert grade_of(absent.player, assignment).parts[0].reason == "Made 1 of their seat’s 4 moves."


def test_taking_a_bots_seat_for_the_last_round_earns_that_rounds_share(graded):
    room = rooms.playing(1, coefficients={"game_length": 4}, **rooms.LAKE)
    (first,) = rooms.games(room)
    play_on(first, 3)
    seating.enter(room, late := rooms.new_student(room.course, "late"))
    play_on(Game.objects.get(player=late), 1)
    play_on(first, 1)
    assert points_of(graded(room, TAKING_PART, marks(0, 1)), first.player, late) == [100, 25]


@pytest.mark.parametrize(
    "part",
    [TAKING_PART, BOTS, marks(0, 100), RANK, ready("everyone-survives"), goal("after.seasons_played > 4", "once")],
)
def test_after_an_early_end_a_faster_table_gains_nothing(graded, part):
    room = rooms.playing(3, coefficients={"game_length": 6})
    games = rooms.games(room)
    for game, turns in zip(games, [2, 4, 6], strict=True):
        play_on(game, turns)
    clock.end(room)
    slow, quick, finished = points_of(graded(room, part), *(game.player for game in games))
    assert slow == pytest.approx(finished, abs=0.1) == quick
    assert slow > 60


def test_poor_play_at_a_stopped_table_still_earns_less(graded):
    room = rooms.playing(2)
    idle, steward = rooms.games(room)
    play_on(idle, 6, "idle")
    play_on(steward, 4)
    clock.end(room)
    assert Game.objects.get(pk=idle.pk).score > Game.objects.get(pk=steward.pk).score
    poor, good = points_of(graded(room, BOTS, RANK), idle.player, steward.player)
    assert poor < 50
    assert good == 100


def test_leaving_a_table_to_wait_is_not_the_same_as_being_slow(graded):
    room = rooms.playing(3)
    games = rooms.games(room)
    for game, turns in zip(games, [1, 4, 4], strict=True):
        play_on(game, turns)
    Seat.objects.filter(game=games[0]).update(seen=F("seen") - timedelta(minutes=20))
    clock.end(room)
    assert points_of(graded(room, TAKING_PART, BOTS), *(game.player for game in games)) == [25, 100, 100]


@pytest.mark.parametrize(("key", "size", "bot"), [("dilemma-1/default", 2, "cooperator"), ("risk-1/duel", 2, "linear")])
def test_other_games_rooms_are_graded_by_the_default_rule(graded, client_of, key, size, bot):
    room = rooms.playing(2, key, table_size=size)
    assignment = graded(room)
    assert "games by bots" in text_of(client_of(room.host).get(address("assignment_rule", assignment))).replace(
        "game by a bot", "games by bots"
    )
    for _ in range(6):
        for game in Game.objects.filter(match__room=room, place__is_to_move=True):
            play_on(game, 1, bot)
    clock.end(room)
    assert all(70 <= points <= 100 for points in points_of(assignment, *(one.player for one in rooms.games(room))))


@pytest.mark.parametrize(("house_bots", "is_shared"), [([], True), (["greedy", "greedy"], False)])
def test_at_shared_tables_only_a_students_own_doing_is_suggested_for_a_grade(client_of, house_bots, is_shared):
    room = rooms.lobby(0, coefficients={"game_length": 2}, house_bots=house_bots, **rooms.LAKE)
    host = client_of(room.host)
    url = host.post(address("grade_room", room)).url
    form = dict(ordered_form_of(host.get(url), "rule")) | {"against": "bots", "save": ""}
    assert (form["score"] == form["ready-everyone-survives"] == "") is is_shared
    assert ("Students share tables" in text_of(host.post(url, form | {"score": 10}, follow=True))) is is_shared


def test_a_room_is_graded_once_from_its_debrief_and_deleting_it_warns(client_of):
    room = rooms.playing(1)
    play_on(rooms.games(room)[0], 1)
    clock.end(room)
    host = client_of(room.host)
    assert "Grade this room" in text_of(host.get(address("room_debrief", room)))
    assert "grades" not in text_of(host.get(address("delete_room", room)))
    first, second = (host.post(address("grade_room", room)).url for _ in range(2))
    assert first == second == address("assignment_rule", Assignment.objects.get(room=room))
    assert "Grade this room" not in text_of(host.get(address("room_debrief", room)))

    from_before = host.post(address("delete_room", room), {"games": 1})
    assert "Nothing has been deleted" in text_of(from_before)
    assert "its grades, marks and overrides" in text_of(from_before)
    assert host.post(address("delete_room", room), {"games": 1, "graded": "yes"}).url == reverse(
        "rooms", args=[room.course_id]
    )
    assert not Room.objects.exists()


def test_an_assistant_of_one_section_is_not_offered_the_whole_courses_room(client_of):
    room = rooms.playing(1)
    assistant = rooms.new_student(room.course, "assistant")
    room.course.assistants.create(user=assistant, has_all_sections=False).sections.set(room.course.sections.all())
    url = reverse("exports", args=[room.course_id], query={"state": f"room-{room.pk}"})
    assert address("export_room", room) in client_of(room.host).get(url).text
    assert address("export_room", room) not in client_of(assistant).get(url).text


def test_a_rehearsal_is_not_graded(client_of):
    room = rooms.lobby(0, is_rehearsal=True)
    assert "cannot be graded" in text_of(client_of(room.host).post(address("grade_room", room), follow=True))
    assert not Assignment.objects.filter(room=room).exists()
