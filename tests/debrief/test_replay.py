"""Recomputing stored games."""

import math

import pytest
from django.core.management import CommandError, call_command

from main.debrief.replay import replay
from main.models import Game, State
from tests.helpers import begin, let_bot_play

pytestmark = pytest.mark.debrief


@pytest.fixture
def auction(student, course):
    game = begin(student, course, "auction-1/default")
    let_bot_play(game, "random")
    return game


@pytest.mark.parametrize("bot", ["random", "idle", "steward"])
def test_a_game_replays_even_after_its_starting_state_has_changed(game, bot):
    let_bot_play(game, bot, 12)
    game.starting_state.data["variables"]["cash"] += 1
    game.starting_state.save()
    assert replay(game) is None


def test_a_game_stored_with_other_last_digits_replays(game, monkeypatch):
    with monkeypatch.context() as other_machine:
        for module in ("people", "score"):
            other_machine.setattr(f"engine.village.{module}.total", lambda numbers: math.fsum(numbers) * (1 + 2**-52))
        let_bot_play(game, "steward", 12)
    assert replay(game) is None

    monkeypatch.setattr("main.debrief.replay._differ_in_last_digits", lambda *_numbers: False)
    assert replay(game) is not None


def test_a_hundredth_of_a_franc_is_more_than_a_last_digit(game):
    let_bot_play(game, "steward", 3)
    state = game.states.get(turn=2)
    state.data["variables"]["cash"] += 0.01
    game.states.filter(turn=2).update(data=state.data)
    assert str(replay(game)).startswith("turn 2: data.variables.cash is stored as")


def test_the_command_confirms_one_game_or_all(auction, game, capsys):
    call_command("replay", auction.pk)
    call_command("replay", "--all")
    assert capsys.readouterr().out == f"Game {auction.pk}: 4 States confirmed.\n2 games: 5 States confirmed.\n"


@pytest.mark.parametrize("turn", [0, 2])
def test_the_first_difference_is_named(auction, turn, capsys):
    for state in auction.states.filter(turn__gte=turn):
        state.data["variables"]["profits"][1] = 7
        State.objects.filter(pk=state.pk).update(data=state.data)
    with pytest.raises(CommandError, match="1 of 1 game") as failure:
        call_command("replay", auction.pk)
    assert failure.value.returncode == 1
    assert f"differs at turn {turn}: data.variables.profits.1 is stored as 7, but replays as" in capsys.readouterr().out


def test_series_are_confirmed_as_far_as_the_engine_still_has_them(auction):
    auction.states.filter(turn=1).update(series={"lots_sold": 1, "retired": 5})
    assert replay(auction) is None
    auction.states.filter(turn=1).update(series={"lots_sold": 2})
    assert str(replay(auction)) == "turn 1: series.lots_sold is stored as 2, but replays as 1"


def test_a_changed_score_move_or_seed_and_a_missing_turn_are_found(auction):
    auction.score += 1
    assert "turn 3: the game's score" in str(replay(auction))
    auction.states.filter(turn=3).delete()
    assert str(replay(auction)) == "turn 3: its State is missing"
    auction.states.filter(turn=1).update(moves=[{"seat": 1, "decisions": {"bid": 1}}])
    assert "turn 1: what is stored cannot be played" in str(replay(auction))
    Game.objects.update(seed=2)
    assert "turn 0: data.variables.worth" in str(replay(Game.objects.get()))


@pytest.mark.parametrize(
    ("arguments", "message"), [([], "either"), (["1", "--all"], "either"), (["9" * 30], "There is no game")]
)
def test_the_command_explains_a_wrong_call(db, arguments, message):
    with pytest.raises(CommandError, match=message):
        call_command("replay", *arguments)
