"""What a plan is likely to bring, from trial seasons under throwaway luck."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from engine.contract import Decisions, State
from engine.village.rules import try_season
from engine.village.season import Season
from engine.village.stocks import Nature, Stock, classic_nature, lake_and_forest
from engine.village.trials import TRIALS as TRIALS
from engine.village.trials import TrySeason as TrySeason
from engine.village.trials import try_plan
from engine.village.units import DAYS_IN_SEASON, KCAL_IN_FOOD_UNIT, LARGEST
from engine.village.variables import Variables

RISKY_SHARE = 1 / 5
CHANCES_OF_BIRTH = ("childbirth", "frailty")
"""The causes of death that no plan can prevent once a baby is due."""
_CEILING = float(LARGEST)
"""A share of a tiny need can be infinite, which no page could write."""
_YIELDS = ("maize", "fish", "wood", "business_income", "village_taxes")


class Likely(NamedTuple):
    """The range of the middle four fifths of the trials."""

    low: float
    high: float

    @classmethod
    def of(cls, values: Iterable[float]) -> "Likely":
        ordered = sorted(values)
        tail = len(ordered) // 10
        return cls(min(ordered[tail], _CEILING), min(ordered[-1 - tail], _CEILING))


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
    """The commonest cause of death in the trials, with those of a birth last; empty if they lived through all."""


_NO_NEED, _NO_STOCK = Need(Likely(0, 0), 0, 0), Stock(0, 0, [1, 1], 0)


@dataclass(frozen=True)
class Forecast:
    hunger: float
    """The most health that anyone loses to this season's rations. Luck has no part in it."""
    food: Need
    """The harvest and school meals, before cooking, in kcal a day for each person."""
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
    only_a_birth_kills_in: int = 0
    birth_risk: int | None = None
    """If a baby is due, the mother's chance of dying, as a percentage."""
    meals: Need = _NO_NEED
    """What can really be eaten next season: cooked food and school meals, as a percentage of the family's need."""
    food_unpaid_in: int = 0
    """The number of trials in which the family could not buy the rest."""
    fish_stock: Stock = _NO_STOCK
    wood_stock: Stock = _NO_STOCK
    yields: Mapping[str, Likely] = field(default_factory=dict)
    """The results that the hours and the tax bring, by their variables' names."""

    @property
    def plan_kills_in(self) -> int:
        return self.someone_dies_in - self.only_a_birth_kills_in

    @property
    def is_risky(self) -> bool:
        return self.plan_kills_in >= RISKY_SHARE * self.trials


def forecast(view: State, decisions: Decisions, seed: int, play: TrySeason = try_season) -> Forecast:
    """`decisions` are settled and legal. `seed` must have nothing to do with the game's own."""
    seasons = try_plan(view, decisions, seed, play)
    return summarise(view, seasons, classic_nature(seasons[0]))


def summarise(view: State, seasons: Sequence[Season], nature: Nature) -> Forecast:
    c, trials = seasons[0].c, [season.v for season in seasons]
    first, food_price = trials[0], seasons[0].prices.food
    needs = [_mouths(v) * c.calories_needed for v in trials]

    def likely(measure: Callable[[Variables], float]) -> Likely:
        return Likely.of(map(measure, trials))

    def food_need(kcal: Callable[[Variables], float], needed: float) -> Need:
        """On a scale where enough for the whole family is `needed`."""
        shares = [(kcal(v) + v.school_meals_food) / need for v, need in zip(trials, needs, strict=True)]
        return Need(Likely.of(share * needed for share in shares), needed, sum(share < 1 for share in shares))

    lacking = [max(0, need - v.food_store) / KCAL_IN_FOOD_UNIT for v, need in zip(trials, needs, strict=True)]
    food_bills = [units * food_price for units in lacking]
    fuel_short_in = sum(v.food_wanted - v.food_cooked > KCAL_IN_FOOD_UNIT for v in trials)
    water_short_in = sum(v.water < v.water_wanted for v in trials)
    unpayable_in = sum(bill > v.cash + c.debt_limit for bill, v in zip(food_bills, trials, strict=True))
    fish_stock, wood_stock = lake_and_forest(view["variables"], seasons, nature)
    birth_risk = c.childbirth_risk_with_clinic if "clinic" in first.built else c.childbirth_risk
    return Forecast(
        hunger=-min(ledger.hunger for ledger in first.health_ledgers),
        food=food_need(lambda v: v.food_harvested, c.calories_needed / DAYS_IN_SEASON),
        food_bill=Likely.of(food_bills),
        cannot_pay_for_food=unpayable_in >= RISKY_SHARE * len(trials),
        fuel=food_need(lambda v: v.fuel_could_cook, 100)._replace(short_in=fuel_short_in),
        water=Need(likely(lambda v: v.water), max(v.water_wanted for v in trials), water_short_in),
        cash=likely(lambda v: v.cash),
        loan_unpaid=likely(lambda v: v.loan_arrears + v.loan_paid_from_capital),
        cotton=likely(lambda v: v.cotton_income - v.transport_spending) if first.cotton_plots else None,
        cotton_rots_in=sum(v.cotton_rotted for v in trials),
        lake=likely(lambda v: 100 * v.fish_stock / c.fish_capacity),
        forest=likely(lambda v: 100 * v.wood_stock / c.forest_capacity),
        people=_prospects(trials),
        someone_dies_in=sum(bool(v.died) for v in trials),
        is_last_season=first.seasons_played >= c.game_length,
        trials=len(trials),
        only_a_birth_kills_in=sum(_only_a_birth_kills(v) for v in trials if v.died),
        birth_risk=birth_risk if seasons[0].giving_birth else None,
        meals=food_need(lambda v: v.food_cooked, 100)._replace(short_in=sum(units > 1 for units in lacking)),
        food_unpaid_in=unpayable_in,
        fish_stock=fish_stock,
        wood_stock=wood_stock,
        yields={name: likely(attrgetter(name)) for name in _YIELDS},
    )


def looks_safe(view: State, decisions: Decisions, seed: int, play: TrySeason = try_season) -> bool:
    """Whether nobody dies in the forecast's trials."""
    return not forecast(view, decisions, seed, play).someone_dies_in


def _mouths(v: Variables) -> int:
    """Those whom the food was cooked for."""
    return len([ledger for ledger in v.health_ledgers if ledger.cause_of_death != "childbirth"])


def _only_a_birth_kills(v: Variables) -> bool:
    return all(ledger.cause_of_death in ("", *CHANCES_OF_BIRTH) for ledger in v.health_ledgers)


def _prospects(trials: list[Variables]) -> list[Prospect]:
    prospects = []
    for ledgers in zip(*(v.health_ledgers for v in trials), strict=True):
        causes = [ledger.cause_of_death for ledger in ledgers if ledger.cause_of_death]
        from_the_plan = [cause for cause in causes if cause not in CHANCES_OF_BIRTH]
        cause = Counter(from_the_plan or causes).most_common(1)[0][0] if causes else ""
        name = "" if ledgers[0].newborn else ledgers[0].name
        prospects.append(Prospect(name, Likely.of([ledger.end for ledger in ledgers]), len(causes), cause))
    return prospects
