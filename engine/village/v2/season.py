"""One family's working copy of the village. Each of several families has its own, with the same village."""

import math
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import cast

from engine.arithmetic import total
from engine.contract import Decisions, State
from engine.luck import Luck
from engine.village import diseases
from engine.village import season as classic
from engine.village.fuels import Fuel
from engine.village.people import Person, mean_health
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.goods import Effects, Prices, ScenarioFuel, rule_in_force
from engine.village.v2.variables import RESULTS, HealthLedger, Variables

PEOPLE_UNDER_A_NET = 2


def read(state: State) -> tuple[Variables, Coefficients]:
    """A view, or the first family of a state, as typed records."""
    v = Variables.load(state["variables"])
    v.people = list(map(Person.load, state["variables"]["people"]))
    return v, Coefficients.load(state["coefficients"])


def under_nets(people: list[Person], nets: int) -> list[Person]:
    """The youngest come first."""
    return sorted(people, key=attrgetter("age"))[: PEOPLE_UNDER_A_NET * nets]


def after_drought(c: Coefficients, loss_factor: float) -> float:
    """The part of the harvest that a drought leaves."""
    return max(0.0, 1 - (1 - c.drought_factor) * loss_factor)


class Malaria(diseases.Disease):
    """Comes from infected neighbours. A net protects those who sleep under it."""

    name = "malaria"

    def strikes(self, person: Person, season: classic.Season) -> bool:
        v, c = season.v, season.c
        if not (v.village_infected and v.village_population):
            return False
        chance = season.effects.on("malaria", c.malaria_exposure * v.village_infected / v.village_population)
        draw = self.draw(person, season, 99)
        if draw < 100 * chance and person in under_nets(v.people, len(v.bednet_ages)):
            chance *= cast(Coefficients, c).malaria_net_factor
        return draw < 100 * chance


_MALARIA = Malaria()


class Season(classic.Season):
    v: Variables
    c: Coefficients
    prices: Prices
    ledgers: dict[str, HealthLedger]  # type: ignore[assignment]

    read = staticmethod(read)
    prices_type = Prices
    effects_type = Effects
    ledger_type = HealthLedger
    blank_results = RESULTS
    lists = classic.lists_of(Variables)

    def __init__(self, view: State, decisions: Decisions, luck: Luck, seat: int = 0) -> None:
        super().__init__(view, decisions, luck)
        self.seat = seat
        self.rule = rule_in_force(self.v, self.c)
        self.neighbours: Sequence[Season] = ()
        """With several families, the seasons of all that still play, this one among them."""
        self.families = 1
        """How many the village's households are divided between. Alone, a family stands for them all."""
        self.catch = self.logs = 0.0
        """What the family would take, if lake and forest held enough."""

    def mean(self, of: Callable[["Season"], float]) -> float:
        """Over the families that still play. If they are alike, it is exactly what each has."""
        if not self.neighbours:
            return of(self)
        values = list(map(of, self.neighbours))
        return values[0] + total([value - values[0] for value in values]) / len(values)

    def for_each_household(self, of: Callable[["Season"], float]) -> float:
        """The mean over the whole village, in which a family that is out takes and pays nothing."""
        return self.mean(of) * (len(self.neighbours) / self.families) if self.neighbours else of(self)

    @property
    def net_coverage(self) -> float:
        return self.mean(_net_coverage)

    @property
    def village_health(self) -> float:
        return self.mean(_health)

    @property
    def clinic_healing(self) -> float:
        return min(1 - self.c.natural_healing, super().clinic_healing)

    @property
    def drought_factor(self) -> float:
        return after_drought(self.c, self.effects.on("drought_loss"))

    @property
    def food_to_keep(self) -> float:
        return max(0.0, super().food_to_keep - self.v.school_meals_food)

    @property
    def fishing_limit(self) -> float:
        return math.inf if self.v.exceed_limit else self.v.agreed_fishing_limit or math.inf

    @property
    def wood_limit(self) -> float:
        return self.v.agreed_wood_limit or math.inf

    @staticmethod
    def abundance(stock: float, capacity: float) -> float:
        """A stock gets harder to harvest all the way down, but slowly enough that it can be emptied."""
        return math.sqrt(min(stock / capacity, 1.0))

    def diseases(self) -> Sequence[diseases.Disease]:
        return [_MALARIA if type(known) is diseases.Malaria else known for known in super().diseases()]

    def fuels(self) -> Sequence[Fuel]:
        shipped = super().fuels()
        return [*map(ScenarioFuel, self.c.custom_fuels), *shipped] if self.c.custom_fuels else shipped


def _net_coverage(season: Season) -> float:
    return min(1.0, PEOPLE_UNDER_A_NET * len(season.v.bednet_ages) / season.people_at_start)


def _health(season: Season) -> float:
    return mean_health(season.v.people)
