"""The kernel gives the very same games as the readable rules."""

from pathlib import Path

import numpy as np
import pytest

from engine.lab.kit import Kit, kit_for
from engine.lab.setup import game_seeds
from engine.mod10.deals import read_deals
from engine.registry import get_engine
from engine.table import Table
from tests.helpers import state_with

MOD10 = get_engine("mod10")
KERNEL, RULES = kit_for(MOD10), Kit(MOD10)
DECKS = read_deals((Path(__file__).parent.parent / "data" / "mod10" / "reference-deals.csv").read_text())


def assert_same(one, other):
    for ours, theirs in zip(one[:3], other[:3], strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)
    assert one.setbacks == other.setbacks


@pytest.mark.parametrize("bot", MOD10.bots)
@pytest.mark.parametrize(
    "rules",
    [{"turn_limit": 400}, {"detect_loops": True}, {"filter": 1, "detect_loops": True, "turn_limit": 301}],
    ids=str,
)
def test_every_bot_reaches_every_ending_as_the_rules_do(bot, rules):
    start, bots, seeds = state_with(MOD10, points_per_pile=7, **rules), [MOD10.bots[bot]], game_seeds(1, 0, 5000)
    many = KERNEL.play(start, bots, seeds)
    chosen = np.concatenate([np.flatnonzero(many.endings == ending)[:4] for ending in range(len(MOD10.endings))])
    assert len(chosen) >= 12
    by_kernel = many._replace(endings=many.endings[chosen], scores=many.scores[chosen], rounds=many.rounds[chosen])
    assert_same(by_kernel, RULES.play(start, bots, seeds[chosen]))


@pytest.mark.parametrize("bot", ["standard", "lookahead", "random"])
def test_fixed_decks_are_played_as_the_rules_play_them(bot):
    starts = [state_with(MOD10, {"deck": deck}, detect_loops=True) for deck in DECKS[::4]]
    bots, seeds = [MOD10.bots[bot]], game_seeds(2, 0, len(starts))
    assert_same(KERNEL.play_given(starts, bots, seeds), RULES.play_given(starts, bots, seeds))
    assert_same(KERNEL.play(starts[0], bots, seeds[:3]), RULES.play(starts[0], bots, seeds[:3]))


def test_other_bots_and_games_under_way_fall_back_on_the_rules():
    standard, seeds = [MOD10.bots["standard"]], game_seeds(3, 0, 3)
    own = [lambda view, seat, luck: {"skip": True}]
    assert_same(KERNEL.play(state_with(MOD10), own, seeds), KERNEL.play(state_with(MOD10), standard, seeds))
    table = Table.begin(MOD10, state_with(MOD10, {"deck": DECKS[0]}), 0)
    table.submit(0, {"skip": True})
    rest = KERNEL.play(MOD10.restart(table.state), standard, seeds[:1])
    assert rest.rounds[0] + table.state["variables"]["turns"] == 688


@pytest.mark.parametrize(
    ("least_gone", "wins", "losses", "turns_of_wins", "turns_of_losses"),
    [(0, 0.02328, 0.97289, 321.7, 137.5), (1, 0.02058, 0.52673, 314.0, 151.2), (2, 0.01322, 0.15434, 293.5, 171.6)],
)
def test_shuffled_games_go_as_published(least_gone, wins, losses, turns_of_wins, turns_of_losses):
    batch = KERNEL.play(state_with(MOD10, filter=least_gone), [MOD10.bots["standard"]], game_seeds(4, 0, 300_000))
    for ending, (rate, mean) in enumerate([(wins, turns_of_wins), (losses, turns_of_losses)]):
        ended = batch.endings[:, 0] == ending
        turns = batch.rounds[ended]
        assert ended.mean() == pytest.approx(rate, abs=4 * ended.std() / len(ended) ** 0.5)
        assert turns.mean() == pytest.approx(mean, abs=4 * turns.std() / len(turns) ** 0.5)
