"""How Risk's genetic players choose."""

from types import SimpleNamespace

import pytest

from engine.luck import SeededLuck
from engine.registry import get_engine
from engine.risk.genetic import LINEAR, STRATEGIST, linear
from engine.risk.genetic.player import position_of
from engine.risk.world import TERRITORIES, territory_id
from engine.table import Table

RISK = get_engine("risk")
NO_WEIGHTS = dict.fromkeys(LINEAR.defaults(), 0) | {"smallest_set": 4}


def view_with(mine, mission, theirs=None, **variables):
    """Red holds `mine`, and blue the rest of the world with one army each unless `theirs` says otherwise."""
    start = RISK.default_state()
    start["coefficients"]["players"] = 2
    start["variables"] |= {
        "owners": [int(name not in mine) for name in TERRITORIES],
        "armies": [(mine | (theirs or {})).get(name, 1) for name in TERRITORIES],
        "missions": [mission, "eliminate-red"],
    }
    view = RISK.view(Table.begin(RISK, start, 0).state, 0)
    return {**view, "variables": view["variables"] | variables}


def decide(bot, view):
    return bot(view, 0, SeededLuck(0))


def test_linear_ranks_by_a_weighted_sum_and_takes_the_best():
    mine = dict.fromkeys(("japan", "kamchatka", "mongolia", "great-britain", "iceland", "scandinavia"), 1)
    view = view_with(mine, "africa-asia")
    genes = NO_WEIGHTS | {"reinforce_territory_vantage": 1, "reinforce_mission": 2}
    ranks = [0.0] * 42
    linear.appraise(position_of(view, 0), SimpleNamespace(**genes), ranks, [0.0] * 42)
    assert [ranks[territory_id(name)] for name in ("japan", "kamchatka", "scandinavia")] == pytest.approx([2, 2.6, 0.5])
    assert decide(LINEAR.bot(genes), view) == {"move": "place", "target": territory_id("kamchatka"), "amount": 3}


@pytest.mark.parametrize(("conquered", "move"), [(False, "attack"), (True, "end_turn")])
def test_linear_has_another_threshold_once_the_card_is_earned(conquered, move):
    bot = LINEAR.bot(NO_WEIGHTS | {"attack_chance": 1, "first_attack_threshold": 0.5, "attack_threshold": 0.9})
    view = view_with({"japan": 4}, "africa-asia", phase="attack", reserves=[0, 0], conquered=conquered)
    assert decide(bot, view)["move"] == move


@pytest.mark.parametrize(
    ("hand", "move"), [([3, 0, 0], "keep_cards"), ([0, 0, 3], "turn_in"), ([4, 1, 0], "turn_in")], ids=str
)
def test_a_small_set_is_kept_until_the_hand_is_full(hand, move):
    view = view_with({"japan": 4}, "africa-asia", phase="cards", cards=[hand, []])
    assert decide(LINEAR.bot(NO_WEIGHTS | {"smallest_set": 8}), view)["move"] == move


def test_the_strategist_looks_past_a_territory_that_it_does_not_need():
    view = view_with({"india": 12}, "north-america-oceania", phase="attack", reserves=[0, 0])
    genes = STRATEGIST.defaults() | dict.fromkeys(("approach", "continent", "spoil", "block", "compact"), 0)
    assert decide(STRATEGIST.bot(genes), view)["target"] == territory_id("siam")
    assert decide(STRATEGIST.bot(genes | {"depth": 1}), view)["target"] != territory_id("siam")


def test_the_champion_stops_once_its_mission_is_done():
    view = view_with(dict.fromkeys(TERRITORIES[:18], 2), "18-territories", phase="attack", reserves=[0, 0])
    assert decide(RISK.bots["champion"], view) == {"move": "end_turn"}
