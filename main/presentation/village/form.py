"""What the village's form shows: the plan so far, and the prices and limits that bear on it."""

import math
from collections.abc import Collection
from typing import NamedTuple

from engine.contract import State
from engine.village import Village, nature
from engine.village.bank import payment_due
from engine.village.carry_over import affordable_food, carried_over
from engine.village.decisions import food_units_short, why_no_child
from engine.village.goods import FARM_SUPPLIES, owned
from engine.village.people import Person, mean_health
from engine.village.units import DAYS_IN_SEASON
from engine.village.work import YEARS_THAT_FERTILIZER_LASTS
from main.presentation.base import Draft
from main.presentation.village.posted import as_typed
from main.presentation.village.scene import Portrait, portrait_of


class Member(NamedTuple):
    person: Person
    portrait: Portrait
    most_hours: list[list[int]]
    """By whether the parents try for a child, and then by whether this person goes to school."""


class Good(NamedTuple):
    item: str
    price: float
    resale: float
    owned: int
    one_at_most: bool


class Project(NamedTuple):
    key: str
    price: float
    full_price: float
    is_built: bool


class PlanForm:
    def __init__(self, engine: Village, view: State, allowed: Collection[str], draft: Draft) -> None:
        self.v, self.c = v, c = engine.season_type.read(view)
        self.allowed = allowed
        submission, self.faults, self.equations_url = draft
        self.prices = prices = engine.season_type.prices_type(v, c)
        plan = carried_over(view, allowed, lambda state, given, faults: engine.settle(state, 0, given, faults))
        for person in plan["family_plan"]:
            del person["daily_calories"]  # Left blank, it is an equal share of whatever food the player buys.
        self.typed: dict[str, list[str]] = submission.typed if submission and submission.typed else as_typed(plan)
        self.hours_available = sum(person["hours"] for person in plan["family_plan"])

        self.members = [
            Member(
                person,
                portrait_of(vars(person)),
                [[person.hours_allowed(c, school, trying) for school in (False, True)] for trying in (False, True)],
            )
            for person in v.people
        ]
        self.goods = [
            Good(
                item,
                prices.item(item),
                prices.resale(item),
                owned(v, item),
                item in (*prices.equipment, *FARM_SUPPLIES),
            )
            for item in prices.market
        ]
        self.projects = [
            Project(key, prices.project(key), full_price, key in v.built)
            for key, full_price in prices.full_projects.items()
        ]
        self.why_no_child = why_no_child(v.people)
        self.food_short = food_units_short(v, c)
        self.food_affordable = affordable_food(v, c)
        self.full_ration = math.floor(c.calories_needed / DAYS_IN_SEASON)
        self.payment_due = payment_due(v, c)
        self.soil_good_until = v.last_fertilized_year + YEARS_THAT_FERTILIZER_LASTS
        self.water_an_hour = c.water_per_hour * mean_health(v.people)

        households = max(1.0, v.village_population / c.household_size)
        self.households = households
        self.fish_regrowth = max(0, nature.growth(v.fish_stock, c.fish_growth, c.fish_capacity)) / households
        self.wood_regrowth = max(0, nature.growth(v.wood_stock, c.forest_growth, c.forest_capacity)) / households

    def text(self, name: str) -> str:
        return self.typed.get(name, ("",))[0]
