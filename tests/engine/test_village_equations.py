"""Each version's equations against its code: seasons are played while every read and write is recorded."""

from collections import defaultdict
from typing import get_args

import pytest

from engine.faults import Faults
from engine.logic import SeededLuck, Turn
from engine.registry import get_engine
from engine.table import Table
from engine.village import bank, care, community, decisions, family, meals, money, nature, score, work
from engine.village.effects import Effects
from engine.village.goods import Prices
from engine.village.v2 import council, household, rules
from engine.village.v2 import nature as nature_2
from engine.village.v2 import score as score_2
from engine.village.v2.inventions import VillageQuantity
from tests.engine import test_village_2_events as version_2
from tests.engine.test_village_reference import SEASONS, play
from tests.engine.village_helpers import village
from tests.helpers import ROOT

CLASSIC, VILLAGE_2 = get_engine("village@1"), get_engine("village@2")
LIMITS = "Limits on decisions"
STEPS = {
    (decisions, "settle"): LIMITS,
    (money, "pay"): "Pay",
    (care, "care_for_people"): "Care, school and illness",
    (community, "build"): "Build projects",
    (community, "hand_out_nets"): "Free nets",
    (nature, "rain"): "Rain",
    (community, "live_and_die"): "The village’s people",
    (work, "work"): "Work",
    (bank, "settle_loan"): "The bank",
    (bank, "offer_loan"): "The bank",
    (nature, "regrow"): "Lake and forest",
    (meals, "eat"): "Eat",
    (family, "give_birth"): "Birth",
    (meals, "cook"): "Cook next season’s food",
    (meals, "drink"): "Drink",
    (family, "bury_the_dead"): "Deaths",
    (money, "sell"): "Sell",
    (family, "pass_time"): "Time passes",
    (score, "add_score"): "Score",
    (community, "offer_subsidies"): "Subsidies",
}
STEPS_2 = {getattr(*where): title for where, title in STEPS.items()} | {
    household.note_the_costs: "Note the season’s costs",
    council.vote: "The village votes",
    council.pay_running_costs: "Upkeep and wardens",
    council.build: "Build projects",
    household.harvest_other_crops: "Work",
    **dict.fromkeys((nature_2.note_the_take, nature_2.regrow, nature_2.publish_catches), "Lake and forest"),
    household.seize_for_arrears: "The bank",
    household.recover: "Eat",
    household.value_own_food: "Cook next season’s food",
    **dict.fromkeys((money.earn, household.pay_upkeep_and_tax, council.fine_a_cheat, council.collect_taxes), "Sell"),
    household.offer_loan: "The bank’s next offer",
    score_2.add_score: "Well-being",
    council.offer_subsidies: "Subsidies",
}
TITLES = {
    CLASSIC: list(dict.fromkeys(STEPS.values())),
    VILLAGE_2: [LIMITS, *dict.fromkeys(STEPS_2[step] for step in rules.STEPS if step in STEPS_2)],
}
EVERY_STEP = [
    pytest.param(engine, title, id=f"{engine.version}-{title}") for engine in TITLES for title in TITLES[engine]
]
each_version = pytest.mark.parametrize("engine", TITLES, ids=["1", "2"])
# A season works these out as it opens. They count as read by each step that then uses the result.
MARKET = {
    CLASSIC: {"market", "fuels_off"},
    VILLAGE_2: {"market", "fuels_off", "custom_equipment", "custom_fuels", "road_price_factor"},
}
RULE_IN_FORCE = {"commons_rule", "commons_rule_from", "seasons_played"}


def coefficients(engine):
    return {coefficient.name for coefficient in engine.coefficients}


def variables(engine):
    return {variable.name for variable in engine.variables}


def behind_effects(engine):
    """For each quantity that goods and projects multiply, the coefficients that change its factors."""
    season, behind = engine.season_type, defaultdict(set)
    usual = season.effects_type(*season.read(engine.default_state())).factors
    invention = {"name": "new", "effects": [{"on": on, "factor": 2} for on in get_args(VillageQuantity)]}
    for name, value in engine.default_state()["coefficients"].items():
        v, c = season.read(engine.default_state())
        setattr(c, name, [invention] if isinstance(value, list) else value * 2)
        for quantity, factors in season.effects_type(v, c).factors.items():
            if factors != usual.get(quantity):
                behind[quantity].add(name)
    return behind


class Recording:
    """What each step read and wrote. Whatever happens between steps is under None."""

    def __init__(self, patch, engine):
        self.step, self.order = None, {}
        self.read, self.written = defaultdict(set), defaultdict(set)
        self._watch_what_is_worked_out_early(patch, engine)
        if engine is CLASSIC:
            for (module, function), title in STEPS.items():
                patch.setattr(module, function, self._during(title, getattr(module, function)))
        else:
            patch.setattr(type(engine), "settle", self._during(LIMITS, type(engine).settle))
            steps = [self._during(STEPS_2[step], step) if step in STEPS_2 else step for step in rules.STEPS]
            patch.setattr(rules, "STEPS", steps)
        patch.setattr(score, "ending", self._reading_dicts(score.ending))

        def get(record, name):
            self.read[self.step].add(name)
            return object.__getattribute__(record, name)

        def put(record, name, value):
            self.written[self.step].add(name)
            object.__setattr__(record, name, value)

        for record in map(type, engine.season_type.read(engine.default_state())):
            patch.setattr(record, "__getattribute__", get)
            patch.setattr(record, "__setattr__", put)

    def _watch_what_is_worked_out_early(self, patch, engine):
        self.behind_effects = behind_effects(engine)
        effects_on, lay_out_the_market = Effects.on, engine.season_type.prices_type.__init__

        def on(effects, quantity, amount=1.0):
            self.read[self.step] |= self.behind_effects[quantity]
            return effects_on(effects, quantity, amount)

        def watching(attribute, sources):
            def get(owner, name):
                if name == attribute:
                    self.read[self.step] |= sources
                return object.__getattribute__(owner, name)

            return get

        def lay_out(prices, v, c):
            step, self.step = self.step, None
            lay_out_the_market(prices, v, c)
            self.step = step

        patch.setattr(engine.season_type.prices_type, "__init__", lay_out)
        patch.setattr(Effects, "on", on)
        patch.setattr(Prices, "__getattribute__", watching("market", MARKET[engine]))
        patch.setattr(engine.season_type, "__getattribute__", watching("rule", RULE_IN_FORCE))

    def _during(self, title, function):
        def recorded(*arguments):
            self.step = self.order[title] = title
            result = function(*arguments)
            self.step = None
            return result

        return recorded

    def _reading_dicts(self, function):
        recording = self

        class Watched(dict):
            def __getitem__(self, name):
                recording.read[recording.step].add(name)
                return super().__getitem__(name)

        return lambda *dicts: function(*map(Watched, dicts))


def play_version_1():
    for season in SEASONS:
        play(season)
    Turn(CLASSIC, village(seasons_played=99), {"borrow": 1000}, SeededLuck(1)).go()
    table = Table.begin(CLASSIC, village(cash=1e9, village_fund=1e9), seed=1)
    table.play_out(lambda state, seat: CLASSIC.bots["idle"])


def play_version_2():
    start, by_plans = version_2.village, version_2.by_plans
    version_2.staged_turns()
    by_plans(start(seasons_played=1, left_to_family=[{"matter": "tax", "seasons": 1}]), {})
    rich = {"cash": 1e5, "village_fund": 1e8, "people": version_2.family(Mamadou={"age": 1}, Damba={"age": 16})}
    by_plans(start(**rich, seasons_played=7), {}, {"build": ["clinic"]})
    plan = {"family_plan": [{"name": "Kodjo", "doctor": True, "daily_calories": 10}], "cotton_plots": 1, "borrow": 10}
    plan |= {"fishing_limit": 100, "exceed_limit": True, "sell": [{"item": "improved_stove", "quantity": 1}]}
    for built in ([], ["latrines", "water_pump", "clinic", "school_meals", "road", "electricity"]):
        changes = {"built": built, "equipment": ["improved_stove"], "commons_rule": "wardens", "warden_chance": 1.0}
        by_plans(start(**rich, **changes), {}, plan)
    everything = version_2.buying("seeds", "fertilizer", "bednet") | {"build": ["road"], "cotton_plots": 1}
    hard_times = {"max_rainfall": 1.0, "droughts_after": 0, "malaria_arrives_after": 2, "commons_rule": "wardens"}
    by_plans(start(**rich, **hard_times, built=["clinic"]), everything | {"try_for_child": True}, {})
    two = start(families=2)
    for _stage in ("vote", "act"):
        settled = VILLAGE_2.settle(two, 0, {}, Faults())
        two = VILLAGE_2.joint_step(two, {0: settled, 1: settled}, SeededLuck(1))


@pytest.fixture(scope="module")
def recordings():
    found = {}
    for engine, play_it in ((CLASSIC, play_version_1), (VILLAGE_2, play_version_2)):
        with pytest.MonkeyPatch.context() as patch:
            found[engine] = Recording(patch, engine)
            play_it()
    return found


@pytest.fixture
def recording(recordings, engine):
    return recordings[engine]


def equations_of(engine, title):
    return [equation for equation in engine.equations if equation.step == title]


def named_in(engine, title):
    """What the step's equations name, through the definitions of the quantities that they use."""
    waiting, named = [term for equation in equations_of(engine, title) for term in equation.terms], set()
    while waiting:
        if (term := waiting.pop()).name not in named and term.is_quantity:
            waiting += definition_of(engine, term)
        named.add(term.name)
    return named


def definition_of(engine, quantity):
    """The terms from the line that produces it up to the next line that produces something else."""
    lines = next(equation.lines for equation in engine.equations if quantity in equation.produces)
    terms, product = [], None
    for line in lines:
        product = line.product or product
        terms += line.used if product == quantity else []
    return terms


@each_version
def test_every_variable_appears_in_an_equation(engine):
    assert variables(engine) - {term.name for equation in engine.equations for term in equation.terms} == set()


@each_version
def test_the_steps_are_in_the_order_in_which_they_run(engine, recording):
    written = list(dict.fromkeys(equation.step for equation in engine.equations))
    assert written[: len(TITLES[engine])] == list(recording.order)


@each_version
def test_no_rule_runs_outside_the_recorded_steps(engine, recording):
    """Between steps, a season only works out prices, effects and the rule, the vote and whether the game is over."""
    early = MARKET[engine].union(*recording.behind_effects.values(), RULE_IN_FORCE)
    around_a_season = named_in(engine, "The end of the game") | named_in(engine, "The vote before a season")
    assert recording.read[None] & coefficients(engine) - early - around_a_season == set()
    assert recording.written[None] & variables(engine) == {"people"}


@pytest.mark.parametrize(("engine", "title"), EVERY_STEP)
def test_a_step_names_exactly_the_coefficients_that_its_code_reads(engine, title, recording):
    assert named_in(engine, title) & coefficients(engine) == recording.read[title] & coefficients(engine)


@pytest.mark.parametrize(("engine", "title"), EVERY_STEP)
def test_a_step_names_every_variable_that_its_code_reads(engine, title, recording):
    assert recording.read[title] & variables(engine) - named_in(engine, title) == set()


@pytest.mark.parametrize(("engine", "title"), [step for step in EVERY_STEP if LIMITS not in step.values])
def test_a_step_produces_exactly_the_variables_that_its_code_sets(engine, title, recording):
    terms = [term for equation in equations_of(engine, title) for term in equation.produces]
    produced = {term.name for term in terms if not term.attribute}
    assert produced & variables(engine) == recording.written[title] & variables(engine)


@each_version
def test_the_coefficients_that_no_rule_reads_serve_the_events(engine, recording):
    unread = coefficients(engine).difference(*recording.read.values(), {"families", "neighbour_bots"})
    warnings = named_in(engine, "Warnings in the report") - named_in(engine, "Lake and forest")
    assert unread == warnings & coefficients(engine)
    events = (engine.events_file or ROOT / "events.csv").read_text(encoding="utf-8")
    assert [name for name in unread if f"coefficients.{name}" not in events] == []


def test_each_invention_has_an_equation_with_its_name_and_every_effect_is_a_term_of_the_rules():
    effects = [{"on": on, "factor": 0.5} for on in get_args(VillageQuantity)]
    nursery = {"name": "{odd} [name] 100%", "price": 1200.0, "icon": "tree", "effects": effects}
    state = version_2.village(**version_2.INVENTIONS | {"custom_projects": [nursery]})
    *invented, project = VILLAGE_2.equations_for(state)[:4]
    assert [one.sentence.split("”")[0] for one in invented] == ["“sorghum", "“charcoal", "“solar cooker"]
    assert project.sentence == "“{odd} [name] 100%” is a project that costs 1,200 CFA."
    known = {(term.name, term.attribute) for equation in VILLAGE_2.equations for term in equation.produces}
    assert len({(term.name, term.attribute) for term in project.produces} & known) == len(effects)
