"""The rules that a season's decisions must keep, and what stands in for those left out."""

import math
from collections.abc import Iterator

from engine.arithmetic import total
from engine.contract import Decisions, State
from engine.faults import Faults
from engine.records import declare
from engine.text import gettext as _
from engine.text import number, quoted, words
from engine.units import quantity
from engine.village.coefficients import Coefficients
from engine.village.goods import FARM_SUPPLIES, NET, Prices, owned
from engine.village.meals import food_at_hand
from engine.village.money import bill
from engine.village.people import CHILDBEARING_AGES, SCHOOL_AGES, Person, parent
from engine.village.season import read
from engine.village.units import DAYS_IN_SEASON, KCAL_IN_FOOD_UNIT, MOST_NETS
from engine.village.variables import TASKS, DecisionsForOneSeason, Order, PersonPlan, StandingDecisions, Variables

_PARTS_OF_A_PLAN = len(declare(PersonPlan))
DECISIONS = (*StandingDecisions.defaults, *DecisionsForOneSeason.defaults)


def settle(state: State, given: Decisions, faults: Faults) -> Decisions:
    """Every field at fault is reported, and none is blamed for another's mistake."""
    v, c = read(state)
    vars(v).update(DecisionsForOneSeason.defaults, cotton_plots=min(v.cotton_plots, c.plots))
    vars(v).update(given)
    settle_plan(Prices(v, c), given, faults)
    return {name: getattr(v, name) for name in DECISIONS}


def settle_plan(prices: Prices, given: Decisions, faults: Faults, shares_what_is_left: bool = False) -> None:
    """Check and complete the decisions in `prices.v`, which has those `given` in place."""
    v, c = prices.v, prices.c
    unreadable = Faults(faults)

    _check_amounts(v, c, faults)
    _settle_child(v, faults)
    _settle_trades(v, prices, faults)
    _settle_projects(v, prices, faults)
    wishes, positions = v.family_plan, _find_wishes(v, faults)
    _plan_family(v, c, wishes, positions, secondary_school=True)
    if unaffordable := bill(v, prices).cash_left < -c.debt_limit:
        _plan_family(v, c, wishes, positions, secondary_school=False)
    _check_school_and_hours(v, c, positions, faults)
    if shares_what_is_left:
        share_what_is_left(v, c, wishes)
    _check_rations(v, c, wishes, positions, faults)
    if unaffordable:
        _check_cash(v, prices, unreadable, faults)
    _settle_tasks(v, given, faults)


def share_what_is_left(v: Variables, c: Coefficients, wishes: list[PersonPlan]) -> None:
    """Give those whose `wishes` name no ration an equal part of the food that the others leave."""
    if food_at_hand(v) >= len(v.people) * c.calories_needed:
        return
    rationed = {wish["name"] for wish in wishes if "daily_calories" in wish}
    others = [plan for plan in v.family_plan if plan["name"] not in rationed]
    if rationed and others:
        taken = sum([plan["daily_calories"] for plan in v.family_plan if plan["name"] in rationed])
        each = min(c.calories_needed, (food_at_hand(v) - DAYS_IN_SEASON * taken) / len(others))
        for plan in others:
            plan["daily_calories"] = max(0, math.floor(each / DAYS_IN_SEASON))


def food_units_short(v: Variables, c: Coefficients) -> int:
    """The food that would cover the coming season's shortfall."""
    return max(0, math.ceil((len(v.people) * c.calories_needed - v.food_store) / KCAL_IN_FOOD_UNIT))


def equal_ration(v: Variables, c: Coefficients) -> int:
    """Each person's kcal a day, if the food at hand is shared evenly."""
    return math.floor(min(c.calories_needed, food_at_hand(v) / len(v.people)) / DAYS_IN_SEASON)


def why_no_child(people: list[Person]) -> str | None:
    """The reason why the parents cannot try for a child, if there is one."""
    mother = parent(people, "mother")
    if mother is None or parent(people, "father") is None:
        return _("Trying for a child takes both a mother and a father.")
    if mother.pregnant:
        return _("%s is already expecting a child.") % mother.name
    if mother.age not in CHILDBEARING_AGES:
        return _("%(name)s is %(age)d, and can have a child only from 20 to 39.") % vars(mother)
    return None


def _check_amounts(v: Variables, c: Coefficients, faults: Faults) -> None:
    if v.cotton_plots > c.plots:
        faults.add("cotton_plots", _("The family has only %s.") % quantity(c.plots, "plots"))
    if v.food_to_buy and v.food_to_buy > (shortfall := food_units_short(v, c)):
        if shortfall:
            units = quantity(shortfall, "units")
            faults.add("food_to_buy", _("Food does not keep, so buy at most the %s that the family lacks.") % units)
        else:
            faults.add("food_to_buy", _("The family has enough food, and food does not keep."))
    if v.borrow and v.loan_balance:
        faults.add("borrow", _("The family must repay its loan before taking another."))
    elif v.borrow > v.loan_offer_limit:
        faults.add("borrow", _("The bank lends at most %s CFA.") % number(math.floor(v.loan_offer_limit)))


def _settle_child(v: Variables, faults: Faults) -> None:
    """Check the decision to try for a child. If it is refused, it costs the mother no hours."""
    if v.try_for_child and (reason := why_no_child(v.people)):
        faults.add("try_for_child", reason)
        v.try_for_child = False


def _settle_trades(v: Variables, prices: Prices, faults: Faults) -> None:
    """Leaves `v` with the orders that can be priced, so that the rest of the plan can still be judged."""
    v.sell = _settle_sales(v, prices, faults) if v.sell else []
    v.buy = _settle_purchases(v, prices, faults) if v.buy else []


def _settle_sales(v: Variables, prices: Prices, faults: Faults) -> list[Order]:
    sales = []
    for path, order in _orders("sell", v.sell, prices, faults):
        item = order["item"]
        if item != NET and item not in prices.equipment:
            faults.add(path, _("Only nets and equipment can be sold, not %s.") % words(item))
        elif not owned(v, item):
            faults.add(path, _("The family has no %s to sell.") % words(item))
        elif order["quantity"] > owned(v, item):
            faults.add(path, _only_so_many(owned(v, item), item))
        sales.append(order)
    return sales


def _settle_purchases(v: Variables, prices: Prices, faults: Faults) -> list[Order]:
    purchases = []
    sold = {order["item"]: order["quantity"] for order in v.sell}
    for path, order in _orders("buy", v.buy, prices, faults):
        item = order["item"]
        will_have = max(0, owned(v, item) - sold.get(item, 0)) + order["quantity"]
        if item in prices.equipment and will_have > 1:
            faults.add(path, _("The family can own only one %s.") % words(item))
        elif item in FARM_SUPPLIES and will_have > 1:
            faults.add(path, _("One lot of %s is all that the plots can use in a season.") % words(item))
        elif item == NET and will_have > MOST_NETS:
            faults.add(path, _("The family can own at most %s nets.") % number(MOST_NETS))
        purchases.append(order)
    return purchases


def _only_so_many(count: int, item: str) -> str:
    """Nets are all that a family can have several of."""
    if count == 1:
        return _("The family has only one %s to sell.") % words(item)
    return _("The family has only %s bednets to sell.") % number(count)


def _hours(count: int) -> str:
    return quantity(count, "hours")


def _orders(field: str, orders: list[Order], prices: Prices, faults: Faults) -> Iterator[tuple[str, Order]]:
    """The orders that are for something, each with the path of its quantity."""
    seen = set()
    for index, order in enumerate(orders):
        item = order["item"]
        if faults and faults.touch(f"{field}.{index}"):
            continue
        if item not in prices.market:
            faults.add(f"{field}.{index}.item", _("%s is not traded in this market.") % quoted(words(item)))
        elif item in seen:
            faults.add(f"{field}.{index}.item", _("List %s only once.") % quoted(words(item)))
        elif order["quantity"]:
            yield f"{field}.{index}.quantity", order.copy()
        seen.add(item)


def _settle_projects(v: Variables, prices: Prices, faults: Faults) -> None:
    chosen = []
    for index, project in enumerate(v.build):
        if project not in prices.full_projects:
            faults.add(f"build.{index}", _("%s cannot be built in this village.") % quoted(words(project)))
        elif project in v.built:
            faults.add(f"build.{index}", _("The village already has %s.") % quoted(words(project)))
        elif project in chosen:
            faults.add(f"build.{index}", _("List %s only once.") % quoted(words(project)))
        elif not faults.touch(f"build.{index}"):
            chosen.append(project)
    v.build = chosen
    if chosen and (cost := total([prices.project(project) for project in chosen])) > (fund := prices.fund_to_spend):
        if fund == v.village_fund:
            message = _("Building costs %(cost)s CFA, but the village fund holds %(fund)s CFA.")
        else:
            message = _("Building costs %(cost)s CFA, but after its running costs the village fund holds %(fund)s CFA.")
        faults.add("build", message % {"cost": number(math.ceil(cost)), "fund": number(math.floor(fund))})


def _find_wishes(v: Variables, faults: Faults) -> dict[str, int]:
    """Where each person's wishes stand in the family plan as it was given."""
    living = {person.name for person in v.people}
    positions = {}
    for index, wish in enumerate(v.family_plan):
        name = wish["name"]
        if name not in living:
            faults.add(f"family_plan.{index}.name", _("Nobody alive in the family is called %s.") % quoted(name))
        elif name in positions:
            faults.add(f"family_plan.{index}.name", _("List %s only once.") % name)
        else:
            positions[name] = index
    return positions


def _plan_family(
    v: Variables, c: Coefficients, wishes: list[PersonPlan], positions: dict[str, int], secondary_school: bool
) -> None:
    """Give everyone a whole plan, in the order of `people`."""
    ration = equal_ration(v, c)
    levels_attended = ("primary", "secondary") if secondary_school else ("primary",)
    v.family_plan = []
    for person in v.people:
        wish = wishes[positions[person.name]] if person.name in positions else PersonPlan(name=person.name)
        if len(wish) == _PARTS_OF_A_PLAN:
            v.family_plan.append(wish.copy())
            continue
        school = wish.get("school", person.school_level in levels_attended)
        v.family_plan.append(
            {
                "name": person.name,
                "hours": wish["hours"] if "hours" in wish else person.hours_allowed(c, school, v.try_for_child),
                "doctor": wish.get("doctor", False),
                "school": school,
                "daily_calories": wish.get("daily_calories", ration),
            }
        )


def _check_school_and_hours(v: Variables, c: Coefficients, positions: dict[str, int], faults: Faults) -> None:
    for person, plan in zip(v.people, v.family_plan, strict=True):
        if (index := positions.get(person.name)) is None:
            continue
        if plan["school"] and person.school_level == "none":
            faults.add(f"family_plan.{index}.school", _why_no_school(person))
        school = plan["school"] and not (faults and faults.touch(f"family_plan.{index}.school"))
        if plan["hours"] > (allowed := person.hours_allowed(c, school, v.try_for_child)):
            faults.add(f"family_plan.{index}.hours", _too_many_hours(person, allowed, school))


def _check_rations(
    v: Variables, c: Coefficients, wishes: list[PersonPlan], positions: dict[str, int], faults: Faults
) -> None:
    food = food_at_hand(v)
    if food >= len(v.people) * c.calories_needed:
        return
    full_ration = c.calories_needed / DAYS_IN_SEASON
    rationed = []
    for name, index in positions.items():
        if "daily_calories" in wishes[index]:
            rationed.append(f"family_plan.{index}.daily_calories")
            if wishes[index]["daily_calories"] > full_ration:
                limit = {"name": name, "kcal": number(math.floor(full_ration))}
                faults.add(rationed[-1], _("%(name)s needs at most %(kcal)s kcal a day.") % limit)

    rations = sum([plan["daily_calories"] for plan in v.family_plan])
    if rationed and DAYS_IN_SEASON * rations > food and not faults.touch("food_to_buy"):
        amounts = {"rations": number(rations), "food": number(math.floor(food / DAYS_IN_SEASON))}
        message = _("The rations come to %(rations)s kcal a day, but there is food for only %(food)s.") % amounts
        # Once is enough: the messages of the whole family plan are read together.
        faults.add(next((path for path in rationed if path not in faults), "family_plan"), message)


def _why_no_school(person: Person) -> str:
    if person.age not in SCHOOL_AGES:
        return _("%(name)s is %(age)d, and school is for ages 5 to 17.") % vars(person)
    if person.role != "child":
        return _("%s has finished primary school, and secondary school does not take parents.") % person.name
    return _("%s once missed primary school, and so cannot go on to secondary school.") % person.name


def _too_many_hours(person: Person, allowed: int, school: bool) -> str:
    if not allowed:
        message = _("%(name)s has no time to work while at school.") if school else _("%(name)s cannot work.")
    elif school:
        message = _("%(name)s can work at most %(hours)s a day while at school.")
    else:
        message = _("%(name)s can work at most %(hours)s a day this season.")
    return message % {"name": person.name, "hours": _hours(allowed)}


def _settle_tasks(v: Variables, given: Decisions, faults: Faults) -> None:
    available = sum([plan["hours"] for plan in v.family_plan])
    assigned, standing = 0, {}
    for task in TASKS:
        if task in given:
            assigned += given[task]
        else:
            standing[task] = getattr(v, task)
    if assigned > available:
        amounts = {"assigned": _hours(assigned), "available": _hours(available)}
        message = _("The tasks take %(assigned)s a day, but the family works %(available)s.") % amounts
        for task in TASKS:
            if given.get(task):
                faults.add(task, message)
    elif (wanted := sum(standing.values())) > (left := available - assigned):
        vars(v).update({task: hours * left // wanted for task, hours in standing.items()})


def _check_cash(v: Variables, prices: Prices, unreadable: Faults, faults: Faults) -> None:
    costs = bill(v, prices)
    missing = -prices.c.debt_limit - costs.cash_left
    # A loan or sale that could not be read is taken to bring the most that it could.
    if unreadable.touch("borrow") and not v.loan_balance:
        missing -= v.loan_offer_limit
    if unreadable.touch("sell"):
        missing -= total([prices.resale(item) * owned(v, item) for item in prices.market])
    if missing <= 0:
        return
    message = _("The plan costs %s CFA more than the family can pay.") % number(math.ceil(missing))
    spending = {
        "food_to_buy": costs.food,
        "buy": costs.market - prices.planting,
        "plant": prices.planting,
        "business_investment": v.business_investment,
        "family_plan": costs.doctor + costs.school,
    }
    for field, amount in spending.items():
        if amount:
            faults.add(field, message)
