"""Version 2's rules, against figures worked out by hand."""

import itertools
import math

import pytest

from engine.logic import IllegalDecision, SeededLuck, Turn, check_starting_state
from engine.registry import get_engine
from engine.table import Table
from tests.engine.village_helpers import FixedLuck, orders

ENGINE = get_engine("village@2")
DROUGHT = {"rain": 0}
FED = {"hours_farming": 6, "hours_fishing": 8, "hours_wood": 4, "hours_water": 6}
HOUSEHOLDS = 1005 / 4
NO_VOTE = {"commons_rule": "public", "projects": []}


def village(**changes):
    state = ENGINE.default_state()
    for name, value in changes.items():
        part = state["variables" if name in state["variables"] else "coefficients"]
        assert name in part, name
        part[name] = value
    return state


def after(state, decisions=None, draws=None):
    return Turn(ENGINE, state, decisions or {}, FixedLuck(draws)).go().state["variables"]


def together(state, plans, draws=None):
    """Each seat's view after a season. A plan also serves as the ballot, if there is a vote."""
    played = ENGINE.rounds(state)
    while ENGINE.rounds(state) == played:
        seat = ENGINE.to_move(state)[0]
        state = Turn(ENGINE, state, plans[seat], FixedLuck(draws), seat).go().state
    return [ENGINE.view(state, seat)["variables"] for seat in range(len(plans))]


def invention(name, price, **effects):
    listed = [{"on": on, "factor": factor} for on, factor in effects.items()]
    return {"name": name, "price": price, "icon": "tool", "effects": listed}


def test_a_first_season_is_scored_by_the_formula():
    v = after(village())
    assert v["own_food"] == 4000
    assert v["living"] == pytest.approx(v["income"] + 4000)
    expected = {
        "health": 25,
        "livelihood": 45 * math.log(v["living"] / 4 / 600) / math.log(25),
        "schooling": 15,
        "net_worth": 5 * max(0, math.log(v["cash"] / 4 / 600) / math.log(25)),
        "lake": 5,
        "forest": 5,
    }
    assert v["wellbeing_parts"] == pytest.approx(expected)
    assert v["wellbeing"] == pytest.approx(sum(expected.values()))
    assert v["score"] == pytest.approx((40 + expected["livelihood"]) / 20)


def test_the_food_that_school_meals_replace_is_sold():
    plain, fed = after(village()), after(village(built=["school_meals"], village_fund=32000.0))
    assert (fed["food_cooked"], fed["food_store"]) == (1_350_000, 1_800_000)
    assert fed["food_income"] == pytest.approx(1.2 * (plain["food_income"] + 450_000 * 0.0015))


def test_the_dead_count_as_zero():
    whole, bereaved = (after(village(deaths=deaths))["wellbeing_parts"] for deaths in (0, 1))
    assert (bereaved["health"], bereaved["schooling"], bereaved["lake"]) == pytest.approx((20, 12, 4))
    assert bereaved["livelihood"] < 0.8 * whole["livelihood"]


@pytest.mark.parametrize("bot", ["idle", "random", "steward"])
def test_the_score_never_falls_and_ends_as_the_wellbeing(bot):
    for seed in range(3):
        table, scores = Table.begin(ENGINE, ENGINE.default_state(), seed), [0]
        while not table.finished:
            table.move_bot(0, ENGINE.bots[bot])
            scores.append(ENGINE.result(table.state, 0).score)
        assert scores == sorted(scores)
        assert 0 < scores[-1] == pytest.approx(table.state["variables"]["wellbeing"])


@pytest.mark.parametrize(
    ("nets", "ill"), [(0, ["Kodjo", "Fatou", "Damba", "Mamadou"]), (1, ["Kodjo", "Fatou"]), (2, [])]
)
def test_a_net_covers_the_two_youngest(nets, ill):
    v = after(village(village_infected=600, bednet_ages=[0] * nets))
    assert [person["name"] for person in v["people"] if "malaria" in person["illnesses"]] == ill


def test_a_project_whose_upkeep_cannot_be_paid_is_lost_newest_first():
    built = ["water_pump", "latrines"]
    assert after(village(built=built, village_fund=30000.0))["village_fund"] == 8000
    v = after(village(built=built, village_fund=21999.0))
    assert (v["built"], v["projects_lost"], v["upkeep_spending"], v["village_fund"]) == (built[:1], built[1:], 21999, 0)


def test_a_project_must_fit_in_what_upkeep_leaves():
    with pytest.raises(IllegalDecision, match="after its running costs the village fund holds 149,000"):
        after(village(built=["water_pump"], village_fund=165000.0), {"build": ["latrines"]})
    assert after(village(built=["water_pump"], village_fund=166000.0), {"build": ["latrines"]})["village_fund"] == 0


def test_the_lake_regrows_from_what_is_left_and_keeps_a_refuge():
    v = after(village())
    assert v["fish"] == pytest.approx(350 * 8 * math.sqrt(0.7))
    left = 2_800_000 - v["fish"] * HOUSEHOLDS
    assert v["fish_stock"] == pytest.approx(left + 0.5 * left * (1 - left / 4e6))
    v = after(village(fish_stock=250000.0))
    assert (v["fish"] * HOUSEHOLDS, v["fish_stock"]) == pytest.approx((50000, 200000 * 1.475))
    assert v["lake_lowest"] == pytest.approx(0.07375)


def test_oxen_raise_the_harvest_and_are_sold_when_their_keep_cannot_be_paid():
    assert after(village(equipment=["oxen"]))["maize"] == pytest.approx(1.8 * after(village())["maize"])
    v = after(village(equipment=["oxen"], cash=0.0), {"hours_farming": 0, "hours_fishing": 0, "hours_wood": 0})
    assert (v["equipment"], v["oxen_sold"], v["income"], v["cash"]) == ([], True, -600, 2900)


def test_the_bank_sells_equipment_only_for_arrears_and_dearest_first():
    loan = {"loan_principal": 8000.0, "loan_balance": 8000.0, "cash": 0.0, "equipment": ["dragnet", "boat"]}
    assert after(village(**loan))["seized"] == []
    v = after(village(**loan, loan_arrears=400.0))
    assert (v["seized"], v["equipment"], v["loan_payment"]) == (["boat"], ["dragnet"], 1400)
    assert v["loan_offer_limit"] == pytest.approx(250 + v["income"])


def test_people_heal_by_themselves_and_a_clinic_adds_to_it():
    for built, health in [([], 65), (["clinic"], 85), (["clinic", "electricity"], 100)]:
        state = village(built=built, village_fund=1e6)
        state["variables"]["people"][0]["health"] = 50.0
        assert after(state)["people"][0]["health"] == pytest.approx(health)


def test_donors_keep_their_timetable():
    assert [after(village(seasons_played=played))["subsidy_offers"] for played in (6, 7, 11)] == [
        [],
        ["clinic"],
        ["clinic", "electricity"],
    ]


def test_blank_rations_share_what_the_others_leave():
    v = after(village(food_store=180.0 * 7000), {"family_plan": [{"name": "Damba", "daily_calories": 2500}]})
    assert [plan["daily_calories"] for plan in v["family_plan"]] == [1500, 1500, 2500, 1500]


def test_inventions_act_through_their_effects():
    state = village(
        cash=9000.0,
        village_fund=1000.0,
        year=2015,
        custom_crops=[invention("Sorghum", 50.0, harvest=0.9, drought_loss=0.5)],
        custom_equipment=[invention("Solar cooker", 2000.0, fuel_needed=0.5)],
        custom_fuels=[invention("Briquettes", 100.0) | {"cooks": 300000.0}],
        custom_projects=[invention("Hatchery", 1000.0, lake_growth=2.0)],
        last_fertilized_year=2015,
    )
    assert check_starting_state(ENGINE, state) == {}
    usual = after(state, {"hours_farming": 16, "hours_fishing": 4, "hours_water": 0}, DROUGHT)
    plan = {"plant": [{"crop": "Sorghum", "plots": 2}], "buy": orders(**{"Solar cooker": 1, "Briquettes": 1})}
    v = after(
        state, {"hours_farming": 16, "hours_fishing": 4, "hours_water": 0, "build": ["Hatchery"], **plan}, DROUGHT
    )
    assert v["maize"] == pytest.approx(usual["maize"] / 2)
    assert v["other_crops"] == [{"crop": "Sorghum", "tonnes": pytest.approx(v["maize"] * 0.9 * 0.7 / 0.4)}]
    assert (v["market_spending"], v["supplies_spending"]) == (2200, 200)
    assert (v["fuel_burnt"], v["fuel_store"]) == ([{"fuel": "Briquettes", "lots": 1}], [])
    assert v["wood_burnt"] == pytest.approx((v["food_cooked"] - 600000) / 150000)
    assert v["fish_regrown"] == pytest.approx(2 * usual["fish_regrown"])


@pytest.mark.parametrize(
    ("changes", "path"),
    [
        ({"custom_equipment": [invention("Water  Pump", 1.0)]}, "coefficients.custom_equipment.0.name"),
        (
            {"custom_crops": [invention("Teff", 1.0)], "custom_projects": [invention("teff", 1.0)]},
            "coefficients.custom_projects.0.name",
        ),
        (
            {"custom_equipment": [invention("Pot", 1.0, fuel_needed=0.0)]},
            "coefficients.custom_equipment.0.effects.0.factor",
        ),
        ({"equipment": ["tractor"]}, "variables.equipment.0"),
        ({"built": ["oxen"]}, "variables.built.0"),
        ({"living_ceiling": 600.0}, "coefficients.living_ceiling"),
    ],
)
def test_a_start_is_refused_by_field(changes, path):
    assert list(check_starting_state(ENGINE, village(**changes))) == [path]


def test_more_crops_than_plots_are_refused():
    with pytest.raises(IllegalDecision, match="The crops take 5 plots, but the family has only 4 plots"):
        after(
            village(custom_crops=[invention("Teff", 1.0)]), {"cotton_plots": 2, "plant": [{"crop": "Teff", "plots": 3}]}
        )


@pytest.mark.parametrize("families", [2, 7])
def test_families_that_choose_alike_score_exactly_as_one_does(families):
    alone, several = (Table.begin(ENGINE, village(families=count), 3) for count in (1, families))
    while not alone.finished:
        alone.move_bot(0, ENGINE.bots["steward"])
        while several.steps < alone.steps:
            several.submit(ENGINE.to_move(several.state)[0], alone.moves[-1]["decisions"])
    assert [ENGINE.result(several.state, seat) for seat in range(families)] == [
        ENGINE.result(alone.state, 0)
    ] * families


def test_the_order_of_arrival_changes_nothing_and_no_view_shows_a_waiting_move():
    start, states = village(families=3, **NO_VOTE), []
    plans = [ENGINE.bots["random"](start, seat, SeededLuck(seat)) for seat in range(3)]
    for order in itertools.permutations(range(3)):
        table = Table.begin(ENGINE, start, 1)
        before = table.state
        for seat in order:
            assert [ENGINE.view(table.state, one) for one in range(3)] == [before] * 3
            assert ENGINE.state_shape.holds(table.state)
            table.submit(seat, plans[seat])
            if seat == order[0]:
                with pytest.raises(IllegalDecision):
                    table.submit(seat, plans[seat])
        states.append((table.state, table.steps))
    assert states == [(states[0][0], 1)] * 6


def test_the_median_proposal_holds_and_a_project_needs_a_majority():
    proposals = [
        (10, 0, ["latrines", "clinic"]),
        (40, 900, ["latrines", "clinic"]),
        (20, 500, ["latrines"]),
        (30, 0, []),
    ]
    plans = [{"tax_rate": tax, "fishing_limit": limit, "build": build} for tax, limit, build in proposals]
    for v in together(village(families=4, village_fund=1e6), plans):
        assert (v["agreed_tax_rate"], v["agreed_fishing_limit"], v["built"]) == (20, 900, ["latrines"])
        assert (v["fish"], v["catches"], v["neighbours"]) == (900, [900] * 4, [])


@pytest.mark.parametrize(
    ("rule", "is_limited", "is_public", "is_fined"),
    [
        ("open", False, False, False),
        ("public", False, True, False),
        ("quota", True, True, False),
        ("wardens", True, True, True),
    ],
)
def test_each_rule_of_the_commons(rule, is_limited, is_public, is_fined):
    state = village(families=2, commons_rule=rule, village_fund=25000.0, cash=9000.0)
    cheat, honest = together(state, [{"fishing_limit": 1000, "exceed_limit": True}, {"fishing_limit": 1000}])
    assert cheat["fish"] == pytest.approx(350 * 8 * math.sqrt(0.7))
    assert honest["fish"] == (1000 if is_limited else cheat["fish"])
    assert honest["catches"] == ([cheat["fish"], honest["fish"]] if is_public else [])
    assert cheat["fine"] == pytest.approx(3 * (cheat["fish"] - 1000) * 1.05 * is_fined)
    assert honest["village_fund"] == pytest.approx(cheat["fine"] * HOUSEHOLDS / 2 if is_fined else 25000)


def test_wardens_who_cannot_be_paid_catch_nobody():
    assert after(village(commons_rule="wardens"), {"fishing_limit": 1000, "exceed_limit": True})["fine"] == 0


def test_a_family_that_has_died_out_takes_nothing_and_waits_for_the_end():
    table = Table.begin(ENGINE, village(families=2, game_length=3, **NO_VOTE), 1)
    table.submit(0, {"hours_water": 0})
    table.submit(1, FED)
    assert (ENGINE.to_move(table.state), ENGINE.ending(table.state, 0)) == ([1], None)
    score = ENGINE.result(table.state, 0).score
    table.submit(1, FED)
    dead, living = (ENGINE.view(table.state, seat)["variables"] for seat in (0, 1))
    assert (dead["died"], dead["fish"], dead["fish_stock"]) == ([], 0, living["fish_stock"])
    assert living["fish_taken"] == pytest.approx(living["fish"] * living["village_population"] / 4 / 2)
    table.submit(1, FED)
    assert [ENGINE.ending(table.state, seat) for seat in (0, 1)] == ["died", "survived"]
    assert ENGINE.result(table.state, 0).score == score
