"""What a choice is said to bring is what the rules then give, in average luck."""

import re

import pytest

from engine.village.expectations import worth_of
from tests.engine.test_village_2_rules import DROUGHT, ENGINE, after, invention, village
from tests.engine.village_helpers import orders

INVENTIONS = {
    "custom_crops": [invention("Sorghum", 50.0, harvest=0.9, drought_loss=0.3)],
    "custom_equipment": [invention("Cooker", 800.0, fuel_needed=0.5), invention("Cart", 100.0, water=1.2)],
}


def figures(state, name):
    return [float(figure.replace(",", "")) for figure in re.findall(r"\d[\d,.]*", worth_of(ENGINE, state)[name])]


@pytest.mark.parametrize("changes", [{}, {"last_fertilized_year": 2000, "cotton_plots": 1, "built": ["irrigation"]}])
@pytest.mark.parametrize(
    ("item", "result"),
    [
        *((item, "maize") for item in ("seeds", "fertilizer", "oxen")),
        *((item, "fish") for item in ("boat", "dragnet")),
        *((item, "wood_burnt") for item in ("improved_stove", "Cooker")),
    ],
)
def test_a_good_brings_what_it_promises(item, result, changes):
    state = village(cash=20_000.0, village_fund=1e6, **INVENTIONS, **changes)
    gain = after(state, {"buy": orders(**{item: 1})})[result] - after(state)[result]
    assert figures(state, item)[0] == pytest.approx(abs(gain), rel=0.02)


def test_an_invented_crop_is_set_beside_maize_in_rain_and_in_drought():
    state, plan = village(droughts_after=0, **INVENTIONS), {"plant": [{"crop": "Sorghum", "plots": 2}]}
    seasons = after(state, plan), after(state, plan, DROUGHT)
    plots = [tonnes / 2 for v in seasons for tonnes in (v["other_crops"][0]["tonnes"], v["maize"])]
    assert figures(state, "Sorghum") == pytest.approx(plots, abs=0.005)


def test_phrases_follow_the_familys_state():
    assert worth_of(ENGINE, village(**INVENTIONS))["Cart"] == "Water an hour +20%"
    assert worth_of(ENGINE, village(hours_fishing=0))["boat"] == "Fish an hour +100%"
    assert figures(village(village_infected=400), "bednet") == [40, 12]
    assert "drought" in worth_of(ENGINE, village(droughts_after=0))["seeds"]
    assert "drought" not in worth_of(ENGINE, village(droughts_after=0, built=["irrigation"]))["seeds"]


@pytest.mark.parametrize("item", ["seeds", "fertilizer", "oxen"])
def test_a_good_promises_only_what_it_does_for_the_crops_that_are_planted(item):
    plan = {"plant": [{"crop": "Sorghum", "plots": 3}]}
    state = village(cash=20_000.0, **INVENTIONS, **plan)
    more, plain = after(state, plan | {"buy": orders(**{item: 1})}), after(state, plan)
    gains = [more["maize"] - plain["maize"], more["other_crops"][0]["tonnes"] - plain["other_crops"][0]["tonnes"]]
    expected = [gain for gain in gains if gain]
    assert figures(state, item)[: len(expected)] == pytest.approx(expected, abs=0.01)
    assert ("Sorghum" in worth_of(ENGINE, state)[item]) == (item != "seeds")


def test_gear_is_given_in_fish_unless_the_limit_would_cut_the_catch():
    assert worth_of(ENGINE, village(fishing_limit=10_000))["dragnet"] == worth_of(ENGINE, village())["dragnet"]
    assert worth_of(ENGINE, village(fishing_limit=3_000))["dragnet"] == "Fish an hour +50%"
