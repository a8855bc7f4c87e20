"""Version 2's random player."""

from engine.contract import Decisions, State
from engine.luck import Luck
from engine.village.bots import random_plan
from engine.village.v2.goods import Prices
from engine.village.v2.matters import left_to_family
from engine.village.v2.season import read
from engine.village.v2.steward.family_rule import fitted


def at_random(view: State, seat: int, luck: Luck) -> Decisions:
    """Makes every decision at random, within the rules."""
    v, c = read(view)
    v.plant = []
    if "loans" in left_to_family(v, c):
        v.loan_offer_limit = 0.0
    prices = Prices(v, c)
    if c.custom_crops and luck.draw("other crop", 1):
        crop = c.custom_crops[luck.draw("which crop", len(c.custom_crops) - 1)]
        v.plant = [{"crop": crop["name"], "plots": 1 + luck.draw("its plots", c.plots - 1)}]
        if prices.planting > v.cash:
            v.plant = []
        v.cash -= prices.planting
    plan = random_plan(prices, luck)
    plan["cotton_plots"] = min(plan["cotton_plots"], c.plots - sum(planting["plots"] for planting in v.plant))
    return fitted(view, plan | {"plant": v.plant, "exceed_limit": luck.draw("exceed", 3) == 0})
