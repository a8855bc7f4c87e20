"""The steward in the village council: what to build, and the tax that pays for it."""

from typing import NamedTuple

from engine.village.steward.plan import ROUNDING_MARGIN, enough
from engine.village.v2.steward.outlook import Outlook
from engine.village.v2.steward.plan import Plan
from engine.village.v2.steward.worth import Worth

TAX_MARGIN = 1.2
"""The tax for a project aims this much higher, to allow for a poor season."""
MOST_TAX_FOR_UPKEEP = 60
SEASONS_OF_TAX = 2
"""About how long a project takes to save for."""


class Wish(NamedTuple):
    payback: float
    """In seasons."""
    project: str
    price: float


def build(plan: Plan, outlook: Outlook, worth: Worth) -> Wish | None:
    """Build what repays its price soonest. Returns the project that the village should save for next, if any."""
    v = plan.v
    longest = min(plan.habits.project_payback, plan.seasons_left - SEASONS_OF_TAX)
    for wish in _wishes(plan, worth):
        rounding = ROUNDING_MARGIN * v.village_fund if v.build else 0.0
        if wish.price <= plan.fund - rounding and "projects" in plan.matters:
            v.build.append(wish.project)
            plan.fund -= wish.price
            if plan.c.families == 1:  # Otherwise the vote may fail.
                outlook.add(wish.project)
        elif wish.payback * (wish.price - plan.fund) <= longest * wish.price:
            return wish
    return None


def _wishes(plan: Plan, worth: Worth) -> list[Wish]:
    """The projects that would bring more than their upkeep."""
    v, wishes = plan.v, []
    scale = plan.habits.project_optimism * plan.households
    for project, full_price in plan.projects.items():
        if project not in v.built and project not in v.build:
            gain = scale * worth.of(project) - plan.c.project_upkeep * full_price
            if gain > 0:
                price = plan.prices.project(project)
                wishes.append(Wish(price / gain, project, price))
    return sorted(wishes)


def set_the_tax(plan: Plan, wish: Wish | None, income: float) -> None:
    """Cover next season's upkeep and wardens, and raise what the next project lacks."""
    v, c, habits = plan.v, plan.c, plan.habits
    if "tax" not in plan.matters:
        return
    v.tax_rate = 0
    if plan.seasons_left <= 1:
        return
    running, fund = plan.upkeep, plan.fund
    for project in v.build:
        running += c.project_upkeep * plan.projects[project]
    if c.commons_rule == "wardens" and v.seasons_played + 1 >= c.commons_rule_from:
        running += c.warden_cost
    one_percent = plan.households * max(income, plan.cost_of_living / 8) / 100
    v.tax_rate = enough(habits.upkeep_margin * running - fund, one_percent, MOST_TAX_FOR_UPKEEP)
    if wish and income > 0:
        most = (
            habits.tax_while_saving if plan.saving_for < wish.payback * habits.project_optimism else habits.highest_tax
        )
        v.tax_rate = max(v.tax_rate, enough(TAX_MARGIN * (wish.price + running - fund), one_percent, int(most)))
