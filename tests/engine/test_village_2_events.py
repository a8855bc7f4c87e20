"""The events that version 2 ships, over seeded games."""

from functools import partial
from itertools import pairwise
from typing import get_args

import pytest

from engine.events import CompiledEvent, Event, InvalidEvent, Usage, report
from engine.events_file import read_events
from engine.logic import SeededLuck, Turn
from engine.registry import get_engine
from engine.table import Table
from engine.village.v2.matters import Matter
from tests.helpers import ROOT

CLASSIC, VILLAGE = get_engine("village@1"), get_engine("village@2")
PEOPLE = VILLAGE.default_state()["variables"]["people"]
INVENTIONS = {
    "custom_crops": [{"name": "sorghum", "price": 10.0, "icon": "grain", "effects": []}],
    "custom_fuels": [{"name": "charcoal", "price": 10.0, "icon": "flame", "cooks": 2e6, "effects": []}],
    "custom_equipment": [{"name": "solar cooker", "price": 10.0, "icon": "sun", "effects": []}],
    "custom_projects": [{"name": "tree nursery", "price": 10.0, "icon": "tree", "effects": []}],
}


def compiled(engine, path):
    events = read_events(path.read_text(encoding="utf-8"), engine)
    return [CompiledEvent(event, engine.state_shape, engine.event_scopes) for event in events]


EVENTS, CLASSIC_EVENTS = compiled(VILLAGE, VILLAGE.events_file), compiled(CLASSIC, ROOT / "events.csv")


def village(engine=VILLAGE, **changes):
    state = engine.default_state()
    for name, value in changes.items():
        state["variables" if name in state["variables"] else "coefficients"][name] = value
    return state


def by_bot(start, bot, seed, engine=VILLAGE):
    table = Table.begin(engine, start, seed)
    states = [table.state]
    while not table.finished and len(states) <= 20:
        for seat in engine.to_move(table.state):
            table.move_bot(seat, engine.bots[bot])
        if not engine.is_mid_round(table.state):
            states.append(engine.view(table.state, 0))
    return list(pairwise(states))


def by_plans(start, *plans, engine=VILLAGE):
    states = [start]
    for seed, plan in enumerate(plans):
        states.append(Turn(engine, states[-1], plan, SeededLuck(seed)).go().state)
    return list(pairwise(states))


def told(turn, allowed=VILLAGE.decisions, engine=VILLAGE):
    events = EVENTS if engine is VILLAGE else CLASSIC_EVENTS
    result = report(events, *turn, decides=partial(engine.player_decides, turn[1], allowed))
    assert result["failures"] == {}
    return {notice["name"]: notice["message"] for notice in result["notices"]}


def buying(*items):
    return {"buy": [{"item": item, "quantity": 1} for item in items]}


def family(**changes):
    return [person | changes.get(person["name"], {}) for person in PEOPLE]


def staged_turns():
    """What bots seldom or never bring about."""
    rich = {"cash": 1e5, "village_fund": 1e8}
    every_project = [entry["project"] for entry in village()["coefficients"]["projects"]]
    first = buying("solar cooker", "charcoal", "oxen") | {"plant": [{"crop": "sorghum", "plots": 1}]}
    cheat = {"fishing_limit": 100, "exceed_limit": True}
    loan = {"loan_principal": 8000.0, "loan_balance": 8000.0, "cash": 0.0}
    idle = {"hours_farming": 0, "hours_fishing": 0, "hours_wood": 0}
    expecting = family(Fatou={"pregnant": True})
    frail = family(Kodjo={"health_history": [5.0] * 3}, Fatou={"health": 1.0})
    pupil = family(Damba={"age": 13, "education": 12})
    games = [
        by_plans(village(**rich, **INVENTIONS), first | {"build": [*every_project, "tree nursery"]}, {}, {}),
        by_plans(
            village(**rich, built=["irrigation", "road"], max_rainfall=1.0, droughts_after=0), {"cotton_plots": 2}
        ),
        by_plans(village(**rich, equipment=["propane_stove"]), buying("propane"), {}, {}),
        by_plans(village(village_fund=25000.0, commons_rule="wardens", warden_chance=1.0), cheat),
        by_plans(village(commons_rule="wardens", game_length=2), cheat),
        by_plans(village(fish_per_hour=550.0, fish_stock=1.4e6), {}),
        by_plans(village(fish_per_hour=550.0), *[{}] * 6),
        by_plans(village(**loan, equipment=["boat"], business_capital=100.0), idle, idle),
        by_plans(village(cash=0.0, equipment=["oxen"]), idle | {"hours_farming": 1, "cotton_plots": 4}),
        by_plans(village(built=["road"], village_fund=200000.0), {}, {}),
        by_plans(village(people=expecting, childbirth_risk=100, fatal_average_health=100.0), {}),
        by_plans(village(people=frail, flu_chance=1.0, natural_healing=0.0), {}),
        by_plans(village(people=pupil), {}, {"family_plan": [{"name": "Damba", "school": False}]}),
        by_plans(village(fish_stock=1.95e6, wood_stock=59000.0, lake_lowest=0.2, forest_lowest=0.2), idle),
        by_plans(village(wood_per_hour=200.0), {}, {}),
        by_plans(village(wood_per_hour=30.0), *[{}] * 6),
        by_plans(village(fish_per_hour=5000.0), {"fishing_limit": 100, "wood_limit": 1}, {"fishing_limit": 0}),
        by_plans(village(bednet_ages=[9], village_infected=900, malaria_arrives_after=0, free_nets_after=3), *[{}] * 4),
        by_plans(village(epidemic=True, cash=2000.0, loan_term=1), {"borrow": 10}, {"try_for_child": True}, {}),
    ]
    return [turn for game in games for turn in game]


def test_every_event_happens_and_none_fails():
    turns = staged_turns()
    for start in map(VILLAGE.starting_state, VILLAGE.scenarios):
        turns += [turn for bot in ("idle", "random") for seed in range(4) for turn in by_bot(start, bot, seed)]
    seen = set()
    for turn in turns:
        seen |= set(told(turn))
        deaths = [one["message"] for one in report(EVENTS, *turn)["notices"] if one["name"].startswith("Death")]
        assert sorted(message.split()[0] for message in deaths) == sorted(turn[1]["variables"]["died"])
    assert {one.event.name for one in EVENTS} - seen == set()


def test_a_turn_costs_no_more_steps_than_one_of_version_1_with_the_same_family():
    def steps_a_turn(engine, events):
        start, usage = village(engine, people=PEOPLE, food_store=1.8e6), Usage()
        turns = [turn for seed in range(5) for turn in by_bot(start, "idle", seed, engine)[:2]]
        for turn in turns:
            report(events, *turn, usage)
        return usage.steps / len(turns)

    assert steps_a_turn(VILLAGE, EVENTS) <= steps_a_turn(CLASSIC, CLASSIC_EVENTS)


def test_a_cotton_farmer_who_buys_food_is_warned_once():
    cotton = {"cotton_plots": 4, "hours_fishing": 0}
    turns = by_plans(village(cash=1e5, built=["road"], village_fund=1e8), cotton, *[{"food_to_buy": 1000}] * 3)
    assert ["Food will run short" in told(turn) for turn in turns] == [True, False, False, False]


@pytest.mark.parametrize("engine", [CLASSIC, VILLAGE], ids=["1", "2"])
def test_advice_is_left_out_when_the_terms_withhold_its_decision_or_the_game_is_over(engine):
    def is_advised(allowed, **changes):
        (turn,) = by_plans(village(engine, **changes), {"hours_water": 2}, engine=engine)
        return "Give more hours to water" in " ".join(told(turn, allowed, engine).values())

    assert is_advised(engine.decisions)
    assert not is_advised(set(engine.decisions) - {"hours_water"})
    assert not is_advised(engine.decisions, game_length=1)


@pytest.mark.parametrize(("seasons", "is_advised"), [(0, False), (2, False), (1, True)])
def test_advice_waits_until_the_family_hands_the_matter_over(seasons, is_advised):
    start = village(left_to_family=[{"matter": "fishing", "seasons": seasons}], max_rainfall=1.0, droughts_after=0)
    notices = told(*by_plans(start, {}))
    assert ("Fishing does not depend on rain" in notices["Drought"]) == is_advised


def test_no_advice_names_what_the_village_cannot_build():
    dry = {"max_rainfall": 1.0, "droughts_after": 0}
    assert "Irrigation" in told(*by_plans(village(**dry), {}))["Drought"]
    assert "Irrigation" not in told(*by_plans(village(**dry, projects=[]), {}))["Drought"]


@pytest.mark.parametrize("matter", get_args(Matter))
def test_a_matter_is_not_the_players_if_the_terms_withhold_it(matter):
    assert VILLAGE.player_decides(village(), VILLAGE.decisions, matter)
    assert not VILLAGE.player_decides(village(), (), matter)


def test_a_misspelt_decision_is_refused():
    with pytest.raises(InvalidEvent, match="Did you mean “hours_water”"):
        CompiledEvent(Event("Test", "decides('hours_watr')", "Hi", "info", "family"), VILLAGE.state_shape, ["family"])


def test_a_list_in_a_message_gives_keys_as_words_and_invented_names_as_typed():
    event = CompiledEvent(Event("Test", "True", "{after.built}", "info", "family"), VILLAGE.state_shape, ["family"])
    state = village(built=["water_pump", "road", "Mill_2"])
    assert report([event], state, state)["notices"][0]["message"] == "water pump, road and Mill_2"
