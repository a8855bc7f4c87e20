"""Later versions of two shipped games, which tests/configurations/test_versions.py installs on a running site."""

from dataclasses import replace
from pathlib import Path

from engine.contract import Scenario
from engine.dilemma import Dilemma
from engine.village import Village
from tests.plugin.auction_engine import Auction


class NextDilemma(Dilemma):
    """The same states and strategies, with ten times the payoffs."""

    version = 99
    coefficients = tuple(
        replace(one, default=one.default * 10) if one.name in ("reward", "temptation", "punishment") else one
        for one in Dilemma.coefficients
    )
    scenarios = (replace(Dilemma.scenarios[0], coefficients={}),)


class NextVillage(Auction):
    """Other rules altogether, under the first version's names for a variable, a scenario and an event."""

    key, version, title = "village", 99, Village.title
    variables = (*Auction.variables, replace(Auction.variables[0], name="people", default=7))
    scenarios = (Scenario("default", Village.scenarios[0].name, "Bid for the village."),)
    events_file = Path(__file__).with_name("events.csv")

    def step(self, state, seat, decisions, luck):
        played = super().step(state, seat, decisions, luck)
        return {**played, "variables": state["variables"] | played["variables"]}
