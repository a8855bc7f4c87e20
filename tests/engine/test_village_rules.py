"""The village's switches, its corrections to Columbia's engine, and how it is extended."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from tests.engine.village_helpers import FATHER, MOTHER, after, orders, person, plan, play, refusal, village

MALARIAL = {"village_infected": 900, "rainfall": 1800.0}
ALL_ILL = {"pneumonia/Kodjo": 0, "diarrhoea/Kodjo": 0, "flu/Kodjo": 100}
FLU = {"flu/Kodjo": 100}


def illnesses(draws=None, decisions=None, **changes):
    return after(village(**changes), decisions, draws)["health_ledgers"][0]["illnesses"]


def cholera(chance, *protections):
    return [{"name": "cholera", "chance": chance, "protections": list(protections)}]


@pytest.mark.parametrize(
    ("off", "expected"),
    [
        ([], ["pneumonia", "diarrhoea", "malaria"]),
        (["pneumonia"], ["diarrhoea", "malaria"]),
        (["diarrhoea", "malaria"], ["pneumonia"]),
        (["pneumonia", "diarrhoea", "malaria"], ["flu"]),
        (["pneumonia", "diarrhoea", "malaria", "flu"], []),
    ],
)
def test_a_disease_that_is_off_infects_nobody_in_the_family(off, expected):
    assert illnesses(ALL_ILL, **MALARIAL, diseases_off=off) == expected


def test_malaria_that_is_off_still_runs_through_the_village():
    on, off = (after(village(**MALARIAL, diseases_off=off))["village_infected"] for off in ([], ["malaria"]))
    assert on == off > 0


@pytest.mark.parametrize(
    ("chance", "changes", "draws_that_strike"),
    [
        (0, {}, 0),
        (1, {}, 100),
        (0.07, {}, 7),
        (0.4, {"built": ["road"], "equipment": ["dragnet"]}, 40),
        (0.4, {"built": ["latrines"]}, 20),
        (0.4, {"bednet_ages": [0, 0, 0]}, 20),
        (0.4, {"built": ["latrines"], "equipment": ["boat"], "bednet_ages": [0]}, 5),
    ],
)
def test_each_protection_halves_the_chance_of_a_custom_disease(chance, changes, draws_that_strike):
    diseases = cholera(chance, "latrines", "boat", "bednet")
    for draw in {max(0, draws_that_strike - 1), min(99, draws_that_strike)}:
        caught = illnesses({"cholera/Kodjo": draw}, custom_diseases=diseases, **changes)
        assert caught == ["cholera"] * (draw < draws_that_strike)


def test_a_custom_disease_comes_after_malaria_keeps_flu_away_and_costs_health():
    assert illnesses(FLU, **MALARIAL, custom_diseases=cholera(1)) == ["malaria", "cholera"]
    assert illnesses(FLU, custom_diseases=cholera(1)) == ["cholera"]
    assert after(village(custom_diseases=cholera(1)))["people"][0]["health"] == 75


@pytest.mark.parametrize(
    ("off", "cooked", "propane_left", "burns_wood"),
    [
        ([], 900_000, 0, True),
        (["propane"], 900_000, 2, True),
        (["wood"], 500_000, 0, False),
        (["wood", "propane"], 0, 2, False),
    ],
)
def test_fuel_cooks_one_ration_and_none_if_it_is_off(off, cooked, propane_left, burns_wood):
    v = after(village(fuels_off=off, equipment=["propane_stove"], propane=2.0))
    assert (v["food_store"], v["propane"]) == (cooked, propane_left)
    assert (v["wood_income"] < v["wood"] * 9) == burns_wood


@pytest.mark.parametrize(
    ("fuel", "item"), [("propane", "propane"), ("propane", "propane_stove"), ("wood", "improved_stove")]
)
def test_the_goods_of_a_fuel_that_is_off_leave_the_market(fuel, item):
    order = orders(**{item: 1})
    assert refusal(village(cash=1e6), {"buy": order}) == {}
    assert "not traded" in refusal(village(cash=1e6, fuels_off=[fuel]), {"buy": order})["buy"]
    owner = village(equipment=["propane_stove", "improved_stove"], fuels_off=[fuel])
    assert "not traded" in refusal(owner, {"sell": order})["sell"]


def test_nets_protect_the_family_and_one_stops_transmission():
    assert illnesses(**MALARIAL) == ["malaria"]
    assert illnesses(**MALARIAL, bednet_ages=[0]) == []
    assert after(village(year=2020, village_infected=100))["village_infected"] > 900
    assert after(village(year=2020, village_infected=100, bednet_ages=[0]))["village_infected"] == 64


def test_an_outbreak_infects_people_without_adding_any():
    v = after(village(year=2027))
    assert (v["village_population"], v["village_infected"], v["epidemic"]) == (1010, 304, True)


def test_one_in_twenty_dies_of_malaria_at_full_health_and_each_counts_in_the_score():
    v = after(village(village_infected=200))
    assert v["malaria_deaths"] == pytest.approx(10)
    assert v["score_parts"]["village"] == pytest.approx(12 * (20 - 10 - 10))


def test_a_pupil_who_returns_learns_and_the_fee_is_paid_in_the_season_attended():
    v = after(village(people=[person("Awa", 9, education=3, missed_primary=True), person("Yao", 16)]))
    assert [pupil["education"] for pupil in v["people"]] == [4, 13]
    assert v["school_spending"] == 1
    assert after(village(people=v["people"]), plan("Yao", school=False))["school_spending"] == 0


def test_purchases_score_net_of_sales():
    v = after(village(bednet_ages=[0]), {"sell": orders(bednet=1), "buy": orders(bednet=1)})
    assert v["score_parts"]["purchases"] == 2 * (4500 - 3600)


@pytest.mark.parametrize(("changes", "points"), [({}, 0), ({"game_length": 1}, -3000), ({"food_store": 0.0}, -3000)])
def test_debt_costs_points_when_the_game_ends(changes, points):
    assert after(village(**changes), {"borrow": 1000})["score_parts"]["unpaid_loan"] == points


@pytest.mark.parametrize("offers", [[], ["road"]])
def test_a_project_scores_the_same_however_it_is_paid_for(offers):
    v = after(village(village_fund=27e6, subsidy_offers=offers), {"build": ["road"]})
    assert v["score_parts"]["projects"] == pytest.approx(1e6)


def test_a_powered_clinic_heals_at_most_the_whole_gap():
    state = village(people=[{**FATHER, "health": 40.0}, MOTHER], built=["clinic", "electricity", "water_pump"])
    assert [member["health"] for member in after(state, draws=FLU)["people"]] == [75, 100]


def test_fertilizer_lasts_through_the_second_year_after():
    state, soils = village(cash=1e6, last_fertilized_year=2000, built=["water_pump"]), []
    for season in range(7):
        state = play(state, {"buy": orders(fertilizer=int(season == 0))}).state
        soils.append(state["variables"]["soil"])
    assert soils == [1] * 6 + [0.7]


def test_arrears_collect_at_most_the_balance():
    v = after(village(loan_principal=8000.0, loan_balance=100.0, loan_arrears=100.0, loan_rate=10.0))
    assert (v["loan_payment"], v["loan_balance"], v["loan_principal"]) == (110, 0, 0)


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({"cash": 1e15}, "cash"),
        ({"village_population": 10**15}, "village_population"),
        ({"score_per_health": 1e15}, "score"),
        ({"loan_balance": 1e6, "loan_rate": 1e15}, "loan_balance"),
        ({"household_size": 5e-324, "tax_rate": 10}, "village_fund"),
        ({"average_rainfall": 1e-300, "business_rain_exponent": 10.0}, "loan_offer_rate"),
    ],
)
def test_amounts_stop_at_their_bound(changes, name):
    assert after(village(**changes))[name] == 10**15


def test_the_list_of_the_departed_keeps_the_latest_thousand():
    dead = after(village(food_store=0.0))["departed"]
    departed = after(village(food_store=0.0, departed=dead[:1] * 1000))["departed"]
    assert (len(departed), departed[-2:]) == (1000, dead)


NEW_DISEASE = """
@disease
class Bilharzia(Disease):
    name = "bilharzia"

    def strikes(self, person, season):
        return self.draw(person, season, 99) < 10 * season.v.hours_fishing
"""
NEW_FUEL = """
@fuel
class Sunlight(Fuel):
    name = "sunlight"
    stove = "solar_cooker"

    def can_cook(self, season):
        return 300_000.0 if self.stove in season.v.equipment else 0.0

    def burn(self, season, kcal):
        pass
"""
TRIAL = """
from engine.logic import check_starting_state
from village_helpers import after, orders, village

market = [{"item": "solar_cooker", "price": 500.0, "resale": 0.0}]
v = after(village(market=market), {"buy": orders(solar_cooker=1), "hours_wood": 0})
assert (v["food_store"], v["people"][0]["illnesses"]) == (300_000, ["bilharzia"])

off = village(market=market, equipment=["solar_cooker"], fuels_off=["sunlight"], diseases_off=["bilharzia"])
assert not check_starting_state("village", off)
v = after(off, {"hours_wood": 0})
assert (v["food_store"], v["people"][0]["illnesses"]) == (0, [])
"""


def test_a_new_disease_or_fuel_is_one_class(tmp_path):
    package = Path(engine.__file__).parent
    shutil.copytree(package, tmp_path / "engine")
    shutil.copy(package.parent / "pyproject.toml", tmp_path)
    shutil.copy(Path(__file__).with_name("village_helpers.py"), tmp_path)
    for module, addition in (("diseases.py", NEW_DISEASE), ("fuels.py", NEW_FUEL)):
        with (tmp_path / "engine" / "village" / module).open("a") as file:
            file.write(addition)
    subprocess.run([sys.executable, "-c", TRIAL], cwd=tmp_path, check=True)
