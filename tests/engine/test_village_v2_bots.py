"""Version 2's bots, and the rule by which the family decides what is left to it."""

import copy
import random
import statistics

import numpy as np
import pytest

from engine.lab.kit import Kit
from engine.logic import IllegalDecision, SeededLuck, Turn, check_starting_state
from engine.table import Table
from engine.village.v2 import VillageV2
from engine.village.v2.kit import VillageV2Kit
from engine.village.v2.matters import MATTER_LABELS, MATTER_OF_DECISION, MATTERS, left_to_family
from engine.village.v2.meeting import VOTES, agenda
from engine.village.v2.scenarios import REMOTE, market_without
from engine.village.v2.season import read
from engine.village.v2.steward import GENOME, Steward, novice, steward
from engine.village.v2.steward.family_rule import free_hours
from tests.engine.village_helpers import orders

ENGINE = VillageV2()
STARTS = {scenario.key: ENGINE.starting_state(scenario) for scenario in ENGINE.scenarios}
DEFAULT = STARTS["default"]
KODJO = DEFAULT["variables"]["people"][0]
RICH = {"cash": 1e6, "village_fund": 1e9}
SEEDS = range(3000, 3008)


def changed(**changes):
    assert changes.keys() <= DEFAULT["variables"].keys() | DEFAULT["coefficients"].keys()
    return {part: values | {n: x for n, x in changes.items() if n in values} for part, values in DEFAULT.items()}


def only(*players_matters, **changes):
    left = [{"matter": matter, "seasons": 0} for matter in sorted(MATTERS - set(players_matters))]
    return changed(left_to_family=left, **changes)


def invention(name, price, **effects):
    return {"name": name, "price": float(price), "icon": "tool"} | {
        "effects": [{"on": on, "factor": float(factor)} for on, factor in effects.items()]
    }


def children(*ages):
    return [{**KODJO, "name": f"Child {n}", "role": "child", "age": age, "education": n} for n, age in enumerate(ages)]


def play(start, bot, seed):
    table = Table.begin(ENGINE, start, seed)
    table.play_out(lambda state, seat: bot)
    return table.state["variables"]


def settled(state, decisions):
    return Turn(ENGINE, state, decisions, SeededLuck(1)).check()[1]


def refusal(state, decisions):
    with pytest.raises(IllegalDecision) as refused:
        settled(state, decisions)
    return refused.value.faults


def first_plan(**changes):
    return settled(state := changed(**changes), steward(state, 0, SeededLuck(1)))


def bought(plan):
    return {order["item"] for order in plan["buy"]}


ODD_STATES = [
    {},
    RICH,
    {"cash": 0.0, "debt_limit": 0.0, "loan_offer_limit": 0.0, "food_store": 0.0},
    {"cash": 200.0, "loan_offer_limit": 5000.0, "food_store": 1e6},
    {"cash": -100.0, "food_store": 0.0, "people": [KODJO, *children(*[16] * 14)]},
    {"loan_principal": 1e6, "loan_balance": 1e6, "loan_arrears": 5e5, "loan_rate": 50.0, "equipment": ["oxen"]},
    {"people": children(2, 6, 12)},
    {"people": children(0)},
    {"village_population": 0},
    {"fish_stock": 0.0, "wood_stock": 0.0},
    RICH | {"fuels_off": ["wood"], "equipment": ["propane_stove"]},
    RICH | {"market": [], "village_infected": 500},
    {"built": ["road", "water_pump"], "commons_rule": "wardens"},
    {"families": 3, "village_fund": 1e6},
    {"maize_yield": 0.0, "cotton_yield": 0.0, "fish_per_hour": 0.0, "water_per_hour": 0.0},
    {"market": [{**entry, "price": 0.0, "resale": 0.0} for entry in market_without()], "food_price": 0.0, "cash": -1.0},
    {"cash": 1e15, "business_productivity": 1e15, "debt_limit": 0.0},
]
NUMBERS = [one for one in (*ENGINE.variables, *ENGINE.coefficients) if one.maximum is not None]


def any_inventions(rng):
    def some(name, quantities):
        effects = {on: rng.choice([0.01 * (on == "fuel_needed"), 0.5, 2, 10]) for on in rng.sample(quantities, 2)}
        return invention(name, rng.choice([0, 100, 3000, 1e15]), **effects)

    crop = ["harvest", "drought_loss"]
    home = [*crop, "catch", "wood", "water", "business", "fuel_needed", "illness", "malaria"]
    return {
        "custom_crops": [some("Sorghum", crop)],
        "custom_fuels": [some("Biogas", home) | {"cooks": rng.choice([1e-9, 1e6, 1e15])}],
        "custom_equipment": [some("Cart", home), some("Cooker", home)],
        "custom_projects": [some("Reserve", [*home, "lake_growth", "forest_growth"])],
    }


def any_start(rng):
    """An odd state, perhaps with inventions, matters left to the family and numbers at their bounds."""
    changes = rng.choice(ODD_STATES) | rng.choice([{}, any_inventions(rng)])
    matters = rng.sample(sorted(MATTERS), rng.choice([0, rng.randint(1, len(MATTERS))]))
    changes["left_to_family"] = [{"matter": matter, "seasons": rng.choice([0, 0, 2])} for matter in matters]
    for number in rng.sample(NUMBERS, rng.choice([0, 10])):
        value = rng.choice([number.minimum or 0, 1e-9, 1, number.maximum])
        trial = changes | {number.name: int(value) if number.type == "int" else float(value)}
        if not check_starting_state(ENGINE, changed(**trial)):
            changes = trial
    assert not check_starting_state(ENGINE, changed(**changes))
    return changed(**changes)


def any_genes(rng):
    """Half of them at a bound. Whole genes are floats too, as a file may give them."""
    genes = {}
    for gene in GENOME.genes:
        value = rng.choice([rng.choice([gene.low, gene.high]), rng.uniform(gene.low, gene.high)])
        genes[gene.name] = float(round(value) if gene.whole else value)
    return genes


def check_some_seasons(seed):
    rng = random.Random(seed)
    state = ENGINE.start(any_start(rng), SeededLuck(seed))
    bots = [steward, Steward(any_genes(rng)), ENGINE.bots["random"], ENGINE.bots["idle"]]
    for step in range(5):
        if ENGINE.ending(state, 0):
            return
        seat, luck = ENGINE.to_move(state)[0], SeededLuck(seed, step)
        view = ENGINE.view(state, seat)
        untouched, bot = copy.deepcopy(view), rng.choice(bots)
        plan = bot(view, seat, luck)
        outcome = Turn(ENGINE, state, plan, luck).go()
        assert view == untouched
        assert Turn(ENGINE, state, outcome.decisions, luck).check()[1] == outcome.decisions
        # The rule's decisions would also be legal as a player's own.
        unaided = state | {"coefficients": state["coefficients"] | {"left_to_family": []}}
        if not agenda(view) and agenda(ENGINE.view(unaided, seat)):  # Unaided, the season would begin with a vote.
            resolution = {name: outcome.decisions[name] for name in VOTES}
            unaided["variables"] = state["variables"] | {"resolution": resolution}
        as_own = Turn(ENGINE, unaided, outcome.decisions, luck).check()[1]
        # An unaided family also votes on the matters that were left to the rule.
        assert {name: as_own[name] for name in outcome.decisions} == outcome.decisions
        assert as_own.keys() - outcome.decisions.keys() <= set(VOTES)
        if isinstance(bot, Steward) and not state["coefficients"]["left_to_family"]:
            # The kit relies on this for one family. With several, a vote is cast alone, and then stays as it was cast.
            cast = {name: plan[name] for name in outcome.decisions} if agenda(view) else plan
            assert cast | view["variables"]["ballot"] == outcome.decisions
        state = outcome.state


def test_bots_and_the_family_decide_legally_and_settle_once_whatever_the_start():
    for seed in range(200):
        check_some_seasons(seed)


@pytest.mark.parametrize("key", ["default", "trap", "first-steps"])
def test_the_kit_plays_the_same_games_as_a_table(key):
    seeds = np.array(SEEDS[:3], np.uint64)
    for bot in (novice, Steward(any_genes(random.Random(key)))):
        quick, checked = (kit(ENGINE).play(STARTS[key], [bot], seeds) for kit in (VillageV2Kit, Kit))
        assert quick.scores.tolist() == checked.scores.tolist()
        assert quick.endings.tolist() == checked.endings.tolist()


@pytest.mark.parametrize("gene", GENOME.genes, ids=lambda gene: gene.name)
def test_every_gene_is_explained_and_changes_the_game(gene):
    assert gene.unit
    assert gene.description
    assert gene.low <= gene.default <= gene.high
    low, high = (Steward({gene.name: bound}) for bound in (gene.low, gene.high))
    games = ((STARTS[key], seed) for seed in SEEDS for key in ("default", "trap", "malaria", "trap-transfer"))
    assert any(play(start, low, seed) != play(start, high, seed) for start, seed in games)


@pytest.mark.parametrize("key", ["default", "first-steps", "trap-transfer", "malaria"])
def test_the_steward_loses_nobody_and_beats_the_novice(key):
    careful, middling = ([play(STARTS[key], bot, seed) for seed in SEEDS[:4]] for bot in (steward, novice))
    assert not any(v["deaths"] for v in careful)
    assert statistics.mean(v["score"] for v in careful) > statistics.mean(v["score"] for v in middling) + 5


def test_the_steward_buys_oxen_with_a_gift_and_nets_against_malaria():
    assert "oxen" in bought(steward(STARTS["trap-transfer"], 0, SeededLuck(1)))
    assert orders(bednet=2)[0] in steward(STARTS["malaria"], 0, SeededLuck(1))["buy"]


@pytest.mark.parametrize("pays", [True, False])
def test_the_steward_takes_up_inventions_only_if_they_pay(pays):
    price = 1 if pays else 100
    cooker = invention("Solar cooker", 500 * price, fuel_needed=0.3)
    assert ("Solar cooker" in bought(first_plan(**RICH, custom_equipment=[cooker]))) == pays
    biogas = invention("Biogas", 50 * price) | {"cooks": 1e6}
    assert ("Biogas" in bought(first_plan(**RICH, custom_fuels=[biogas]))) == pays
    sorghum = invention("Sorghum", 20 * price, drought_loss=0.1)
    assert bool(first_plan(cash=1e6, custom_crops=[sorghum], drought_rainfall=900.0)["plant"]) == pays
    terraces = invention("Terraces", 500_000 * price, harvest=1.4)
    assert ("Terraces" in first_plan(**RICH, custom_projects=[terraces])["build"]) == pays


def test_every_decision_belongs_to_a_matter_with_a_label():
    assert MATTER_OF_DECISION.keys() | {"buy", "sell", "family_plan"} == set(ENGINE.decisions)
    assert MATTER_LABELS.keys() == MATTERS


def test_the_familys_choice_replaces_the_players():
    state = only("fishing")
    reckless = {
        "hours_water": 0,
        "borrow": 10**9,
        "buy": orders(oxen=1),
        "build": ["road"],
        "family_plan": [{"name": "Damba", "school": False, "hours": 24}],
    }
    assert settled(state, {"hours_fishing": 5} | reckless) == settled(state, {"hours_fishing": 5})


def test_the_players_spending_comes_first_and_is_refused_by_field():
    state = only("fishing_gear")
    assert "fertilizer" in bought(settled(state, {}))
    assert bought(settled(state, {"buy": orders(dragnet=1)})) == {"dragnet"}
    assert list(refusal(state, {"buy": orders(boat=1)})) == ["buy"]
    assert list(refusal(only("fishing_gear", **RICH), {"buy": orders(seeds=1, boat=2)})) == ["buy.1.quantity"]


def test_the_family_leaves_money_for_the_players_equipment_but_does_not_wait_for_it():
    assert not settled(only("equipment", "fishing_gear", cash=5000.0), {})["business_investment"]
    assert "oxen" in bought(settled(only("fishing_gear", cash=20_000.0), {}))


def test_a_player_may_fish_every_hour_that_water_firewood_and_the_fields_leave():
    state = only("fishing")
    free = free_hours(state, {})
    plan = settled(state, {"hours_fishing": free})
    assert (free, plan["hours_water"]) == (24 - 6 - 4 - 2, 6)
    for hours in (free + 1, 99):
        assert "at most 12 hours" in refusal(state, {"hours_fishing": hours})["hours_fishing"]


@pytest.mark.parametrize("players", [(), ("food",)])
def test_the_family_borrows_for_food_whoever_buys_it(players):
    plan = settled(only(*players, cash=0.0, food_store=1_440_000.0), {"food_to_buy": 200})
    assert plan["food_to_buy"] == 200
    assert 800 <= plan["borrow"] <= 1000


def test_orphans_leave_school_so_that_a_player_has_hours_to_share_out():
    assert settled(only("fishing", "other_work", people=children(11, 12)), {"hours_water": 16})["hours_water"] == 16


def test_children_leave_school_in_hardship_only_if_the_family_can_use_their_hours():
    destitute = {"cash": 0.0, "loan_offer_limit": 0.0, "seasons_played": 1}
    for players, pupils in (("fishing", 0), ("other_work", 2)):
        assert sum(day["school"] for day in settled(only(players, **destitute), {})["family_plan"]) == pupils


def test_a_family_left_to_itself_lives_well():
    for seed in SEEDS[:3]:
        v = play(only(), ENGINE.bots["idle"], seed)
        assert not v["deaths"]
        assert v["score"] > 65


def test_on_a_shared_lake_the_rule_keeps_greedy_families_alive_and_pays_the_wardens():
    def greedy(view, seat, luck):
        return {"hours_fishing": free_hours(view, {}), "exceed_limit": True}

    lake = REMOTE | {"game_length": 12, "families": 3, "fish_capacity": 12e6, "fish_stock": 8.4e6}
    lake |= {"fish_per_hour": 560.0, "maize_yield": 0.9, "business_productivity": 0.0, "droughts_enabled": False}
    players = ("fishing", "fishing_gear", "fishing_limit")
    v = play(only(*players, **lake, commons_rule="open", equipment=["boat", "dragnet"]), greedy, 1)
    assert v["lake_lowest"] < 0.2
    assert not any(family["deaths"] for family in (v, *v["neighbours"]))
    assert play(only(*players, **lake, commons_rule="wardens", village_fund=30_000.0), steward, 1)["wardens_on_duty"]


def test_first_steps_begins_with_three_matters_and_hands_over_the_rest():
    v, c = read(STARTS["first-steps"])
    assert len(MATTERS - set(left_to_family(v, c))) == 3
    v.seasons_played = c.game_length - 1
    assert set(left_to_family(v, c)) == {"rest", "child"}
