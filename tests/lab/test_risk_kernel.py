"""The kernel plays the very games of the readable rules."""

import numpy as np
import pytest

from engine.lab.breeding import random_pool
from engine.lab.kit import Kit, kit_for
from engine.registry import get_engine
from engine.risk.genetic import LINEAR, STRATEGIST
from engine.risk.missions import Mission
from tests.helpers import state_with

RISK = get_engine("risk")
RANDOM, EVOLVED, CHAMPION = (RISK.bots[name] for name in RISK.ladder)


def play(start, bots, games, first=0):
    return kit_for(RISK).play(start, bots, np.arange(first, first + games, dtype=np.uint64))


def assert_same_games(start, bots, seeds):
    seeds = np.array(seeds, np.uint64)
    compiled, readable = kit_for(RISK).play(start, bots, seeds), Kit(RISK).play(start, bots, seeds)
    assert [part.tolist() for part in compiled[:3]] == [part.tolist() for part in readable[:3]]
    assert compiled.setbacks == readable.setbacks


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("name", RISK.bots)
def test_each_bot_at_each_size_of_table(name, players):
    assert_same_games(state_with(RISK, players=players, turn_limit=60), [RISK.bots[name]] * players, [2**64 - players])


@pytest.mark.parametrize("players", range(2, 7))
def test_any_genes_in_any_seats(players):
    linears, strategists = (map(one.bot, random_pool(one.genes, 3, players)) for one in (LINEAR, STRATEGIST))
    bots = [bot for trio in zip(strategists, linears, [RANDOM] * 3, strict=True) for bot in trio]
    assert_same_games(state_with(RISK, players=players, turn_limit=80), bots[players % 3 :][:players], [players, 99])


@pytest.mark.parametrize("mission", [card.key for card in Mission.all(3)])
def test_each_mission_to_the_end(mission):
    start = state_with(RISK, {"missions": [mission], "armies": [2] * 42}, players=3)
    assert_same_games(start, [CHAMPION, EVOLVED, RANDOM], [5])


def test_a_given_board_with_an_empty_seat_full_hands_and_large_armies():
    given = {"owners": [0, 1, 3] * 14, "cards": [[4, 4, 3], [0, 5, 0], [0, 0, 0], [3, 3, 3]]}
    bots = [RANDOM, CHAMPION, RANDOM, EVOLVED]
    assert_same_games(state_with(RISK, given, turn_limit=20), bots, [1])
    assert_same_games(state_with(RISK, given | {"armies": [1, 120, 2, 3, 1, 60, 1] * 6}, turn_limit=6), bots, [1])


def test_a_bot_that_the_kernel_does_not_know_plays_by_the_readable_rules():
    start, phases = state_with(RISK, players=2, turn_limit=4), set()

    def watcher(view, seat, luck):
        phases.add(view["variables"]["phase"])
        return RANDOM(view, seat, luck)

    assert play(start, [watcher, RANDOM], 1).scores.tolist() == play(start, [RANDOM] * 2, 1).scores.tolist()
    assert "attack" in phases


def test_random_games_have_the_known_length_and_fair_seats():
    batch = play(state_with(RISK), [RANDOM] * 4, 6000)
    assert batch.rounds.mean() == pytest.approx(158, abs=6)
    assert batch.rounds.std() == pytest.approx(94, abs=6)
    assert (batch.endings == 0).mean(axis=0) == pytest.approx([0.25] * 4, abs=0.025)


@pytest.mark.parametrize(
    ("bot", "rival", "least"), [("linear", "random", 0.75), ("champion", "random", 0.85), ("champion", "linear", 0.4)]
)
def test_strength_against_three_rivals(bot, rival, least):
    wins = []
    for seat in range(4):
        bots = [RISK.bots[bot if at == seat else rival] for at in range(4)]
        wins.extend(play(state_with(RISK), bots, 500, first=500 * seat).endings[:, seat] == 0)
    assert np.mean(wins) >= least
