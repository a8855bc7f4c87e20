"""Bots for the shared lake. They differ only in how much they fish, and run the rest by the family's rule."""

from collections.abc import Callable

from engine.arithmetic import total
from engine.contract import Decisions, State
from engine.faults import Faults
from engine.luck import Luck
from engine.village.decisions import food_units_short
from engine.village.steward.plan import enough, whole
from engine.village.v2 import lake, meeting
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.council import RULES_WITH_LIMITS
from engine.village.v2.goods import rule_in_force
from engine.village.v2.matters import BESIDES_FISHING, FISHING_GEAR, left_to_family
from engine.village.v2.steward import family_rule
from engine.village.v2.steward.plan import Plan
from engine.village.v2.variables import Order, Variables

TOLERANCE = 1.2
"""A conditional fisher puts up with a mean catch of this many times what was due."""


class Fisher:
    """Buys both pieces of gear, and votes for what the lake can spare. It fishes that much, or every free hour."""

    def __init__(self, is_greedy: Callable[[Variables, Coefficients], bool]) -> None:
        self.is_greedy = is_greedy

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        plan = Plan(view, family_rule.HABITS)
        v, c = plan.v, plan.c
        share = max(1, whole(lake.fair_share(v, c)))
        if meeting.agenda(view) == ["fishing_limit"]:
            return {"fishing_limit": share}

        fishing: Decisions = {"fishing_limit": share, "buy": _gear(plan)}
        as_fisher = _with_the_rest_left_to_family(view)
        free, an_hour = family_rule.fishing_prospects(as_fisher, fishing)
        if self.is_greedy(v, c):
            fishing |= {"hours_fishing": free, "exceed_limit": True}
        elif (
            rule_in_force(v, c) in RULES_WITH_LIMITS
            and 0 < (limit := v.resolution.get("fishing_limit", share)) <= share
        ):
            fishing["hours_fishing"] = enough(limit, an_hour, free)
        else:
            fishing["hours_fishing"] = whole(share / an_hour + 0.5, free) if an_hour else 0

        left = left_to_family(v, c)
        if set(left) == set(BESIDES_FISHING):
            return fishing
        if "loans" in left:
            as_fisher["variables"] = as_fisher["variables"] | {"loan_offer_limit": 0.0}
        return family_rule.fitted(view, family_rule.settle(as_fisher, fishing, Faults()))


def _gear(plan: Plan) -> list[Order]:
    """The cheaper piece first, from the cash that food and the bank leave."""
    plan.pay(min(plan.purse, plan.owed + food_units_short(plan.v, plan.c) * plan.prices.food))
    for item in sorted(FISHING_GEAR, key=plan.price):
        if item not in plan.at_hand and plan.seasons_left > 1:
            plan.buy(item)
    return plan.v.buy


def _with_the_rest_left_to_family(view: State) -> State:
    left = [{"matter": matter, "seasons": 0} for matter in BESIDES_FISHING]
    return view | {"coefficients": view["coefficients"] | {"left_to_family": left}}


def _never(v: Variables, c: Coefficients) -> bool:
    return False


def _always(v: Variables, c: Coefficients) -> bool:
    return True


def _if_others_are(v: Variables, c: Coefficients) -> bool:
    if rule_in_force(v, c) == "wardens":
        return False
    if v.fish_stock < c.fish_capacity / 2:
        return True
    before = Variables.load(vars(v) | {"fish_stock": v.fish_stock - v.fish_regrown + v.fish_taken})
    due = max(v.agreed_fishing_limit, lake.fair_share(before, c), lake.lasting_share(v, c))
    return bool(v.catches) and total(v.catches) / len(v.catches) > TOLERANCE * due


restrained, greedy, conditional = Fisher(_never), Fisher(_always), Fisher(_if_others_are)
