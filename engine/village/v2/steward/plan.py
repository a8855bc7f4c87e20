"""The steward's decisions as they take shape, around any that are already made."""

import math
from collections.abc import Collection

from engine.arithmetic import total
from engine.contract import Decisions, State
from engine.village.decisions import equal_ration
from engine.village.money import bill
from engine.village.steward.plan import ROUNDING_MARGIN, Budget, whole
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.goods import Prices
from engine.village.v2.matters import MATTERS, Matter
from engine.village.v2.season import read
from engine.village.v2.steward.habits import Habits
from engine.village.v2.variables import DECISIONS, ONE_SEASON, Variables


class Plan(Budget):
    """Decides the `matters`. The `fixed` decisions are settled and legal, with nothing spent on those but school."""

    v: Variables
    c: Coefficients
    prices: Prices

    def __init__(
        self, view: State, habits: Habits, matters: Collection[Matter] = MATTERS, fixed: Decisions | None = None
    ) -> None:
        v, c = read(view)
        super().__init__(Prices(v, c))
        self.habits, self.matters = habits, matters
        self.usual_business_hours = v.hours_business
        self.at_hand = {*v.equipment, *v.built}
        """The equipment, projects and supplies that the family can count on when work begins."""
        self.upkeep = self.prices.upkeep
        if v.village_fund < self.upkeep:
            self.at_hand.discard(v.built[-1])
        if fixed is None:
            vars(v).update(ONE_SEASON, buy=[], sell=[], build=[], plant=[])
            v.family_plan = [{"name": one.name, "hours": 0, "doctor": False, "school": True} for one in v.people]
        else:
            self._start_from(fixed)
        self.fund = self.prices.fund_to_spend - total([self.prices.project(project) for project in v.build])
        """What is left of the village fund for new projects."""
        self.credit = whole(v.loan_offer_limit) if "loans" in matters and not v.loan_balance else 0
        self.kept = self.owed + habits.savings * self.cost_of_living
        """For the bank and a bad season."""
        self.saving_for = math.inf
        """The seasons in which the equipment that the family is saving for would earn its price."""

    def _start_from(self, fixed: Decisions) -> None:
        v = self.v
        vars(v).update(fixed, buy=[*fixed["buy"]], build=[*fixed["build"]])
        v.family_plan = [day.copy() for day in v.family_plan]
        costs = bill(v, self.prices)
        self.cash = costs.cash_left + (costs.school if "school" in self.matters else 0.0)
        self.at_hand -= {order["item"] for order in v.sell}
        self.at_hand |= {order["item"] for order in v.buy}
        if self.c.families == 1:
            self.at_hand.update(v.build)

    @property
    def purse(self) -> float:
        """All the cash, where the debt limit leaves room for rounding."""
        left = self.cash + min(0.0, self.c.debt_limit - ROUNDING_MARGIN * (self.v.borrow + abs(self.v.cash)))
        return left if left > 0 else 0.0

    def can_raise(self, amount: float, percent_of_credit: float = 100) -> bool:
        """Whether the amount is at hand, once what it lacks is borrowed. Nothing is borrowed if that is too much."""
        if amount <= self.purse:
            return True
        lacking = amount - self.cash + 1
        if not self.v.borrow + lacking + 1 <= self.credit * percent_of_credit / 100:
            return False
        self.borrow(lacking + 1)
        return True

    def borrow(self, amount: float) -> None:
        """Add as much of the amount to the season's loan as the bank will lend."""
        more = whole(amount, whole(self.credit - self.v.borrow))
        self.v.borrow += more
        self.cash += more

    def buy(self, item: str, quantity: int = 1) -> bool:
        if bought := super().buy(item, quantity):
            self.at_hand.add(item)
        return bought

    def decisions(self) -> Decisions:
        """Complete, as the rules would settle them."""
        if "food" in self.matters:
            ration = equal_ration(self.v, self.c)
            for day in self.v.family_plan:
                day["daily_calories"] = ration
        variables = vars(self.v)
        return {name: variables[name] for name in DECISIONS}
