"""The lab's short cut gives the very same games as the path that checks every decision."""

import numpy as np
import pytest

from engine.lab.kit import Kit, kit_for
from engine.lab.setup import game_seeds
from engine.logic import SeededLuck, Turn
from engine.table import Table
from engine.village.kit import GameLuck
from engine.village.steward import Steward, steward
from tests.engine.test_village_bots import DEFAULT, ODD_STATES, STARTS, VILLAGE, any_genes, changed

QUICK, CHECKED = kit_for(VILLAGE), Kit(VILLAGE)


def assert_same_games(start, bot, seeds):
    quick, checked = QUICK.play(start, [bot], seeds), CHECKED.play(start, [bot], seeds)
    for ours, theirs in zip(quick[:3], checked[:3], strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)
    assert quick.setbacks == checked.setbacks


@pytest.mark.parametrize("key", STARTS)
def test_every_bot_plays_the_same_games(key):
    for bot in VILLAGE.bots.values():
        assert_same_games(STARTS[key], bot, game_seeds(1, 0, 2))


@pytest.mark.parametrize("name", ODD_STATES)
def test_any_genes_play_the_same_games_from_odd_states(name):
    start = changed(ODD_STATES[name] | {"game_length": 12})
    assert_same_games(start, Steward(any_genes(name)), game_seeds(2, 0, 2))


def test_a_game_under_way_goes_on_in_the_same_way():
    assert_same_games(changed({"seasons_played": 95}), steward, game_seeds(3, 0, 2))


def test_a_stewards_plan_is_settled_as_the_rules_settle_it():
    for seed in range(10):
        table, bot = Table.begin(VILLAGE, DEFAULT, seed), Steward(any_genes(seed))
        while not table.finished:
            luck = SeededLuck(seed)
            _seat, settled = Turn(VILLAGE, table.state, bot(table.state, 0, luck), luck).check()
            assert bot.plan(table.state).settled() == settled
            table.submit(0, settled)


@pytest.mark.parametrize("seed", [0, 7, 2**64 - 1])
def test_a_games_luck_is_each_steps_own(seed):
    luck = GameLuck(seed, last_step=50)
    for luck.step in (1, 2, 50):
        for name, n in [("rain", 1000), ("flu/Fatou", 100), ("rain", 3)]:
            assert luck.draw(name, n) == SeededLuck(seed, luck.step).draw(name, n)
