"""The steward's working day: water and firewood first, then whatever pays best within the lake's means."""

from collections.abc import Callable

from engine.village.steward.outlook import WORST_LUCK, Outlook
from engine.village.steward.plan import Plan, enough, whole
from engine.village.units import LARGEST

LAKE_DRAWN = 0.5
"""The part of the fish beyond those to be kept that the village may take in a season."""
MOST_HOURS_FOR_WOOD = 0.3
"""As a part of the free hours. Below a third, so that the longest of the other tasks can always give them up."""
PORTIONS = 10
"""The free hours are shared out in about this many portions."""


def share_out_the_hours(plan: Plan, outlook: Outlook) -> float:
    """Set the five tasks and both limits, and return the income to expect."""
    v, c = plan.v, plan.c
    v.hours_water = outlook.water_hours
    v.fishing_limit = max(1, whole(_fishing_quota(plan, outlook)))
    calorie, capital = plan.prices.food_sale, outlook.capital + v.business_investment

    def farming(hours: int) -> float:
        return outlook.cotton_income(hours) if v.cotton_plots else outlook.maize_calories(hours) * calorie

    def catch(hours: int) -> float:
        return min(v.fishing_limit, outlook.fish_an_hour * hours) * c.fish_calories

    def fishing(hours: int) -> float:
        return catch(hours) * calorie

    def business(hours: int) -> float:
        return outlook.business_income(hours, capital)

    split = best_split(outlook.free_hours, farming, fishing, business)
    food = 0.0 if v.cotton_plots else outlook.maize_calories(split[0]) + catch(split[1])
    to_cook = min(food, plan.mouths * c.calories_needed)
    _gather_firewood(plan, outlook, to_cook)
    split[split.index(max(split))] -= v.hours_wood
    v.hours_farming, v.hours_fishing, v.hours_business = split
    return farming(v.hours_farming) + fishing(v.hours_fishing) + business(v.hours_business) - to_cook * calorie


def _fishing_quota(plan: Plan, outlook: Outlook) -> float:
    """A household's share of what the lake can spare. A family without savings may also catch what it must eat."""
    v, c = plan.v, plan.c
    growth = c.fish_growth * v.fish_stock * max(0.0, 1 - v.fish_stock / c.fish_capacity)
    to_spare = growth + LAKE_DRAWN * (v.fish_stock - plan.habits.lake_kept / 100 * c.fish_capacity)
    quota = to_spare / plan.households if plan.households else LARGEST
    if plan.spare < 0 and c.fish_calories and not v.cotton_plots:
        wanted = plan.habits.food_margin * plan.mouths * c.calories_needed
        hunger = wanted - outlook.maize_calories(outlook.free_hours / 2)
        return max(quota, hunger / c.fish_calories)
    return quota


def _gather_firewood(plan: Plan, outlook: Outlook, calories: float) -> None:
    """Cut only what the cooking takes."""
    v, c = plan.v, plan.c
    if "propane" not in c.fuels_off and plan.will_own("propane_stove"):
        calories -= v.propane * c.propane_cooks
    stove = c.improved_stove_factor if plan.will_own("improved_stove") else 1
    tonnes = 0.0 if "wood" in c.fuels_off else calories / c.wood_cooks / stove
    v.hours_wood = enough(tonnes, outlook.wood_an_hour * WORST_LUCK, whole(MOST_HOURS_FOR_WOOD * outlook.free_hours))
    v.wood_limit = max(1, enough(tonnes, 1, LARGEST))


def best_split(hours: int, *tasks: Callable[[int], float]) -> list[int]:
    """Give each portion of the hours to the task whose income it raises most."""
    portion = max(1, hours // PORTIONS)
    split = [0] * len(tasks)
    incomes = [task(portion) for task in tasks]
    gains = [income - task(0) for income, task in zip(incomes, tasks, strict=True)]
    while hours > portion:
        best = gains.index(max(gains))
        split[best] += portion
        hours -= portion
        income = tasks[best](split[best] + portion)
        gains[best], incomes[best] = income - incomes[best], income
    split[gains.index(max(gains))] += hours
    return split
