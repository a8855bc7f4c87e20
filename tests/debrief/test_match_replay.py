"""`mvsim replay` on whole matches."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction

from main.debrief.match_replay import replay_match
from main.matches import clock, seating
from main.models import Game, Match, MatchStep, Seat, State
from tests.live.afterwards.playing import KINDS, PAIRS, play_until
from tests.matches.rooms import games, new_student, playing

pytestmark = pytest.mark.django_db


def replayed(*arguments):
    call_command("replay", *arguments, stdout=(out := StringIO()))
    return out.getvalue()


def eventful(kind, switches):
    """With an absence, a latecomer, a change of rules and an early end."""
    room = playing(2, **KINDS[kind], seed=1)
    play_until(room, 1, absent=games(room)[:1])
    seating.enter(room, new_student(room.course, "late"))
    clock.set_switches(room, switches)
    play_until(room, 3)
    clock.end(room)
    return room


@pytest.mark.parametrize(
    ("kind", "switches"),
    [("lake", {"commons_rule": "wardens"}), ("pairs", {"noise": 0.4}), ("risk", {}), ("alone", {})],
)
def test_every_kind_of_match_is_confirmed(kind, switches):
    room = eventful(kind, switches)
    assert MatchStep.objects.exclude(switches={}).exists() == bool(switches)
    counts = f"{State.objects.turns().count()} States and {MatchStep.objects.count()} steps confirmed."
    assert (
        replayed("--room", room.pk)
        == replayed("--all")
        == f"{'3 tables' if kind == 'alone' else '1 table'}: {counts}\n"
    )


def test_whatever_is_altered_is_named():
    room = eventful("pairs", {"noise": 0.4})
    match, game = room.matches.get(), Game.objects.earliest("pk")
    steps, turns, seat = match.steps, game.states, f"seat {game.seat + 1}, game {game.pk}"
    first = steps.get(number=1)
    flipped = [move | {"decisions": {"move": "defect"}} for move in first.moves]
    claimed = [move | {"by": "bot"} for move in steps.get(number=3).moves]
    view = turns.get(turn=2).data
    view["variables"]["their_points"] += 1
    alterations = {
        "step 1: data.variables.sides": lambda: steps.filter(number=1).update(moves=flipped),
        "step 1: series.cooperating": lambda: steps.filter(number=1).update(series={"cooperating": 1}),
        "step 2: data.coefficients.noise": lambda: steps.filter(number=2).update(switches={}),
        "step 3: it is missing": lambda: steps.filter(number=3).delete(),
        "step 4: seat": lambda: steps.filter(number=3).update(moves=claimed),
        "step 5: data.variables": lambda: steps.update(was_stopped=False),
        "data.variables.": lambda: Match.objects.update(seed=match.seed ^ 1),
        f"step 3: {seat}, turn 2: data.variables.their_points": lambda: turns.filter(turn=2).update(data=view),
        f"{seat}, turn 3: its State is missing": lambda: turns.filter(turn=3).delete(),
        f"{seat}, turn 4: score": lambda: turns.filter(turn=4).update(score=99),
        f"{seat}: the game's score": lambda: Game.objects.filter(pk=game.pk).update(score=99),
        "the student's own moves": lambda: Seat.objects.update(own_moves=9),
    }
    for expected, alter in alterations.items():
        with transaction.atomic():
            alter()
            assert expected in str(replay_match(match.pk))
            transaction.set_rollback(True)
    assert replay_match(match.pk) is None


def test_a_live_games_number_replays_its_table_alone():
    room = playing(4, PAIRS, table_size=2)
    play_until(room, 2)
    first, *_others, last = games(room)
    last.states.filter(turn=1).update(score=99)
    assert replayed(first.pk) == f"Table 1 of room {room.pk}: 6 States and 3 steps confirmed.\n"
    with pytest.raises(CommandError, match="1 of 2 tables could not be confirmed"):
        replayed("--all")
    with pytest.raises(CommandError, match="There is no room 0"):
        replayed("--room", 0)
