"""The steward in the market: the loan, the crop and the business."""

from collections.abc import Callable

from engine.village.steward.outlook import Outlook
from engine.village.steward.plan import Plan, whole

FIELD_SHARES = (0.1, 0.5, 1.0)
"""The parts of the free hours that are tried in the fields, when weighing crops."""
COTTON_MARGIN = 1.2
"""Cotton is a risk, so it must be able to bring in this many times its fertilizer."""
CROPS_ON_CREDIT = 2.5
"""A loan pays for this many lots of fertilizer, so that one drought is not the end."""
BUSINESS_SHARE = 0.3
"""The least part of the free hours that the business is expected to get, when weighing an investment."""
RETURN_WANTED = 0.05
"""What one more CFA in the business must earn each season, beyond wear."""


def choose_the_crop(plan: Plan, outlook: Outlook) -> None:
    """Grow cotton if it beats maize after paying for fertilizer. Borrow for it if there is time to repay."""
    v, c = plan.v, plan.c
    v.cotton_plots = 0
    fertilizer, calorie = plan.price("fertilizer"), plan.prices.food_sale
    if outlook.cotton_income(outlook.free_hours) <= fertilizer * COTTON_MARGIN:
        return
    with_maize = _best_income(outlook, lambda hours: outlook.maize_calories(hours) * calorie)
    if _best_income(outlook, outlook.cotton_income) - fertilizer <= with_maize:
        return
    if plan.spare < fertilizer and plan.could_repay:
        plan.borrow(CROPS_ON_CREDIT * fertilizer)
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
    wanted = c.business_depreciation + RETURN_WANTED
    if last_return < wanted:
        target *= (last_return / wanted) ** (1 / share) if share else 0
    if plan.pay(amount := whole(target - outlook.capital)):
        v.business_investment = amount


def _best_income(outlook: Outlook, crop: Callable[[float], float]) -> float:
    """From the crop and the business together, since they compete for hours."""
    hours, capital = outlook.free_hours, outlook.capital
    return max([crop(part * hours) + outlook.business_income((1 - part) * hours, capital) for part in FIELD_SHARES])
