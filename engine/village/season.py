"""The working copy of the village that the steps of a season read and change."""

from operator import itemgetter

from engine.contract import Decisions, State
from engine.luck import Luck
from engine.records import declare
from engine.village.coefficients import Coefficients
from engine.village.goods import Prices
from engine.village.people import HealthLedger, Person, parent
from engine.village.units import LARGEST
from engine.village.variables import Results, Variables

_LISTS = [variable.name for variable in declare(Variables) if variable.type == "list"]
_CEILINGS = {
    variable.name: LARGEST if variable.type == "int" else float(LARGEST)
    for variable in declare(Variables)
    if variable.maximum == LARGEST
}
_bounded = itemgetter(*_CEILINGS)


def read(state: State) -> tuple[Variables, Coefficients]:
    """A state as typed records."""
    v = Variables.load(state["variables"])
    v.people = list(map(Person.load, state["variables"]["people"]))
    return v, Coefficients.load(state["coefficients"])


class Season:
    """`v` starts as the old variables with the decisions in place and the results at zero, and ends as the new."""

    def __init__(self, state: State, decisions: Decisions, luck: Luck) -> None:
        self.v, self.c = v, c = read(state)
        vars(v).update(Results.defaults)
        vars(v).update(decisions)
        self.luck = luck
        self.prices = Prices(v, c)
        self.plans = {plan["name"]: plan for plan in v.family_plan}
        self.ledgers = {person.name: HealthLedger.open(person) for person in v.people}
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

    def fortune(self, name: str) -> float:
        """A factor from 0.95 to 1.05."""
        return (95 + self.luck.draw(name, 10)) / 100

    def keep_within_bounds(self) -> None:
        variables = vars(self.v)
        if max(_bounded(variables)) > LARGEST:
            variables.update({name: min(variables[name], ceiling) for name, ceiling in _CEILINGS.items()})

    def to_state(self) -> State:
        variables = vars(self.v)
        for name in _LISTS:
            variables[name] = [*variables[name]]
        variables["people"] = list(map(vars, self.v.people))
        variables["health_ledgers"] = list(map(vars, self.ledgers.values()))
        return {"variables": variables, "coefficients": vars(self.c)}
