"""The steward at home: food, school, health and children."""

from engine.village.care import CURED_ABOVE
from engine.village.decisions import food_units_short, why_no_child
from engine.village.goods import NET
from engine.village.people import Person, Schooling
from engine.village.steward.plan import enough, whole
from engine.village.units import MOST_NETS
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.season import PEOPLE_UNDER_A_NET
from engine.village.v2.steward.habits import Habits
from engine.village.v2.steward.plan import Plan
from engine.village.v2.variables import Variables

GRAVELY_ILL = 60
"""The health at which the doctor is worth a loan."""
SEASONS_TO_RAISE_A_CHILD = 10
RECOVERY = 5
"""Children go back to school once the family has this many times the means at which they left."""


def buy_food(plan: Plan) -> None:
    """Cover the shortfall, on credit if need be."""
    if "food" not in plan.matters or not (units := food_units_short(plan.v, plan.c)):
        return
    price = plan.prices.food
    if units * price > plan.purse:
        plan.borrow(units * price - plan.cash + 2)
    if units * price > plan.purse:
        units = whole(plan.purse / price, units)
    if plan.pay(units * price):
        plan.v.food_to_buy = whole(units)


def consider_a_child(plan: Plan) -> None:
    if "child" in plan.matters:
        plan.v.try_for_child = (
            plan.mouths < plan.habits.largest_family
            and plan.seasons_left >= SEASONS_TO_RAISE_A_CHILD
            and plan.cash - plan.kept > plan.cost_of_living
            and not why_no_child(plan.v.people)
        )


def plan_the_days(plan: Plan) -> None:
    """Children go to school, unless the family cannot live without their work. Everyone works the hours that remain."""
    v, c = plan.v, plan.c
    # Where a player shares out the work, the hours must stay those that the player was offered.
    sets_the_hours = "rest" in plan.matters and "other_work" in plan.matters
    if "school" in plan.matters:
        is_spared = has_a_breadwinner(v, c, plan.habits) and not (sets_the_hours and _is_in_hardship(plan))
        for person, day in zip(v.people, v.family_plan, strict=True):
            level = _school_for(person, plan.habits) if is_spared and day["school"] else "none"
            day["school"] = level == "primary" or (level == "secondary" and plan.pay(c.secondary_school_fee))
    if sets_the_hours:
        for person, day in zip(v.people, v.family_plan, strict=True):
            day["hours"] = person.hours_allowed(c, day["school"], v.try_for_child)


def has_a_breadwinner(v: Variables, c: Coefficients, habits: Habits) -> bool:
    """Whether anyone would be left to work with all the children at school."""
    return any(_school_for(person, habits) == "none" and person.capacity(c) for person in v.people)


def _school_for(person: Person, habits: Habits) -> Schooling:
    return person.school_level if person.age <= habits.school_until else "none"


def _is_in_hardship(plan: Plan) -> bool:
    """It begins when a season has left next to nothing, and lasts until the family has put something by."""
    v = plan.v
    equipment = plan.prices.collateral - v.business_capital
    means, least = plan.purse + plan.credit - v.borrow + equipment, plan.habits.hardship_below * plan.cost_of_living
    if means >= RECOVERY * least or not v.seasons_played:
        return False
    return means < least or any(one.missed_primary and one.schooling == "none" != one.school_level for one in v.people)


def see_the_doctor(plan: Plan) -> None:
    """The sickest go first. The rest of the plan counts on the health that they will have afterwards."""
    v, fee = plan.v, plan.prices.doctor
    for health, index in sorted([(person.health, index) for index, person in enumerate(v.people)]):
        day = v.family_plan[index]
        if health < plan.habits.doctor_below and "doctor" in plan.matters:
            day["doctor"] = (health > GRAVELY_ILL or plan.can_raise(fee)) and plan.pay(fee)
        if day["doctor"]:
            v.people[index].health = 100.0 if health > CURED_ABOVE else (health + 100) / 2


def buy_nets(plan: Plan) -> None:
    if "nets" in plan.matters and _malaria_is_near(plan):
        wanted = enough(plan.mouths * plan.habits.nets_wanted / 100, PEOPLE_UNDER_A_NET, MOST_NETS)
        if (missing := wanted - len(plan.v.bednet_ages)) > 0 and NET in plan.prices.market:
            price = plan.price(NET)
            plan.buy(NET, whole((plan.purse - plan.owed) / price, missing) if price else missing)


def _malaria_is_near(plan: Plan) -> bool:
    v, c = plan.v, plan.c
    if "malaria" in c.diseases_off:
        return False
    # The first cases come in a year's second season, and reach the family in the one after.
    seasons_to_go = 2 * (c.base_year + c.malaria_arrives_after - v.year) + 3 - v.season
    if v.village_infected and (seasons_to_go > 0 or not c.epidemics_enabled):
        return True
    return c.epidemics_enabled and seasons_to_go <= plan.habits.nets_early
