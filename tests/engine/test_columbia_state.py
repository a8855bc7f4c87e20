import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.files import UnreadableFile
from engine.registry import get_engine
from engine.state_file import read_state
from engine.table import Table
from engine.village.columbia import names
from engine.village.variables import TASKS
from tests.helpers import ROOT

VILLAGE = get_engine("village")
DEFAULT = VILLAGE.default_state()
SAMPLE = json.loads((ROOT / "tests/data/columbia/state.json").read_text())


def imported(variables=None, coefficients=None):
    changed = {
        "variables": SAMPLE["variables"] | (variables or {}),
        "coefficients": SAMPLE["coefficients"] | (coefficients or {}),
    }
    return read_state(json.dumps(changed), VILLAGE)


def changes(state, part):
    return {name: value for name, value in state[part].items() if value != DEFAULT[part][name]}


def test_every_name_of_ours_in_the_tables_exists():
    assert {*names.VARIABLES.values(), *names.RESULTS.values()} <= DEFAULT["variables"].keys()
    assert {*names.COEFFICIENTS.values(), *(p.ours for p in names.PRODUCTS)} <= DEFAULT["coefficients"].keys()
    assert set(names.RESULTS.values()) <= set(VILLAGE.transient)
    assert set(names.VARIABLES.values()).isdisjoint(VILLAGE.transient)


def test_variables_are_renamed_and_regrouped():
    variables = changes(imported().state, "variables")
    del variables["people"]
    assert variables == {
        "year": 2020, "season": 2, "cash": 350.5, "village_fund": 7500, "bednet_ages": [2, 5],
        "equipment": ["propane_stove", "boat"], "built": ["latrines", "school_meals"],
        "subsidy_offers": ["road", "latrines"], "cotton_plots": 2, "last_fertilized_year": 2018,
        "hours_farming": 9, "hours_fishing": 3, "hours_water": 7,
    }  # fmt: skip


def test_parallel_lists_become_people():
    people = imported().state["variables"]["people"]
    assert {field: [person[field] for person in people] for field in people[0]} == {
        "name": ["Fatou", "Kodjo", "Ama", "Kofi"],
        "role": ["mother", "father", "child", "child"],
        "gender": ["female", "male", "female", "male"],
        "age": [31, 33, 13, 8],
        "health": [71, 88, 64, 95],
        "health_history": [[71, 75, 79], [88, 80, 70], [64, 60, 55], [95, 95, 95]],
        "illnesses": [[], [], ["malaria", "pneumonia"], []],
        "pregnant": [True, False, False, False],
        "education": [12, 9, 12, 3],
        "schooling": ["none", "none", "none", "primary"],
        "missed_primary": [False, False, True, False],
    }


def test_coefficients_are_renamed_and_worked_out():
    assert changes(imported().state, "coefficients") == {
        "base_year": 2015, "droughts_enabled": False, "depleted_soil": 0.55, "plots": 5,
        "cotton_price": 10_000, "transport_cost": 6000, "transport_cost_with_road": 80,
        "fish_per_hour": 110, "wood_price": 8, "wood_cooks": 100_000,
        "market": [
            {"item": "improved_stove", "price": 1000, "resale": 500},
            {"item": "propane_stove", "price": 20_000, "resale": 10_000},
            {"item": "seeds", "price": 3000, "resale": 0},
        ],
        "projects": [
            {"project": "road", "price": 900_000},
            {"project": "latrines", "price": 50_000},
            {"project": "school_meals", "price": 20_000},
        ],
        "children": [{"name": "Abena", "gender": "female"}, {"name": "Kwame", "gender": "male"}],
    }  # fmt: skip


def test_notes_name_exactly_what_was_left_out():
    _format, *left_out = imported().notes
    assert [note.rpartition(": ")[2] for note in left_out] == ["amount_fish and u_points.", "goats.", "banner_colour."]


@pytest.mark.parametrize(
    ("second_season", "flags", "year"),
    [(True, "100", 2020), (False, "110", 2019), (False, "101", 2018), (True, "000", 2017)],
)
def test_the_fertilizer_flags_give_a_year(second_season, flags, year):
    keys = ("fertilizer_last_turn", "fertilizer_t1", "fertilizer_t2")
    variables = {key: flag == "1" for key, flag in zip(keys, flags, strict=True)} | {"season": second_season}
    assert imported(variables).state["variables"]["last_fertilized_year"] == year


def test_what_is_adjusted_is_noted():
    no_work = {theirs: "0" for theirs, ours in names.VARIABLES.items() if ours in TASKS}
    state, _name, _description, notes = imported(
        no_work | {"wood_limit": "0.4", "names": ["Fatou", "Yaw", "Ama", "Kofi"]},
        {
            "market_items": ["boat", "radio", "high_yield_seeds"],
            "market_sell_prices": ["950", "1", "70"],
            "maize_price": "2",
        },
    )
    assert [state["variables"][task] for task in TASKS] == [DEFAULT["variables"][task] for task in TASKS]
    assert state["variables"]["wood_limit"] == 1
    assert [(entry["item"], entry["resale"]) for entry in state["coefficients"]["market"]] == [
        ("boat", 800),
        ("seeds", 0),
    ]
    for words in ("no hours", "0.4 became 1", "950 CFA to 800", "70 CFA to 0", "radio", "Kodjo", "maize_export_units"):
        assert sum(words in note for note in notes) == 1, words


def test_faults_carry_the_files_own_names():
    with pytest.raises(UnreadableFile) as refusal:
        imported(
            {"fund": "1,500", "road": "perhaps", "health": ["1"], "health_t1": ["Ama"], "crops": ["Rice"]},
            {"fish_k": "0", "child_genders": "Male", "savings_rate": "2"},
        )
    assert {problem.partition(":")[0] for problem in refusal.value.problems} == {
        "variables.fund", "variables.road", "variables.health", "variables.health_t1.0", "variables.crops.0",
        "coefficients.fish_capacity (from fish_k)", "coefficients.child_genders", "coefficients.savings_rate",
    }  # fmt: skip


def test_a_list_is_refused_without_those_that_it_runs_beside():
    with pytest.raises(UnreadableFile, match=r"variables\.names: This is missing, and “ages” needs it"):
        read_state('{"variables": {"ages": ["20"]}}', VILLAGE)


def test_one_stray_name_does_not_make_our_file_columbias():
    with pytest.raises(UnreadableFile, match="“fund” cannot be set"):
        read_state('{"variables": {"fund": 5, "hours_wood": 3}}', VILLAGE)


def test_the_state_can_be_played_to_its_end():
    table = Table.begin(VILLAGE, imported().state, 1)
    while not table.finished:
        table.move_bot(0, VILLAGE.bots["steward"])
    assert table.state["variables"]["births"] >= 1


SCALARS = st.sampled_from(["", "-1", "0", "2.5", "1e308", "1e999", "nan", "True", "a|b", "Kodjo", None, 10**400, {}])
KEYS = [(part, name) for part, values in SAMPLE.items() for name in values]


@settings(max_examples=400)
@given(st.dictionaries(st.sampled_from(KEYS), SCALARS | st.lists(SCALARS, max_size=4), max_size=3))
def test_any_values_are_translated_or_refused(damage):
    parts = {part: {name: value for (owner, name), value in damage.items() if owner == part} for part in SAMPLE}
    try:
        state = imported(**parts).state
    except UnreadableFile:
        return
    assert VILLAGE.state_shape.holds(state)
