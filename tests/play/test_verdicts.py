"""What the village's forecast panel says of a plan."""

from random import Random

import pytest
from django.template.loader import render_to_string

from engine.logic import SeededLuck, Turn
from engine.registry import get_engine
from engine.table import Table
from engine.village.expectations import worth_of
from main.presentation import presenter_for
from tests.engine.test_village_2_properties import odd_state
from tests.engine.test_village_2_rules import ENGINE, village

CLASSIC = get_engine("village@1")
LOAN = {"loan_principal": 4000.0, "loan_balance": 4000.0, "loan_rate": 5.0, "cash": 0.0}
NO_SURPLUS = {"hours_farming": 1, "hours_fishing": 1, "hours_wood": 2}


def outlook_of(state, plan, engine=ENGINE):
    view = engine.view(state, 0)
    return presenter_for(engine).forecast(view, Turn(engine, state, plan, SeededLuck(0)).check()[1], 0)


@pytest.mark.parametrize(
    ("changes", "plan", "tone", "verdict"),
    [
        ({}, {}, "good", "Needs are met"),
        ({"equipment": ["boat", "dragnet"]}, {}, "warning", "The lake is being emptied"),
        ({"equipment": ["boat", "dragnet"]}, {"fishing_limit": 1900}, "good", "Needs are met"),
        ({"fish_stock": 300_000.0, "cash": 5000.0}, {}, "critical", "The lake is being emptied"),
        ({"fish_stock": 300_000.0, "cash": 5000.0}, {"hours_fishing": 0}, "good", "Needs are met, with bought food"),
        ({}, {"hours_wood": 10, "hours_fishing": 4, "hours_farming": 4}, "warning", "The forest is being cleared"),
        ({"cash": 5000.0}, {"hours_wood": 0}, "critical", "Nothing can be cooked"),
        ({"cash": 5000.0, "built": ["road"], "project_upkeep": 0.0}, {"cotton_plots": 4, "hours_fishing": 0},
         "good", "Needs are met, with bought food"),
        ({"cash": 0.0}, NO_SURPLUS, "critical", "Hunger lies ahead"),
        ({"cash": 0.0, "equipment": ["oxen"]}, NO_SURPLUS, "critical", "The oxen will be sold"),
        (LOAN | {"equipment": ["improved_stove"], "loan_arrears": 50.0}, {}, "critical", "The loan goes unpaid"),
        ({"built": ["latrines"]}, {}, "critical", "A project is lost"),
        ({"built": ["latrines"], "village_fund": 7000.0}, {}, "critical", "A project will be lost"),
        ({"built": ["latrines"], "village_fund": 7000.0}, {"tax_rate": 5}, "good", "Needs are met"),
    ],
)  # fmt: skip
def test_the_verdict(changes, plan, tone, verdict):
    assert outlook_of(village(**changes), plan).verdict[:2] == (tone, verdict)


def test_equipment_is_said_to_be_at_risk_a_season_before_the_bank_takes_it():
    def verdicts(**changes):
        return [concern.verdict for concern in outlook_of(village(**LOAN, **changes), {}).concerns]

    assert "Equipment is at risk" in verdicts(equipment=["improved_stove"])
    assert "The bank will seize equipment" in verdicts(equipment=["improved_stove"], loan_arrears=50.0)
    assert verdicts() == ["The loan goes unpaid"]


@pytest.mark.parametrize("engine", [CLASSIC, ENGINE])
def test_food_that_cannot_be_cooked_is_not_enough(engine):
    rows = {row.key: row for row in outlook_of(engine.default_state(), {"hours_wood": 0}, engine).rows()}
    assert rows["food"][2:] == ("0% of need", "critical")


@pytest.mark.parametrize(("built", "tone"), [([], "warning"), (["school_meals"], "")])
def test_school_meals_can_make_up_for_a_little_uncooked_food(built, tone):
    state = CLASSIC.default_state()
    state["variables"] |= {"people": village()["variables"]["people"], "food_store": 2e6, "built": built}
    state["coefficients"] |= {"forest_capacity": 1e7, "forest_growth": 0.5}
    state["variables"]["wood_stock"] = 9e6
    outlook = outlook_of(state, {"hours_farming": 5, "hours_wood": 2, "hours_water": 10}, CLASSIC)
    assert outlook.f.fuel.short_in == 15
    assert {row.key: row.tone for row in outlook.work()}["hours_wood"] == tone


def test_someone_who_will_live_but_be_very_weak_is_a_warning():
    state = village(health_lost_to_illness=0.0, natural_healing=0.0)
    state["variables"]["people"][0]["health"] = 20.0
    assert outlook_of(state, {}).verdict == (
        "warning",
        "Someone is very weak",
        "Kodjo may be left with a health of 20.",
    )


def test_the_classic_villages_first_plan_empties_the_lake():
    assert outlook_of(CLASSIC.default_state(), {}, CLASSIC).verdict.verdict == "The lake is being emptied"


def test_the_chances_of_a_birth_are_told_but_not_blamed_on_the_plan():
    state = village(childbirth_risk=20, cash=5000.0)
    state["variables"]["people"][1]["pregnant"] = True
    outlook = outlook_of(state, {"hours_water": 7, "hours_wood": 4, "hours_farming": 3, "hours_fishing": 4})
    panel = render_to_string("village/forecast.html", {"forecast": outlook})
    assert outlook.f.someone_dies_in >= 3
    assert (outlook.is_risky, outlook.verdict.tone, "data-danger" in panel) == (False, "good", False)
    assert "20 in 100 mothers die" in panel
    assert outlook_of(state, {"hours_water": 0}).is_risky


def test_the_panel_and_the_phrases_cope_with_any_valid_state():
    for seed in range(60):
        table = Table.begin(ENGINE, odd_state(Random(seed)), seed)
        if not table.finished:
            view = ENGINE.view(table.state, 0)
            outlook = outlook_of(table.state, ENGINE.bots["random"](view, 0, SeededLuck(seed)))
            assert "data-verdict" in render_to_string("village/forecast.html", {"forecast": outlook})
            assert all(worth_of(ENGINE, view).values())


@pytest.mark.parametrize(("built", "build"), [(["water_pump"], []), ([], ["water_pump"])])
def test_hours_of_water_are_called_wasted_from_the_season_that_the_pump_is_built(built, build):
    state = village(built=built, village_fund=1e6)
    for hours, tones in ((6, ["warning"]), (0, [])):
        outlook = outlook_of(state, {"build": build, "hours_water": hours})
        assert [row.tone for row in outlook.work() if row.key == "hours_water"] == tones
