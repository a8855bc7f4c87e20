"""The working copy of the village that the steps of a season read and change."""

import math
from collections.abc import Sequence
from operator import itemgetter
from typing import ClassVar

from engine.contract import Decisions, State
from engine.luck import Luck
from engine.records import declare
from engine.village.coefficients import Coefficients
from engine.village.diseases import Disease, diseases_in_play
from engine.village.effects import Effects
from engine.village.fuels import Fuel, fuels_in_play
from engine.village.goods import Prices
from engine.village.people import HealthLedger, Person, mean_health, parent
from engine.village.units import LARGEST
from engine.village.variables import Results, Variables

_CEILINGS = {
    variable.name: LARGEST if variable.type == "int" else float(LARGEST)
    for variable in declare(Variables)
    if variable.maximum == LARGEST
}
_bounded = itemgetter(*_CEILINGS)


def lists_of(record: type) -> list[str]:
    return [variable.name for variable in declare(record) if variable.type == "list"]


def read(state: State) -> tuple[Variables, Coefficients]:
    """A state as typed records."""
    v = Variables.load(state["variables"])
    v.people = list(map(Person.load, state["variables"]["people"]))
    return v, Coefficients.load(state["coefficients"])


class Season:
    """`v` starts as the old variables with the decisions in place and the results at zero, and ends as the new.

    Its attributes and methods are also where a step that both versions share asks for what differs between them.
    """

    read = staticmethod(read)
    prices_type: ClassVar[type[Prices]] = Prices
    effects_type: ClassVar[type[Effects]] = Effects
    ledger_type: ClassVar[type[HealthLedger]] = HealthLedger
    blank_results: ClassVar = Results.defaults
    lists: ClassVar = lists_of(Variables)

    other_plots = 0
    other_grain = 0.0
    """The plots under crops that are not maize or cotton, and the tonnes of food from them."""

    def __init__(self, state: State, decisions: Decisions, luck: Luck) -> None:
        self.v, self.c = v, c = self.read(state)
        vars(v).update(self.blank_results)
        vars(v).update(decisions)
        self.luck = luck
        self.prices = self.prices_type(v, c)
        self.effects = self.effects_type(v, c)
        self.plans = {plan["name"]: plan for plan in v.family_plan}
        self.ledgers = {person.name: self.ledger_type.open(person) for person in v.people}
        self.bought = {order["item"] for order in v.buy}
        self.people_at_start = len(v.people)
        mother = parent(v.people, "mother")
        self.giving_birth = mother if mother and mother.pregnant else None

    @property
    def elapsed(self) -> int:
        return self.v.year - self.c.base_year

    @property
    def households(self) -> float:
        return min(self.v.village_population / self.c.household_size, LARGEST)

    @property
    def relative_rain(self) -> float:
        return min(self.v.rainfall / self.c.average_rainfall, LARGEST)

    @property
    def net_coverage(self) -> float:
        return 2 * len(self.v.bednet_ages) / self.people_at_start

    @property
    def infection_rate(self) -> float:
        c = self.c
        from_rain: float = c.infection_rain_effect * self.relative_rain**c.infection_rain_exponent
        return max(0.0, c.infection_base + c.infection_net_effect * self.net_coverage + from_rain)

    @property
    def village_health(self) -> float:
        return mean_health(self.v.people)

    @property
    def clinic_healing(self) -> float:
        """The part of the gap to full health that a clinic closes."""
        return min(1.0, self.c.clinic_healing + self.c.powered_clinic_healing * ("electricity" in self.v.built))

    @property
    def drought_factor(self) -> float:
        return self.c.drought_factor

    @property
    def food_to_keep(self) -> float:
        """The kcal that the family wants from its harvest for next season. It sells the rest."""
        return len(self.v.people) * self.c.calories_needed

    @property
    def fishing_limit(self) -> float:
        return self.v.fishing_limit or math.inf

    @property
    def wood_limit(self) -> float:
        return self.v.wood_limit or math.inf

    @staticmethod
    def abundance(stock: float, capacity: float) -> float:
        """How easy a stock is to harvest: fully, until it falls below half."""
        return 1.0 if stock >= capacity / 2 else stock / capacity

    def diseases(self) -> Sequence[Disease]:
        return diseases_in_play(self.c)

    def fuels(self) -> Sequence[Fuel]:
        return fuels_in_play(self.c)

    def fortune(self, name: str) -> float:
        """A factor from 0.95 to 1.05."""
        return (95 + self.luck.draw(name, 10)) / 100

    def keep_within_bounds(self) -> None:
        variables = vars(self.v)
        if max(_bounded(variables)) > LARGEST:
            variables.update({name: min(variables[name], ceiling) for name, ceiling in _CEILINGS.items()})

    def to_state(self) -> State:
        variables = vars(self.v)
        for name in self.lists:
            variables[name] = [*variables[name]]
        variables["people"] = list(map(vars, self.v.people))
        variables["health_ledgers"] = list(map(vars, self.ledgers.values()))
        return {"variables": variables, "coefficients": vars(self.c)}
