"""The steward's decisions as they take shape, and the money left to pay for them."""

import math

from engine.contract import Decisions, State
from engine.village.bank import payment_due
from engine.village.decisions import DECISIONS, equal_ration
from engine.village.goods import Prices
from engine.village.season import read
from engine.village.steward.habits import Habits
from engine.village.units import KCAL_IN_FOOD_UNIT, LARGEST

ROUNDING_MARGIN = 1e-9
"""The part of its money that a plan leaves unspent, so that rounding cannot take it past the debt limit."""


class Budget:
    """`v` is a working copy of the village, into which each rule of thumb writes its decisions."""

    def __init__(self, prices: Prices) -> None:
        self.prices = prices
        self.v, self.c = v, c = prices.v, prices.c
        self.cash = v.cash
        self.seasons_left = c.game_length - v.seasons_played
        self.mouths = len(v.people) + any(person.pregnant for person in v.people)
        self.cost_of_living = self.mouths * c.calories_needed / KCAL_IN_FOOD_UNIT * prices.food
        self.owed = payment_due(v, c) if v.loan_balance else 0.0
        self.households = v.village_population / c.household_size
        self.projects = prices.full_projects

    def price(self, item: str) -> float:
        return self.prices.item(item) if item in self.prices.market else math.inf

    @property
    def purse(self) -> float:
        """The most that can still be spent."""
        left = self.cash - ROUNDING_MARGIN * (self.v.borrow + abs(self.v.cash))
        return left if left > 0 else 0.0

    def pay(self, amount: float) -> bool:
        """Set the amount aside, if the family has it."""
        if amount > self.purse:
            return False
        self.cash -= amount
        return True

    def buy(self, item: str, quantity: int = 1) -> bool:
        if quantity <= 0 or not self.pay(quantity * self.price(item)):
            return False
        self.v.buy.append({"item": item, "quantity": quantity})
        return True


class Plan(Budget):
    def __init__(self, view: State, habits: Habits) -> None:
        super().__init__(Prices(*read(view)))
        self.habits = habits
        v = self.v
        v.buy, v.sell, v.build, v.family_plan = [], [], [], []
        v.borrow = v.business_investment = v.food_to_buy = 0
        v.try_for_child = False
        self.patients: set[str] = set()

        self.working_capital = 0.0
        """What it will cost to plant the next cash crop, and to eat and pay the bank while it grows."""
        self.could_repay = self.seasons_left > self.c.loan_term
        """Whether a new loan would be paid off before the game ends."""
        self.savings = habits.savings * self.cost_of_living
        """What to keep for a bad season."""

    @property
    def spare(self) -> float:
        """The cash that is not needed for the bank, a bad season or the next crop."""
        return self.cash - self.owed - self.savings - self.working_capital

    def has(self, project: str) -> bool:
        """Whether the project will stand by the time that work begins."""
        return project in self.v.built or project in self.v.build

    def borrow(self, amount: float) -> None:
        """Take as much of the amount as the bank will lend, if the family has no loan."""
        if not (self.v.loan_balance or self.v.borrow):
            self.v.borrow = whole(amount, whole(self.v.loan_offer_limit))
            self.cash += self.v.borrow

    def will_own(self, item: str) -> bool:
        return item in self.v.equipment or any(order["item"] == item for order in self.v.buy)

    def decisions(self) -> Decisions:
        variables = vars(self.v)
        return {name: variables[name] for name in DECISIONS}

    def settled(self) -> Decisions:
        """The decisions as the rules would complete them. Only the rations are left open."""
        ration = equal_ration(self.v, self.c)
        for day in self.v.family_plan:
            day["daily_calories"] = ration
        return self.decisions()


def whole(amount: float, most: int = LARGEST) -> int:
    """Round down to a whole number from 0 to `most`."""
    return int(amount if amount < most else most) if amount > 0 else 0


def enough(needed: float, each: float, most: int) -> int:
    """How many hours or goods, up to `most`, would meet a need. 0 if they bring nothing."""
    return math.ceil(min(needed / each, most)) if needed > 0 and each > 0 else 0
