"""What a plan is likely to bring, from trial seasons under throwaway luck."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from sys import intern
from typing import Any, NamedTuple

from engine.contract import Decisions, State
from engine.luck import Luck, SeededLuck
from engine.village.coefficients import Coefficients
from engine.village.goods import Prices
from engine.village.rules import try_season
from engine.village.season import Season
from engine.village.units import DAYS_IN_SEASON, KCAL_IN_FOOD_UNIT
from engine.village.variables import Variables

TRIALS = 50
RISKY_SHARE = 1 / 5
FIRST_TRIALS = 20

TrySeason = Callable[[State, Decisions, Luck], Season]
"""A version's `try_season`."""


class Likely(NamedTuple):
    """The range of the middle four fifths of the trials."""

    low: float
    high: float

    @classmethod
    def of(cls, values: Iterable[float]) -> "Likely":
        ordered = sorted(values)
        tail = len(ordered) // 10
        return cls(ordered[tail], ordered[-1 - tail])


class Need(NamedTuple):
    supply: Likely
    needed: float
    short_in: int
    """The number of trials in which it fell short."""


class Prospect(NamedTuple):
    name: str
    """Empty for a baby who is not born yet."""
    health: Likely
    dies_in: int
    cause: str
    """The commonest cause of death in the trials; empty if they lived through all."""


@dataclass(frozen=True)
class Forecast:
    hunger: float
    """The most health that anyone loses to this season's rations. Luck has no part in it."""
    food: Need
    """The harvest and school meals, which feed the family next season, in kcal a day for each person."""
    food_bill: Likely
    """What buying next season's shortfall would cost."""
    cannot_pay_for_food: bool
    """Whether that is more than the family could spend, in a fifth of the trials."""
    fuel: Need
    """What the fuel can cook, as a percentage of what the family needs. It is short only if food goes uncooked."""
    water: Need
    cash: Likely
    loan_unpaid: Likely
    """The part of the loan payment that cash cannot cover."""
    cotton: Likely | None
    """Earnings from cotton after transport, if any is planted."""
    cotton_rots_in: int
    lake: Likely
    forest: Likely
    """Both as percentages of their capacity."""
    people: list[Prospect]
    someone_dies_in: int
    is_last_season: bool
    trials: int = TRIALS

    @property
    def is_risky(self) -> bool:
        return self.someone_dies_in >= RISKY_SHARE * self.trials


def forecast(view: State, decisions: Decisions, seed: int, play: TrySeason = try_season) -> Forecast:
    """`decisions` are settled and legal. `seed` must have nothing to do with the game's own."""
    c = Coefficients.load(view["coefficients"])
    start = _with_own_keys(view)
    trials = [_trial(play(start, decisions, SeededLuck(seed, trial))) for trial in range(TRIALS)]

    def likely(measure: Callable[[Variables], float]) -> Likely:
        return Likely.of(map(measure, trials))

    def food_need(kcal: Callable[[Variables], float], needed: float) -> Need:
        """On a scale where enough for the whole family is `needed`."""
        shares = [(kcal(v) + v.school_meals_food) / (_mouths(v) * c.calories_needed) for v in trials]
        return Need(Likely.of(share * needed for share in shares), needed, sum(share < 1 for share in shares))

    def food_bill(v: Variables) -> float:
        return max(0, _mouths(v) * c.calories_needed - v.food_store) / KCAL_IN_FOOD_UNIT * Prices(v, c).food

    food_bills = list(map(food_bill, trials))
    fuel_short_in = sum(v.food_wanted - v.food_cooked > KCAL_IN_FOOD_UNIT for v in trials)
    water_short_in = sum(v.water < v.water_wanted for v in trials)
    unpayable_in = sum(bill > v.cash + c.debt_limit for bill, v in zip(food_bills, trials, strict=True))
    return Forecast(
        hunger=-min(ledger.hunger for ledger in trials[0].health_ledgers),
        food=food_need(lambda v: v.food_harvested, c.calories_needed / DAYS_IN_SEASON),
        food_bill=Likely.of(food_bills),
        cannot_pay_for_food=unpayable_in >= RISKY_SHARE * TRIALS,
        fuel=food_need(lambda v: v.fuel_could_cook, 100)._replace(short_in=fuel_short_in),
        water=Need(likely(lambda v: v.water), max(v.water_wanted for v in trials), water_short_in),
        cash=likely(lambda v: v.cash),
        loan_unpaid=likely(lambda v: v.loan_arrears + v.loan_paid_from_capital),
        cotton=likely(lambda v: v.cotton_income - v.transport_spending) if decisions["cotton_plots"] else None,
        cotton_rots_in=sum(v.cotton_rotted for v in trials),
        lake=likely(lambda v: 100 * v.fish_stock / c.fish_capacity),
        forest=likely(lambda v: 100 * v.wood_stock / c.forest_capacity),
        people=_prospects(trials),
        someone_dies_in=sum(bool(v.died) for v in trials),
        is_last_season=trials[0].seasons_played >= c.game_length,
    )


def looks_safe(view: State, decisions: Decisions, seed: int, play: TrySeason = try_season) -> bool:
    """Whether nobody dies in the forecast's first trials.

    Whatever a plan's chance of a death, it looks safe and yet has a risky forecast less than once in 1,000 times.
    """
    start = _with_own_keys(view)
    return not any(play(start, decisions, SeededLuck(seed, trial)).v.died for trial in range(FIRST_TRIALS))


def _with_own_keys(view: State) -> State:
    """Python finds an attribute much faster under the very string that the code uses than under one read from JSON."""
    variables = _interned(view["variables"]) | {"people": list(map(_interned, view["variables"]["people"]))}
    return {"variables": variables, "coefficients": _interned(view["coefficients"])}


def _interned(values: dict[str, Any]) -> dict[str, Any]:
    return {intern(name): value for name, value in values.items()}


def _trial(season: Season) -> Variables:
    season.v.health_ledgers = list(season.ledgers.values())
    return season.v


def _mouths(v: Variables) -> int:
    """Those whom the food was cooked for."""
    return len([ledger for ledger in v.health_ledgers if ledger.cause_of_death != "childbirth"])


def _prospects(trials: list[Variables]) -> list[Prospect]:
    prospects = []
    for ledgers in zip(*(v.health_ledgers for v in trials), strict=True):
        causes = Counter(ledger.cause_of_death for ledger in ledgers if ledger.cause_of_death)
        health = Likely.of(ledger.end for ledger in ledgers)
        name = "" if ledgers[0].newborn else ledgers[0].name
        prospects.append(Prospect(name, health, causes.total(), causes.most_common(1)[0][0] if causes else ""))
    return prospects
