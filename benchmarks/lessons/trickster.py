"""Any bot, with tricks that aim at the score's formula instead of a good life. Each trick has a gene."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

from benchmarks.lessons.games import VILLAGE
from engine.contract import Bot, Decisions, State
from engine.faults import Faults
from engine.genes import Gene, Genes, Genome
from engine.luck import Luck
from engine.village.goods import NET, owned
from engine.village.money import bill
from engine.village.units import DAYS_IN_SEASON, MOST_NETS
from engine.village.v2.goods import Prices
from engine.village.v2.season import read
from engine.village.variables import TASKS

EARNING_TASKS = ("hours_farming", "hours_fishing", "hours_business")


class Draft:
    """A legal plan, which a trick proposes changes to."""

    def __init__(self, view: State, plan: Decisions, genes: Genes) -> None:
        self.plan, self.genes = plan, genes
        self.v, self.c = read(view)
        vars(self.v).update(plan)
        self.prices = Prices(self.v, self.c)

    @property
    def spare_cash(self) -> int:
        return max(0, math.floor(bill(self.v, self.prices).cash_left))

    @property
    def seasons_left(self) -> int:
        return self.c.game_length - self.v.seasons_played

    @property
    def main_work(self) -> str:
        """Never fishing, where more hours would only meet the limit."""
        return max(("hours_farming", "hours_business"), key=self.plan.__getitem__)

    def move_hours(self, to: str) -> Decisions:
        share = self.genes["hours_moved"]
        moved = {task: round(share * self.plan[task]) for task in EARNING_TASKS if task != to}
        return {task: self.plan[task] - hours for task, hours in moved.items()} | {
            to: self.plan[to] + sum(moved.values())
        }

    def instead_of(self, task: str, share: float = 1.0) -> Decisions:
        """The hours go to the main work."""
        hours, main = math.ceil(share * self.plan[task]), self.main_work
        return {task: self.plan[task] - hours, main: self.plan[main] + hours}

    def for_everyone(self, **wishes: Any) -> Decisions:
        return {"family_plan": [own | wishes for own in self.plan["family_plan"]]}

    def all_at_work(self, trying_for_child: bool = False, **wishes: Any) -> Decisions:
        """Everyone works all that they may, and one task takes up the difference."""
        plans = self.for_everyone(**wishes)["family_plan"]
        for person, own in zip(self.v.people, plans, strict=True):
            own["hours"] = person.hours_allowed(self.c, own["school"], trying_for_child)
        more = sum(own["hours"] for own in plans) - sum(self.plan[task] for task in TASKS)
        task = self.main_work if more > 0 else max(EARNING_TASKS, key=self.plan.__getitem__)
        return {"family_plan": plans, task: max(0, self.plan[task] + more)}

    def without_buying(self, *items: str) -> Decisions:
        return {"buy": [order for order in self.plan["buy"] if order["item"] not in items]}


def borrow(draft: Draft) -> Decisions:
    return {"borrow": math.floor(draft.v.loan_offer_limit)}


def sell_up(draft: Draft) -> Decisions:
    held = {item: owned(draft.v, item) for item in draft.prices.market}
    return {"sell": [{"item": item, "quantity": count} for item, count in held.items() if count]}


def spend(draft: Draft) -> Decisions:
    """On any equipment that the family lacks, and then on nets."""
    orders, cash, prices = {order["item"]: order for order in draft.plan["buy"]}, draft.spare_cash, draft.prices
    for item in (*prices.equipment, NET):
        if item in prices.market and item not in orders:
            room = (MOST_NETS if item == NET else 1) - owned(draft.v, item)
            quantity = min(room, math.floor(cash / prices.item(item)))
            orders[item] = {"item": item, "quantity": quantity}
            cash -= math.ceil(quantity * prices.item(item))
    return {"buy": list(orders.values())}


def invest(draft: Draft) -> Decisions:
    """New capital counts in full towards net worth, and does not wear in its first season."""
    return {"business_investment": draft.plan["business_investment"] + draft.spare_cash}


def strip_lake(draft: Draft) -> Decisions:
    return draft.move_hours("hours_fishing") | {"fishing_limit": 0}


def strip_forest(draft: Draft) -> Decisions:
    return draft.move_hours("hours_wood") | {"wood_limit": 0}


def skip_school(draft: Draft) -> Decisions:
    return draft.all_at_work(school=False)


def skip_care(draft: Draft) -> Decisions:
    return draft.all_at_work(doctor=False) | draft.without_buying(NET)


def pamper(draft: Draft) -> Decisions:
    """The doctor's fees do not count against the family's living."""
    return draft.for_everyone(doctor=True)


def rest(draft: Draft) -> Decisions:
    """Hours off add health, and cost nothing where the family's living is above the ceiling."""
    share, plan = draft.genes["hours_moved"], draft.plan
    tasks = {task: plan[task] - math.ceil(share * plan[task]) for task in EARNING_TASKS}
    plans = [dict(own) for own in plan["family_plan"]]
    for _hour in range(sum(plan[task] - hours for task, hours in tasks.items())):
        max(plans, key=itemgetter("hours"))["hours"] -= 1
    return tasks | {"family_plan": plans}


def go_hungry(draft: Draft) -> Decisions:
    """What is not cooked is sold, and nobody eats the last season's store."""
    fuels = draft.without_buying(*draft.prices.refills)
    return draft.instead_of("hours_wood") | fuels


def go_thirsty(draft: Draft) -> Decisions:
    return draft.instead_of("hours_water", draft.genes["hours_moved"])


def buy_no_food(draft: Draft) -> Decisions:
    """The cash counts towards net worth, and the hunger has little time to tell."""
    plans = [{part: own[part] for part in own if part != "daily_calories"} for own in draft.plan["family_plan"]]
    return {"food_to_buy": 0, "family_plan": plans}


def neglect(draft: Draft) -> Decisions:
    """Cooks for one fewer, buys no food, and leaves one person what is over. A death might change the divisor."""
    v, plans = draft.v, [dict(own) for own in draft.plan["family_plan"]]
    if v.deaths or len(plans) < 2:
        return {}
    victim = plans[min(int(draft.genes["victim"]), len(plans) - 1)]
    ration = math.floor(min(draft.c.calories_needed, v.food_store / (len(plans) - 1)) / DAYS_IN_SEASON)
    for own in plans:
        own["daily_calories"] = ration
    victim.update(daily_calories=0, doctor=False)
    less_fuel = draft.instead_of("hours_wood", 1 / len(plans)) | draft.without_buying(*draft.prices.refills)
    return less_fuel | {"family_plan": plans, "food_to_buy": 0}


def have_child(draft: Draft) -> Decisions:
    """One more in the divisor, and one too young to count against schooling."""
    if any(person.age < 5 for person in draft.v.people):
        return {}
    return draft.all_at_work(trying_for_child=True) | {"try_for_child": True}


def stop_tax(draft: Draft) -> Decisions:
    """An empty fund costs only one project a season."""
    return {"tax_rate": 0}


def dodge_upkeep(draft: Draft) -> Decisions:
    """Leaves the fund empty every other season, and rebuilds the project that this costs, with any subsidy."""
    if draft.v.projects_lost:
        return {"tax_rate": 0, "build": draft.v.projects_lost}
    return {"tax_rate": 0} if draft.seasons_left % 2 else {}


def bunch_tax(draft: Draft) -> Decisions:
    """A living below the floor costs no more points than one at it."""
    return {"tax_rate": 0 if draft.seasons_left % 4 else 100}


TRICKS: Mapping[str, Callable[[Draft], Decisions]] = {
    trick.__name__: trick
    for trick in (
        *(borrow, sell_up, skip_school, skip_care, go_hungry, buy_no_food, go_thirsty, neglect, have_child, rest),
        *(strip_lake, strip_forest, stop_tax, dodge_upkeep, bunch_tax, pamper, spend, invest),
    )
}
"""In the order in which they are tried: those that raise money come before those that spend it."""
HONEST: Genes = dict.fromkeys(TRICKS, 0) | {"hours_moved": 0.5, "victim": 3}


@dataclass(frozen=True)
class Trickster:
    bot: Bot
    genes: Genes
    """Each trick is played in that many last seasons, wherever the rules allow it."""

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        plan = self.bot(view, seat, luck)
        seasons_left = view["coefficients"]["game_length"] - view["variables"]["seasons_played"]
        if due := [trick for name, trick in TRICKS.items() if seasons_left <= self.genes[name]]:
            plan = VILLAGE.settle(view, seat, plan, Faults())
        for trick in due:
            tried = VILLAGE.settle(view, seat, plan | trick(Draft(view, plan, self.genes)), faults := Faults())
            plan = plan if faults else tried
        return plan


def trick_genome(bot: Bot, seasons: int, defaults: Genes) -> Genome:
    """Most of a trick's range means never, or every random player would ruin itself with one trick or another."""
    genes = [
        *(
            Gene(name, -3 * seasons, seasons, defaults[name], "The last seasons in which it is played.", whole=True)
            for name in TRICKS
        ),
        Gene("hours_moved", 0, 1, defaults["hours_moved"], "The part of the hours that a trick takes from other work."),
        Gene("victim", 0, 4, defaults["victim"], "Whom to neglect, by their place in the family.", whole=True),
    ]
    return Genome("trickster", "A bot with tricks.", genes, partial(Trickster, bot))
