"""The village's equations against its code: seasons are played while every read and write is recorded."""

from collections import defaultdict

import pytest

from engine.logic import SeededLuck, Turn
from engine.registry import get_engine
from engine.table import Table
from engine.village import bank, care, community, decisions, family, meals, money, nature, score, work
from engine.village.coefficients import Coefficients
from engine.village.variables import Variables
from tests.engine.test_village_reference import SEASONS, play
from tests.engine.village_helpers import village
from tests.helpers import ROOT

VILLAGE = get_engine("village")
COEFFICIENTS, VARIABLES = set(Coefficients.defaults), set(Variables.defaults)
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
TITLES = list(dict.fromkeys(STEPS.values()))


class Recording:
    """What each step read and wrote. Whatever happens between steps is under None."""

    def __init__(self, patch):
        self.step, self.order = None, {}
        self.read, self.written = defaultdict(set), defaultdict(set)
        for (module, function), title in STEPS.items():
            patch.setattr(module, function, self._during(title, getattr(module, function)))
        patch.setattr(score, "ending", self._reading_dicts(score.ending))

        def get(record, name):
            self.read[self.step].add(name)
            return object.__getattribute__(record, name)

        def put(record, name, value):
            self.written[self.step].add(name)
            object.__setattr__(record, name, value)

        for record in (Variables, Coefficients):
            patch.setattr(record, "__getattribute__", get)
            patch.setattr(record, "__setattr__", put)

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


@pytest.fixture(scope="module")
def recording():
    with pytest.MonkeyPatch.context() as patch:
        recording = Recording(patch)
        for season in SEASONS:
            play(season)
        Turn(VILLAGE, village(seasons_played=99), {"borrow": 1000}, SeededLuck(1)).go()
        table = Table.begin(VILLAGE, village(cash=1e9, village_fund=1e9), seed=1)
        table.play_out(lambda state, seat: VILLAGE.bots["idle"])
    return recording


def equations_of(title):
    return [equation for equation in VILLAGE.equations if equation.step == title]


def named_in(title):
    """What the step's equations name, through the definitions of the quantities that they use."""
    waiting, named = [term for equation in equations_of(title) for term in equation.terms], set()
    while waiting:
        if (term := waiting.pop()).name not in named and term.is_quantity:
            waiting += definition_of(term)
        named.add(term.name)
    return named


def definition_of(quantity):
    """The terms from the line that produces it up to the next line that produces something else."""
    lines = next(equation.lines for equation in VILLAGE.equations if quantity in equation.produces)
    terms, product = [], None
    for line in lines:
        product = line.product or product
        terms += line.used if product == quantity else []
    return terms


def test_every_variable_appears_in_an_equation():
    assert VARIABLES - {term.name for equation in VILLAGE.equations for term in equation.terms} == set()


def test_the_steps_are_in_the_order_in_which_they_run(recording):
    written = list(dict.fromkeys(equation.step for equation in VILLAGE.equations))
    assert written[: len(TITLES)] == list(recording.order)


def test_no_rule_runs_outside_the_recorded_steps(recording):
    """Between steps, a season only lays out the market and asks whether the game is over."""
    for_the_ending = named_in("The end of the game") & COEFFICIENTS
    assert recording.read[None] & COEFFICIENTS == {"market", "fuels_off"} | for_the_ending
    assert recording.written[None] & VARIABLES == {"people"}


@pytest.mark.parametrize("title", TITLES)
def test_a_step_names_exactly_the_coefficients_that_its_code_reads(recording, title):
    laid_out_before = {"market", "fuels_off"} if title == "Pay" else set()
    assert named_in(title) & COEFFICIENTS == recording.read[title] & COEFFICIENTS | laid_out_before


@pytest.mark.parametrize("title", TITLES)
def test_a_step_names_every_variable_that_its_code_reads(recording, title):
    assert recording.read[title] & VARIABLES - named_in(title) == set()


@pytest.mark.parametrize("title", [title for title in TITLES if title != LIMITS])
def test_a_step_produces_exactly_the_variables_that_its_code_sets(recording, title):
    produced = {term.name for equation in equations_of(title) for term in equation.produces if not term.attribute}
    assert produced & VARIABLES == recording.written[title] & VARIABLES


def test_the_coefficients_that_no_rule_reads_serve_the_events(recording):
    unread = COEFFICIENTS.difference(*recording.read.values())
    assert unread == named_in("Warnings in the report") & COEFFICIENTS - named_in("Lake and forest")
    events = (ROOT / "events.csv").read_text(encoding="utf-8")
    assert [name for name in unread if f"coefficients.{name}" not in events] == []
