"""The steward, its genes, and the scenarios that it shows to be fair."""

import copy
import random
from functools import cache
from importlib.resources import files

import pytest

from benchmarks import village_bots
from benchmarks.village_bots import VILLAGE, WITHOUT_THE_LEVER, measure
from engine.lab.champions import read_champion
from engine.logic import SeededLuck, Turn, check_starting_state
from engine.table import Table
from engine.village.steward import GENOME, Steward, steward

STARTS = {scenario.key: VILLAGE.starting_state(scenario) for scenario in VILLAGE.scenarios}
SEEDS = range(2000, 2015)
DEFAULT = STARTS["default"]
KODJO, FATOU = DEFAULT["variables"]["people"]
MARKET, PROJECTS = DEFAULT["coefficients"]["market"], DEFAULT["coefficients"]["projects"]
RICH = {"cash": 1e6, "village_fund": 1e9, "income": 1e6}


def play(start, bot, seed):
    table = Table.begin(VILLAGE, start, seed)
    table.play_out(lambda state, seat: bot)
    return table.state


def children(*ages):
    return [{**KODJO, "name": f"Child {n}", "role": "child", "age": age, "education": n} for n, age in enumerate(ages)]


ODD_STATES = {
    "no cash": {"cash": 0.0, "debt_limit": 0.0, "loan_offer_limit": 0.0, "food_store": 0.0},
    "at the debt limit": {"cash": -100.0, "food_store": 0.0, "people": [KODJO, *children(*[16] * 14)]},
    "deep in arrears": {"loan_principal": 1e6, "loan_balance": 1e6, "loan_arrears": 5e5, "loan_rate": 50.0},
    "only children": {"people": children(2, 6, 12)},
    "only a baby": {"people": children(0)},
    "forty people": {**RICH, "people": children(*range(40))},
    "empty village": {"village_population": 0},
    "empty lake and forest": {"fish_stock": 0.0, "wood_stock": 0.0},
    "no fuel": {**RICH, "fuels_off": ["wood", "propane"], "equipment": ["propane_stove"]},
    "no market": {**RICH, "market": [], "village_infected": 500},
    "no projects": {**RICH, "projects": []},
    "no yields": {"maize_yield": 0.0, "cotton_yield": 0.0, "fish_per_hour": 0.0, "water_per_hour": 0.0},
    "everything free": {
        "market": [{**entry, "price": 0.0, "resale": 0.0} for entry in MARKET],
        "projects": [{**entry, "price": 0.0} for entry in PROJECTS],
        "food_price": 0.0,
        "doctor_fee": 0.0,
        "cash": -1.0,
    },
    "vast wealth": {"cash": 1e15, "business_productivity": 1e15, "debt_limit": 0.0},
}


def changed(changes):
    return {
        part: values | {name: value for name, value in changes.items() if name in values}
        for part, values in DEFAULT.items()
    }


def extreme_state(seed):
    """An odd state, with a few more of its numbers at or near their bounds."""
    rng = random.Random(seed)
    numbers = [variable for variable in (*VILLAGE.variables, *VILLAGE.coefficients) if variable.maximum is not None]
    changes = rng.choice([{}, RICH]) | rng.choice(list(ODD_STATES.values()))
    for variable in rng.sample(numbers, 12):
        value = rng.choice([variable.minimum or 0, 1e-9, 1, variable.maximum])
        trial = changes | {variable.name: int(value) if variable.type == "int" else float(value)}
        if not check_starting_state(VILLAGE, changed(trial)):
            changes = trial
    return changed(changes)


def any_genes(seed):
    """Half of them at a bound. Whole genes are floats too, as a file may give them."""
    rng, genes = random.Random(seed), {}
    for gene in GENOME.genes:
        value = rng.choice([rng.choice([gene.low, gene.high]), rng.uniform(gene.low, gene.high)])
        genes[gene.name] = float(round(value) if gene.whole else value)
    return genes


def play_some_seasons(start, seasons, bot=steward):
    """An illegal decision raises."""
    assert not check_starting_state(VILLAGE, start)
    table = Table.begin(VILLAGE, start, seed=1)
    while not table.finished and table.steps < seasons:
        table.move_bot(0, bot)


@cache
def stewards_summary(key):
    return measure(STARTS[key], steward, SEEDS)


@pytest.mark.parametrize("name", ODD_STATES)
def test_the_steward_plays_legally_in_odd_states(name):
    play_some_seasons(changed(ODD_STATES[name]), seasons=30)


def test_the_steward_plays_legally_with_extreme_numbers():
    for seed in range(60):
        play_some_seasons(extreme_state(seed), seasons=5)


@pytest.mark.parametrize("key", STARTS)
def test_any_genes_play_legally_in_a_scenario(key):
    for seed in range(25):
        play_some_seasons(STARTS[key], 100, Steward(any_genes(f"{key} {seed}")))


def test_any_genes_play_legally_with_extreme_numbers():
    for seed in range(100, 160):
        play_some_seasons(extreme_state(seed), 5, Steward(any_genes(seed)))


@pytest.mark.parametrize("gene", GENOME.genes, ids=lambda gene: gene.name)
def test_every_gene_is_explained_and_changes_the_game(gene):
    assert gene.unit
    assert gene.description
    assert gene.low <= gene.default <= gene.high
    low, high = (Steward({gene.name: bound}) for bound in (gene.low, gene.high))
    games = (range(seed, seed + 1) for seed in SEEDS)
    assert any(measure(DEFAULT, low, game) != measure(DEFAULT, high, game) for game in games)


def test_the_default_genes_play_the_stewards_known_games():
    assert measure(DEFAULT, GENOME.bot(GENOME.defaults()), range(3)).score == pytest.approx(101_832_947)


def test_the_steward_leaves_its_view_unchanged():
    view = changed(RICH)
    untouched = copy.deepcopy(view)
    steward(view, 0, SeededLuck(1))
    assert view == untouched


def test_the_steward_is_far_better_than_idling():
    idling, careful = measure(DEFAULT, VILLAGE.bots["idle"], SEEDS), stewards_summary("default")
    assert idling.survived == 0
    assert careful.survived > 0.68
    assert careful.score > 31_000_000 > 100 * idling.score


def test_the_ladder_climbs_from_hopeless_through_middling_to_safe():
    weak, ordinary, strong = (measure(DEFAULT, VILLAGE.bots[name], SEEDS) for name in VILLAGE.ladder)
    assert weak.survived == 0 < ordinary.survived < 0.7 < strong.survived
    assert ordinary.seasons > 15


def test_the_champion_outscores_the_steward():
    champion = measure(DEFAULT, VILLAGE.bots["champion"], SEEDS)
    assert champion.survived >= 0.8
    assert champion.score > 1.3 * stewards_summary("default").score


@pytest.mark.parametrize("key", ["one-class", "lake", "road"])
def test_the_champion_wins_scenarios_that_it_was_not_bred_on(key):
    assert measure(STARTS[key], VILLAGE.bots["champion"], SEEDS).survived >= 0.8


def test_in_fever_the_champion_mostly_survives_but_the_steward_is_the_safer():
    champion = measure(STARTS["fever"], VILLAGE.bots["champion"], SEEDS)
    assert 0.5 < champion.survived < stewards_summary("fever").survived


@pytest.mark.parametrize("name", ["rich", "hardy", "champion"])
def test_the_lab_can_read_the_champion_and_its_parents(name):
    saved = read_champion(VILLAGE, str(files("engine.village") / "champions" / f"{name}.json"))
    assert (saved.genes == vars(VILLAGE.bots["champion"].habits)) == (name == "champion")


def test_the_steward_leaves_a_village_worth_living_in():
    end = play(DEFAULT, steward, SEEDS[0])
    v, c = end["variables"], end["coefficients"]
    assert v["loan_balance"] == 0
    assert len(v["built"]) == len(PROJECTS)
    assert v["fish_stock"] > c["fish_capacity"] / 2
    assert v["wood_stock"] > c["forest_capacity"] / 2
    assert v["births"] > 0
    assert not any(person["missed_primary"] for person in v["people"])


@pytest.mark.parametrize("key", STARTS)
def test_a_scenario_starts_from_a_working_plan(key):
    assert not check_starting_state(VILLAGE, STARTS[key])
    for seed in SEEDS:
        v = Turn(VILLAGE, STARTS[key], {}, SeededLuck(seed)).go().state["variables"]
        assert not v["died"]
        assert not v["food_short"]
        assert v["water"] >= v["water_wanted"]
        assert v["food_store"] >= 0.8 * len(v["people"]) * STARTS[key]["coefficients"]["calories_needed"]


@pytest.mark.parametrize("key", STARTS)
def test_a_scenario_can_be_won(key):
    assert stewards_summary(key).survived >= 0.8


@pytest.mark.parametrize("key", ["lake", "fever"])
def test_most_families_die_without_the_lever(key):
    for bot in WITHOUT_THE_LEVER[key].values():
        assert measure(STARTS[key], bot, SEEDS).survived < 0.5


@pytest.mark.parametrize("key", ["one-class", "road"])
def test_families_stay_poor_without_the_lever(key):
    for bot in WITHOUT_THE_LEVER[key].values():
        assert measure(STARTS[key], bot, SEEDS).score < stewards_summary(key).score / 2


def test_the_benchmark_has_a_row_for_each_scenario_and_bot():
    rows = list(village_bots.table_rows(games=1))
    for key in STARTS:
        for bot in VILLAGE.bots:
            assert any(row.startswith(f"| {key} | {bot} |") for row in rows)
