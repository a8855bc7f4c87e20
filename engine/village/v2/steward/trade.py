"""The steward in the market: equipment, fuel and the business."""

from engine.arithmetic import total
from engine.village.goods import FARM_SUPPLIES
from engine.village.steward.plan import enough, whole
from engine.village.v2.goods import lots_in_store
from engine.village.v2.matters import matter_of_item
from engine.village.v2.steward.farm import Fields
from engine.village.v2.steward.outlook import Outlook
from engine.village.v2.steward.plan import Plan
from engine.village.v2.steward.worth import Worth

MOST_REFILLS = 1000
SEASONS_OF_SAVING = 10
"""The family does not hold other purchases back for something that would take longer to save for."""
SMALLEST_INVESTMENT = 0.05
"""As a part of a season's food."""


def buy_what_cannot_wait(plan: Plan, outlook: Outlook, fields: Fields) -> None:
    """Equipment that brings more than seeds and fertilizer cost comes first, if they would put it out of reach."""
    supplies = total([plan.price(item) for item in FARM_SUPPLIES if item in plan.prices.market])
    most = min(plan.purse - plan.owed, plan.habits.dearest_purchase * plan.cost_of_living)
    for item in plan.prices.equipment:
        if item not in plan.at_hand and plan.cash - plan.kept - supplies < (price := plan.price(item)) <= most:
            gain = Worth(plan, outlook, fields).of(item)
            is_ours = matter_of_item(plan.prices, item) in plan.matters
            if is_ours and gain > supplies and _pays(plan, item, price, gain) and plan.buy(item):
                outlook.add(item)
                return


def _pays(plan: Plan, item: str, price: float, gain: float) -> bool:
    """Soon enough, and before the game ends."""
    loss = price - plan.prices.resale(item)
    return gain > 0 and price < gain * plan.habits.equipment_payback and loss < gain * plan.seasons_left


def buy_equipment(plan: Plan, outlook: Outlook, worth: Worth) -> None:
    """Buy what earns its price soonest, and save for the first thing that is too dear."""
    habits, prices = plan.habits, plan.prices
    wishes = []
    for item in prices.equipment:
        if item not in plan.at_hand and (price := plan.price(item)) <= habits.dearest_purchase * plan.cost_of_living:
            gain = worth.of(item)
            if _pays(plan, item, price, gain):
                wishes.append((price / gain, price, item))
    for payback, price, item in sorted(wishes):
        if matter_of_item(prices, item) not in plan.matters:
            plan.kept += price  # The player may yet want it.
            if plan.kept > plan.cash:
                plan.saving_for = min(plan.saving_for, payback)
        elif plan.can_raise(price + plan.kept, habits.credit_for_equipment) and plan.buy(item):
            outlook.add(item)
        elif price <= plan.cash + SEASONS_OF_SAVING * max(plan.v.income, plan.cost_of_living / 4):
            plan.saving_for = min(plan.saving_for, payback)
            return


def buy_fuel(plan: Plan, outlook: Outlook, worth: Worth) -> None:
    """Use what is in store, and then the cheapest fuel, if it costs less than the hours for firewood."""
    v, c = plan.v, plan.c
    fuels = {fuel["name"]: (fuel["cooks"], lots_in_store(v, fuel["name"]) * fuel["cooks"]) for fuel in c.custom_fuels}
    if "propane_stove" in plan.at_hand and "propane" not in c.fuels_off:
        fuels["propane"] = c.propane_per_tank * c.propane_cooks, v.propane * c.propane_cooks
    if not fuels or not (needed := outlook.rates["fuel_needed"]):
        return
    in_store = total([kcal for _, kcal in fuels.values()])
    in_store += total([fuels[order["item"]][0] * order["quantity"] for order in v.buy if order["item"] in fuels])
    if "fuel" in plan.matters:
        cost, name = min((worth.cooking_with(name, each) - worth.of(name), name) for name, (each, _) in fuels.items())
        refills = enough(outlook.to_cook * needed - in_store, fuels[name][0], MOST_REFILLS)
        if cost < worth.firewood() and plan.buy(name, refills):
            in_store += refills * fuels[name][0]
    outlook.to_cook = max(0.0, outlook.to_cook - in_store / needed)


def invest(plan: Plan, outlook: Outlook, worth: Worth) -> None:
    """Put spare cash into the business, up to where more capital would no longer earn its keep."""
    c, spare = plan.c, plan.cash - plan.kept
    if "business" not in plan.matters or spare <= 0:
        return
    target, share = outlook.capital + spare, c.business_labour_share
    last_return = (1 - share) * outlook.business_income(worth.business_hours, target) / target
    # Money that is being saved has a better use waiting for it.
    wanted = c.business_depreciation + plan.habits.return_wanted / 100
    wanted += 2 / plan.saving_for if plan.saving_for else 0.0
    if last_return <= wanted:
        target *= (last_return / wanted) ** (1 / share) if share and last_return else 0
    amount = whole(min(target - outlook.capital, plan.purse))
    if amount > SMALLEST_INVESTMENT * plan.cost_of_living and plan.pay(amount):
        plan.v.business_investment = amount
        outlook.capital += amount


def round_up_the_loan(plan: Plan) -> None:
    if plan.v.borrow and plan.seasons_left > 1:
        plan.borrow(plan.habits.loan_cushion / 100 * (plan.credit - plan.v.borrow))
