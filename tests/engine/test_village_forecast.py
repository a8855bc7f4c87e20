"""What helps a player plan: the carried-over plan, and its forecast."""

import pytest

from engine.logic import SeededLuck, Turn
from engine.registry import get_engine
from engine.table import Table
from engine.village.carry_over import carried_over
from engine.village.forecast import forecast, looks_safe
from engine.village.trials import TRIALS, EvenLuck
from engine.village.v2.forecast import forecast as forecast_v2
from tests.engine.village_helpers import FixedLuck

VILLAGE = get_engine("village")
FEVER = next(scenario for scenario in VILLAGE.scenarios if scenario.key == "fever")


def forecast_of(decisions, state=None):
    state = state or VILLAGE.default_state()
    return forecast(state, Turn(VILLAGE, state, decisions, SeededLuck(0)).check()[1], seed=9)


def plan_after(state, *seasons):
    for decisions in seasons:
        state = Turn(VILLAGE, state, decisions, SeededLuck(1)).go().state
    return carried_over(state, VILLAGE.decisions)


@pytest.mark.parametrize("bot", ["random", "steward"])
def test_the_carried_over_plan_is_always_legal(bot):
    for seed in range(40 if bot == "random" else 4):
        table = Table.begin(VILLAGE, VILLAGE.starting_state(VILLAGE.scenarios[seed % 4]), seed)
        while not table.finished:
            plan = carried_over(table.state, VILLAGE.decisions)
            assert Turn(VILLAGE, table.state, plan, SeededLuck(0)).check() == (0, plan)
            table.move_bot(0, VILLAGE.bots[bot])


def test_rest_and_truancy_carry_over_but_purchases_do_not():
    last = {
        "family_plan": [{"name": "Kodjo", "hours": 9, "doctor": True}, {"name": "Damba", "school": False}],
        "buy": [{"item": "bednet", "quantity": 1}],
        "borrow": 500,
        "tax_rate": 15,
    }
    plan = plan_after(VILLAGE.starting_state(FEVER), last)
    kodjo, _, damba, mamadou = plan["family_plan"]
    assert (kodjo["hours"], kodjo["doctor"], damba["school"], damba["hours"], mamadou["school"]) == (
        9,
        False,
        False,
        4,
        True,
    )
    assert (plan["buy"], plan["borrow"], plan["tax_rate"]) == ([], 0, 15)


@pytest.mark.parametrize(("cash", "units"), [(9000.0, 500), (400.0, 125)])
def test_a_family_that_bought_food_plans_to_again_as_far_as_it_can_pay(cash, units):
    state = VILLAGE.default_state()
    state["variables"] |= {"food_store": 0.0, "food_to_buy": 20, "cash": cash}
    assert carried_over(state, VILLAGE.decisions)["food_to_buy"] == units


def test_a_mother_gets_her_hours_back_after_the_birth():
    start = VILLAGE.starting_state(FEVER)
    assert plan_after(start, {"try_for_child": True})["family_plan"][1]["hours"] == 6
    assert plan_after(start, {"try_for_child": True}, {})["family_plan"][1]["hours"] == 12


def test_losing_a_worker_rounds_no_task_down_to_nothing():
    state = VILLAGE.default_state()
    state["variables"] |= {"people": state["variables"]["people"][:1], "hours_wood": 1, "hours_farming": 11}
    plan = carried_over(state, VILLAGE.decisions)
    assert [plan[f"hours_{task}"] for task in ("farming", "fishing", "wood", "water")] == [5, 3, 1, 3]


def test_the_likely_range_holds_most_real_seasons():
    outlook = forecast_of({})
    real = [Turn(VILLAGE, VILLAGE.default_state(), {}, SeededLuck(seed)).go().state["variables"] for seed in range(300)]
    assert 0.6 < sum(outlook.cash.low <= v["cash"] <= outlook.cash.high for v in real) / len(real) < 0.95
    assert (outlook.is_risky, outlook.food.short_in, outlook.water.short_in, outlook.cotton) == (False, 0, 0, None)


def test_a_plan_without_water_is_risky_and_says_why():
    outlook = forecast_of({"hours_water": 0})
    assert outlook.is_risky
    assert [(person.name, person.dies_in, person.cause) for person in outlook.people] == [
        ("Kodjo", 15, "thirst"),
        ("Fatou", 15, "thirst"),
    ]


def test_only_a_plan_that_kills_nobody_looks_safe():
    state = VILLAGE.default_state()
    plans = [Turn(VILLAGE, state, plan, SeededLuck(0)).check()[1] for plan in ({}, {"hours_water": 0})]
    assert [looks_safe(state, plan, 9) for plan in plans] == [True, False]


def test_every_seed_gives_a_drought_in_a_fifth_of_the_trials_and_pairs_them_differently():
    rains = [tuple(EvenLuck(seed, trial).draw("rain", 1000) for trial in range(TRIALS)) for seed in range(20)]
    assert {sum(1.8 * rain < 350 for rain in trials) for trials in rains} == {TRIALS / 5}
    assert len(set(rains)) == 20
    assert rains[0] != tuple(EvenLuck(0, trial).draw("maize", 1000) for trial in range(TRIALS))


@pytest.mark.parametrize("key", ["village@1", "village@2"])
def test_the_lake_goes_where_the_forecast_says_it_is_heading(key):
    engine, plan = get_engine(key), {"hours_fishing": 10, "hours_farming": 4, "hours_wood": 4}
    state = engine.default_state()
    state["coefficients"] |= {"birth_rate": 0.01, "health_lost_to_illness": 0.0}
    settled = Turn(engine, state, plan, SeededLuck(0)).check()[1]
    outlook = forecast(state, settled, 0) if engine.version == 1 else forecast_v2(state, settled, 0).shared
    for expected in outlook.fish_stock.shares[1:6]:
        state = Turn(engine, state, plan, FixedLuck()).go().state
        assert state["variables"]["fish_stock"] / 4e6 == pytest.approx(expected, abs=0.02)


def test_no_fuel_shows_as_next_seasons_food_bill():
    outlook = forecast_of({"hours_wood": 0})
    assert (outlook.fuel.short_in, outlook.food.short_in, outlook.food_bill.low) == (15, 0, 2000)


def test_a_loan_that_cannot_be_served_is_forecast():
    state = VILLAGE.default_state()
    state["variables"] |= {"loan_principal": 30_000.0, "loan_balance": 30_000.0, "loan_rate": 2.0}
    assert forecast_of({}, state).loan_unpaid.low == 30_000 / 8 + 600 - 1000


def test_fuel_that_is_short_by_a_rounding_error_is_enough():
    decisions = {"buy": [{"item": "improved_stove", "quantity": 1}], "borrow": 2000, "wood_limit": 9}
    assert forecast_of(decisions).fuel.short_in == 0


def test_cotton_without_a_road_is_forecast_as_a_loss():
    assert forecast_of({"cotton_plots": 1}).cotton.high < 0
