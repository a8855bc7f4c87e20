"""What the village's form shows: the plan so far, and the prices and limits that bear on it."""

import math
from typing import NamedTuple

from engine.contract import Decisions, State
from engine.village import Village
from engine.village.bank import payment_due
from engine.village.carry_over import affordable_food, carried_over
from engine.village.decisions import food_units_short, why_no_child
from engine.village.expectations import worth_of
from engine.village.goods import FARM_SUPPLIES
from engine.village.people import Person
from engine.village.units import DAYS_IN_SEASON
from engine.village.v2.carry_over import with_supplies
from engine.village.v2.council import RULES_WITH_LIMITS
from engine.village.v2.goods import Prices as PricesV2
from engine.village.v2.goods import rule_in_force
from engine.village.v2.steward.family_rule import free_hours
from engine.village.variables import TASKS
from engine.village.work import YEARS_THAT_FERTILIZER_LASTS
from main.presentation.base import Draft
from main.presentation.village.asked import Asked
from main.presentation.village.offers import Offer, Offers
from main.presentation.village.posted import as_typed
from main.presentation.village.resolution import resolution_of
from main.presentation.village.scene import Portrait, portrait_of


class Member(NamedTuple):
    field: str
    person: Person
    portrait: Portrait
    most_hours: list[list[int]]
    """By whether the parents try for a child, and then by whether this person goes to school."""
    at_school: bool
    """In the plan that the form starts from."""


class HelpFacts(NamedTuple):
    """All that the form's help may read. It seldom changes in a game, so the help is drawn once and remembered."""

    asks: frozenset[str]
    version: int
    equations_url: str
    full_ration: int
    debt_limit: float
    loan_term: int
    business_depreciation: float
    project_upkeep: float
    childbirth_risk: float
    childbirth_risk_with_clinic: float
    has_neighbours: bool
    buys_farm_supplies: bool


def starting_plan(engine: Village, view: State, asked: Asked) -> Decisions:
    plan = carried_over(view, asked.fields, lambda state, given, faults: engine.settle(state, 0, given, faults))
    for person in plan["family_plan"]:
        del person["daily_calories"]  # Left blank, it is a share of whatever food the player buys.
    return with_supplies(view, plan, asked.fields, asked.trades_in) if isinstance(asked.prices, PricesV2) else plan


class Form:
    """What the form of a vote has in common with that of a plan."""

    is_vote = False

    def __init__(self, version: int, asked: Asked, draft: Draft, start: Decisions) -> None:
        self.asked, self.asks, self.prices = asked, asked.fields, asked.prices
        self.v, self.c = self.prices.v, self.prices.c
        c, self.version = self.c, version
        submission, self.faults, self.equations_url = draft
        self.typed: dict[str, list[str]] = submission.typed if submission and submission.typed else as_typed(start)
        self.values = {name: texts[0] for name, texts in self.typed.items() if texts}
        self.has_neighbours = getattr(c, "families", 1) > 1
        self.fund_to_spend = self.prices.fund_to_spend
        self.upkeep, self.limits_apply, self.pays_wardens = 0.0, True, False
        if isinstance(self.prices, PricesV2):
            rule = rule_in_force(self.prices.v, self.prices.c)
            self.upkeep, self.limits_apply = self.prices.upkeep, rule in RULES_WITH_LIMITS
            self.pays_wardens = self.prices.c.commons_rule == "wardens"
        self.help = HelpFacts(
            frozenset(self.asks),
            version,
            self.equations_url,
            math.floor(c.calories_needed / DAYS_IN_SEASON),
            c.debt_limit,
            c.loan_term,
            c.business_depreciation,
            getattr(c, "project_upkeep", 0.0),
            c.childbirth_risk,
            c.childbirth_risk_with_clinic,
            self.has_neighbours,
            any(item in self.prices.market and asked.trades_in(item) for item in FARM_SUPPLIES),
        )

    def in_use(self, *names: str) -> bool:
        """Whether any of these fields has a value or a fault, so that it must not be folded away."""
        return any(self.values.get(name, "") not in ("", "0") or name in self.faults for name in names)

    def any_chosen(self, offers: list[Offer]) -> bool:
        return self.in_use(*(offer.field for offer in offers))

    def has_fault_in(self, *endings: str) -> bool:
        return any(name.endswith(endings) for name in self.faults)


class PlanForm(Form):
    def __init__(self, engine: Village, view: State, asked: Asked, draft: Draft) -> None:
        plan = starting_plan(engine, view, asked)
        super().__init__(engine.version, asked, draft, plan)
        v, c = self.v, self.c
        self.resolution = resolution_of(view)
        is_voted = "fishing_limit" in (agreed := view["variables"].get("resolution", {}))
        self.may_break_quota = self.has_neighbours and self.limits_apply and "exceed_limit" in self.asks
        self.may_break_quota &= not is_voted or bool(agreed["fishing_limit"])
        self.hours_available = sum(person["hours"] for person in plan["family_plan"])
        self.asks_every_task = self.asks.issuperset(TASKS)
        has_fixed_hours = "other_work" in asked.left and self.asks.isdisjoint({"hours", "school", "try_for_child"})
        self.most_fishing = free_hours(view, plan) if has_fixed_hours and "hours_fishing" in self.asks else None
        """Where the family does the other work, and nothing in the form changes the hours that it has."""

        self.members = [
            Member(
                f"family_plan.{row}",
                person,
                portrait_of(vars(person)),
                [[person.hours_allowed(c, school, trying) for school in (False, True)] for trying in (False, True)],
                wish["school"],
            )
            for row, (person, wish) in enumerate(zip(v.people, plan["family_plan"], strict=True))
        ]
        self.worth = worth_of(engine, view)
        offers = Offers(asked, self.worth)
        self.market, self.sales, self.projects = offers.market(), offers.sales(), offers.projects()
        self.crops = offers.crops()

        self.why_no_child = why_no_child(v.people)
        self.food_short = food_units_short(v, c)
        self.food_affordable = affordable_food(v, c)
        self.payment_due = payment_due(v, c) if v.loan_balance else 0.0
        self.soil_good_until = v.last_fertilized_year + YEARS_THAT_FERTILIZER_LASTS

    def person_fields(self, part: str) -> list[str]:
        return [f"{member.field}.{part}" for member in self.members]
