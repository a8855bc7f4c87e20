"""The village's two simplest players."""

import math

from engine.contract import Decisions, State
from engine.luck import Luck
from engine.village.decisions import food_units_short, why_no_child
from engine.village.goods import NET, Prices, owned
from engine.village.meals import food_at_hand
from engine.village.season import read
from engine.village.units import DAYS_IN_SEASON, LARGEST, MOST_NETS
from engine.village.variables import TASKS


def idle(view: State, seat: int, luck: Luck) -> Decisions:
    """Never changes the starting plan."""
    return {}


def at_random(view: State, seat: int, luck: Luck) -> Decisions:
    """Makes every decision at random, within the rules."""
    return random_plan(Prices(*read(view)), luck)


def random_plan(prices: Prices, luck: Luck) -> Decisions:
    v, c = prices.v, prices.c

    def one_in(n: int, name: str) -> bool:
        return luck.draw(name, n - 1) == 0

    def up_to(limit: float, name: str) -> int:
        return luck.draw(name, math.floor(max(0, min(limit, LARGEST))))

    borrow = up_to(v.loan_offer_limit, "loan") if not v.loan_balance and one_in(6, "borrow") else 0
    # One CFA is held back, so that rounding cannot take the plan past the debt limit.
    budget = v.cash + c.debt_limit + borrow - 1

    def afford(price: float) -> bool:
        nonlocal budget
        affordable = price <= budget
        budget -= price * affordable
        return affordable

    food = up_to(food_units_short(v, c), "food")
    v.food_to_buy = food if afford(food * prices.food) else 0
    ration = min(c.calories_needed, food_at_hand(v) / len(v.people)) / DAYS_IN_SEASON
    try_for_child = not why_no_child(v.people) and one_in(4, "child")
    family_plan = []
    hours = 0
    for index, person in enumerate(v.people):
        level = person.school_level
        fee = c.secondary_school_fee * (level == "secondary")
        school = level != "none" and not one_in(3, f"school#{index}") and afford(fee)
        allowed = person.hours_allowed(c, school, try_for_child)
        own_hours = allowed - up_to(allowed / 3, f"rest#{index}")
        hours += own_hours
        family_plan.append(
            {
                "name": person.name,
                "hours": own_hours,
                "school": school,
                "doctor": one_in(4, f"doctor#{index}") and afford(prices.doctor),
                "daily_calories": math.floor(ration) - up_to(ration / 20, f"ration#{index}"),
            }
        )

    sell = [item for item in prices.market if owned(v, item) and one_in(10, f"sell/{item}")]
    buy = [
        item
        for item in prices.market
        if not (item in prices.equipment and owned(v, item))
        and not (item == NET and owned(v, item) >= MOST_NETS)
        and one_in(6, f"buy/{item}")
        and afford(prices.item(item))
    ]
    affordable = [p for p in prices.full_projects if p not in v.built and prices.project(p) <= prices.fund_to_spend]
    weights = [1 + luck.draw(task, 9) for task in TASKS]
    return {
        **{task: hours * weight // sum(weights) for task, weight in zip(TASKS, weights, strict=True)},
        "family_plan": family_plan,
        "try_for_child": try_for_child,
        "cotton_plots": up_to(c.plots, "cotton") if one_in(3, "plant") else 0,
        "food_to_buy": v.food_to_buy,
        "sell": [{"item": item, "quantity": 1} for item in sell],
        "buy": [{"item": item, "quantity": 1} for item in buy],
        "business_investment": up_to(budget / 2, "invest"),
        "borrow": borrow,
        "tax_rate": up_to(100, "tax"),
        "fishing_limit": up_to(3000, "fish") if one_in(4, "limit fishing") else 0,
        "wood_limit": up_to(40, "wood") if one_in(4, "limit wood") else 0,
        "build": [affordable[up_to(len(affordable) - 1, "project")]] if affordable and one_in(2, "build") else [],
    }
