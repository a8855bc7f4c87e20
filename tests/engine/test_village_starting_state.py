"""What a starting state of the village must satisfy."""

import math

import pytest

from engine.logic import check_starting_state
from engine.village import Village
from tests.engine.village_helpers import FATHER, MOTHER, person, play, village

ABOVE_ZERO = [
    "plots", "game_length", "loan_term", "net_lifetime", "household_size", "average_rainfall", "fish_capacity",
    "forest_capacity", "wood_cooks", "propane_cooks", "improved_stove_factor", "calories_needed",
]  # fmt: skip
FRACTIONS = [
    "business_depreciation", "business_labour_share", "birth_rate", "death_rate", "savings_rate", "flu_chance",
    "epidemic_share", "fish_warning_share", "forest_warning_share", "fish_growth", "forest_growth", "depleted_soil",
    "clinic_healing", "powered_clinic_healing", "infection_base", "malaria_mortality", "recovery_base",
    "recovery_clinic", "recovery_powered_clinic",
]  # fmt: skip
SIGNED = {"cash", "infection_net_effect", "malaria_mortality_per_health"}
NUMBERS = [variable for variable in (*Village.variables, *Village.coefficients) if variable.type in ("int", "float")]


def at_fault(**changes):
    """The paths at fault, without their leading `variables.` or `coefficients.`."""
    return [path.partition(".")[2] for path in check_starting_state("village", village(**changes))]


def boat(price, resale):
    return {"item": "boat", "price": price, "resale": resale}


def illness(name="cholera", chance=0.1, protections=()):
    return {"name": name, "chance": chance, "protections": list(protections)}


@pytest.mark.parametrize("name", ABOVE_ZERO)
def test_must_be_above_zero(name):
    assert at_fault(**{name: 1}) == []
    assert at_fault(**{name: 0}) == [name]


@pytest.mark.parametrize("name", FRACTIONS)
def test_must_be_from_zero_to_one(name):
    assert at_fault(**{name: 0}) == at_fault(**{name: 1}) == []
    assert at_fault(**{name: 1.01}) == [name]


def test_only_three_numbers_and_the_results_may_be_negative():
    exempt = SIGNED | {variable.name for variable in NUMBERS if variable.category == "Results"}
    names = {variable.name for variable in NUMBERS}
    assert set(at_fault(**dict.fromkeys(names, -1))) == names - exempt


@pytest.mark.parametrize("junk", [math.nan, math.inf, -math.inf, 10**400, True, "1", None, []])
def test_every_number_is_a_finite_number(junk):
    names = {variable.name for variable in NUMBERS}
    assert set(at_fault(**dict.fromkeys(names, junk))) == names


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"people": [person("Awa", 0)]},
        {"people": [{**MOTHER, "age": 15, "pregnant": True}]},
        {"village_infected": 1000},
        {"village_population": 0},
        {"cash": -100},
        {"market": [boat(100, 80)]},
        {"market": [boat(100, 57)], "road_price_factor": 0.57},
        {"market": [boat(100, 100)], "road_price_factor": 2},
        {"diseases_off": ["flu", "malaria"], "fuels_off": ["wood"]},
        {"custom_diseases": [illness(protections=["latrines", "boat", "bednet"])]},
    ],
)
def test_accepted(changes):
    assert at_fault(**changes) == []


@pytest.mark.parametrize(
    ("changes", "path"),
    [
        ({"people": []}, "people"),
        ({"people": [person(f"Child {number}", 5) for number in range(41)]}, "people"),
        ({"people": [FATHER, person("Kodjo", 3)]}, "people.1.name"),
        ({"people": [person(" ", 3)]}, "people.0.name"),
        ({"people": [FATHER, person("Yao", 30, "father")]}, "people.1.role"),
        ({"people": [MOTHER, person("Awa", 30, "mother")]}, "people.1.role"),
        ({"people": [{**MOTHER, "age": 14, "pregnant": True}]}, "people.0.pregnant"),
        ({"people": [person("Awa", 20, pregnant=True)]}, "people.0.pregnant"),
        ({"people": [{**FATHER, "health_history": [50, 50]}]}, "people.0.health_history"),
        ({"people": [{**FATHER, "health_history": [50] * 4}]}, "people.0.health_history"),
        ({"people": [{**FATHER, "health": 101}]}, "people.0.health"),
        ({"people": [{**FATHER, "age": 10_000}]}, "people.0.age"),
        ({"people": [{**FATHER, "education": 10_000}]}, "people.0.education"),
        ({"year": 10_000}, "year"),
        ({"season": 3}, "season"),
        ({"seasons_played": 100}, "seasons_played"),
        ({"village_infected": 1001}, "village_infected"),
        ({"cash": -100.01}, "cash"),
        ({"bednet_ages": [-1]}, "bednet_ages.0"),
        ({"equipment": ["boat", "boat"]}, "equipment.1"),
        ({"built": ["castle"]}, "built.0"),
        ({"market": [boat(100, 80.01)]}, "market.0.resale"),
        ({"market": [boat(100, 101)], "road_price_factor": 2}, "market.0.resale"),
        ({"market": [boat(100, 0)] * 2}, "market.1.item"),
        ({"projects": [{"project": "road", "price": -1}]}, "projects.0.price"),
        ({"diseases_off": ["gout"]}, "diseases_off.0"),
        ({"fuels_off": ["coal"]}, "fuels_off.0"),
        ({"custom_diseases": [illness("Flu")]}, "custom_diseases.0.name"),
        ({"custom_diseases": [illness(), illness()]}, "custom_diseases.1.name"),
        ({"custom_diseases": [illness(chance=1.5)]}, "custom_diseases.0.chance"),
        ({"custom_diseases": [illness(protections=["seeds"])]}, "custom_diseases.0.protections.0"),
        # Nothing else is blamed for the default that stands in for a faulty value.
        ({"village_population": "many", "village_infected": 2000}, "village_population"),
        ({"debt_limit": "high", "cash": -500}, "debt_limit"),
        ({"game_length": 2000, "seasons_played": 200}, "game_length"),
        ({"road_price_factor": -1, "market": [boat(100, 90)]}, "road_price_factor"),
        ({"market": [boat("dear", 90)]}, "market.0.price"),
        ({"built": ["castle", "road"]}, "built.0"),
        ({"people": [{**MOTHER, "role": "Mother", "pregnant": True}]}, "people.0.role"),
        ({"people": [{**MOTHER, "age": 20.5, "pregnant": True}]}, "people.0.age"),
    ],
)
def test_refused(changes, path):
    assert at_fault(**changes) == [path]


def test_junk_in_any_list_is_a_fault_and_not_a_crash():
    names = {variable.name for variable in (*Village.variables, *Village.coefficients) if variable.type == "list"}
    for junk in (None, 3, {}, [None], [[]], [{}], [{"name": []}]):
        assert {path.partition(".")[0] for path in at_fault(**dict.fromkeys(names, junk))} == names


@pytest.mark.parametrize("state", [None, [], {}, {"variables": 1, "coefficients": {}}, {**village(), "extra": 1}])
def test_a_state_of_the_wrong_shape_is_refused(state):
    assert check_starting_state("village", state)


def test_a_season_with_a_negative_income_can_start_a_game():
    state = play(village(cash=1e6), {"cotton_plots": 4}).state
    assert state["variables"]["income"] < 0
    assert check_starting_state("village", state) == {}
