"""The steward in the market: the loan, the crop and the business."""

import math

from engine.village.steward.outlook import Outlook
from engine.village.steward.plan import Plan, whole

FIELD_SHARES = (0.1, 0.5, 1.0)
"""The parts of the free hours that are tried in the fields, when weighing crops."""
BUSINESS_SHARE = 0.3
"""The least part of the free hours that the business is expected to get, when weighing an investment."""


def choose_the_crop(plan: Plan, outlook: Outlook) -> None:
    """Grow cotton if it beats maize after paying for fertilizer. Borrow for it if there is time to repay."""
    v, c = plan.v, plan.c
    v.cotton_plots = 0
    fertilizer, calorie = plan.price("fertilizer"), plan.prices.food_sale
    if fertilizer == math.inf or outlook.cotton_income(outlook.free_hours) <= fertilizer * plan.habits.cotton_margin:
        return
    with_maize, with_cotton = _best_incomes(outlook, calorie)
    if with_cotton - fertilizer <= with_maize:
        return
    if plan.spare < fertilizer and plan.could_repay:
        plan.borrow(plan.habits.crops_on_credit * fertilizer)
    if plan.buy("fertilizer"):
        v.cotton_plots = c.plots
    if plan.seasons_left > 1:
        plan.working_capital = fertilizer + plan.cost_of_living + plan.owed


def invest(plan: Plan, outlook: Outlook) -> None:
    """Put spare cash into the business, up to where more capital would no longer earn its keep."""
    v, c = plan.v, plan.c
    if plan.spare <= 0:
        return
    hours = max(min(v.hours_business, outlook.free_hours), BUSINESS_SHARE * outlook.free_hours)
    target, share = outlook.capital + plan.spare, c.business_labour_share
    last_return = (1 - share) * outlook.business_income(hours, target) / target
    wanted = c.business_depreciation + plan.habits.return_wanted / 100
    if last_return < wanted:
        target *= (last_return / wanted) ** (1 / share) if share else 0
    if plan.pay(amount := whole(target - outlook.capital)):
        v.business_investment = amount


def _best_incomes(outlook: Outlook, calorie: float) -> tuple[float, float]:
    """From maize and from cotton, each together with the business, since that competes for hours."""
    hours, with_maize, with_cotton = outlook.free_hours, [], []
    for part in FIELD_SHARES:
        business = outlook.business_income((1 - part) * hours, outlook.capital)
        with_maize.append(outlook.maize_calories(part * hours) * calorie + business)
        with_cotton.append(outlook.cotton_income(part * hours) + business)
    return max(with_maize), max(with_cotton)
