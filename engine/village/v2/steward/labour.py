"""The steward's working day: water and firewood first, then whatever pays best within what nature can spare."""

from engine.village.steward.labour import best_split
from engine.village.steward.plan import enough, whole
from engine.village.units import LARGEST
from engine.village.v2.steward.farm import Fields
from engine.village.v2.steward.outlook import Outlook
from engine.village.v2.steward.plan import Plan


def set_the_limits(plan: Plan, outlook: Outlook) -> None:
    v = plan.v
    if "fishing_limit" in plan.matters:
        v.fishing_limit = max(1, whole(outlook.fish_quota))
    if "wood_limit" in plan.matters:
        v.wood_limit = max(1, enough(outlook.firewood(), 1, LARGEST), whole(outlook.wood_quota))


def share_out_the_hours(plan: Plan, outlook: Outlook, fields: Fields) -> float:
    """Set the tasks that are the steward's to set, and return the income to expect from those hours."""
    v, c, habits = plan.v, plan.c, plan.habits
    fish_an_hour, wood_an_hour = outlook.rates["catch"], outlook.rates["wood"]
    fishing_limit = v.resolution.get("fishing_limit", v.fishing_limit) or LARGEST
    wood_limit = v.resolution.get("wood_limit", v.wood_limit) or LARGEST
    most_fish = min(outlook.fish_quota, fishing_limit)
    fish = c.fish_calories * outlook.calorie
    grain, cotton = fields.yields("fertilizer" in plan.at_hand, "seeds" in plan.at_hand)
    shop, scale = outlook.business_income(1, outlook.capital), c.farming_hours_scale

    def farming(hours: int) -> float:
        crops: float = grain * (scale * hours) ** c.maize_exponent + cotton * (scale * hours) ** c.cotton_exponent
        return crops

    def fishing(hours: int) -> float:
        return habits.fishing_weight * fish * min(most_fish, fish_an_hour * hours)

    def logging(hours: int) -> float:
        return habits.logging_weight * c.wood_price * min(most_wood, wood_an_hour * hours)

    def business(hours: int) -> float:
        labour: float = hours**c.business_labour_share
        return habits.business_weight * shop * labour

    if "other_work" in plan.matters:
        free = outlook.hours if "fishing" in plan.matters else outlook.hours - v.hours_fishing
        v.hours_water = min(free, outlook.water_hours())
        free -= v.hours_water
        firewood = min(free, outlook.firewood_hours(outlook.hours - v.hours_water))
        most_wood = max(0.0, min(outlook.wood_quota, wood_limit) - firewood * wood_an_hour)
        if "fishing" in plan.matters:
            v.hours_farming, wood, v.hours_business, v.hours_fishing = best_split(
                free - firewood, farming, logging, business, fishing
            )
        else:
            v.hours_farming, wood, v.hours_business = best_split(free - firewood, farming, logging, business)
        v.hours_wood = firewood + wood
    elif "fishing" in plan.matters:
        free = outlook.hours - v.hours_farming - v.hours_wood - v.hours_water - v.hours_business
        v.hours_fishing = enough(most_fish, fish_an_hour, free)

    catch = fish * min(fishing_limit, fish_an_hour * v.hours_fishing)
    earnings = farming(v.hours_farming) + catch + outlook.business_income(v.hours_business, outlook.capital)
    return earnings - plan.mouths * c.calories_needed * outlook.calorie
