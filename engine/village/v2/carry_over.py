"""What version 2 adds to the plan that a player starts a season from: the supplies that each season uses up."""

import math
from collections.abc import Callable, Collection

from engine.contract import Decisions, State
from engine.village.bank import payment_due
from engine.village.fuels import Propane
from engine.village.goods import FARM_SUPPLIES
from engine.village.money import bill
from engine.village.v2.goods import Prices, lots_in_store
from engine.village.v2.season import read
from engine.village.v2.variables import Order, Variables


def with_supplies(
    view: State, plan: Decisions, decisions: Collection[str], is_players: Callable[[str], bool] = lambda _item: True
) -> Decisions:
    """Add last season's fuel, other crops, seeds and fertilizer to a settled plan, while cash covers them and the loan.

    `decisions` are those that the player makes, and `is_players` says which goods the player buys.
    """
    v, c = read(view)
    prices = Prices(v, c)
    orders = [order for order in _used_up(v, prices) if "buy" in decisions and is_players(order["item"])]
    plantings = v.plant if "plant" in decisions else []
    if not (orders or plantings):
        return plan
    vars(v).update(plan)

    def add_if_affordable(name: str, more: list[object]) -> None:
        so_far = getattr(v, name)
        setattr(v, name, [*so_far, *more])
        if bill(v, prices).cash_left < (payment_due(v, c) if v.loan_balance else -c.debt_limit):
            setattr(v, name, so_far)

    add_if_affordable("plant", [*plantings])
    for order in orders:
        add_if_affordable("buy", [order])
    return plan | {"buy": v.buy, "plant": v.plant}


def _used_up(v: Variables, prices: Prices) -> list[Order]:
    """Fuel first: a harvest is no use uncooked."""
    lacking = {burnt["fuel"]: burnt["lots"] - lots_in_store(v, burnt["fuel"]) for burnt in v.fuel_burnt}
    if Propane.stove in v.equipment and prices.c.propane_per_tank:
        lacking["propane"] = (v.propane_burnt - v.propane) / prices.c.propane_per_tank
    lacking |= {order["item"]: 1 for order in v.buy if order["item"] in FARM_SUPPLIES}
    return [
        {"item": item, "quantity": math.ceil(lots - 1e-9)}
        for item, lots in lacking.items()
        if lots > 1e-9 and item in prices.market
    ]
