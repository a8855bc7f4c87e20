import pytest
from django.utils import timezone

from main.live.overview import Overview
from main.matches import clock, deadlines
from main.models import Room
from tests.matches.rooms import decide, games, let_pass, playing

pytestmark = pytest.mark.django_db
PAIRS = {"key": "dilemma-1/default", "table_size": 2, "seconds": 8}


@pytest.fixture(autouse=True)
def one_student_a_second(monkeypatch):
    monkeypatch.setattr(deadlines, "STUDENTS_A_SECOND", 1)


def gaps(room):
    closing = list(room.matches.values_list("deadline", flat=True))
    return [(one - closing[0]).total_seconds() for one in closing]


def test_a_large_rooms_tables_close_one_after_the_other_within_half_a_round():
    room = playing(8, pacing=Room.Pacing.TIMER, **PAIRS)
    assert gaps(room) == [0, 1, 3, 4]
    assert Overview(room).seconds_left <= 8
    for seconds in (8, 1, 2, 1):
        let_pass(room, seconds)
        clock.sweep()
    assert (set(room.matches.values_list("step", flat=True)), gaps(room)) == ({1}, [0, 1, 3, 4])
    assert clock.advance(room, timezone.now()) == 4
    assert gaps(room) == [0, 1, 3, 4]


def test_tables_that_go_at_their_own_pace_have_the_same_time():
    assert gaps(playing(8, **PAIRS)) == [0, 0, 0, 0]


def test_advance_spares_a_quick_table_that_has_just_begun_its_round_however_often_it_is_sent():
    room = playing(4, **PAIRS | {"seconds": 120})
    let_pass(room, 60)
    for game in games(room)[:2]:
        decide(game, {"move": "defect"})
    seen_at = timezone.now()
    assert [clock.advance(room, seen_at), clock.advance(room, seen_at)] == [1, 0]
    assert list(room.matches.values_list("step", flat=True)) == [1, 1]
    assert clock.advance(room, timezone.now()) == 2
