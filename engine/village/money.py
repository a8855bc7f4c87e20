"""The family's spending at the start of a season, and its earnings at the end."""

import math
from typing import NamedTuple

from engine.village.goods import NET, Prices
from engine.village.season import Season
from engine.village.variables import Variables


class Bill(NamedTuple):
    food: float
    sales: float
    market: float
    school: float
    doctor: float
    cash_left: float


def bill(v: Variables, prices: Prices) -> Bill:
    """What the settled decisions in `v` cost. The rules are checked against the very sum that is then paid."""
    visits = secondary_pupils = 0
    for person, plan in zip(v.people, v.family_plan, strict=True):
        visits += plan["doctor"]
        secondary_pupils += plan["school"] and person.school_level == "secondary"
    sales, market = 0.0, prices.planting
    for order in v.sell:
        sales += prices.resale(order["item"]) * order["quantity"]
    for order in v.buy:
        market += prices.item(order["item"]) * order["quantity"]
    food = v.food_to_buy * prices.food
    school = secondary_pupils * prices.c.secondary_school_fee
    doctor = visits * prices.doctor
    cash_left = v.cash + sales + v.borrow - food - market - school - doctor - v.business_investment
    return Bill(food, sales, market, school, doctor, cash_left)


def pay(season: Season) -> None:
    v = season.v
    v.food_spending, v.market_sales, v.market_spending, v.school_spending, v.doctor_spending, v.cash = bill(
        v, season.prices
    )
    for order in v.sell:
        if order["item"] == NET:
            v.bednet_ages = sorted(v.bednet_ages, reverse=True)[order["quantity"] :]
        else:
            v.equipment = [item for item in v.equipment if item != order["item"]]
    for order in v.buy:
        item, quantity = order["item"], order["quantity"]
        if item == NET:
            v.bednet_ages = v.bednet_ages + [0] * quantity
        elif item in season.prices.equipment:
            v.equipment = [*v.equipment, item]
        elif item in season.prices.refills:
            season.prices.refills[item].stock_up(season, quantity)


def sell(season: Season) -> None:
    v = season.v
    earn(season)
    pay_tax(season, v.tax_rate)
    if v.people and v.taxes:
        fill_the_fund(season, v.taxes)


def earn(season: Season) -> None:
    v, c = season.v, season.c
    v.food_income = math.floor(v.food_harvested - v.food_cooked) * season.prices.food_sale
    v.wood_income = (v.wood - v.wood_burnt) * c.wood_price
    other_income = v.food_income + v.wood_income + v.business_income
    cotton_income, transport = v.cotton * c.cotton_price, v.cotton * season.prices.transport
    if transport > v.cash + other_income + cotton_income:
        v.cotton_rotted = v.cotton > 0
    else:
        v.cotton_income, v.transport_spending = cotton_income, transport
    v.income = other_income + v.cotton_income - v.transport_spending


def pay_tax(season: Season, rate: float, upkeep: float = 0.0) -> None:
    """Take the upkeep and the tax from the income, and put the rest with the cash."""
    v = season.v
    v.income -= upkeep
    if v.income > 0:
        v.savings_interest = v.income * season.c.savings_rate
        v.taxes = (v.income + v.savings_interest) * rate / 100
    # Transport is only paid if it can be, and tax never exceeds the gain, so only upkeep can take cash below zero.
    # The bound keeps a rounding error from ending the game in debt.
    v.cash = max(min(v.cash, 0.0) - upkeep, v.cash + v.income + v.savings_interest - v.taxes)


def fill_the_fund(season: Season, from_each_household: float) -> None:
    v = season.v
    v.village_taxes = from_each_household * season.households * season.fortune("village_tax")
    v.village_fund += v.village_taxes
