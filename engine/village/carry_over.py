"""The plan that a player starts a season from: last season's, made legal."""

import math
from collections.abc import Callable, Collection

from engine.contract import Decisions, State
from engine.faults import Faults
from engine.village.coefficients import Coefficients
from engine.village.decisions import food_units_short, settle
from engine.village.goods import Prices
from engine.village.people import Person
from engine.village.results import read_results
from engine.village.variables import TASKS, PersonPlan, Variables


def carried_over(
    view: State, decisions: Collection[str], settle: Callable[[State, Decisions, Faults], Decisions] = settle
) -> Decisions:
    """Rest, staying out of school and buying food carry over, if they are among the player's `decisions`."""
    v, c = read_results(view)
    last_plans = {plan["name"]: plan for plan in v.family_plan} if "family_plan" in decisions else {}
    wishes: list[PersonPlan] = []
    for person in v.people:
        last_plan = last_plans.get(person.name)
        if not (last_plan and (then := _a_season_ago(person, last_plan, v))):
            continue
        wish = PersonPlan(name=person.name)
        if then.school_level != "none" and not last_plan["school"]:
            wish["school"] = False
        if rest := _hours_of_rest(then, last_plan, c):
            goes_to_school = wish.get("school", True)
            wish["hours"] = max(0, person.hours_allowed(c, goes_to_school) - rest)
        wishes.append(wish)
    plan = settle(view, {"family_plan": wishes}, Faults())
    if v.food_to_buy and "food_to_buy" in decisions:
        with_food = settle(view, {"family_plan": wishes, "food_to_buy": affordable_food(v, c)}, faults := Faults())
        plan = plan if faults else with_food
    _use_the_hours_lost_to_rounding(plan, v)
    return plan


def affordable_food(v: Variables, c: Coefficients) -> int:
    """As much of the shortfall as the family can pay for without borrowing."""
    shortfall, price = food_units_short(v, c), Prices(v, c).food
    return shortfall if shortfall * price <= v.cash + c.debt_limit else math.floor((v.cash + c.debt_limit) / price)


def _use_the_hours_lost_to_rounding(plan: Decisions, v: Variables) -> None:
    """With fewer workers the rules scale each task down, which can round a vital hour of wood or water to none."""
    for _ in range(sum(person["hours"] for person in plan["family_plan"]) - sum(plan[task] for task in TASKS)):
        cut = [task for task in TASKS if plan[task] < getattr(v, task)]
        if not cut:
            return
        plan[min(cut, key=lambda task: plan[task] / getattr(v, task))] += 1


def _a_season_ago(person: Person, plan: PersonPlan, v: Variables) -> Person | None:
    """The person as they were when `plan` was played, as far as hours and school go."""
    age = next((ledger.age for ledger in v.health_ledgers if ledger.name == person.name), None)
    if age is None or not {"hours", "school"} <= plan.keys():
        return None
    gave_birth = person.role == "mother" and any(ledger.newborn for ledger in v.health_ledgers)
    earlier = {"age": age, "pregnant": person.pregnant or gave_birth, "education": person.education - plan["school"]}
    return Person.load(vars(person) | earlier)


def _hours_of_rest(person: Person, plan: PersonPlan, c: Coefficients) -> int:
    return max(0, person.hours_allowed(c, plan["school"]) - plan["hours"])
