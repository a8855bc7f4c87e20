"""Changes to a season's plan that may prevent a death. `hindsight` finds out whether they would have."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from engine.contract import Decisions
from engine.text import gettext as _
from engine.text import listed, number
from engine.units import quantity
from engine.village.coefficients import Coefficients
from engine.village.decisions import food_units_short
from engine.village.goods import NET, Prices
from engine.village.money import bill
from engine.village.units import KCAL_IN_FOOD_UNIT
from engine.village.variables import TASKS, Variables

DOCTOR_BELOW = 70
PEOPLE_UNDER_A_NET = 2
MOST_HOURS_MOVED = 12


@dataclass(frozen=True)
class Situation:
    prices: Prices
    """Its `v` is the season's start, with the settled plan in place."""
    plan: Decisions
    """As a player would give it."""
    outcome: Callable[[Decisions], Variables]
    """The season's end under its real luck, with these decisions changed."""

    @property
    def v(self) -> Variables:
        return self.prices.v

    @property
    def c(self) -> Coefficients:
        return self.prices.c

    @property
    def spare_cash(self) -> float:
        return bill(self.v, self.prices).cash_left + self.c.debt_limit


class Fix(NamedTuple):
    decisions: Decisions
    """Only those that change."""
    mistake: str
    advice: str


Remedy = Callable[[Situation], Fix | None]


def buy_food(now: Situation) -> Fix | None:
    return _food(now, now.spare_cash, {}, _("Buy %(units)s of food."))


def put_food_first(now: Situation) -> Fix | None:
    v = now.v
    if not (spent := sum([now.prices.item(one["item"]) * one["quantity"] for one in v.buy]) + v.business_investment):
        return None
    dropped = {name: nothing for name, nothing in {"buy": [], "business_investment": 0}.items() if getattr(v, name)}
    return _food(now, now.spare_cash + spent, dropped, _("Put off the other spending, and buy %(units)s of food."))


def borrow_for_food(now: Situation) -> Fix | None:
    v = now.v
    lacking = (food_units_short(v, now.c) - v.food_to_buy) * now.prices.food - now.spare_cash
    more = 0 if v.loan_balance else min(math.ceil(lacking), math.floor(v.loan_offer_limit) - v.borrow)
    if more <= 0:
        return None
    advice = _("Borrow %(borrow)s CFA, and buy %(units)s of food.")
    return _food(now, now.spare_cash + more, {"borrow": v.borrow + more}, advice)


def _food(now: Situation, budget: float, changes: Decisions, advice: str) -> Fix | None:
    v, price = now.v, now.prices.food
    lacking = food_units_short(v, now.c) - v.food_to_buy
    more = lacking if lacking * price <= budget else math.floor(budget / price)
    if more <= 0:
        return None
    facts = {"cash": number(math.floor(v.cash)), "cost": number(math.ceil(lacking * price))}
    mistake = _("The family went hungry. It had %(cash)s CFA, and the food that it lacked cost %(cost)s CFA.") % facts
    told = advice % {"units": quantity(v.food_to_buy + more, "units"), "borrow": number(changes.get("borrow", 0))}
    return Fix(changes | _equal_rations(now) | {"food_to_buy": v.food_to_buy + more}, mistake, told)


def share_the_food(now: Situation) -> Fix | None:
    if not (changes := _equal_rations(now)):
        return None
    return Fix(changes, _("The rations gave someone less than an equal share."), _("Share all the food equally."))


def without_rations(family_plan: list[Decisions]) -> list[Decisions]:
    return [{part: value for part, value in one.items() if part != "daily_calories"} for one in family_plan]


def _equal_rations(now: Situation) -> Decisions:
    given = now.plan.get("family_plan", [])
    return {} if (equal := without_rations(given)) == given else {"family_plan": equal}


def fetch_water(now: Situation) -> Fix | None:
    mistake = _("With %s a day for water, the family went thirsty.")
    return _more_hours(now, "hours_water", lambda v: v.water < v.water_wanted, mistake, _("Fetch water for %s a day."))


def gather_wood(now: Situation) -> Fix | None:
    def is_short(v: Variables) -> bool:
        return v.food_wanted - v.food_cooked > KCAL_IN_FOOD_UNIT

    mistake = _("With %s a day for wood, there was too little fuel to cook the next season’s food.")
    return _more_hours(now, "hours_wood", is_short, mistake, _("Gather wood for %s a day."))


def fish_more(now: Situation) -> Fix | None:
    mistake = _("With %s a day on the lake, the family brought home too little food for the next season.")
    return _more_hours(now, "hours_fishing", _lacks_food(now.c), mistake, _("Fish for %s a day."))


def farm_more(now: Situation) -> Fix | None:
    mistake = _("With %s a day in the fields, the family brought home too little food for the next season.")
    return _more_hours(now, "hours_farming", _lacks_food(now.c), mistake, _("Farm for %s a day."))


def _lacks_food(c: Coefficients) -> Callable[[Variables], bool]:
    return lambda v: v.food_harvested + v.school_meals_food < len(v.people) * c.calories_needed


def _more_hours(
    now: Situation, task: str, is_short: Callable[[Variables], bool], mistake: str, advice: str
) -> Fix | None:
    """Add an hour at a time until the need is met: idle hours, then the business's, then the longest task's."""
    before = {one: getattr(now.v, one) for one in TASKS}
    hours, idle = dict(before), sum([one["hours"] for one in now.v.family_plan]) - sum(before.values())
    for moved in range(MOST_HOURS_MOVED):
        if not is_short(now.outcome(hours)):
            break
        if moved >= idle:
            donors = [one for one in ("hours_farming", "hours_fishing") if one != task and hours[one]]
            donors += [one for one in ("hours_wood", "hours_water") if one != task and _can_spare(now, hours, one)]
            if not (
                donor := "hours_business" if hours["hours_business"] else max(donors, key=hours.__getitem__, default="")
            ):
                break
            hours[donor] -= 1
        hours[task] += 1
    if hours == before:
        return None
    changes = {one: hours[one] for one in TASKS if hours[one] != before[one]}
    return Fix(changes, mistake % quantity(before[task], "hours"), advice % quantity(hours[task], "hours"))


def _can_spare(now: Situation, hours: dict[str, int], task: str) -> bool:
    if not hours[task]:
        return False
    v = now.outcome(hours | {task: hours[task] - 1})
    return v.water >= v.water_wanted if task == "hours_water" else v.food_wanted - v.food_cooked <= KCAL_IN_FOOD_UNIT


def grow_food(now: Situation) -> Fix | None:
    if not (now.v.cotton_plots and _lacks_food(now.c)(now.outcome({}))):
        return None
    mistake = _("With %s under cotton, the family grew too little to eat.") % quantity(now.v.cotton_plots, "plots")
    return Fix({"cotton_plots": 0}, mistake, _("Grow maize instead."))


def lift_the_limits(now: Situation) -> Fix | None:
    limits = {name: 0 for name in ("fishing_limit", "wood_limit") if getattr(now.v, name)}
    if not limits or now.outcome(limits).food_cooked <= now.outcome({}).food_cooked:
        return None
    return Fix(limits, _("The village’s limits left the family short of fish or fuel."), _("Lift the limits."))


def keep_the_tax(now: Situation) -> Fix | None:
    if not (now.v.tax_rate and (taxes := math.floor(now.outcome({}).taxes))):
        return None
    mistake = _("The village tax took %s CFA that the family was going to need.") % number(taxes)
    return Fix({"tax_rate": 0}, mistake, _("Set no tax."))


def spend_less(now: Situation) -> Fix | None:
    dropped = {name: nothing for name, nothing in {"buy": [], "business_investment": 0}.items() if getattr(now.v, name)}
    if not dropped:
        return None
    mistake = _("The family spent cash that it was going to need.")
    return Fix(dropped, mistake, _("Buy no goods, and put nothing into the business."))


def see_the_doctor(now: Situation) -> Fix | None:
    seen = {one["name"] for one in now.v.family_plan if one["doctor"]}
    weak = sorted((one for one in now.v.people if one.name not in seen), key=lambda one: one.health)
    fee, cash = now.prices.doctor, now.spare_cash
    weak = [one for place, one in enumerate(weak, start=1) if one.health < DOCTOR_BELOW and place * fee <= cash]
    if not weak:
        return None
    names = [one.name for one in weak]
    given = {one["name"]: one for one in now.plan.get("family_plan", [])}
    given |= {name: given.get(name, {"name": name}) | {"doctor": True} for name in names}
    facts = {
        "name": names[0],
        "health": round(weak[0].health),
        "fee": number(math.ceil(fee)),
        "cash": number(math.floor(now.v.cash)),
    }
    mistake = _(
        "%(name)s’s health was down to %(health)d. The family had %(cash)s CFA, and the doctor cost %(fee)s CFA."
    )
    return Fix({"family_plan": list(given.values())}, mistake % facts, _("Take %s to the doctor.") % listed(names))


def buy_nets(now: Situation) -> Fix | None:
    v = now.v
    if NET not in now.prices.market or not v.village_infected or any(one["item"] == NET for one in v.buy):
        return None
    wanted = math.ceil(len(v.people) / PEOPLE_UNDER_A_NET) - len(v.bednet_ages)
    if not (count := sum(place * now.prices.item(NET) <= now.spare_cash for place in range(1, wanted + 1))):
        return None
    mistake = _("There was malaria in the village, and the family had too few bednets.")
    advice = _("Buy a bednet.") if count == 1 else _("Buy %d bednets.") % count
    return Fix({"buy": [*v.buy, {"item": NET, "quantity": count}]}, mistake, advice)


def wait_for_a_child(now: Situation) -> Fix | None:
    if not now.v.try_for_child:
        return None
    mistake = _("The parents tried for a child. Every birth is a risk, however good the plan.")
    return Fix({"try_for_child": False}, mistake, _("Do not try for a child in this season."))


_FOOD = (share_the_food, buy_food, put_food_first, borrow_for_food)
_HARVEST = (grow_food, lift_the_limits, gather_wood, fish_more, farm_more)
_CARE = (see_the_doctor, buy_nets)
EVERYTHING: tuple[Remedy, ...] = (wait_for_a_child, *_FOOD, *_CARE, fetch_water, *_HARVEST, keep_the_tax)
"""In the order in which they share one season's cash and hours."""
BY_CAUSE: dict[str, tuple[Remedy, ...]] = {
    "hunger": (*_FOOD, *_HARVEST, keep_the_tax, spend_less),
    "thirst": (buy_food, fetch_water),
    "illness": (buy_food, *_CARE),
    "weakness": (*_FOOD, fetch_water, *_CARE),
    "childbirth": (wait_for_a_child,),
    "frailty": (see_the_doctor, wait_for_a_child),
    "debt": (spend_less,),
}
"""The first that works is told. Hunger leaves people too weak to fetch water or to outlast an illness."""
