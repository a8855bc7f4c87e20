"""The steward at home: food, health, children and the kitchen."""

import math
from operator import attrgetter

from engine.village.care import CURED_ABOVE
from engine.village.decisions import food_units_short, why_no_child
from engine.village.goods import NET
from engine.village.steward.plan import Plan, enough, whole

HUNGER_BORNE = 0.15
"""The part of its food that the family goes without before it borrows."""
SEASONS_OF_RELIEF = 2
"""How long such a loan should feed it."""

MOST_TANKS = 100

BEFORE_CHILDREN = ("clinic", "water_pump")
SEASONS_TO_RAISE_A_CHILD = 10


def buy_food(plan: Plan) -> None:
    """Cover the shortfall, or as much of it as the cash allows. Borrow rather than starve."""
    units, price = food_units_short(plan.v, plan.c), plan.prices.food
    if units * price - plan.purse > HUNGER_BORNE * plan.cost_of_living:
        plan.borrow(SEASONS_OF_RELIEF * plan.cost_of_living)
    if units * price > plan.purse:
        units = whole(plan.purse / price, units)
    if plan.pay(units * price):
        plan.v.food_to_buy = units


def see_the_doctor(plan: Plan) -> None:
    """The sickest go first. The rest of the plan counts on the health that they will have afterwards."""
    fee = plan.prices.doctor
    for person in sorted([person for person in plan.v.people if person.health < 100], key=attrgetter("health")):
        if (person.health < plan.habits.doctor_below or _is_easily_afforded(plan, fee)) and plan.pay(fee):
            person.health = 100.0 if person.health > CURED_ABOVE else (person.health + 100) / 2
            plan.patients.add(person.name)


def buy_a_first_net(plan: Plan) -> None:
    """Once malaria is near, one net is worth a loan."""
    if plan.v.bednet_ages or not plan.habits.nets_wanted or not _malaria_is_near(plan) or NET not in plan.prices.market:
        return
    if plan.price(NET) > plan.purse and plan.could_repay:
        plan.borrow(plan.price(NET) + plan.savings)
    plan.buy(NET)


def consider_a_child(plan: Plan) -> None:
    """Wait for a safe birth, water at the door and an income that would keep one more with ease."""
    v = plan.v
    v.try_for_child = (
        plan.mouths < plan.habits.largest_family
        and plan.seasons_left >= SEASONS_TO_RAISE_A_CHILD
        and plan.spare > 0
        and v.income - v.market_spending > plan.habits.income_for_a_child * plan.cost_of_living
        and all(plan.has(project) or project not in plan.projects for project in BEFORE_CHILDREN)
        and not why_no_child(v.people)
    )


def plan_the_days(plan: Plan) -> None:
    """Children go to school, unless nobody else is left to work. Everyone works the hours that remain."""
    v, c = plan.v, plan.c
    levels = [person.school_level if person.age <= plan.habits.school_until else "none" for person in v.people]
    breadwinner = any(level == "none" and p.capacity(c) for p, level in zip(v.people, levels, strict=True))
    for person, level in zip(v.people, levels, strict=True):
        school = breadwinner and (level == "primary" or (level == "secondary" and plan.pay(c.secondary_school_fee)))
        name, hours = person.name, person.hours_allowed(c, school, v.try_for_child)
        v.family_plan.append({"name": name, "hours": hours, "doctor": name in plan.patients, "school": school})


def buy_comforts(plan: Plan) -> None:
    _buy_nets_for_every_bed(plan)
    _equip_the_kitchen(plan)


def _buy_nets_for_every_bed(plan: Plan) -> None:
    missing = math.ceil(plan.mouths * plan.habits.nets_wanted) - len(plan.v.bednet_ages)
    if plan.v.bednet_ages and _malaria_is_near(plan) and missing * plan.price(NET) <= plan.spare:
        plan.buy(NET, missing)


def _equip_the_kitchen(plan: Plan) -> None:
    """A better stove spares lungs and the forest. Propane is bought only for food that the family grows."""
    v, c = plan.v, plan.c
    for stove in ("propane_stove", "improved_stove"):
        if stove in v.equipment or (_is_easily_afforded(plan, plan.price(stove)) and plan.buy(stove)):
            break
    if plan.will_own("propane_stove") and not v.cotton_plots:
        needed = plan.mouths * c.calories_needed / c.propane_cooks - v.propane
        if plan.buy("propane", tanks := enough(needed, c.propane_per_tank, MOST_TANKS)):
            v.propane += tanks * c.propane_per_tank


def _malaria_is_near(plan: Plan) -> bool:
    v, c = plan.v, plan.c
    return v.village_infected > 0 or (c.epidemics_enabled and v.year - c.base_year >= c.malaria_arrives_after)


def _is_easily_afforded(plan: Plan, price: float) -> bool:
    return price <= plan.habits.comfort_share / 100 * plan.spare
