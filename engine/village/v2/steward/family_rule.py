"""The steward as the family itself: it decides the matters left to it, around what the player has decided.

The player's part is settled first, as if the family did nothing but send its children to school. The rule then spends
only the money and the hours that are left, so it can never make a legal plan illegal.
"""

import math
from collections.abc import Collection

from engine.contract import Decisions, State
from engine.faults import Faults
from engine.text import gettext as _
from engine.units import quantity
from engine.village.steward.plan import whole
from engine.village.v2 import decisions
from engine.village.v2.goods import Prices
from engine.village.v2.matters import MATTER_OF_DECISION, MATTER_OF_PLAN_PART, Matter, left_to_family, matter_of_item
from engine.village.v2.season import read
from engine.village.v2.steward.habits import Habits
from engine.village.v2.steward.home import has_a_breadwinner
from engine.village.v2.steward.outlook import Outlook
from engine.village.v2.steward.plan import Plan
from engine.village.v2.steward.thinking import decide
from engine.village.variables import TASKS, StandingDecisions

HABITS = Habits(doctor_below=80, water_margin=1.2, highest_tax=25, credit_for_supplies=0, credit_for_equipment=0)
"""More cautious than the steward's. A player who takes over the work inherits its hours for water."""
LEAST_FARMING = 2
"""The hours that the family keeps for its fields, however much the player fishes."""


def settle(view: State, given: Decisions, faults: Faults) -> Decisions:
    if not view["coefficients"]["left_to_family"] or not (matters := left_to_family(*read(view))):
        return decisions.settle(view, given, faults)
    own = decisions.settle(view, _players_part(view, given, matters), faults)
    if _fishes_beside_the_family(matters) and own["hours_fishing"] > (free := _free_hours(view, own, matters)):
        if "hours_fishing" in given:
            faults.pop("hours_fishing", None)
            message = _("After water, firewood and the fields, the family can fish at most %s a day.")
            faults.add("hours_fishing", message % quantity(free, "hours"))
        own["hours_fishing"] = free
    return own if faults else decide(Plan(view, HABITS, matters, own))


def free_hours(view: State, given: Decisions) -> int:
    """The most hours that the player can share out between the tasks that are theirs, with these other decisions."""
    matters = left_to_family(*read(view))
    own = decisions.settle(view, _players_part(view, given, matters), Faults())
    if _fishes_beside_the_family(matters):
        return _free_hours(view, own, matters)
    return sum(day["hours"] for day in own["family_plan"])


def fishing_prospects(view: State, given: Decisions) -> tuple[int, float]:
    """Where the family does the other work: the hours free for fishing, and an ordinary hour's catch."""
    matters = left_to_family(*read(view))
    own = decisions.settle(view, _players_part(view, given, matters), Faults())
    outlook = Outlook(Plan(view, HABITS, matters, own))
    return _hours_to_spare(outlook), outlook.rates["catch"]


def fitted(view: State, plan: Decisions) -> Decisions:
    """A bot's whole plan, with no more hours than the family's decisions leave it. It must not count on their loan."""
    v, c = read(view)
    if not (matters := left_to_family(v, c)):
        return plan
    plan = plan | {"family_plan": [day.copy() for day in plan["family_plan"]]}
    sent_to_school = "school" in matters and has_a_breadwinner(v, c, HABITS)
    tries_for_child = plan["try_for_child"] and "child" not in matters
    for person, day in zip(v.people, plan["family_plan"], strict=True):
        day["hours"] = min(day["hours"], person.hours_allowed(c, day["school"] or sent_to_school, tries_for_child))
        if "food" in matters:
            del day["daily_calories"]
    tasks = [task for task in TASKS if MATTER_OF_DECISION[task] not in matters]
    for _hour in range(sum(plan[task] for task in tasks) - free_hours(view, plan)):
        plan[max(tasks, key=plan.__getitem__)] -= 1
    return plan


def _fishes_beside_the_family(matters: Collection[Matter]) -> bool:
    return "other_work" in matters and "fishing" not in matters


def _free_hours(view: State, own: Decisions, matters: Collection[Matter]) -> int:
    return _hours_to_spare(Outlook(Plan(view, HABITS, matters, own)))


def _hours_to_spare(outlook: Outlook) -> int:
    hours = outlook.hours - outlook.water_hours()
    return max(0, hours - outlook.firewood_hours(hours) - LEAST_FARMING)


def _players_part(view: State, given: Decisions, matters: Collection[Matter]) -> Decisions:
    """Every list keeps its length, so that a fault's path is that of the entry as it was given."""
    prices = Prices(*read(view))
    own = dict(given)
    for name, matter in MATTER_OF_DECISION.items():
        if matter in matters:
            own.pop(name, None)
            if name in StandingDecisions.defaults:
                own[name] = 0
    for trade in own.keys() & {"buy", "sell"}:
        own[trade] = [
            order | {"quantity": 0} if matter_of_item(prices, order["item"]) in matters else order
            for order in own[trade]
        ]
    if "family_plan" in own:
        own["family_plan"] = [
            {part: value for part, value in day.items() if MATTER_OF_PLAN_PART.get(part) not in matters}
            for day in own["family_plan"]
        ]
    if "school" in matters and not has_a_breadwinner(prices.v, prices.c, HABITS):
        listed = own.get("family_plan", [])
        names = {day["name"] for day in listed}
        others = [{"name": person.name} for person in prices.v.people if person.name not in names]
        own["family_plan"] = [day | {"school": False} for day in [*listed, *others]]
    if "loans" in matters and not prices.v.loan_balance:
        # The family borrows for the food that the player buys, as it would for its own.
        lacking = own.get("food_to_buy", 0) * prices.food - max(0.0, prices.v.cash)
        own["borrow"] = whole(math.ceil(lacking), whole(prices.v.loan_offer_limit))
    return own
